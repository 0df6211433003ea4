package cull

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/geom"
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
	Near                     // no test: the clusters whose boxes reach the tile are all that is wanted
	wireframe                // Visible, for edges and vertices
)

// tests reports whether the list is for the through pass.
func (p Purpose) tests() bool { return p == Through || p == Subpixel }

// A Search says what a Culler looks for.
type Search struct {
	sight.Search
	Store  *residency.Store
	Lent   Lending
	Subset *Subset // nil for the whole scene

	// Pixels is the area that the rasterisers draw. If it is empty, the search is for the through pass.
	Pixels image.Rectangle
	// Backdrop is that of Pixels, if one is known.
	Backdrop sight.Backdrop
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

	search Search
	sight.Viewer
	focal      float64 // the most pixels that a unit of eye space spans where W is 1
	levels     [walk.Levels]level
	mesh       context            // what the pieces of the walker's mesh share
	loose      []*stage.Placement // those that the walk has reached, and no block holds
	undeformed []*geom.Mesh
	visits     []visit
	contexts   []context
	exceptions []exceptions
	excepted   []uint32
	runs       []spatial.Subtree
	jobEncoder

	// These are for the engine's buffers.
	borrows  bool
	instance int // the only one of a placement's that the subset asks for, or EveryInstance
	leaves   []sortedLeaf
	ranges   spatial.Runs
	leafView sight.BoxView
	geometry []geometry
}

// A Run is some consecutive primitives of one piece of an object.
type Run struct {
	Ordinal      uint64
	First, Count uint32 // among the object's primitives
	Outside      bool
}

// A visit is a block or a chunk that the walk has reached, or a block of instances of a chunk. A run of the
// engine's primitives may take the place of the chunk, and one of its instances that of the block.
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
	lent                    *lentRuns // nil if it has neither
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

// exceptions is a list, as task.glsl reads it, of the instances that differ from their placement, or of the
// placements in a block that are hidden.
type exceptions struct {
	first, end int // a range of excepted
	inputPos
}

// Reset empties the culler, and drops its references to the scene.
func (c *Culler) Reset() {
	if c.search.Stage == nil { // it has not walked since the last time
		return
	}
	clear(c.visits)
	clear(c.contexts)
	clear(c.leaves[:cap(c.leaves)])
	clear(c.geometry[:cap(c.geometry)])
	clear(c.CutSpans)
	c.Settled, c.Span, c.borrows, c.search = c.Settled[:0], 0, false, Search{}
	c.visits = c.visits[:0]
	c.contexts = c.contexts[:0]
	c.exceptions = c.exceptions[:0]
	c.excepted = c.excepted[:0]
	c.dropJobs()
	c.segment = 0
	c.Leave()
}

func (c *Culler) through() bool { return c.search.Pixels.Empty() }

// Searched returns the Pixels of the last search.
func (c *Culler) Searched() image.Rectangle { return c.search.Pixels }

// Walk finds the blocks and chunks that a search reaches.
func (c *Culler) Walk(search *Search) {
	c.Reset()
	c.search = *search
	c.Start(c, &search.Search)
	c.Numbered, c.instance = true, EveryInstance
	c.Focus = spatial.RectOf(search.Pixels)
	if c.through() {
		// Primitives beyond the range of distances can still disqualify an object from a window selection.
		c.Focus, c.ClipsRange = c.Bounds(), c.ClipsRange && !search.Outside
	}
	c.focal = 0
	for _, side := range c.Lens.Sides(c.Focus) {
		c.focal = max(c.focal, side.Normal().Len())
	}
	c.contexts = append(c.contexts, context{toEye: c.Lens.ToEye, stretch: 1, exceptions: -1})
	c.walkMeshes(walk.OwnOnly)
	// No block holds caps and outlines, as they change with the planes. They get a walk of their own.
	if search.Filter.Section != nil && !search.Lent.Only {
		c.walkMeshes(walk.CutOnly)
	}
}

func (c *Culler) walkMeshes(which walk.Meshes) {
	c.Meshes = which
	if c.search.Subset != nil {
		c.walkSubset(c.search.Subset.Objects)
		return
	}
	c.Walker.Walk()
	c.deformPoses()
	for _, p := range c.loose {
		c.Place(p)
	}
	clear(c.loose)
	c.loose = c.loose[:0]
}

// add appends a visit, and fills in its bounds on screen and its distance from its box at level l.
func (c *Culler) add(to visit, l walk.Level, box *spatial.Box, v *sight.BoxView) {
	to.rect, to.vast = v.Rect, v.Vast
	s, centre := &c.Spaces[l], spatial.Widen(box.Centre())
	size := spatial.Widen(box.Max).Sub(centre)
	to.distance, to.mostPixels = s.ToEye[2].At(centre), math.Inf(1)
	to.usualPixels = c.focal / max(s.W.At(centre), s.W.Reach(size[0], size[1], size[2])/2)
	if v.Whole {
		to.mostPixels = c.focal / v.LeastW
	}
	c.visits = append(c.visits, to)
}
