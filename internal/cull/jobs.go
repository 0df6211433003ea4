package cull

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/residency"
	"github.com/vkpick/vkpick/internal/script"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A job is some slices for the device to cull: the items of a group, or each slice of a chunk for
// each row of a block, or for one object.
type job struct {
	visit    *visit
	batchKey int32  // an index into batchKeys
	table    uint32 // the address of the items or rows, in fours of words
	residency.Contents
	// On the tile of the last Rounds, it may write about fill pixels, and costs about work clusters of small faces.
	fill float64
	work int
}

// longestPixels returns an upper bound on the length on screen of the job's primitives.
func (j *job) longestPixels() float64 {
	if j.Longest == 0 { // they are points, which no plane cuts in two
		return 2 * j.HalfWidth
	}
	return j.Longest*j.visit.mostPixels + 2*reach(j.HalfWidth, 2)
}

func (j *job) coarse() bool { return j.Grain*j.visit.usualPixels >= coarsePixels }

// estimate sets fill and work for a tile, counting overdraw up to a few layers.
func (j *job) estimate(tile spatial.Rect) {
	const facesPerCluster, mostLayers = 16, 4
	r, width := j.visit.rect.Cut(tile), j.Grain*j.visit.usualPixels
	j.fill = min(float64(j.Clusters)*facesPerCluster*width*width, mostLayers*max(r.X1-r.X0, 0)*max(r.Y1-r.Y0, 0))
	j.work = j.Clusters*(1+(coarseCost-1)*int(script.Bit(j.coarse()))) + int(j.fill/PixelsPerCluster)
}

// A batchKey is what the jobs of one batch have in common.
type batchKey struct {
	residency.GroupKey
	objects *residency.Page
	buffer  *geom.Buffer
}

// noRows is NO_ROWS in cull.comp.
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
	w := slices.DeleteFunc(slices.Clone(c.visits), func(v visit) bool { return !tile.Empty() && !v.rect.Meets(spatial.RectOf(tile)) })
	slices.SortStableFunc(w, func(a, b visit) int { return cmp.Compare(a.distance, b.distance) })
	return w
}

// Ask asks a store to load the wave.
func (w Wave) Ask(store *residency.Store) {
	for i := range w {
		store.Ask(w[i].block, w[i].chunk)
	}
}

// Sort makes the jobs of a wave that the store has loaded. They go by class and then near to far, but
// with coarse faces before the rest: they hide the most for the least work.
func (c *Culler) Sort(w Wave) {
	c.dropJobs()
	for i := range w {
		v := &w[i]
		of := &c.contexts[v.context]
		if v.chunk == nil {
			for _, g := range v.block.Groups {
				c.addJob(batchKey{g.GroupKey, v.block.Page, nil}, job{visit: v, table: (v.block.At + g.At) / 4, Contents: g.Times(1, of.stretch)})
			}
			continue
		}
		k, j := batchKey{GroupKey: v.chunk.Key(of.flags), buffer: of.set.Part.Buffer}, job{visit: v, table: noRows, Contents: v.chunk.Times(1, of.stretch)}
		if v.block != nil {
			k.objects, j.table, j.Contents = v.block.Page, v.block.At/4, j.Times(v.block.Rows, v.block.Stretch)
		}
		if j.Slices > 0 {
			c.addJob(k, j)
		}
	}
	slices.Sort(c.order)
}

// An entry of Culler.order packs, from the top bit down: the class, a bit for fine faces, the distance, the job's
// index.
const jobBits, fineShift, classShift = 28, 59, 60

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

func (c *Culler) addJob(k batchKey, j job) {
	if last := len(c.jobs) - 1; last >= 0 && c.batchKeys[c.jobs[last].batchKey] == k {
		j.batchKey = c.jobs[last].batchKey
	} else if j.batchKey = c.batchKeyNumbers[k] - 1; j.batchKey < 0 {
		if c.batchKeyNumbers == nil {
			c.batchKeyNumbers = map[batchKey]int32{}
		}
		j.batchKey, c.batchKeys = int32(len(c.batchKeys)), append(c.batchKeys, k)
		c.batchKeyNumbers[k] = j.batchKey + 1
	}
	fine := uint64(script.Bit(!j.coarse()))
	c.order = append(c.order, uint64(drawOrder(k.Class))<<classShift|fine<<fineShift|uint64(sortKey(j.visit.distance)>>1)<<jobBits|uint64(len(c.jobs)))
	c.jobs = append(c.jobs, j)
}

