package cull

import (
	"math"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// depthSteps is the most nodes that are opened to find a view's range of depths.
const depthSteps = 128

// A DepthFitter fits the depths of an orthographic view to what is in it. It keeps its memory from
// one query to the next.
type DepthFitter struct {
	viewer
	index             *stage.Index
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
	f.start(a)
	f.nearest, f.farthest, f.fine, f.steps = math.Inf(1), math.Inf(-1), a.LeastDepth()/2, 0
	for _, f.index = range st.Indexes() {
		toEye := a.Lens.ToEye.Shifted(f.index.Origin)
		f.walk(placements, &f.index.Tree, &toEye, 0)
	}
	for p, instance := range st.Pivoted() {
		local, toEye := p.Local(), a.Lens.ToEye.After(new(p.Seen(instance, a.Lens)))
		if eye := local.Mapped(&toEye); !local.Empty() {
			f.nearest, f.farthest = min(f.nearest, eye.Min[2]), max(f.farthest, eye.Max[2])
		}
	}
	if f.nearest <= f.farthest {
		a.FitDepth(f.nearest, f.farthest)
	}
	f.index = nil
	f.leave()
}

func (f *DepthFitter) walk(l level, t *spatial.Tree, toEye *spatial.Affine, margin float64) {
	if len(t.Nodes) > 0 {
		middle := spatial.Point{X: float64(f.Lens.Width) / 2, Y: float64(f.Lens.Height) / 2}
		s := f.enter(l, toEye, t, margin+max(middle.X, middle.Y)+2)
		s.aimed = s.beam.aim(s, f.Lens, middle)
		f.follow(l, t.Root())
	}
}

func (f *DepthFitter) follow(l level, sub spatial.Subtree) {
	s := &f.spaces[l]
	box := s.box(sub.Node)
	if box.Empty() {
		return
	}
	centre := spatial.Widen(box.Min).Add(spatial.Widen(box.Max)).Mul(0.5)
	z, half := s.toEye[2].At(centre), s.toEye[2].Reach(spatial.Widen(box.Max).Sub(centre).Elem())
	in, out := z-half, z+half
	if s.aimed {
		first, last := s.beam.span(s, box, s.margin)
		in, out = max(in, first), min(out, last)
	}
	if in > out || in >= f.nearest && out <= f.farthest {
		return
	}
	f.steps++
	if out-in <= f.fine || f.steps > depthSteps || !f.open(l, sub) {
		f.nearest, f.farthest = min(f.nearest, in), max(f.farthest, out)
	}
}

// open visits a node's children or instances, and reports whether it has any.
func (f *DepthFitter) open(l level, sub spatial.Subtree) bool {
	t := f.spaces[l].tree
	if !t.IsLeaf(sub) {
		left, right := t.Children(sub)
		f.follow(l, left)
		f.follow(l, right)
		return true
	}
	if l == instances {
		return false
	}
	p := f.index.Placements[t.Items(sub)[0]]
	if p.Instances != nil {
		toEye := f.Lens.ToEye.After(&p.World)
		toEye = toEye.Shifted(p.Instances.Origin)
		f.walk(instances, &p.Instances.Tree, &toEye, widestMargin(p))
	}
	return p.Instances != nil
}
