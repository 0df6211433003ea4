package lent

import (
	"math"
	"math/bits"
	"slices"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

const (
	// LeafSize is how many items of the sorted order share a box that the host walks.
	LeafSize = 64
	// RangeSize is how many primitives share one in the engine's order.
	RangeSize = residency.SliceSize * residency.ClusterSize
	// leafWords is the size of a leaf in the answer: two texels, as fit.comp writes them.
	leafWords = 8
)

// A fitting is a fit that the query makes, and where its boxes are in the answer.
type fitting struct {
	*residency.Fit
	leaves, ranges script.Range
}

// Fit adds the commands that fit the bounds of the tracked sources that lack them, for later queries. Unless it is to
// be thorough, it leaves out those that would likely change again first. It follows Start and the store's Load.
func (p *Pass) Fit(store *residency.Store, thorough bool) {
	for _, s := range p.reached {
		if s.NeedsFit() && (thorough || !s.Restless()) {
			p.fit(store, s)
		}
	}
}

func (p *Pass) fit(store *residency.Store, s *Source) {
	marks, layout := 2*s.markWords(), sortLayoutOf(s.Count)
	words := leafWords * (script.Groups(s.Count, LeafSize) + script.Groups(s.Count, RangeSize))
	if s.NeedsSort() {
		words += marks + s.Count + layout.words
	}
	// A query that is short of memory must not fail for the sake of later ones.
	if max(layout.words, marks+s.Count) > script.StorageWords(p.gpu) || !p.gpu.BudgetCovers(2*4*uint64(words)) {
		return
	}
	s.fit.Fit = store.StartFit(s.Lent, marks+s.Count)
	if s.fit.Fit == nil {
		return
	}
	if s.fit.Sorts {
		p.script.Copy(s.Order().Part(marks, s.Count), p.sort(s, layout))
	}
	if s.fit.Sorts && marks > 0 {
		p.script.Copy(s.Order(), s.kept.Part(0, marks))
	}
	s.fit.leaves = p.bound(s, LeafSize, true)
	if s.Set != nil {
		s.fit.ranges = p.bound(s, RangeSize, false)
	}
}

// bound returns the part of the answer that has a box for every so many items, in the sorted order or the engine's.
func (p *Pass) bound(s *Source, size int, sorted bool) script.Range {
	boxes := script.Groups(s.Count, size)
	push := script.Push{uint32(2 * s.markWords()), uint32(s.Count), uint32(size), script.Bit(sorted)}
	call := s.call("lent/fit", 0, push)
	call.Buffers[0], call.Buffers[3] = p.script.Answer(leafWords*boxes), s.Order()
	p.run(&call, boxes, size)
	return call.Buffers[0]
}

// A sortLayout is where the arrays of sort.comp are.
type sortLayout struct {
	cells, buckets, keys, order, words int
	cellBits, cellCount, bucketCount   int
}

func sortLayoutOf(items int) (l sortLayout) {
	const boundsWords, bucketSize, mostCellBits = 6, 4, 15
	l.cellBits = min(max(bits.Len(uint(items))-4, 1), mostCellBits)
	l.cellCount, l.bucketCount = 1<<l.cellBits+1, script.Groups(items, bucketSize)
	l.cells = boundsWords
	l.buckets = l.cells + l.cellCount + scanRuns(l.cellCount)
	l.keys = l.buckets + l.bucketCount + scanRuns(l.bucketCount)
	l.order = l.keys + items
	l.words = l.order + items
	return l
}

// The steps of sort.comp.
const measure, countCells, countBuckets, place = 0, 1, 2, 3

// sort returns the range in which it has put the source's items in order. That lasts until the next sort.
func (p *Pass) sort(s *Source, l sortLayout) script.Range {
	const codeBits, mostSamples = 30, 1 << 14
	if p.sorting.Words < l.words {
		p.sorting = p.script.Scratch(l.words)
	}
	sampling := script.Groups(s.Count, mostSamples)
	push := script.Push{
		uint32(l.cells), uint32(l.buckets), uint32(l.keys), uint32(l.order), uint32(codeBits - l.cellBits), uint32(sampling),
	}
	run := func(step uint32, threads int) {
		call := s.call("lent/sort", step, push)
		call.Buffers[0] = p.sorting
		if step >= countBuckets { // these read no source, so one pipeline serves all
			call.Constants = script.Constants{2: step}
		}
		p.run(&call, threads, 1)
	}
	p.script.Fill(p.sorting.Part(0, l.keys), 0)
	run(measure, script.Groups(s.Count, sampling))
	run(countCells, s.Count)
	p.scan(p.sorting, l.cells, l.cellCount, false)
	run(countBuckets, s.Count)
	p.scan(p.sorting, l.buckets, l.bucketCount, false)
	run(place, s.Count)
	return p.sorting.Part(l.order, s.Count)
}

// ReadFits gives the store the bounds that the query has fitted, and returns how many words it read.
func (p *Pass) ReadFits(words []uint32) (read int) {
	for _, s := range p.reached {
		if s.fit.Fit != nil {
			s.fit.Found.Store(boundsOf(s.fit.leaves.Of(words), s.fit.ranges.Of(words)))
			read += s.fit.leaves.Words + s.fit.ranges.Words
		}
	}
	return read
}

func boundsOf(leaves, ranges []uint32) *residency.Bounds {
	b, boxes := new(residency.Bounds), make([]spatial.Box, 0, len(leaves)/leafWords)
	for i := range len(leaves) / leafWords {
		leaf := leaves[leafWords*i:]
		if box := boxOf(leaf); box.Min[0] <= box.Max[0] {
			boxes, b.Leaves = append(boxes, box), append(b.Leaves, uint32(i))
			b.Stretch = max(b.Stretch, float64(math.Float32frombits(leaf[3])))
			b.Area += squaredDiagonal(box)
		}
	}
	for words := range slices.Chunk(ranges, leafWords) {
		b.Ranges = append(b.Ranges, boxOf(words))
	}
	b.Tree = spatial.TreeOf(boxes, 1)
	if b.Area > 0 {
		b.Area /= squaredDiagonal(b.Tree.Box())
	}
	return b
}

func squaredDiagonal(b spatial.Box) float64 {
	return spatial.Widen(b.Max).Sub(spatial.Widen(b.Min)).LenSqr()
}

func boxOf(words []uint32) spatial.Box {
	return spatial.Box{Min: vectorOf(words), Max: vectorOf(words[4:])}
}

func vectorOf(words []uint32) [3]float32 {
	return [3]float32{math.Float32frombits(words[0]), math.Float32frombits(words[1]), math.Float32frombits(words[2])}
}
