package cull

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A beam is the line of sight through a pixel, in the coordinates of a hierarchy, thickened by the margin. Testing a
// box against it is both quicker and tighter than bounding the box on screen. Its parameter is z in eye space.
type beam struct {
	axes   [3]beamAxis
	wSizes spatial.Row // W, with the size of each slope
	ortho  bool
}

// A beamAxis works on twice a box's centre and on its full size, which saves halving them.
type beamAxis struct {
	origin        float64 // twice the line's start
	inverse, size float64 // 1 over twice its slope, and the size of that
	spread        float64 // how much a pixel of margin thickens it, per unit of W
}

// aim points the beam through centre. It reports false if the space's transform is too near singular for that.
func (b *beam) aim(s *space, l *spatial.Lens, centre spatial.Point) bool {
	m := spatial.Affine{s.X.Plus(-centre.X, s.W), s.Y.Plus(-centre.Y, s.W), s.toEye[2]}
	c := m.Cofactors()
	det := c[0].Of(m[0].X, m[0].Y, m[0].Z)
	if !(math.Abs(det) > 1e-7*m[0].Reach(1, 1, 1)*m[1].Reach(1, 1, 1)*m[2].Reach(1, 1, 1)) {
		return false
	}
	k := 1 / det
	x, y, z := c[0].Times(k).Normal(), c[1].Times(k).Normal(), c[2].Times(k).Normal()
	for i := range b.axes {
		a := &b.axes[i]
		a.origin, a.inverse = -2*(m[0].W*x[i]+m[1].W*y[i]+m[2].W*z[i]), 0.5/(z[i]+math.Copysign(1e-100, z[i]))
		a.size, a.spread = math.Abs(a.inverse), math.Abs(x[i])+math.Abs(y[i])
	}
	b.wSizes = spatial.Row{X: math.Abs(s.W.X), Y: math.Abs(s.W.Y), Z: math.Abs(s.W.Z), W: s.W.W}
	b.ortho = l.Ortho
	return true
}

// span returns where the beam, thickened by margin pixels, enters and leaves a box that is not empty. If it misses,
// in > out.
func (b *beam) span(s *space, box *spatial.Box, margin float64) (in, out float64) {
	x0, y0, z0 := float64(box.Min[0]), float64(box.Min[1]), float64(box.Min[2])
	x1, y1, z1 := float64(box.Max[0]), float64(box.Max[1]), float64(box.Max[2])
	cx, cy, cz, ex, ey, ez := x1+x0, y1+y0, z1+z0, x1-x0, y1-y0, z1-z0
	w := margin * (s.W.Of(cx, cy, cz) + b.wSizes.Of(ex, ey, ez))
	x, y, z := &b.axes[0], &b.axes[1], &b.axes[2]
	tx, ty, tz := (cx-x.origin)*x.inverse, (cy-y.origin)*y.inverse, (cz-z.origin)*z.inverse
	rx, ry, rz := (ex+x.spread*w)*x.size, (ey+y.spread*w)*y.size, (ez+z.spread*w)*z.size
	return -min(rx-tx, ry-ty, rz-tz), min(tx+rx, ty+ry, tz+rz) // min is cheaper than max
}
