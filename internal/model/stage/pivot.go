package stage

import (
	"iter"
	"math"
	"slices"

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

// Pivoted yields the objects whose place depends on the view, and that are therefore in no index.
// The stage must be between Read and Done.
func (s *Stage) Pivoted() iter.Seq2[*Placement, int] {
	return func(yield func(*Placement, int) bool) {
		for _, p := range s.pivoted {
			for i, end := p.Copies(); i < end && !p.Hidden; i++ {
				if !yield(p, i) {
					return
				}
			}
		}
	}
}

func (s *Stage) listPivoted(p *Placement, listed bool) {
	p.listed = listed
	if listed {
		s.pivoted = append(s.pivoted, p)
	} else {
		s.pivoted = slices.DeleteFunc(s.pivoted, func(q *Placement) bool { return q == p })
	}
}
