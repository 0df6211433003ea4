package cull

import (
	"cmp"
	"image"
	"math/bits"
	"slices"

	"github.com/vkpick/vkpick/internal/parallel"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/internal/stage"
)

const (
	// maxUnsifted is the most primitives worth drawing unsifted on any device.
	maxUnsifted = 1 << 28
	// pointsPerJob and tileSize cut a request into jobs for the cores. A tile's depths fit in
	// a core's own cache.
	pointsPerJob = 64
	tileSize     = 256
)

// A Culler makes lists, and keeps its memory from one to the next.
type Culler struct {
	List

	walkers     []*walker
	tiles       []image.Rectangle
	visits      []visit
	runs, spare []uint64
}

// A visit is what one walk found in one slot of one object.
type visit struct {
	serial           uint64
	placement        *stage.Placement
	instance, slot   int32
	walker           int16
	passesEye        bool
	firstRun, endRun uint32
}

func (a *visit) compare(b *visit) int {
	switch {
	case a.serial != b.serial:
		return cmp.Compare(a.serial, b.serial)
	case a.instance != b.instance:
		return int(a.instance - b.instance)
	}
	return int(a.slot - b.slot)
}

// Cull replaces the list. The stage must be between Read and Done.
func (c *Culler) Cull(st *stage.Stage, q *Request) {
	if !c.cull(st, q, q.Sift == SiftAlways || q.Sift == SiftSmall && q.small()) {
		c.cull(st, q, true)
	}
}

// cull fails only if it does not sift, and finds too much.
func (c *Culler) cull(st *stage.Stage, q *Request, sift bool) bool {
	c.Reset()
	c.plan(q)
	c.Sifted = sift
	grain := 1
	if q.Form == Spots && len(c.tiles) > pointsPerJob {
		grain = pointsPerJob
	}
	jobs := (len(c.tiles) + grain - 1) / grain
	workers := 1
	if jobs > 1 {
		workers = parallel.Workers(jobs)
	}
	for len(c.walkers) < workers {
		c.walkers = append(c.walkers, &walker{id: int16(len(c.walkers))})
	}
	for _, w := range c.walkers[:workers] {
		w.start(st, q, sift)
	}
	if workers == 1 {
		c.walkers[0].findVisible(c.tiles)
	} else {
		c.share(workers, jobs, grain)
	}
	if q.Tests() {
		c.walkers[0].findThrough()
	}
	drawn := 0
	for _, w := range c.walkers[:workers] {
		drawn += w.drawn
		c.visits = append(c.visits, w.visits...)
		w.stop()
	}
	if !sift && drawn > maxUnsifted {
		return false
	}
	c.merge(q)
	return true
}

func (c *Culler) share(workers, jobs, grain int) {
	parallel.Each(workers, jobs, func(worker, job int) {
		c.walkers[worker].findVisible(c.tiles[job*grain : min(len(c.tiles), (job+1)*grain)])
	})
}

// Reset empties the list, and lets go of the scene.
func (c *Culler) Reset() {
	clear(c.Records)
	clear(c.visits)
	c.Records, c.Runs, c.visits, c.tiles = c.Records[:0], c.Runs[:0], c.visits[:0], c.tiles[:0]
}

// plan cuts what the ID pass draws into tiles.
func (c *Culler) plan(q *Request) {
	area := q.Pixels()
	// Points that crowd their bounding rectangle are culled sooner as that rectangle.
	const pixelsPerWalk = 32
	reach := q.Radius*2 + 1
	if q.Form != Spots || len(q.Points) > 1 && float64(len(q.Points))*(reach*reach+pixelsPerWalk) > float64(area.Dx()*area.Dy()) {
		c.cut(area)
		return
	}
	for _, p := range q.Points {
		c.cut(q.Around(p))
	}
}

func (c *Culler) cut(area image.Rectangle) {
	size := tileSize
	if area.Dx()*area.Dy() <= 4*tileSize*tileSize {
		size /= 2
	}
	for y := area.Min.Y; y < area.Max.Y; y += size {
		for x := area.Min.X; x < area.Max.X; x += size {
			c.tiles = append(c.tiles, image.Rect(x, y, x+size, y+size).Intersect(area))
		}
	}
}

// merge makes one record of all visits to the same slot of the same object.
func (c *Culler) merge(q *Request) {
	slices.SortFunc(c.visits, func(a, b visit) int { return a.compare(&b) })
	c.Records = slices.Grow(c.Records, len(c.visits))
	for i := 0; i < len(c.visits); {
		first := &c.visits[i]
		c.runs = c.runs[:0]
		passesEye := false
		for ; i < len(c.visits) && c.visits[i].compare(first) == 0; i++ {
			v := &c.visits[i]
			passesEye = passesEye || v.passesEye
			c.runs = append(c.runs, c.walkers[v.walker].runs[v.firstRun:v.endRun]...)
		}
		c.Records = append(c.Records, Record{PassesEye: passesEye, firstRun: uint32(len(c.Runs))})
		r := &c.Records[len(c.Records)-1]
		r.describe(q, first)
		c.spare = slices.Grow(c.spare[:0], len(c.runs))[:len(c.runs)]
		c.join(spatial.SortHigh(c.runs, c.spare, bits.Len(uint(r.Set.Count))))
		r.endRun = uint32(len(c.Runs))
	}
}

func (r *Record) describe(q *Request, v *visit) {
	p, instance := v.placement, int(v.instance)
	r.Ref, r.Overlay = stage.NewRef(p.Tag, instance), p.Overlay
	r.Key, r.Mask, _ = p.Settings(instance)
	r.Piece, _ = q.piece(p, int(v.slot), !p.Unpickable && r.Mask&q.Mask != 0)
	r.ToEye = q.Lens.ToEye.After(&p.World)
	if instance >= 0 {
		r.ToEye = r.ToEye.After(&p.Instances.Transforms[instance])
	}
	r.ToEye = r.ToEye.Shifted(r.Set.Part.Origin)
	r.Mirrored = mirrors(&r.ToEye)
}

// mirrors reports whether a turns space inside out. A map that flattens it does not, whatever
// sign rounding has left.
func mirrors(a *spatial.Affine) bool {
	det := a.Det()
	return det < 0 && -det > 1e-14*a[0].Reach(1, 1, 1)*a[1].Reach(1, 1, 1)*a[2].Reach(1, 1, 1)
}

// join appends sorted runs, making one of those that share a role and touch.
func (c *Culler) join(sorted []uint64) {
	last := [roles]int{-1, -1, -1, -1}
	for _, word := range sorted {
		run := Run(word)
		if i := last[run.Role()]; i >= 0 && run.First() <= c.Runs[i].End() {
			first := c.Runs[i].First()
			c.Runs[i] = newRun(run.Role(), first, max(run.End(), c.Runs[i].End())-first)
			continue
		}
		last[run.Role()] = len(c.Runs)
		c.Runs = append(c.Runs, run)
	}
}
