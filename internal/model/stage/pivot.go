package stage

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Pivot is a billboard or a node of constant size on screen: each view rotates or scales it about its origin, with
// all that is below it. A Pivot never changes.
type Pivot struct {
	World                 spatial.Affine // of that node
	FacesEye, ScreenSized bool
	Outer                 *Pivot // the next one up the hierarchy, or nil
}

// Sizer returns the pivot, from this one up, that keeps its size on screen, or nil.
func (p *Pivot) Sizer() *Pivot {
	for p != nil && !p.ScreenSized {
		p = p.Outer
	}
	return p
}

// Apply returns the world transform of something at or below the pivot, adjusted for a view. A nil pivot changes
// nothing.
func (p *Pivot) Apply(world *spatial.Affine, l *spatial.Lens) spatial.Affine {
	if p == nil {
		return *world
	}
	own, seen := p.Outer.Apply(&p.World, l), p.Outer.Apply(world, l)
	origin, change := own.Point(spatial.Vec{}), spatial.Identity()
	if p.FacesEye {
		change = turnToEye(&own, l)
	}
	scale := 1.0
	if p.ScreenSized {
		scale = max(l.W.At(l.ToEye.Point(origin)), 0) * l.Scale / math.Abs(l.Y.Y)
	}
	for i := range change {
		change[i], seen[i].W = change[i].Times(scale), seen[i].W-origin[i]
		change[i].W = origin[i]
	}
	return change.After(&seen)
}

// turnToEye returns the linear map that points a transform's x, y and z axes right, up and toward the eye, and keeps
// their lengths.
func turnToEye(from *spatial.Affine, l *spatial.Lens) spatial.Affine {
	axes := unitAxes(from)
	back, ok := axes.Inverse()
	if !ok {
		return spatial.Identity()
	}
	screen, up := l.ToWorld, -math.Copysign(1, l.Y.Y)
	for i, r := range screen {
		screen[i] = spatial.Row{X: r.X, Y: up * r.Y, Z: -r.Z}
	}
	return screen.After(&back)
}

// unitAxes returns a transform's rotation and shear, without its scale, however small that is. An axis that is scaled
// to nothing is taken to be square to the other two.
func unitAxes(a *spatial.Affine) (unit spatial.Affine) {
	var axes [3]spatial.Vec
	for i := range axes {
		var axis spatial.Vec
		axis[i] = 1
		axes[i] = spatial.UnitOfAnySize(a.Direction(axis))
	}
	for i := range axes {
		if axes[i] == (spatial.Vec{}) {
			axes[i] = spatial.Unit(axes[(i+1)%3].Cross(axes[(i+2)%3]))
		}
	}
	for i := range unit {
		unit[i] = spatial.Row{X: axes[0][i], Y: axes[1][i], Z: axes[2][i]}
	}
	return unit
}

// Seen is Transform, adjusted for a view if the placement has a pivot.
func (p *State) Seen(instance int, l *spatial.Lens) spatial.Affine {
	world := p.Transform(instance)
	if p.Pivot == nil {
		return world
	}
	pivot := p.PivotOf(&world)
	return pivot.Apply(&world, l)
}

// PivotOf returns the pivot of the instance whose transform is world. The placement must have a pivot.
func (p *State) PivotOf(world *spatial.Affine) Pivot {
	pivot := *p.Pivot
	if p.OwnsPivot {
		pivot.World = *world
	}
	return pivot
}

// ScreenScale returns the scale that a view gives to what keeps its size on screen, as a function of its origin in the
// world. The lens may be nil.
func ScreenScale(l *spatial.Lens) spatial.Row {
	if l == nil {
		return spatial.Row{W: 1}
	}
	return l.W.After(&l.ToEye).Times(l.Scale / math.Abs(l.Y.Y))
}

// LargestBall is a radius that reaches all that a query can.
const LargestBall = 16 * spatial.MaxCoordinate

// A ball holds an object that follows a view, in any view or none. Its centre is the origin of the outermost pivot. Its
// radius is fixed, plus onScreen times the greatest ScreenScale within that.
type ball struct {
	centre          spatial.Vec
	fixed, onScreen float32 // fixed is negative if the ball is empty
	// label holds the object more tightly, if its one pivot both faces the eye and keeps its size. It is in the axes of
	// plainLens, and in units of onScreen. Otherwise it is empty.
	label spatial.Box
}

