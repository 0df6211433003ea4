package cull

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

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
		case tile.Empty() || class.IsWireframe() || len(jobs) == 0:
		case i%2 == 1:
			share = script.Groups(total.work, min(max(total.work/least, 1), t.Rounds))
		default:
			fill = c.paceAt(jobs[0]).layers * float64(tile.Dx()*tile.Dy())
		}
		for len(jobs) > 0 {
			if total.work <= 2*least {
				fill = math.Inf(1)
			}
			n, work := roundOf(jobs, share, fill)
			if len(c.batchKeys) > 1 {
				slices.SortStableFunc(jobs[:n], func(a, b *job) int { return cmp.Compare(a.batchKey, b.batchKey) })
			}
			fill = max(fill*c.paceAt(jobs[n-1]).growth, opaquePace.layers*leastRoundPixels)
			c.rounds = append(c.rounds, Round{class, jobs[:n]})
			jobs = jobs[n:]
			total.work -= work
		}
	}
	return c.rounds
}

// estimate sets fill, work and cost for a tile. Fill and work count overdraw up to a few layers.
func (j *job) estimate(tile spatial.Rect) {
	const facesPerCluster, mostLayers = 16, 4
	r, width := j.visit.rect.Cut(tile), j.Grain*j.visit.usualPixels
	area := max(r.X1-r.X0, 0) * max(r.Y1-r.Y0, 0)
	if math.IsNaN(width * area) { // something of no size lies at the eye
		width, area = 0, 0
	}
	faces := float64(j.Clusters) * facesPerCluster
	j.fill = min(faces*width*width, mostLayers*area)
	clusters := j.Clusters
	if j.coarse() {
		clusters *= coarseCost
	}
	j.work = clusters + int(j.fill/script.ClusterCost)

	// The depth test spares most of the faces' further layers.
	const hiddenPerShown = 4
	overdraw := faces * min(width*width, area) / hiddenPerShown
	strokes := faces * min(4*j.HalfWidth*j.HalfWidth, area)
	j.cost = clusters*script.ClusterCost + int(max(j.fill, overdraw, strokes))
}

// A pace sizes the rounds of coarse faces. The first ends when it may have covered the tile layers times, and each
// later one is growth times the one before.
type pace struct{ layers, growth float64 }

// More rounds would not pay for their merges, except among cutouts. Those are slow to shade, and the depth that one
// round leaves spares the next most of that.
var opaquePace, cutoutPace = pace{8, 3}, pace{4, 2}

func (c *Culler) paceAt(j *job) pace {
	if c.batchKeys[j.batchKey].Cutouts != nil {
		return cutoutPace
	}
	return opaquePace
}

// roundOf returns how many of the first jobs it takes to do share work or write fill pixels, and their work. It takes
// one at least.
func roundOf(jobs []*job, share int, fill float64) (n, work int) {
	for _, j := range jobs {
		n++
		work += j.work
		fill -= j.fill
		if work >= share || fill <= 0 {
			break
		}
	}
	return n, work
}

const (
	// leastRoundPixels is the fixed cost of a round's dispatches, counted in pixels.
	leastRoundPixels = 1 << 16
	// A cluster of coarse faces costs as much as coarseCost of fine ones, even where it covers nothing.
	coarseCost = 5
)
