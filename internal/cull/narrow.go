package cull

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/aperture"
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/parallel"
	"github.com/vkpick/vkpick/internal/residency"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/internal/stage"
)

// spotsPerJob is how many spots are worth a goroutine.
const spotsPerJob = 64

// A Narrower finds on the host the few primitives that may own some pixels. It keeps its memory
// from one query to the next.
type Narrower struct {
	// Records are in the order that breaks ties, and so are the Primitives.
	Records    []Record
	Primitives []Primitive

	aperture *aperture.Aperture
	bare     bool              // some spot may have a pixel that nothing covers
	flags    []residency.Flags // of each record
	walkers  []*walker
	finds    []find
	listEncoder
}

// A Primitive is a position in the set of a record.
type Primitive struct {
	Record   int32
	Position uint32
	vast     bool
}

// A find is a primitive that a walk has reached.
type find struct {
	state    *stage.State
	piece    stage.Piece
	instance int
	number   uint64 // sorts as ties go within its object: its source, its part, and its place there
	position uint32
	nearest  float64 // at least its depth in the spot
	vast     bool
}

func (f *find) compare(g *find) int {
	return cmp.Or(cmp.Compare(f.state.First, g.state.First), cmp.Compare(f.instance, g.instance), cmp.Compare(f.number, g.number))
}

// Reset empties the list, and lets go of the scene.
func (n *Narrower) Reset() {
	clear(n.Records)
	clear(n.finds)
	n.Records, n.Primitives, n.flags, n.finds, n.aperture = n.Records[:0], n.Primitives[:0], n.flags[:0], n.finds[:0], nil
}

// Narrow lists what may own a pixel of some small rectangles. It gives up, and reports false, where
// that takes more than the tuning allows or reaches the engine's buffers. The stage must be between
// Read and Done.
func (n *Narrower) Narrow(st *stage.Stage, a *aperture.Aperture, f *Filter, spots []image.Rectangle, t *gpu.Tuning) bool {
	return n.walk(st, a, f, spots, budget{t.HostSteps * (len(spots) + 7) / 8, t.HostPrimitives * (len(spots) + 31) / 32}, gathering{})
}

func (n *Narrower) walk(st *stage.Stage, a *aperture.Aperture, f *Filter, spots []image.Rectangle, left budget, g gathering) bool {
	n.Reset()
	n.aperture, n.bare = a, false
	jobs := (len(spots) + spotsPerJob - 1) / spotsPerJob
	workers := parallel.Workers(jobs)
	for len(n.walkers) < workers {
		n.walkers = append(n.walkers, new(walker))
	}
	for _, w := range n.walkers[:workers] {
		w.start(a)
		w.stage, w.filter, w.allowed, w.spent, w.bare, w.gathering = st, f, left, budget{}, false, g
	}
	if workers == 1 {
		n.walkers[0].walkSpots(spots)
	} else {
		n.share(workers, jobs, spots)
	}
	for _, w := range n.walkers[:workers] {
		left = budget{left.steps - w.spent.steps, left.finds - w.spent.finds}
		n.finds, n.bare = append(n.finds, w.finds...), n.bare || w.bare
		w.stop()
	}
	if left.steps < 0 || left.finds < 0 {
		return false
	}
	n.merge()
	return true
}

// SureToHit reports whether every pixel of the spots is sure to have an owner that can be hit.
func (n *Narrower) SureToHit() bool {
	return !n.bare && !slices.ContainsFunc(n.flags, func(f residency.Flags) bool { return f&residency.Blocks != 0 })
}

func (n *Narrower) share(workers, jobs int, spots []image.Rectangle) {
	parallel.Each(workers, jobs, func(worker, job int) {
		n.walkers[worker].walkSpots(spots[job*spotsPerJob : min(len(spots), (job+1)*spotsPerJob)])
	})
}