// plainLens turns a billboard to the world's axes, and scales nothing.
var plainLens = spatial.Lens{
	Projection: spatial.Projection{Y: spatial.Row{Y: 1}, W: spatial.Row{W: 1}},
	ToEye:      spatial.Identity(), ToWorld: spatial.Identity(), Scale: 1,
}

// ball returns that of an instance, or of -1, given the placement's Local. A view turns each step from one pivot to the
// next, and on to the object, and scales those inside a ScreenSized pivot. So the radii are sums of the steps' lengths.
func (p *State) ball(instance int, local *spatial.Bounds) ball {
	world := p.Transform(instance)
	pivot := p.PivotOf(&world)
	seen, from := pivot.Apply(&world, &plainLens), pivot.plainOrigin()
	step, sized := farthestCorner(local, &seen, from), pivot.Sizer() != nil
	var fixed, onScreen float64
	for inner := &pivot; inner != nil; inner = inner.Outer {
		if inner.Sizer() != nil {
			onScreen += step
		} else {
			fixed += step
		}
		if inner.Outer != nil {
			to := inner.Outer.plainOrigin()
			step, from = from.Sub(to).Len(), to
		}
	}
	// Without a view the object stands as its transform says, and the scale is 1.
	if unturned := farthestCorner(local, &world, from); sized {
		onScreen = max(onScreen, unturned-fixed)
	} else {
		fixed = max(fixed, unturned)
	}
	if local.Empty() || !(from.Len() <= LargestBall) {
		return ball{fixed: -1, label: spatial.EmptyBox()}
	}
	b := ball{from, roundUp(fixed + spatial.Rounding*from.Len()), roundUp(onScreen), spatial.EmptyBox()}
	if pivot.isLabel() && b.onScreen > 0 && b.onScreen < LargestBall {
		for i := range seen {
			seen[i].W -= from[i]
			seen[i] = seen[i].Times(1 / float64(b.onScreen))
		}
		b.label = new(local.Mapped(&seen)).Box(spatial.Vec{})
	}
	return b
}

// isLabel reports whether every view shows what is below the pivot alike, but for its place.
func (p *Pivot) isLabel() bool {
	if !p.FacesEye || !p.ScreenSized || p.Outer != nil {
		return false
	}
	_, turns := new(unitAxes(&p.World)).Inverse()
	return turns
}

// plainOrigin returns where plainLens puts the pivot.
func (p *Pivot) plainOrigin() spatial.Vec {
	return new(p.Outer.Apply(&p.World, &plainLens)).Point(spatial.Vec{})
}

// farthestCorner returns how far from a point a map puts any of some bounds.
func farthestCorner(b *spatial.Bounds, m *spatial.Affine, from spatial.Vec) float64 {
	squared := 0.0
	for _, x := range [2]float64{b.Min[0], b.Max[0]} {
		for _, y := range [2]float64{b.Min[1], b.Max[1]} {
			for _, z := range [2]float64{b.Min[2], b.Max[2]} {
				u, v, w := m[0].Of(x, y, z)-from[0], m[1].Of(x, y, z)-from[1], m[2].Of(x, y, z)-from[2]
				squared = max(squared, u*u+v*v+w*w)
			}
		}
	}
	return math.Sqrt(squared)
}

// roundUp returns a radius with room for rounding. One that has overflowed becomes LargestBall.
func roundUp(radius float64) float32 {
	if !(radius < LargestBall) {
		return LargestBall
	}
	return float32(radius * (1 + 1e-5))
}

// box returns the box round the fixed radius, relative to an origin. It has room for a sum in float32 to round.
func (b *ball) box(origin spatial.Vec) spatial.Box {
	if b.fixed < 0 {
		return spatial.EmptyBox()
	}
	half := spatial.Vec{1, 1, 1}.Mul(float64(b.fixed) + 0x1p-22*b.centre.Sub(origin).Len())
	return new(spatial.Bounds{Min: b.centre.Sub(half), Max: b.centre.Add(half)}).Box(origin)
}
