package cull

import (
	"iter"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/lent"
)

// A Lending says how a search treats the engine's buffers.
type Lending struct {
	Pass *lent.Pass
	// Room is the words that a batch may unpack: see Lists.Unpacked.
	Room int
	// Unsorted does without the sorted order of tracked buffers, as it may be evicted during the query.
	Unsorted bool
	// Only leaves out all that the host can see for itself.
	Only bool
}

// lentRuns is what a visit has of the engine's buffers. Either run may be none.
type lentRuns struct {
	primitives, instances lent.Run
	// box holds the primitives, and rowsBox the instances, which scale by at most stretch.
	box, rowsBox *spatial.Box
	stretch      float64
}

// A geometry is a chunk, or else a run of the engine's primitives, in a context.
type geometry struct {
	chunk   *residency.Chunk
	run     lent.Run
	box     *spatial.Box // of the run
	context int
}

// visit returns a visit of one copy.
func (g *geometry) visit() visit {
	return visit{chunk: g.chunk, context: int32(g.context), lent: &lentRuns{primitives: g.run, box: g.box}}
}

// A sortedLeaf is a leaf of a source's bounds that the search reaches.
type sortedLeaf struct {
	run  lent.Run
	box  *spatial.Box
	view sight.BoxView
}

// sortedCost is how many primitives in their own order cost the device as much as one in the sorted order.
const sortedCost = 8

// Borrows reports whether the walk has reached any of the engine's buffers.
func (c *Culler) Borrows() bool { return c.borrows }

// hasLentParts reports whether a placement has positions in the engine's buffers.
func (c *Culler) hasLentParts(p *stage.Placement) bool {
	for pieces := p.Pieces(c.Filter.Goal, !p.Unpickable); pieces.Next(); {
		if pieces.Borrowed() {
			return true
		}
	}
	return false
}

// findLeaves sets c.leaves to those of a source that the search reaches, at a level whose space has been entered. It
// reports false if the source has no bounds, or if the leaves have more than some items.
func (c *Culler) findLeaves(l walk.Level, s *lent.Source, mostItems int) bool {
	c.leaves = c.leaves[:0]
	if s.Bounds == nil || c.search.Lent.Unsorted {
		return false
	}
	tree := &s.Bounds.Tree
	for leaf := range tree.Leaves(func(box *spatial.Box) bool { return c.wantsLeaf(l, box) }) {
		first := lent.LeafSize * int(s.Bounds.Leaves[tree.Order[leaf.First]])
		run := lent.Run{Source: s, First: first, Count: min(lent.LeafSize, s.Count-first), Sorted: true}
		c.leaves = append(c.leaves, sortedLeaf{run, &tree.Nodes[leaf.Node].Box, c.leafView})
		if lent.LeafSize*(len(c.leaves)-1) > mostItems {
			return false
		}
	}
	return true
}

// wantsLeaf sets c.leafView, and reports whether the search has a use for the items in a box.
func (c *Culler) wantsLeaf(l walk.Level, box *spatial.Box) bool {
	c.look(l, box, &c.leafView)
	if l == walk.Primitives {
		return !c.leafView.Clipped && !c.ignores(c.leafView.Rect)
	}
	return c.reaches(&c.leafView)
}

// findRanges sets c.ranges to runs of a source's primitives, by their numbers in their set, that hold all that the
// search reaches. It returns how many they have.
func (c *Culler) findRanges(s *lent.Source) (count int) {
	c.ranges = c.ranges[:0]
	for first := 0; first < s.Count; first += lent.RangeSize {
		if s.Bounds != nil {
			box := &s.Bounds.Ranges[first/lent.RangeSize]
			if box.Min[0] > box.Max[0] || !c.wantsLeaf(walk.Primitives, box) {
				continue
			}
		}
		size := min(lent.RangeSize, s.Count-first)
		c.ranges = extended(c.ranges, s.First+first, size)
		count += size
	}
	return count
}

// extended adds some positions after the last run.
func extended(runs spatial.Runs, first, count int) spatial.Runs {
	if n := len(runs); n > 0 && runs[n-1].End == uint32(first) {
		runs[n-1].End += uint32(count)
		return runs
	}
	return append(runs, spatial.Run{First: uint32(first), End: uint32(first + count)})
}

// choosesLeaves sets either c.leaves or c.ranges, whichever costs the device less, and reports whether it is the first.
func (c *Culler) choosesLeaves(s *lent.Source) bool {
	const few = 32 * lent.LeafSize // as at a click, which then has no need to look at every range
	if c.Kept[walk.Primitives] != nil {
		c.findRanges(s)
		return false
	}
	if c.findLeaves(walk.Primitives, s, min(few, s.Count/sortedCost)) {
		return true
	}
	return c.findLeaves(walk.Primitives, s, c.findRanges(s)/sortedCost)
}