// merge makes one primitive of the finds of each, and one record for each piece.
func (n *Narrower) merge() {
	slices.SortFunc(n.finds, func(f, g find) int { return f.compare(&g) })
	var last *find
	for i := range n.finds {
		f := &n.finds[i]
		if last == nil || f.state != last.state || f.instance != last.instance || f.number-uint64(f.position) != last.number-uint64(last.position) {
			n.Records = append(n.Records, Record{})
			r := &n.Records[len(n.Records)-1]
			r.Name(f.state, f.instance, &f.piece)
			r.place(f.state, f.instance, n.aperture.Lens)
			n.flags = append(n.flags, residency.StateFlags(f.state)|residency.PieceFlags(&f.piece))
		} else if f.position == last.position {
			continue
		}
		n.Primitives, last = append(n.Primitives, Primitive{int32(len(n.Records) - 1), f.position, f.vast}), f
	}
}

// A budget counts the boxes and primitives that a walk tests, and the primitives that it lists.
type budget struct{ steps, finds int }

// A walker follows the lines of sight of some spots on one goroutine, near side first.
type walker struct {
	viewer
	stage          *stage.Stage
	filter         *Filter
	allowed, spent budget
	finds          []find
	bare           bool
	gathering
	shadows  shadowTree // of a gathering
	litFinds []litFind

	centre spatial.Point
	radius float64 // of the square round the centre that holds the spot's pixel centres
	sure   float64 // a depth that something is sure to reach all over the spot
	wall   float64 // the z beyond which that hides everything

	index     *stage.Index
	placement *stage.Placement
	toEye     spatial.Affine  // of the object
	shape     residency.Flags // what its transform does to faces
	source    stage.Source
	rank      uint64 // of that among the object's
	current   find   // all but what names the primitive
	tree      *geom.Clusters
	backSign  float64 // the sign of the area on screen of a face that is culled, or 0
}

// stop lets go of the scene.
func (w *walker) stop() {
	clear(w.finds)
	w.leave()
	w.finds, w.current, w.source = w.finds[:0], find{}, stage.Source{}
	w.stage, w.filter, w.index, w.placement, w.tree = nil, nil, nil, nil, nil
}

func (w *walker) exhausted() bool {
	return w.spent.steps > w.allowed.steps || w.spent.finds > w.allowed.finds
}

func (w *walker) walkSpots(spots []image.Rectangle) {
	for _, spot := range spots {
		if w.exhausted() {
			return
		}
		f := spatial.RectOf(spot).Grown(-0.5)
		w.focus, w.centre, w.radius = f, spatial.Point{X: (f.X0 + f.X1) / 2, Y: (f.Y0 + f.Y1) / 2}, max(f.X1-f.X0, f.Y1-f.Y0)/2
		w.sure, w.wall = math.Inf(-1), math.Inf(1)
		if w.exact {
			w.shadows.reset(w.cursor.X-w.centre.X, w.cursor.Y-w.centre.Y, w.reach)
		}
		from := len(w.finds)
		for _, w.index = range w.stage.Indexes() {
			toEye := w.Lens.ToEye.Shifted(w.index.Origin)
			w.unclipped = w.index.Unclipped
			w.walk(placements, &w.index.Tree, &toEye, 0)
		}
		for p, instance := range w.stage.Pivoted() {
			if w.placement, w.unclipped = p, p.Unclipped; !w.exhausted() {
				w.object(instance)
			}
		}
		if w.exact {
			w.dropShadowed()
		}
		w.bare = w.bare || math.IsInf(w.sure, -1)
		// Drop what nearer primitives came to hide after it was found.
		w.finds = w.finds[:from+len(slices.DeleteFunc(w.finds[from:], func(f find) bool { return f.nearest < w.sure }))]
	}
}

// widest returns the margin that suits every primitive of a placement.
func widest(p *stage.Placement) float64 { return reach(float64(p.Width)/2, 2) }

func (w *walker) walk(l level, t *spatial.Tree, toEye *spatial.Affine, margin float64) {
	if len(t.Nodes) > 0 {
		s := w.enter(l, toEye, t, margin+w.radius)
		s.aimed = s.beam.aim(s, w.Lens, w.centre)
		w.follow(l, t, t.Root(), w.entry(s, 0))
	}
}

// entry returns a z before which the line of sight is not in a node's box, or infinity if it never is.
func (w *walker) entry(s *space, node uint32) float64 {
	box := s.box(node)
	if w.spent.steps++; s.aimed {
		return s.beam.enter(s, box)
	}
	var v sight
	if w.see(s, box, &v); v.gone || !v.rect.Meets(w.focus) {
		return math.Inf(1)
	}
	return math.Inf(-1)
}