// Empty reports whether the device has nothing to cull.
func (c *Culler) Empty() bool { return len(c.jobs) == 0 }

// HasWireframe reports whether there are edges or vertices to draw over the surfaces.
func (c *Culler) HasWireframe() bool {
	return len(c.order) > 0 && residency.Class(c.order[len(c.order)-1]>>classShift).IsWireframe()
}

// A Round is jobs of one class that are culled against the same depth pyramid.
type Round struct {
	Class residency.Class
	jobs  []*job
}

// Rounds splits the jobs that overlap a tile into rounds, near to far. The through pass gives an empty tile. The rounds
// are valid until the next call.
func (c *Culler) Rounds(tile image.Rectangle, t *gpu.Tuning) []Round {
	var totals [2 * residency.Classes]struct{ jobs, work int } // by class, coarse and then fine
	area := spatial.RectOf(tile)
	c.chosen, c.rounds = c.chosen[:0], c.rounds[:0]
	for _, entry := range c.order {
		if j := &c.jobs[entry%(1<<jobBits)]; tile.Empty() || j.visit.rect.Meets(area) {
			c.chosen = append(c.chosen, j)
			j.estimate(area)
			totals[entry>>fineShift].jobs++
			totals[entry>>fineShift].work += j.work
		}
	}
	left, least := c.chosen, max((tile.Dx()*tile.Dy()+leastRoundPixels)/t.RoundPixels, 1)
	for i, total := range totals {
		class, jobs := drawOrder(residency.Class(i/2)), left[:total.jobs]
		left = left[total.jobs:]
		share, fill := math.MaxInt, math.Inf(1) // of a round
		switch {
		case tile.Empty() || class.IsWireframe():
		case i%2 == 1:
			share = script.Groups(total.work, min(max(total.work/least, 1), t.Rounds))
		default:
			fill = firstLayers * float64(tile.Dx()*tile.Dy())
		}
		for len(jobs) > 0 {
			if total.work <= 2*least {
				fill = math.Inf(1)
			}
			n, work := roundOf(jobs, share, fill)
			if len(c.batchKeys) > 1 {
				slices.SortStableFunc(jobs[:n], func(a, b *job) int { return cmp.Compare(a.batchKey, b.batchKey) })
			}
			fill = max(fill*c.growthAfter(jobs[n-1]), firstLayers*leastRoundPixels)
			c.rounds, jobs, total.work = append(c.rounds, Round{class, jobs[:n]}), jobs[n:], total.work-work
		}
	}
	return c.rounds
}

// growthAfter returns how many times more a round of coarse faces takes than the one before, which ended with a job.
// More rounds would not pay for their merges, except among cutouts, which are slow to draw.
func (c *Culler) growthAfter(j *job) float64 {
	if c.batchKeys[j.batchKey].Cutouts != nil {
		return 2
	}
	return 3
}

// roundOf returns how many of the first jobs it takes to do share work or write fill pixels, and their work.
func roundOf(jobs []*job, share int, fill float64) (n, work int) {
	for ; n < len(jobs) && work < share && fill > 0; n++ {
		work, fill = work+jobs[n].work, fill-jobs[n].fill
	}
	return n, work
}

const (
	// PixelsPerCluster is how many pixels take as long to fill as a cluster of small faces takes to draw.
	PixelsPerCluster = 256
	// leastRoundPixels is the fixed cost of a round's dispatches, counted in pixels.
	leastRoundPixels = 1 << 16
	// A cluster of coarse faces costs as much as coarseCost of fine ones, even where it covers nothing.
	coarseCost = 5
	// The first round of coarse faces ends when it may have covered the tile firstLayers times. Each later one takes
	// at least that many layers of leastRoundPixels.
	firstLayers = 8
)
