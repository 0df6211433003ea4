package sight

import (
	"math"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// depthSteps is the most nodes that are opened to find a view's range of depths.
const depthSteps = 128

// A DepthFitter fits the depths of an orthographic view to what is in it. It keeps its memory from
// one query to the next.
type DepthFitter struct {
	Viewer
	nearest, farthest float64
	fine              float64 // a box that is no deeper is not worth opening
	steps             int
}

// Fit looks at the whole view, and not at the region, so that all queries of one view have the same
// depths. The stage must be between Read and Done.
func (f *DepthFitter) Fit(st *stage.Stage, a *aperture.Aperture) {
	if !a.Lens.Ortho {
		return
	}
	f.Start(f, &Search{Stage: st, Aperture: a, Filter: &everything})
	f.nearest, f.farthest = math.Inf(1), math.Inf(-1)
	f.fine, f.steps = a.LeastDepth()/2, 0
	f.Walk()
	if f.nearest <= f.farthest {
		a.FitDepth(f.nearest, f.farthest)
	}
	f.Leave()
}

var everything = stage.Filter{Mask: math.MaxUint64}

func (f *DepthFitter) add(nearest, farthest float64) {
	f.nearest, f.farthest = min(f.nearest, nearest), max(f.farthest, farthest)
}

// Enter implements walk.Probe. The line of sight is as thick as the view.
func (f *DepthFitter) Enter(l walk.Level, t *spatial.Tree) bool {
	middle := spatial.Point{X: float64(f.Lens.Width) / 2, Y: float64(f.Lens.Height) / 2}
	f.EnterSpace(l, t, max(middle.X, middle.Y)+2, false).aim(f.Lens, middle)
	return true
}

// Gap implements walk.Probe.
func (f *DepthFitter) Gap(walk.Level, walk.Node) float64 { return 0 }

// Opens implements walk.Probe. It takes the depths of a node that it does not open.
func (f *DepthFitter) Opens(l walk.Level, n walk.Node) bool {
	s, bounds := &f.Spaces[l], n.Box.Bounds()
	s.Widen(n.Width)
	z, half := s.ToEye[2].At(bounds.Centre()), s.ToEye[2].Reach(bounds.Max.Sub(bounds.Min).Elem())/2
	in, out := s.span(n.Box, s.margin)
	in, out = max(in, z-half), min(out, z+half)
	if in > out || in >= f.nearest && out <= f.farthest {
		return false
	}
	f.steps++
	opens := out-in > f.fine && f.steps <= depthSteps && f.hasBoxesBelow(l, n.Subtree)
	if !opens {
		f.add(in, out)
	}
	return opens
}

func (f *DepthFitter) hasBoxesBelow(l walk.Level, sub spatial.Subtree) bool {
	t := f.Spaces[l].Tree
	if l == walk.Pivots { // a leaf has only a ball round its object
		return true
	}
	return !t.IsLeaf(sub) || l == walk.Placements && f.Index.Placements[t.Order[sub.First]].Instances != nil
}

// WantsMesh implements walk.Probe. The walk gets this far only for an object that follows the view, and takes
// its depths.
func (f *DepthFitter) WantsMesh() bool {
	local := f.Placement.Local()
	if eye := local.Mapped(&f.ToSpace); !eye.Empty() {
		f.add(eye.Min[2], eye.Max[2])
	}
	return false
}

// WantsPiece implements walk.Probe.
func (f *DepthFitter) WantsPiece() bool { return false }

// Test implements walk.Probe.
func (f *DepthFitter) Test(walk.Node) {}
