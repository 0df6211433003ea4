package cull

import (
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Purpose says which step a list is for. cull.comp numbers them alike.
type Purpose uint32

// The purposes.
const (
	Visible   Purpose = iota // the rasterisers
	Through                  // the through pass
	Subpixel                 // the through pass, for primitives smaller than a pixel
	wireframe                // Visible, for edges and vertices
)

// A Search says what a Culler looks for.
type Search struct {
	Stage    *stage.Stage
	Store    *residency.Store
	Aperture *aperture.Aperture
	Filter   *stage.Filter
	Subset   *Subset // nil for the whole scene
	Stop     parallel.Stop

	// Pixels is the area that the rasterisers draw. If it is empty, the search is for the through pass.
	Pixels image.Rectangle
	// Backdrop is that of Pixels, if one is known.
	Backdrop Backdrop
	// Inside asks the through pass to report primitives that are wholly inside the region. Outside asks for those that
	// are wholly outside it, but belong to an object that meets it.
	Inside, Outside bool
}

// A Culler walks the top of the hierarchies, and turns the blocks and chunks that it reaches into jobs for the device.
// It keeps its memory from one query to the next.
type Culler struct {
	// Settled holds the primitives that bounds alone showed to be wholly inside or outside the region.
	Settled []Run
	// Span is the largest primitive count of any object that was reached.
	Span uint32
	// CutSpans holds that count for each placement that a section cuts, keyed by the placement's first ordinal.
	CutSpans map[uint64]uint32
	// Buffers holds the engine's buffers that were reached, some more than once.
	Buffers []*geom.Buffer

	search Search
	viewer
	focal       float64            // the most pixels that a unit of eye space spans where W is 1
	overlay     bool               // whether the next hierarchy to be entered has any of the overlay
	crossing    bool               // skip the nodes that no section plane crosses
	loose       []*stage.Placement // those that the walk has reached, and no block holds
	undeformed  []*geom.Mesh
	visits      []visit
	contexts    []context
	exceptions  []exceptions
	excepted    []uint32
	runs        []spatial.Subtree
	generations [levels][]spatial.Subtree
	jobEncoder
}

// A Run is some consecutive primitives of one piece of an object.
type Run struct {
	Ordinal      uint64
	First, Count uint32 // among the object's primitives
	Outside      bool
}

// A visit is a block or a chunk that the walk has reached, or a block of instances of a chunk.
type visit struct {
	block    *residency.Block
	chunk    *residency.Chunk
	context  int32
	vast     bool
	rect     spatial.Rect
	distance float64 // z of its centre in eye space, by which jobs are sorted
	// A unit of eye space is at most mostPixels long on screen, and typically usualPixels. mostPixels is infinite if a
	// plane may clip the box, or if the box comes near the eye.
	mostPixels, usualPixels float64
}

// A context is the state that some jobs share: those on one piece of a placement, those on the blocks of one object's
// parts, or (context 0) those on all the blocks of placements.
type context struct {
	toEye      spatial.Affine
	origin     spatial.Vec // the part's origin, if an instance's transform applies before toEye
	stretch    float64     // the largest scale factor of toEye
	ordinal    uint64
	first      uint32
	flags      residency.Flags
	exceptions int // -1 if there are none
	set        *geom.Set
	whole      *residency.Chunk // the set as one chunk; nil until a block of instances is reached
	inputPos
}

// exceptions is a list, as task.glsl reads it, of the instances that overrides set apart from their placement.
type exceptions struct {
	first, end int // a range of excepted
	inputPos
}

// Reset empties the culler, and drops its references to the scene.
func (c *Culler) Reset() {
	if c.search.Stage == nil { // it has not walked since the last time
		return
	}
	clear(c.loose)
	clear(c.visits)
	clear(c.contexts)
	clear(c.Buffers)
	clear(c.CutSpans)
	c.Settled, c.Span, c.Buffers, c.search = c.Settled[:0], 0, c.Buffers[:0], Search{}
	c.loose = c.loose[:0]
	c.visits = c.visits[:0]
	c.contexts = c.contexts[:0]
	c.exceptions = c.exceptions[:0]
	c.excepted = c.excepted[:0]
	c.dropJobs()
	c.segment = 0
	c.leave()
}

func (c *Culler) through() bool { return c.search.Pixels.Empty() }

// Walk finds the blocks and chunks that a search reaches. The stage must be between Read and Done.
func (c *Culler) Walk(search *Search) {
	c.Reset()
	c.search = *search
	c.start(search.Aperture)
	c.focus = spatial.RectOf(search.Pixels)
	if c.through() {
		// Primitives beyond the range of distances can still disqualify an object from a window selection.
		c.focus, c.ranged = c.Bounds(), c.ranged && !search.Outside
	}
	c.focal = 0
	for _, side := range c.Lens.Sides(c.focus) {
		c.focal = max(c.focal, side.Normal().Len())
	}
	c.contexts = append(c.contexts, context{toEye: c.Lens.ToEye, stretch: 1, exceptions: -1})
	if search.Subset != nil {
		c.walkSubset(search.Subset.Objects)
		return
	}
	for _, x := range search.Stage.Indexes() {
		toEye := c.Lens.ToEye.Shifted(x.Origin)
		c.unclipped, c.overlay = x.Unclipped, x.Overlay
		c.walk(placements, &x.Tree, &toEye, 0, search.Store.BlockSize(&x.Tree), func(sub spatial.Subtree, v *boxView) {
			b := search.Store.Placements(x, search.Filter.Goal, sub)
			c.Span = max(c.Span, b.Span)
			c.add(visit{block: b}, placements, &x.Tree.Nodes[sub.Node].Box, v)
			for _, slot := range b.Loose {
				var own boxView
				p := x.Placements[slot]
				box := p.Bounds.Box(x.Origin)
				c.look(&c.spaces[placements], &box, &own)
				if c.reaches(&own) && !search.Filter.Ignores(p) {
					c.notePose(p)
					c.loose = append(c.loose, p)
				}
			}
		})
	}
	c.deformPoses()
	for _, p := range c.loose {
		c.placement(p)
	}
	for p, instance := range search.Stage.Pivoted() {
		c.object(p, instance)
	}
	c.walkCuts()
}

// enterBacked is enter, and readies the space for tests against the backdrop.
func (c *Culler) enterBacked(l level, toEye *spatial.Affine, t *spatial.Tree, margin float64) *space {
	s := c.enter(l, toEye, t, margin)
	s.backed = c.search.Backdrop.known && !c.overlay
	s.aimed = s.backed && s.beam.aim(s, c.Lens, c.search.Backdrop.centre)
	return s
}

// look projects and clips a box. What is behind the backdrop counts as clipped.
func (c *Culler) look(s *space, box *spatial.Box, v *boxView) {
	c.project(s, box, v)
	v.clipped = v.clipped || s.backed && c.search.Backdrop.hides(s, box)
}

func (c *Culler) reaches(v *boxView) bool {
	if c.through() {
		return !v.clipped && c.Locate(v.rect) != spatial.Outside
	}
	return !v.clipped && v.rect.Meets(c.focus)
}

// A reacher is given a subtree that a walk has reached, and the view of its box.
type reacher = func(spatial.Subtree, *boxView)

// walk calls reach with each subtree that the search reaches, descending until it has at most size items or is a leaf.
// It goes breadth first, so that the cache misses of one generation of nodes overlap.
func (c *Culler) walk(l level, t *spatial.Tree, toEye *spatial.Affine, margin float64, size int, reach reacher) {
	if len(t.Nodes) == 0 {
		return
	}
	s := c.enterBacked(l, toEye, t, margin+2*aperture.Grace)
	generation, v := c.generations[l][:0], &s.last
	generation = append(generation, t.Root())
	for len(generation) > 0 {
		opened := generation[:0]
		for _, sub := range generation {
			// Parts outside the region can still disqualify an object from a window selection.
			c.look(s, s.box(sub.Node), v)
			switch {
			case c.search.Stop.Stopped():
			case v.clipped || !c.reaches(v) && (!c.search.Outside || l != parts):
			case c.crossing && !s.crossed(sub.Node):
			case sub.Len() <= size || t.IsLeaf(sub):
				reach(sub, v)
			default:
				opened = append(opened, sub)
			}
		}
		generation = slices.Grow(opened, len(opened))[:2*len(opened)]
		for i := len(opened) - 1; i >= 0; i-- {
			generation[2*i], generation[2*i+1] = t.Children(generation[i])
		}
	}
	c.generations[l] = generation
}

// add appends a visit, and fills in its bounds on screen and its distance from its box at level l.
func (c *Culler) add(to visit, l level, box *spatial.Box, v *boxView) {
	to.rect, to.vast = v.rect, v.vast
	s, centre := &c.spaces[l], spatial.Widen(box.Centre())
	size := spatial.Widen(box.Max).Sub(centre)
	to.distance, to.mostPixels = s.toEye[2].At(centre), math.Inf(1)
	to.usualPixels = c.focal / max(s.W.At(centre), s.W.Reach(size[0], size[1], size[2])/2)
	if v.whole {
		to.mostPixels = c.focal / v.leastW
	}
	c.visits = append(c.visits, to)
}

// wants reports whether a piece takes part in the search.
func (c *Culler) wants(p *stage.Piece) bool {
	return (!c.search.Filter.SkipTranslucent || !p.Set.Part.Translucent) && (!c.through() || !p.Blocks)
}

// placement walks a placement that its block holds no items for: one of Block.Loose, or of a Subset.
func (c *Culler) placement(p *stage.Placement) {
	if p.Instances == nil {
		c.object(p, -1)
		return
	}
	c.unclipped, c.overlay = p.Unclipped, p.Overlay
	if p.Only != nil {
		shown, _ := slices.BinarySearch(p.Only, p.Transforms.Len())
		for _, instance := range p.Only[:shown] {
			c.object(p, instance)
		}
		return
	}
	// Make jobs over all the instances of each part, unless jobs over the parts of each instance are quicker.
	in, store := p.Instances, c.search.Store
	light := !store.HasManyParts(&p.State, c.search.Filter.Goal) || in.Transforms.Len() > len(p.Mesh.Parts())
	for pieces := p.Pieces(c.search.Filter.Goal, !p.Unpickable); light && pieces.Next(); {
		light = store.IsLight(pieces.Set)
	}
	toEye := c.Lens.ToEye.After(&p.World)
	shifted := toEye.Shifted(in.Origin)
	if !light {
		c.walk(instances, &in.Tree, &shifted, widestMargin(p), 1, func(sub spatial.Subtree, _ *boxView) {
			for _, instance := range in.Tree.Items(sub) {
				c.object(p, int(instance))
			}
		})
		return
	}
	first := len(c.contexts)
	c.addContexts(p, &toEye)
	margin, size := widestMargin(p), store.BlockSize(&in.Tree)
	c.walk(instances, &in.Tree, &shifted, margin, size, func(sub spatial.Subtree, v *boxView) {
		for i := first; i < len(c.contexts); i++ {
			of := &c.contexts[i]
			if of.whole == nil {
				of.whole = store.Whole(of.set)
			}
			copies := visit{block: store.Instances(in, sub), chunk: of.whole, context: int32(i)}
			c.add(copies, instances, &in.Tree.Nodes[sub.Node].Box, v)
		}
	})
}

// addContexts adds a context for each piece of an instanced placement.
func (c *Culler) addContexts(p *stage.Placement, toEye *spatial.Affine) {
	pickable, _ := c.search.Filter.Picks(&p.State, -1)
	shared, except := residency.TransformFlags(&p.World)|residency.Unpickable.If(!pickable), c.addExceptions(p, pickable)
	pieces := p.Pieces(c.search.Filter.Goal, !p.Unpickable)
	for pieces.Next() {
		if c.wants(&pieces.Piece) {
			flags := shared | residency.StateFlags(&p.State) | residency.PieceFlags(&pieces.Piece)
			c.contexts = append(c.contexts, context{
				toEye: *toEye, stretch: p.World.Stretch(), origin: pieces.Set.Part.Origin,
				ordinal: p.First, first: pieces.First, flags: flags, exceptions: except, set: pieces.Set,
			})
		}
	}
	c.Span = max(c.Span, pieces.End())
}

// addExceptions lists the instances that are hidden, or whose pickability differs from usually. It returns the list's
// index in c.exceptions, or -1 if there are none.
func (c *Culler) addExceptions(p *stage.Placement, usually bool) int {
	const hidden, unpickable = 1, 2
	first := len(c.excepted)
	for instance, o := range p.Overrides {
		switch pickable, _ := c.search.Filter.Picks(&p.State, instance); {
		case o.Hidden:
			c.excepted = append(c.excepted, uint32(instance)<<2|hidden)
		case pickable && !usually:
			c.excepted = append(c.excepted, uint32(instance)<<2)
		case !pickable && usually:
			c.excepted = append(c.excepted, uint32(instance)<<2|unpickable)
		}
	}
	if len(c.excepted) == first {
		return -1
	}
	slices.Sort(c.excepted[first:])
	c.exceptions = append(c.exceptions, exceptions{first: first, end: len(c.excepted)})
	return len(c.exceptions) - 1
}

// startObject returns the context that an object's pieces share, and whether the object takes part in the search.
func (c *Culler) startObject(p *stage.Placement, instance int) (context, bool) {
	pickable, present := c.search.Filter.Picks(&p.State, instance)
	if !present || !pickable && c.through() || c.search.Stop.Stopped() {
		return context{}, false
	}
	world := p.Seen(instance, c.Lens)
	flags := residency.TransformFlags(&world) | residency.Unpickable.If(!pickable) | residency.StateFlags(&p.State)
	of := context{
		toEye: c.Lens.ToEye.After(&world), stretch: world.Stretch(), ordinal: p.First + uint64(max(instance, 0)),
		flags: flags, exceptions: -1,
	}
	return of, of.flags&residency.Collapsed == 0
}

// object walks the sets of one object down to their chunks.
func (c *Culler) object(p *stage.Placement, instance int) {
	of, ok := c.startObject(p, instance)
	c.unclipped, c.overlay = p.Unclipped, p.Overlay
	if !ok {
		return
	}
	for _, source := range p.Sources(c.search.Filter.Goal, !p.Unpickable) {
		if x := source.Mesh.PartIndex(); x != nil {
			c.parts(&of, &source, x)
		} else {
			for part := range source.Mesh.Parts() {
				c.part(&of, &source, part)
			}
		}
		of.first += source.Count()
	}
	c.Span = max(c.Span, of.first)
}

// parts walks the hierarchy of a mesh with many parts, down to blocks of parts.
func (c *Culler) parts(object *context, source *stage.Source, x *geom.PartIndex) {
	index, toEye, store := int32(len(c.contexts)), object.toEye.Shifted(x.Origin), c.search.Store
	c.contexts = append(c.contexts, *object)
	c.walk(parts, &x.Tree, &toEye, 0, store.BlockSize(&x.Tree), func(sub spatial.Subtree, v *boxView) {
		b := store.Parts(source, object.flags&residency.Overlay, sub)
		c.add(visit{block: b, context: index}, parts, &x.Tree.Nodes[sub.Node].Box, v)
		for _, part := range b.Loose {
			c.part(object, source, int(part))
		}
	})
}

// part walks the sets of one part of an object down to their chunks.
func (c *Culler) part(object *context, source *stage.Source, part int) {
	if c.search.Stop.Stopped() {
		return
	}
	for pieces, first := source.Pieces(part), object.first+source.First(part); pieces.Next(); {
		of, set := *object, pieces.Set
		flattened := set.Arity == 3 && of.flags&residency.NoFaces != 0
		if flattened || !c.wants(&pieces.Piece) {
			continue
		}
		if !c.search.Subset.meets(of.ordinal, first+pieces.First, uint32(set.Count)) {
			continue
		}
		of.toEye = of.toEye.Shifted(set.Part.Origin)
		of.first = first + pieces.First
		of.set = set
		of.flags |= residency.PieceFlags(&pieces.Piece)
		c.contexts = append(c.contexts, of)
		tree := &set.Clusters().Tree
		c.enterBacked(clusters, &of.toEye, tree, reach(set.HalfWidth(), set.Arity)+2*aperture.Grace)
		c.chunks(tree, tree.Root(), c.search.Filter.OneSided(&pieces.Piece))
	}
}

// chunks walks the set of the newest context down to its chunks.
func (c *Culler) chunks(t *spatial.Tree, sub spatial.Subtree, oneSided bool) {
	var v boxView
	box, index := c.spaces[clusters].box(sub.Node), len(c.contexts)-1
	if of := &c.contexts[index]; !c.search.Subset.meets(of.ordinal, of.first+sub.First, uint32(sub.Len())) {
		return
	}
	c.look(&c.spaces[clusters], box, &v)
	if v.clipped || c.settle(&c.contexts[index], sub, &v, oneSided) {
		return
	}
	store, set := c.search.Store, c.contexts[index].set
	if sub.Len() > store.ChunkSize() && !t.IsLeaf(sub) {
		left, right := t.Children(sub)
		c.chunks(t, left, oneSided)
		c.chunks(t, right, oneSided)
		return
	}
	if s := &c.spaces[clusters]; s.backed && c.search.Backdrop.hidesLeaves(s, sub) {
		return
	}
	if c.search.Subset != nil {
		v.rect = c.subsetRect(&c.contexts[index], sub, v.rect)
		if !v.rect.Meets(c.focus) {
			return
		}
	}
	c.runs = t.AppendCut(c.runs[:0], sub, store.ChunkSize())
	for _, run := range c.runs {
		c.add(visit{chunk: store.Chunk(set, run), context: int32(index)}, clusters, box, &v)
	}
	if set.Part.Buffer != nil {
		c.Buffers = append(c.Buffers, set.Part.Buffer)
	}
}

// settle reports whether its bounds alone decide a subtree of a set, and adds it to Settled if it must be reported. So
// the through pass costs only what lies along the region's outline.
func (c *Culler) settle(of *context, sub spatial.Subtree, v *boxView, oneSided bool) bool {
	if !c.through() {
		return !v.rect.Meets(c.focus)
	}
	side := c.Locate(v.rect)
	switch {
	case side == spatial.Inside && !c.search.Inside || side == spatial.Outside && !c.search.Outside:
		return true
	case side == spatial.Across || !v.whole || of.flags&residency.Borrowed != 0 || side == spatial.Inside && oneSided:
		return false
	}
	c.Settled = append(c.Settled, Run{of.ordinal, of.first + sub.First, uint32(sub.Len()), side == spatial.Outside})
	return true
}