// runsOf yields the items of a source whose numbers are in both of two lists of runs.
func runsOf(s *lent.Source, ranges, only spatial.Runs) iter.Seq[lent.Run] {
	return func(yield func(lent.Run) bool) {
		for within := range ranges.In(spatial.Subtree{First: uint32(s.First), End: uint32(s.First + s.Count)}) {
			for run := range only.In(within) {
				if !yield(lent.Run{Source: s, First: int(run.First) - s.First, Count: run.Len()}) {
					return
				}
			}
		}
	}
}

// cutRun yields a run in parts of at most some items, each of which leaves half of a batch's room for another.
func (c *Culler) cutRun(r lent.Run, items int, yield func(lent.Run)) {
	r.Cut(items, c.search.Lent.Room/2, yield)
}

// use notes that the search has reached a piece of the walker's placement. Its primitives come from a source, or the
// placement's instances do, or both.
func (c *Culler) use(of *context, primitives, instances *lent.Source) {
	first, count := of.first, uint32(of.set.Count)
	if primitives != nil {
		first, count = first+uint32(primitives.First), uint32(primitives.Count)
	}
	c.borrows = true
	c.search.Lent.Pass.Use(&c.Placement.State, first, count, primitives, instances)
}

// addLent is add for a visit that has runs. It tells their sources how much the through pass may find.
func (c *Culler) addLent(to visit, l walk.Level, box *spatial.Box, v *sight.BoxView) {
	c.add(to, l, box, v)
	if !c.through() && !c.search.Lent.Only {
		return
	}
	primitives, objects := to.lent.primitives.Count, max(to.lent.instances.Count, 1)
	if to.chunk != nil {
		primitives = to.chunk.Primitives()
	}
	if to.block != nil {
		objects = to.block.Rows
	}
	for _, s := range [...]*lent.Source{to.lent.primitives.Source, to.lent.instances.Source} {
		if s != nil {
			s.Tested += primitives * objects
		}
	}
}

// addLentPiece visits the walker's piece, whose positions are in the engine's buffer, and whose box has been seen.
func (c *Culler) addLentPiece(index int, box *spatial.Box, v *sight.BoxView) {
	of, kept, size := &c.contexts[index], c.Kept[walk.Primitives], c.search.Store.ChunkSize()
	within := c.focusPlanes(v)
	for _, l := range c.search.Store.LentSet(of.set) {
		s := c.search.Lent.Pass.Source(l)
		c.use(of, s, nil)
		if c.choosesLeaves(s) {
			for _, leaf := range c.leaves {
				c.cutRun(leaf.run, size, func(r lent.Run) {
					g := geometry{run: r, box: leaf.box, context: index}
					c.addLent(g.visit(), walk.Primitives, leaf.box, &leaf.view)
				})
			}
			continue
		}
		for run := range runsOf(s, c.ranges, kept.Some()) {
			run.Within = within
			c.cutRun(run, size, func(r lent.Run) {
				if c.search.Subset.meets(of.ordinal, of.first+uint32(s.First+r.First), uint32(r.Count)) {
					g := geometry{run: r, box: box, context: index}
					c.addLent(g.visit(), walk.Primitives, box, v)
				}
			})
		}
	}
}

// focusPlanes returns planes, in the space of the walker's piece, beyond which no primitive matters. It returns nil if
// they would leave out little.
func (c *Culler) focusPlanes(part *sight.BoxView) *[4]spatial.Row {
	s := &c.Spaces[walk.Primitives]
	if c.search.Outside || c.Focus.Holds(part.Rect) {
		return nil
	}
	reach := sight.Reach(c.Piece.HalfWidth(), c.Piece.Set.Arity) + c.Band() + 1
	return new(s.Sides(c.Focus.Grown(reach)))
}

// appendGeometry appends each chunk or run of some primitives of a context's set.
// The walker's placement may have its instances in a source.
func (c *Culler) appendGeometry(to []geometry, index int, only spatial.Runs, instances *lent.Source) []geometry {
	of, store := &c.contexts[index], c.search.Store
	if of.set.Part.Buffer == nil {
		c.use(of, nil, instances)
		tree := of.set.Clusters()
		for _, run := range tree.AppendCut(nil, tree.Root(), store.ChunkSize()) {
			if only.Meet(run) {
				to = append(to, geometry{chunk: store.Portion(of.set, run, only), context: index})
			}
		}
		return to
	}
	for _, l := range store.LentSet(of.set) {
		s := c.search.Lent.Pass.Source(l)
		c.use(of, s, instances)
		for run := range runsOf(s, all, only) {
			c.cutRun(run, store.ChunkSize(), func(r lent.Run) {
				to = append(to, geometry{run: r, box: &of.set.Part.Box, context: index})
			})
		}
	}
	return to
}

// all is every position of any tree.
var all = spatial.Runs{{End: math.MaxUint32}}

