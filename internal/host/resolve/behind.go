package resolve

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Hides reports whether a surface that a ray has met at p hides the ray's point at a greater distance. A triangle does
// not hide what lies on it within rounding, nor a ball or a splat what lies within it.
func (p *Place) Hides(ray *spatial.Line, distance float64) bool {
	if p.Record.Set.IsEllipsoids() {
		var s passage
		return s.set(p, ray) && distance-(s.Middle+s.Half) > noise(p.Record, ray.Direction)
	}
	c := &p.Corners
	normal := spatial.Unit(c[1].Sub(c[0]).Cross(c[2].Sub(c[0])))
	behind := (distance - p.Distance) * math.Abs(normal.Dot(ray.Direction))
	// A flat part has no rounding across itself, but the arithmetic has.
	return behind > noise(p.Record, normal)+spatial.Rounding*(c[0].Len()+distance)
}
