package cull

import (
	"math"

	"github.com/vkpick/vkpick/internal/spatial"
)

// A beam is the line of sight through a pixel, in the coordinates of a hierarchy, thickened by the margin. Testing a
// box against it is both quicker and tighter than bounding the box on screen. Its parameter is z in eye space.
type beam struct {
	axes  [3]beamAxis
	ortho bool
}

type beamAxis struct {
	origin, inverse float64 // of the line: its start, and 1 over its slope
	spread          float64 // how much a pixel of margin thickens it, per unit of W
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
		b.axes[i] = beamAxis{
			origin:  -m[0].W*x[i] - m[1].W*y[i] - m[2].W*z[i],
			inverse: 1 / (z[i] + math.Copysign(1e-100, z[i])),
			spread:  math.Abs(x[i]) + math.Abs(y[i]),
		}
	}
	b.ortho = l.Ortho
	return true
}

// enter returns where the beam enters a box, or infinity if it misses.
func (b *beam) enter(s *space, box *spatial.Box) float64 {
	in, out := b.span(s, box)
	if in > out || box.Empty() || out < 0 && !b.ortho {
		return math.Inf(1)
	}
	return in
}

// span returns where the beam enters and leaves a box that is not empty. If it misses, in > out.
func (b *beam) span(s *space, box *spatial.Box) (in, out float64) {
	cx, cy, cz := (float64(box.Min[0])+float64(box.Max[0]))/2, (float64(box.Min[1])+float64(box.Max[1]))/2, (float64(box.Min[2])+float64(box.Max[2]))/2
	ex, ey, ez := float64(box.Max[0])-cx, float64(box.Max[1])-cy, float64(box.Max[2])-cz
	w := s.margin * (s.W.Of(cx, cy, cz) + s.W.Reach(ex, ey, ez))
	x, y, z := &b.axes[0], &b.axes[1], &b.axes[2]
	tx, ty, tz := (cx-x.origin)*x.inverse, (cy-y.origin)*y.inverse, (cz-z.origin)*z.inverse
	rx, ry, rz := (ex+x.spread*w)*math.Abs(x.inverse), (ey+y.spread*w)*math.Abs(y.inverse), (ez+z.spread*w)*math.Abs(z.inverse)
	return max(tx-rx, ty-ry, tz-rz), min(tx+rx, ty+ry, tz+rz)
}