// addLentInstances visits the instances of the walker's placement, whose matrices are in the engine's buffer.
func (c *Culler) addLentInstances(t *spatial.Tree) {
	p, box, kept := c.Placement, &t.Nodes[0].Box, c.Kept[walk.Instances]
	var v sight.BoxView
	c.Spaces[walk.Instances].Widen(float64(p.Width()))
	c.look(walk.Instances, box, &v)
	if !c.reaches(&v) {
		return
	}
	s := c.search.Lent.Pass.Source(c.search.Store.LentInstances(p.Instances, p.Local()))
	first := len(c.contexts)
	c.addContexts(p)
	end, chosen := len(c.contexts), c.chosenInstances()
	if kept != nil {
		c.addPartlyKept(s, chosen, c.contexts[first:end], first, &v)
	}
	// Where the sets leave out only a few, those are exceptions, and the bounds still serve.
	const fewLeftOut = 1 << 12
	leftOut := s.Count - kept.Whole().Count(t.Root())
	few := chosen.Hold(t.Root()) && leftOut <= min(fewLeftOut, c.search.Lent.Room)
	sorted := few && c.findLeaves(walk.Instances, s, s.Count)
	list := -1
	if sorted && kept != nil {
		list = c.addExceptionsIn(t.Root())
	}
	c.geometry = c.geometry[:0]
	for i := first; i < end; i++ {
		index := i
		if list >= 0 {
			index = c.withExceptions(i, list)
		}
		c.geometry = c.appendGeometry(c.geometry, index, all, s)
	}
	if sorted {
		for i := range c.leaves {
			c.addRows(c.leaves[i].run, s.Bounds.Stretch, c.leaves[i].box, &c.leaves[i].view)
		}
		return
	}
	for run := range runsOf(s, chosen, kept.Whole()) {
		c.addRows(run, math.Inf(1), box, &v)
	}
}

// chosenInstances returns those of the walker's placement that isolation leaves, and that the search's subset asks for.
func (c *Culler) chosenInstances() (chosen spatial.Runs) {
	only := c.Placement.Only
	if c.instance != EveryInstance {
		if _, shown := slices.BinarySearch(only, c.instance); only != nil && !shown {
			return nil
		}
		only = []int{c.instance}
	}
	if only == nil {
		return all
	}
	for _, i := range only {
		chosen = extended(chosen, i, 1)
	}
	return chosen
}

// addPartlyKept visits those of some instances of which the query's sets leave only some elements. The contexts are
// those of the placement's pieces, and first is the index of the first.
func (c *Culler) addPartlyKept(s *lent.Source, chosen spatial.Runs, contexts []context, first int, v *sight.BoxView) {
	p, t := c.Placement, &c.Placement.Instances.Tree
	for instance, partly := range c.notWhole(walk.Instances, t.Root()) {
		if !partly || !chosen.Has(instance) {
			continue
		}
		c.geometry = c.geometry[:0]
		for pieces := p.Pieces(c.Filter.Goal, !p.Unpickable); pieces.Next(); {
			if i := slices.IndexFunc(contexts, func(of context) bool { return of.first == pieces.First }); i >= 0 {
				kept := c.Filter.Scope.Primitives(stage.NewRef(p.Tag, int(instance)), p.FeatureIDs, &pieces.Piece)
				c.geometry = c.appendGeometry(c.geometry, first+i, kept.Some(), s)
			}
		}
		c.addRows(lent.Run{Source: s, First: int(instance), Count: 1}, math.Inf(1), &t.Nodes[0].Box, v)
	}
}

// addRows visits each of c.geometry with a run of instances. They lie within a box, and scale by at most stretch.
func (c *Culler) addRows(rows lent.Run, stretch float64, box *spatial.Box, v *sight.BoxView) {
	c.cutRun(rows, c.search.Store.ChunkSize(), func(r lent.Run) {
		for i := range c.geometry {
			copies := c.geometry[i].visit()
			copies.lent.instances, copies.lent.rowsBox, copies.lent.stretch = r, box, stretch
			c.addLent(copies, walk.Instances, box, v)
		}
	})
}

// addLentCopies visits a block of the host's instances with a piece whose positions are in the engine's buffer.
func (c *Culler) addLentCopies(block *residency.Block, index int, box *spatial.Box, v *sight.BoxView) {
	c.geometry = c.appendGeometry(c.geometry[:0], index, all, nil)
	for i := range c.geometry {
		copies := c.geometry[i].visit()
		copies.block = block
		c.addLent(copies, walk.Instances, box, v)
	}
}

// ask asks a store for what the host holds of the runs, which may be nil.
func (r *lentRuns) ask(store *residency.Store) {
	if r != nil && r.primitives.Source != nil {
		store.AskLent(r.primitives.Source.Lent)
	}
}

// copiesOf returns the contents of the instances, given those of one that a context has stretched.
func (r *lentRuns) copiesOf(one residency.Contents, stretch float64) residency.Contents {
	copies := one.Times(r.instances.Count, 1)
	if one.Longest > 0 {
		across := spatial.Widen(r.rowsBox.Max).Sub(spatial.Widen(r.rowsBox.Min)).Len()
		copies.Longest = min(one.Longest*r.stretch, across*stretch)
	}
	return copies
}

// hasRoomFor reports whether the batch can unpack a visit's runs, which may be nil.
func (c *Culler) hasRoomFor(r *lentRuns) bool {
	u := &c.unpacker
	return r == nil || u.Words()+u.Growth(r.primitives)+u.Growth(r.instances) <= c.search.Lent.Room
}
