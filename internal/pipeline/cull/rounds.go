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
	// Occluders says that only the faces that are likely to show are drawn. Later rounds have the same jobs again.
	Occluders bool
	jobs      []*job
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
	if coarse := left[:totals[0].jobs]; !c.mostlyCutouts(coarse) && c.addOccluders(coarse, tile, t) {
		// The occluders hide most of the coarse faces, which need no rounds of their own.
		totals[1].jobs += totals[0].jobs
		totals[0].jobs = 0
		totals[1].work = 0
		for _, j := range left[:totals[1].jobs] {
			j.discount()
			totals[1].work += j.work
		}
	}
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
			c.sortByBatch(jobs[:n])
			fill = max(fill*c.paceAt(jobs[n-1]).growth, opaquePace.layers*leastRoundPixels)
			c.rounds = append(c.rounds, Round{Class: class, jobs: jobs[:n]})
			jobs = jobs[n:]
			total.work -= work
		}
	}
	return c.rounds
}

// mostlyCutouts reports whether cutouts make most of some jobs' fill. Those are poor occluders, as all that is behind
// their holes must still be drawn, and they need their own pace.
func (c *Culler) mostlyCutouts(jobs []*job) bool {
	excess := 0.0
	for _, j := range jobs {
		if c.hasCutouts(j) {
			excess += j.fill
		} else {
			excess -= j.fill
		}
	}
	return excess > 0
}

// addOccluders adds a round for the largest of the coarse faces, if those would otherwise cover the tile many times. It
// reports whether it has.
func (c *Culler) addOccluders(coarse []*job, tile image.Rectangle, t *gpu.Tuning) bool {
	const pixelsPerCluster = 128
	const mostClusters = 4095 // SAMPLE_ENTRIES in occluders.glsl
	const mostLayers = 64     // sampling costs as much as the faces cover
	pixels, fill := tile.Dx()*tile.Dy(), 0.0
	for _, j := range coarse {
		fill += j.fill
	}
	if tile.Empty() || len(coarse) == 0 || fill-2*float64(pixels) < float64(t.OccluderPixels) {
		return false
	}
	c.occluders = append(c.occluders[:0], coarse...)
	slices.SortStableFunc(c.occluders, func(a, b *job) int { return cmp.Compare(b.width(), a.width()) })
	n, clustersLeft, areaLeft := 0, min(pixels/pixelsPerCluster+1, mostClusters), float64(mostLayers*pixels)
	for ; n < len(c.occluders) && clustersLeft > 0 && areaLeft > 0; n++ {
		j := c.occluders[n]
		clustersLeft -= j.Clusters
		if !j.nearEye() {
			areaLeft -= j.area
		}
	}
	c.sortByBatch(c.occluders[:n])
	c.rounds = append(c.rounds, Round{Occluders: true, jobs: c.occluders[:n]})
	return true
}

func (c *Culler) sortByBatch(jobs []*job) {
	if len(c.batchKeys) > 1 {
		slices.SortStableFunc(jobs, func(a, b *job) int { return cmp.Compare(a.batchKey, b.batchKey) })
	}
}

// estimate sets fill, work and cost for a tile. Fill and work count overdraw up to a few layers.
func (j *job) estimate(tile spatial.Rect) {
	const facesPerCluster, mostLayers = 16, 4
	r, width := j.visit.rect.Cut(tile), j.width()
	area := max(r.X1-r.X0, 0) * max(r.Y1-r.Y0, 0)
	if math.IsNaN(width * area) { // something of no size lies at the eye
		width, area = 0, 0
	}
	j.reach = image.Rectangle{}
	if j.visit.rect.Meets(tile) {
		j.reach = j.visit.rect.Grown(1).Cut(tile).Centres()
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
	j.area = faces * min(width*width, area)
	overdraw := j.area / hiddenPerShown
	strokes := faces * min(4*j.HalfWidth*j.HalfWidth, area)
	j.cost = clusters*script.ClusterCost + int(max(j.fill, overdraw, strokes))
}

// discount lowers a job's estimates, as occluders will hide most of it. Its cost must hold even if they hide nothing,
// so that is lowered only where it was a wild guess.
func (j *job) discount() {
	const clusterShare, pixelShare = 2, 64
	j.work = j.Clusters / clusterShare
	if j.nearEye() {
		j.cost = j.Clusters*script.ClusterCost + j.cost/pixelShare
	}
}

// A pace sizes the rounds of coarse faces. The first ends when it may have covered the tile layers times, and each
// later one is growth times the one before.
type pace struct{ layers, growth float64 }

// More rounds would not pay for their merges, except among cutouts. Those are slow to shade, and the depth that one
// round leaves spares the next most of that.
var opaquePace, cutoutPace = pace{8, 3}, pace{4, 2}

func (c *Culler) hasCutouts(j *job) bool { return c.batchKeys[j.batchKey].Cutouts != nil }

func (c *Culler) paceAt(j *job) pace {
	if c.hasCutouts(j) {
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
