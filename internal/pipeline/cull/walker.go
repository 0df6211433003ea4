package cull

import (
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A budget counts the boxes and primitives that a walk tests, and the primitives that it lists. In a search for a
// backdrop, the candidates are the pieces that it tries.
type budget struct{ steps, candidates int }

// walkOptions are zero in a walk that lists what may own a pixel.
type walkOptions struct {
	surveying bool // look for a backdrop among the faces, and list nothing

	// These are for a snap.
	exact   bool // the host will test occlusion exactly, with no depth bias
	centres bool // list the centres of arcs too, as points of their features
	cursor  spatial.Point
	reach   float64 // in pixels from the cursor
}

// A walker follows the lines of sight of some spots on one goroutine, near side first.
type walker struct {
	viewer
	stage          *stage.Stage
	filter         *stage.Filter
	allowed, spent budget
	unwanted       parallel.Stop
	candidates     []candidate
	uncovered      bool
	walkOptions

	// These are used only for a snap.
	shadows       shadowTree
	litCandidates []litCandidate
	litArea       float64 // of the opaque triangles that were too small to cast shadows, in pixels

	// These are used for a snap, and in a search for a backdrop.
	covers   [2]cover // of the current piece, for each winding on screen
	backdrop Backdrop
	steepest float64 // the greatest depth bias of any face that may be in front of the backdrop

	centre        spatial.Point
	radius        float64 // of the square round the centre that holds the spot's pixel centres
	occluderDepth float64 // an opaque primitive is at least this near, all over the spot
	occluderZ     float64 // the z in eye space beyond which that primitive hides everything

	index          *stage.Index
	placement      *stage.Placement
	toEye          spatial.Affine  // of the object
	transformFlags residency.Flags // what the object's transform does to faces
	source         stage.Source
	sourceIndex    uint64    // the index of source among the object's sources
	current        candidate // the fields that the current piece's candidates share
	tree           *geom.Clusters
	backSign       float64 // the sign of the area on screen of a face that is culled, or 0
}

// stop drops the walker's references to the scene.
func (w *walker) stop() {
	clear(w.candidates)
	w.leave()
	w.candidates, w.current, w.source = w.candidates[:0], candidate{}, stage.Source{}
	w.stage, w.filter, w.index, w.placement, w.tree = nil, nil, nil, nil, nil
}

func (w *walker) exhausted() bool {
	return w.spent.steps > w.allowed.steps || w.spent.candidates > w.allowed.candidates
}

func (w *walker) walkSpots(spots []image.Rectangle) {
	for _, spot := range spots {
		if w.exhausted() {
			return
		}
		f := spatial.RectOf(spot).Grown(-0.5)
		w.focus = f
		w.centre = spatial.Point{X: (f.X0 + f.X1) / 2, Y: (f.Y0 + f.Y1) / 2}
		w.radius = max(f.X1-f.X0, f.Y1-f.Y0) / 2
		w.occluderDepth, w.occluderZ = math.Inf(-1), math.Inf(1)
		w.backdrop.known = false
		w.steepest = 0
		if w.exact {
			w.litArea = 0
			w.shadows.reset(w.cursor.X-w.centre.X, w.cursor.Y-w.centre.Y, w.reach)
		}
		from := len(w.candidates)
		for _, w.index = range w.stage.Indexes() {
			toEye := w.Lens.ToEye.Shifted(w.index.Origin)
			w.unclipped = w.index.Unclipped
			w.walk(placements, &w.index.Tree, &toEye, 0)
		}
		for p, instance := range w.stage.Pivoted() {
			w.placement, w.unclipped = p, p.Unclipped
			if !w.exhausted() {
				w.object(instance)
			}
		}
		if w.exact {
			w.dropShadowed()
		}
		w.uncovered = w.uncovered || math.IsInf(w.occluderDepth, -1)
		// Drop what nearer primitives came to hide after it was found.
		kept := slices.DeleteFunc(w.candidates[from:], func(f candidate) bool { return f.nearest < w.occluderDepth })
		w.candidates = w.candidates[:from+len(kept)]
	}
}

// widestMargin returns a margin, in pixels, that is enough for every line and point of a placement.
func widestMargin(p *stage.Placement) float64 { return reach(float64(p.Width)/2, 2) }

func (w *walker) walk(l level, t *spatial.Tree, toEye *spatial.Affine, margin float64) {
	if len(t.Nodes) > 0 {
		s := w.enter(l, toEye, t, margin+w.radius)
		s.aimed = s.beam.aim(s, w.Lens, w.centre)
		if z := w.entry(s, s.box(0)); enters(z) {
			w.follow(l, t, t.Root(), z)
		}
	}
}

// entry returns a lower bound on the z at which the line of sight enters a box, or infinity if it misses.
func (w *walker) entry(s *space, box *spatial.Box) float64 {
	w.spent.steps++
	if !s.aimed {
		return w.entryOnScreen(s, box)
	}
	in, out := s.beam.span(s, box, s.margin)
	if in > out || box.Empty() || out < 0 && !s.beam.ortho {
		return math.Inf(1)
	}
	return in
}

// enters reports whether a result of entry is not a miss.
func enters(z float64) bool { return !math.IsInf(z, 1) }

// entryOnScreen is entry in a space that has no beam.
func (w *walker) entryOnScreen(s *space, box *spatial.Box) float64 {
	var v boxView
	w.project(s, box, &v)
	if v.clipped || !v.rect.Meets(w.focus) {
		return math.Inf(1)
	}
	return math.Inf(-1)
}

// follow visits a subtree that the line of sight enters at z.
func (w *walker) follow(l level, t *spatial.Tree, sub spatial.Subtree, z float64) {
	if w.exhausted() {
		return
	}
	if (z > w.occluderZ || w.exact || w.surveying) && w.hidden(l, sub.Node, z) {
		return
	}
	if l == clusters {
		w.tree.Reach(sub.Node)
	}
	if t.IsLeaf(sub) {
		w.leaf(l, t, sub)
		return
	}
	first, second := t.Children(sub)
	s := &w.spaces[l]
	z1 := w.entry(s, s.box(first.Node))
	z2 := w.entry(s, s.box(second.Node))
	if z1 > z2 {
		first, second, z1, z2 = second, first, z2, z1
	}
	if enters(z1) {
		w.follow(l, t, first, z1)
	}
	if enters(z2) {
		w.follow(l, t, second, z2)
	}
}

// hidden reports whether the surfaces found so far hide a node that the line of sight enters at z.
func (w *walker) hidden(l level, node uint32, z float64) bool {
	s := &w.spaces[l]
	switch {
	case !w.depthTested(l):
		return false
	case z > w.occluderZ:
		return true
	case w.backdrop.known:
		if box := s.box(node); w.backdrop.behindPlane(s, box, s.margin-w.radius) {
			return true
		}
	}
	return w.exact && w.shadowed(s, node)
}

// depthTested reports whether everything at this level is depth-tested against the scene's own surfaces. The overlay is
// not, nor are wireframe primitives that are tested with a depth bias.
func (w *walker) depthTested(l level) bool {
	unbiased := w.exact || w.surveying
	switch l {
	case clusters:
		return (unbiased || !w.current.piece.Wireframe) && !w.placement.Overlay
	case instances, parts:
		return (unbiased || !w.filter.HasWireframe()) && !w.placement.Overlay
	}
	return (unbiased || !w.filter.HasWireframe()) && !w.index.Overlay
}

func (w *walker) leaf(l level, t *spatial.Tree, sub spatial.Subtree) {
	if w.unwanted.Stopped() {
		w.allowed = budget{} // which exhausts the walk
		return
	}
	switch l {
	case clusters:
		w.cullPrimitives(sub)
	case instances:
		w.instances(t.Items(sub))
	case parts:
		for _, item := range t.Items(sub) {
			w.part(int(item))
		}
	default:
		w.walkPlacement(w.index.Placements[t.Items(sub)[0]])
	}
}

// instances visits those of a leaf's instances whose own boxes the line of sight enters. A box is far cheaper to test
// than an object is to start on.
func (w *walker) instances(items []uint32) {
	var entries [stage.InstancesPerLeaf]float64
	w.placement.Instances.Prefetch(items)
	for i := range items {
		entries[i] = w.entry(&w.spaces[instances], new(w.placement.Instances.Box(items[i:i+1])))
	}
	for i, item := range items {
		if z := entries[i]; enters(z) && (z <= w.occluderZ || !w.depthTested(instances)) {
			w.object(int(item))
		}
	}
}

func (w *walker) walkPlacement(p *stage.Placement) {
	w.placement, w.unclipped = p, p.Unclipped
	switch {
	case w.filter.Ignores(p):
	case p.Instances == nil:
		w.object(-1)
	default:
		toEye := w.Lens.ToEye.After(&p.World)
		toEye = toEye.Shifted(p.Instances.Origin)
		w.walk(instances, &p.Instances.Tree, &toEye, widestMargin(p))
	}
}

func (w *walker) object(instance int) {
	p := w.placement
	pickable, present := w.filter.Picks(&p.State, instance)
	if !present {
		return
	}
	world := p.Seen(instance, w.Lens)
	w.toEye = w.Lens.ToEye.After(&world)
	w.transformFlags = residency.TransformFlags(&world)
	w.current = candidate{state: &p.State, instance: instance}
	if w.transformFlags&residency.Collapsed != 0 {
		return
	}
	w.unclipped = p.Unclipped
	for i, source := range p.Sources(w.filter.Goal, pickable) {
		w.source, w.sourceIndex = source, uint64(i)
		w.source.DeformLazily()
		w.parts()
	}
	if w.filter.Section != nil {
		w.source = w.filter.Section.Source(&p.State, instance, w.filter.Goal, pickable)
		w.sourceIndex = 2
		w.unclipped = true
		w.parts()
	}
}

func (w *walker) parts() {
	if x := w.source.Mesh.PartIndex(); x != nil {
		toEye := w.toEye.Shifted(x.Origin)
		w.walk(parts, &x.Tree, &toEye, 0)
		return
	}
	for part := range w.source.Mesh.Parts() {
		w.part(part)
	}
}

func (w *walker) part(part int) {
	pieces, centres := w.source.Pieces(part), stage.Piece{}
	for !w.exhausted() && pieces.Next() {
		w.piece(&pieces.Piece, part, pieces.First)
		if w.centres && pieces.Kind == geom.Edge && pieces.Set.Features != nil {
			centres = pieces.Piece
			centres.Set, centres.Kind = pieces.Set.Features.Centres(), geom.Point
		}
	}
	if centres.Set != nil {
		w.piece(&centres, part, pieces.End())
	}
}

// piece walks a piece, whose primitives are numbered from first within its part.
func (w *walker) piece(p *stage.Piece, part int, first uint32) {
	set := p.Set
	flattened := set.Arity == 3 && w.transformFlags&residency.NoFaces != 0
	if flattened || w.filter.SkipTranslucent && w.source.Mesh.Parts()[part].Translucent {
		return
	}
	if w.surveying && (set.Arity < 3 || w.placement.Overlay) {
		return
	}
	if w.surveying {
		w.budgetPiece()
	}
	w.covers[0].reset()
	w.covers[1].reset()
	w.backSign = 0
	if w.filter.OneSided(p) {
		w.backSign = 1
		if w.Lens.Clockwise != (w.transformFlags&residency.Mirrored != 0) {
			w.backSign = -1
		}
	}
	w.current.piece, w.tree = *p, set.Clusters()
	w.current.number = w.sourceIndex<<62 | uint64(part)<<32 | uint64(first)
	toEye := w.toEye.Shifted(set.Part.Origin)
	w.walk(clusters, &w.tree.Tree, &toEye, reach(set.HalfWidth(), set.Arity))
}
