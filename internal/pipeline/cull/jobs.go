package cull

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A job is some slices for the device to cull: the items of a group, or each slice of a chunk for
// each row of a block, or for one object.
type job struct {
	visit        *visit
	batchKey     int32  // an index into batchKeys
	table        uint32 // the address of the items or rows, in fours of words
	objectSlices int    // how many of its slices each row has, or 0 if the table is of items
	residency.Contents
	// On the tile of the last Rounds, it may write about fill pixels, and costs about work clusters of small faces.
	fill  float64
	work  int
	area  float64         // about the sum of its faces' areas, in pixels
	reach image.Rectangle // the pixels of that tile that it may cover
	// cost is the same work for script.Spend, with all its overdraw.
	cost int
}

// longestPixels returns an upper bound on the length on screen of the job's primitives.
func (j *job) longestPixels() float64 {
	if j.Longest == 0 { // they are points, which no plane cuts in two
		return 2 * j.HalfWidth
	}
	return j.Longest*j.visit.mostPixels + 2*sight.Reach(j.HalfWidth, 2)
}

// width returns about how many pixels wide the job's faces are.
func (j *job) width() float64 { return j.Grain * j.visit.usualPixels }

// nearEye reports whether the job's box reaches the plane of the eye. Then the area of its faces is a wild guess.
func (j *job) nearEye() bool { return math.IsInf(j.visit.mostPixels, 1) }

func (j *job) coarse() bool { return j.width() >= coarsePixels }

func (j *job) clusterCost() int { return script.Groups(j.cost, j.Clusters) }

// A batchKey is what the jobs of one batch have in common.
type batchKey struct {
	residency.GroupKey
	objects *residency.Page
	// The geometry, or the objects, are unpacked from the engine's buffers, and are on no page.
	lentGeometry, lentObjects bool
}

// noRows is NO_ROWS in task.glsl.
const noRows = ^uint32(0)

// A Wave is a group of the blocks and chunks that the walk has reached, which are on the device together.
type Wave []visit

// All returns all that the walk has reached.
func (c *Culler) All() Wave { return c.visits }

// Pixels returns the bounds of the pixels in area that anything the walk has reached may cover.
func (c *Culler) Pixels(area image.Rectangle) (all image.Rectangle) {
	for i := range c.visits {
		if r := c.visits[i].rect; r.Meets(spatial.RectOf(area)) {
			all = all.Union(r.Grown(1).Cut(spatial.RectOf(area)).Centres())
		}
	}
	return all
}

// Reaching returns the blocks and chunks that overlap a tile, near to far. The through pass gives an empty tile, for
// all.
func (c *Culler) Reaching(tile image.Rectangle) Wave {
	misses := func(v visit) bool { return !tile.Empty() && !v.rect.Meets(spatial.RectOf(tile)) }
	w := slices.DeleteFunc(slices.Clone(c.visits), misses)
	slices.SortStableFunc(w, func(a, b visit) int { return cmp.Compare(a.distance, b.distance) })
	return w
}

// Ask asks a store to load the wave.
func (w Wave) Ask(store *residency.Store) {
	for i := range w {
		store.Ask(w[i].block, w[i].chunk)
		w[i].lent.ask(store)
	}
}

// Sort makes the jobs of a wave that the store has loaded. They go by class and then near to far, but
// with coarse faces before the rest: they hide the most for the least work.
func (c *Culler) Sort(w Wave) {
	c.dropJobs()
	spare := w.anyObjects()
	for i := range w {
		v := &w[i]
		of := &c.contexts[v.context]
		if v.chunk == nil && v.lent == nil {
			for _, g := range v.block.Groups {
				j := job{visit: v, table: (v.block.At + g.At) / 4, Contents: g.Times(1, of.stretch)}
				c.addJob(batchKey{GroupKey: g.GroupKey, objects: v.block.Page}, j)
			}
			continue
		}
		k, j := v.job(of, spare)
		if j.Slices > 0 {
			c.addJob(k, j)
		}
	}
	c.spare = slices.Grow(c.spare[:0], len(c.order))[:len(c.order)]
	copy(c.order, spatial.SortHigh(c.order, c.spare, 32))
}

// job returns the one job of a visit that has geometry of its own. If it reads no block, it takes a spare page.
func (v *visit) job(of *context, spare *residency.Page) (batchKey, job) {
	k, j := batchKey{objects: spare}, job{visit: v, table: noRows}
	if v.chunk != nil {
		k.GroupKey, j.Contents = v.chunk.Key(of.flags), v.chunk.Contents
	} else {
		run := &v.lent.primitives
		k.GroupKey, j.Contents = run.Source.Key(of.flags), run.Contents(v.lent.box)
		k.lentGeometry = true
	}
	j.objectSlices = j.Slices
	j.Contents = j.Times(1, of.stretch)
	switch {
	case v.block != nil:
		k.objects = v.block.Page
		j.table = v.block.At / 4
		j.Contents = j.Times(v.block.Rows, v.block.Stretch)
	case v.lent != nil && v.lent.instances.Source != nil:
		k.objects, k.lentObjects = nil, true
		j.Contents = v.lent.copiesOf(j.Contents, of.stretch)
	}
	return k, j
}

// An entry of Culler.order packs, from the top bit down: the class, a bit for fine faces, the distance, the job's
// index.
const jobBits, fineShift, classShift = 32, 59, 60

// sortKey maps a distance to an integer that sorts in the same order.
func sortKey(distance float64) uint32 {
	bits := math.Float32bits(float32(distance))
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// drawOrder swaps the classes of edges and vertices. Vertices take pixels from edges, and so are drawn first.
func drawOrder(c residency.Class) residency.Class {
	return c ^ residency.Class(script.Bit(c.IsWireframe()))
}

// coarsePixels is the width on screen from which a face is coarse.
const coarsePixels = 16

// anyObjects returns the page of one of the wave's blocks, or nil. A job that reads no block takes it too, and so can
// share a batch with those that do.
func (w Wave) anyObjects() *residency.Page {
	for i := range w {
		if w[i].block != nil {
			return w[i].block.Page
		}
	}
	return nil
}

// numberOf returns the index of a key in batchKeys, to which it adds the key if need be.
func (c *Culler) numberOf(k batchKey) int32 {
	if last := len(c.jobs) - 1; last >= 0 && c.batchKeys[c.jobs[last].batchKey] == k {
		return c.jobs[last].batchKey
	}
	if number, known := c.batchKeyNumbers[k]; known {
		return number
	}
	if c.batchKeyNumbers == nil {
		c.batchKeyNumbers = map[batchKey]int32{}
	}
	number := int32(len(c.batchKeys))
	c.batchKeyNumbers[k] = number
	c.batchKeys = append(c.batchKeys, k)
	return number
}

func (c *Culler) addJob(k batchKey, j job) {
	j.batchKey = c.numberOf(k)
	class, fine := uint64(drawOrder(k.Class)), uint64(script.Bit(!j.coarse()))
	distance := uint64(sortKey(j.visit.distance) >> 5)
	c.order = append(c.order, class<<classShift|fine<<fineShift|distance<<jobBits|uint64(len(c.jobs)))
	c.jobs = append(c.jobs, j)
}

// Empty reports whether the device has nothing to cull.
func (c *Culler) Empty() bool { return len(c.jobs) == 0 }

// HasWireframe reports whether there are edges or vertices to draw over the surfaces.
func (c *Culler) HasWireframe() bool {
	return len(c.order) > 0 && residency.Class(c.order[len(c.order)-1]>>classShift).IsWireframe()
}