// follow visits a subtree that the line of sight enters at z.
func (w *walker) follow(l level, t *spatial.Tree, sub spatial.Subtree, z float64) {
	if z > math.MaxFloat64 || w.exhausted() || w.canHide(l) && (z > w.wall || w.exact && w.shadowed(&w.spaces[l], sub.Node)) {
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
	z1, z2 := w.entry(&w.spaces[l], first.Node), w.entry(&w.spaces[l], second.Node)
	if z1 > z2 {
		first, second, z1, z2 = second, first, z2, z1
	}
	w.follow(l, t, first, z1)
	w.follow(l, t, second, z2)
}

// canHide reports whether all at this level competes by depth with the scene's own surfaces.
// The overlay does not, nor do wireframe primitives that a biased depth judges.
func (w *walker) canHide(l level) bool {
	switch l {
	case clusters:
		return (w.exact || !w.current.piece.Wireframe) && !w.placement.Overlay
	case instances, parts:
		return (w.exact || !w.filter.HasWireframe()) && !w.placement.Overlay
	}
	return (w.exact || !w.filter.HasWireframe()) && !w.index.Overlay
}

func (w *walker) leaf(l level, t *spatial.Tree, sub spatial.Subtree) {
	if l == clusters {
		w.cullPrimitives(sub)
		return
	}
	for _, item := range t.Items(sub) {
		switch l {
		case parts:
			w.part(int(item))
		case instances:
			w.object(int(item))
		default:
			w.place(w.index.Placements[item])
		}
	}
}

func (w *walker) place(p *stage.Placement) {
	switch w.placement, w.unclipped = p, p.Unclipped; {
	case w.filter.Ignores(p):
	case p.Instances == nil:
		w.object(-1)
	default:
		toEye := w.Lens.ToEye.After(&p.World)
		toEye = toEye.Shifted(p.Instances.Origin)
		w.walk(instances, &p.Instances.Tree, &toEye, widest(p))
	}
}

// Ignores reports whether no object of a placement is there for the query.
func (f *Filter) Ignores(p *stage.Placement) bool {
	return p.Bounds.Empty() || !p.Blocks && (p.Unpickable || p.Mask&f.Mask == 0 && len(p.Overrides) == 0)
}

func (w *walker) object(instance int) {
	p := w.placement
	pickable, there := w.filter.Picks(&p.State, instance)
	if !there {
		return
	}
	world := p.Seen(instance, w.Lens)
	w.toEye, w.shape, w.current = w.Lens.ToEye.After(&world), residency.TransformFlags(&world), find{state: &p.State, instance: instance}
	if w.shape&residency.Collapsed != 0 {
		return
	}
	w.unclipped = p.Unclipped
	for i, source := range p.Sources(w.filter.Goal, pickable) {
		w.source, w.rank = source, uint64(i)
		w.source.DeformLazily()
		w.parts()
	}
	if w.filter.Section != nil {
		w.source, w.rank, w.unclipped = w.filter.Section.Source(&p.State, instance, w.filter.Goal, pickable), 2, true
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
		if w.piece(&pieces.Piece, part, pieces.First); w.centres && pieces.Kind == geom.Edge && pieces.Set.Features != nil {
			centres = pieces.Piece
			centres.Set, centres.Kind = pieces.Set.Features.Centres(), geom.Point
		}
	}
	if centres.Set != nil {
		w.piece(&centres, part, pieces.End())
	}
}

// piece walks a piece, which has a place among those of its part.
func (w *walker) piece(p *stage.Piece, part int, first uint32) {
	set := p.Set
	if w.filter.SkipTranslucent && w.source.Mesh.Parts()[part].Translucent || set.Arity == 3 && w.shape&residency.NoFaces != 0 {
		return
	}
	w.backSign = 0
	if w.filter.OneSided(p) {
		if w.backSign = 1; w.Lens.Clockwise != (w.shape&residency.Mirrored != 0) {
			w.backSign = -1
		}
	}
	w.current.piece, w.tree = *p, set.Clusters()
	w.current.number = w.rank<<62 | uint64(part)<<32 | uint64(first)
	toEye := w.toEye.Shifted(set.Part.Origin)
	w.walk(clusters, &w.tree.Tree, &toEye, reach(set.HalfWidth(), set.Arity))
}
