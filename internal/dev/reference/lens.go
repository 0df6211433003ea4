package reference

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// epsilon is the depth epsilon, as a fraction of a distance.
const epsilon = 1.0 / (1 << 19)

// A lens is a view. In eye space the eye is at the origin and looks along +z.
//
// A depth here grows with z and is linear across the screen: z itself in an orthographic view,
// and -1/z in perspective.
type lens struct {
	scene.Viewport
	toEye      mgl64.Mat4
	x, y, w    mgl64.Vec4 // from eye space to homogeneous pixels of the viewport
	near, far  mgl64.Vec4
	ortho      bool
	orthoDepth float64 // Far - Near
}

func lensOf(v scene.View) lens {
	toEye, projection := v.Matrices()
	x, y, z, w := projection.Rows()
	l := lens{Viewport: v.Viewport(), toEye: toEye, w: w, near: w.Sub(z), far: z, ortho: w.Vec3() == mgl64.Vec3{}}
	l.x, l.y = x.Add(w).Mul(float64(l.Width)/2), y.Add(w).Mul(float64(l.Height)/2)
	if l.ortho {
		l.orthoDepth = math.Abs(w[3] / z[2])
	}
	return l
}

func (l *lens) fromWindow(p mgl64.Vec2) mgl64.Vec2 {
	return p.Mul(l.Scale).Sub(mgl64.Vec2{float64(l.X), float64(l.Y)})
}

func (l *lens) viewRect() screenRect {
	return screenRect{hi: mgl64.Vec2{float64(l.Width), float64(l.Height)}}
}

func (l *lens) project(eye mgl64.Vec3) mgl64.Vec2 {
	x, y := l.pixelOf(&eye)
	return mgl64.Vec2{x, y}
}

func (l *lens) pixelOf(eye *mgl64.Vec3) (x, y float64) {
	k := 1 / valueAt(&l.w, eye)
	return valueAt(&l.x, eye) * k, valueAt(&l.y, eye) * k
}

// unproject returns the point that is seen at a place on the screen and has a given z.
func (l *lens) unproject(at mgl64.Vec2, z float64) mgl64.Vec3 {
	var a, b mgl64.Vec4
	for i := range a {
		a[i], b[i] = l.x[i]-l.w[i]*at[0], l.y[i]-l.w[i]*at[1]
	}
	ka, kb, det := a[2]*z+a[3], b[2]*z+b[3], a[0]*b[1]-a[1]*b[0]
	return mgl64.Vec3{(kb*a[1] - ka*b[1]) / det, (ka*b[0] - kb*a[0]) / det, z}
}

// sides returns the planes that keep what is seen in f.
func (l *lens) sides(f screenRect) (planes [4]mgl64.Vec4) {
	for i, w := range &l.w {
		planes[0][i], planes[1][i] = l.x[i]-w*f.lo[0], w*f.hi[0]-l.x[i]
		planes[2][i], planes[3][i] = l.y[i]-w*f.lo[1], w*f.hi[1]-l.y[i]
	}
	return planes
}

// shifted moves a plane by the depth epsilon, so that it keeps more or less.
func (l *lens) shifted(plane mgl64.Vec4, k leeway) mgl64.Vec4 {
	by := float64(k) * epsilon * plane.Vec3().Len()
	if l.ortho {
		plane[3] += by * l.orthoDepth
	} else {
		plane[2] += by
	}
	return plane
}

// depth converts z to depth, and is its own inverse.
func (l *lens) depth(z float64) float64 {
	if l.ortho {
		return z
	}
	return -1 / z
}

// depthOn returns the depth at which a place on the screen meets the plane through p.
func (l *lens) depthOn(p, normal mgl64.Vec3, at mgl64.Vec2) float64 {
	if l.ortho {
		return normal.Dot(p.Sub(l.unproject(at, 0))) / normal[2]
	}
	return -normal.Dot(l.unproject(at, 1)) / normal.Dot(p)
}

// epsilonAt returns the depth epsilon at a depth.
func (l *lens) epsilonAt(depth float64) float64 {
	if l.ortho {
		return epsilon * l.orthoDepth
	}
	return epsilon * math.Abs(depth)
}

// leastEpsilonAt returns a small fraction of the depth epsilon, which the device is sure to apply. In an orthographic
// view the device narrows the epsilon to what is in view, but no further than the view's size.
func (l *lens) leastEpsilonAt(depth float64) float64 {
	if l.ortho {
		return min(l.epsilonAt(depth)/1000, epsilon*float64(l.Height)/l.y.Vec3().Len()/4)
	}
	return l.epsilonAt(depth) / 1000
}

// widened widens a range of distances by the depth epsilon.
func (l *lens) widened(distances span) span {
	return span{distances.lo - l.epsilonAt(distances.lo), distances.hi + l.epsilonAt(distances.hi)}
}

func (l *lens) distance(eye mgl64.Vec3) float64 {
	if l.ortho {
		return eye[2]
	}
	return eye.Len()
}

// sight returns a vector along which the eye sees a point.
func (l *lens) sight(eye mgl64.Vec3) mgl64.Vec3 {
	if l.ortho {
		return mgl64.Vec3{0, 0, 1}
	}
	return eye
}

// distances returns the range of distances over a polygon.
func (l *lens) distances(p polygon) span {
	s := noSpan
	for i := range p {
		s = s.with(exactly(l.distance(p[i].eye)))
	}
	if !l.ortho && len(p) > 1 {
		s.lo = min(s.lo, p.gapTo(mgl64.Vec3{}))
	}
	return s
}
