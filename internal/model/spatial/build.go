package spatial

import (
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/reclaim"
)

// Build returns a tree over n items whose centres lie roughly within bounds, with at most leaf items in a leaf. Items
// are sorted along a Morton curve, and nodes are split at the boundaries of octree cells.
func Build(n, leaf int, bounds Box, items Items) Tree {
	if n == 0 {
		return Tree{}
	}
	b := newBuilder(n, leaf, items)
	order := make([]uint32, n)
	keys := b.sortAll(order, newLattice(bounds))
	b.split(keys, 0, true, 4*parallel.Workers(n/grain)-3)
	parallel.Ranges(n, grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			order[i] = uint32(keys[i])
		}
	})
	t := Tree{Nodes: make([]Node, len(b.nodes)), Order: order}
	for i, node := range b.nodes {
		t.Nodes[i].First, t.Nodes[i].Right = node.First, node.Right
	}
	reclaim.Note(8 * (len(keys) + cap(b.nodes)))
	t.fit(items)
	return t
}

// A builder sorts and splits keys, each of which is Morton code<<32 | item.
type builder struct {
	items Items
	leaf  int
	nodes []bareNode
}

// A bareNode is a Node without its box. It is a quarter of the size, for a list that grows and is copied.
type bareNode struct{ First, Right uint32 }

func newBuilder(n, leaf int, items Items) *builder {
	return &builder{items, leaf, make([]bareNode, 0, min(1+4*n/leaf, 2*n))}
}

// sortAll returns the sorted keys of all items, and uses codes as scratch memory. It first puts the keys into buckets
// by their leading bits, so that each bucket is then sorted within one core's cache.
func (b *builder) sortAll(codes []uint32, g lattice) []uint64 {
	const bucketBits = 12
	n := len(codes)
	lead := min(bucketBits, max(bits.Len(uint(n))-8, 0))
	rest, workers := 3*mortonBits-lead, parallel.Workers((n+grain-1)/grain)
	share := (n + workers - 1) / workers
	offsets := make([][]uint32, workers) // by worker and bucket: the index in keys of the next item
	for i := range offsets {
		offsets[i] = make([]uint32, 1<<lead)
	}
	parallel.Ranges(n, share, func(lo, hi int) {
		for i, counts := lo, offsets[lo/share]; i < hi; i++ {
			codes[i] = g.code(b.items.Centre(uint32(i)))
			counts[codes[i]>>rest]++
		}
	})
	starts := make([]uint32, 1<<lead+1)
	for bucket := range 1 << lead {
		next := starts[bucket]
		for _, offset := range offsets {
			offset[bucket], next = next, next+offset[bucket]
		}
		starts[bucket+1] = next
	}
	keys := make([]uint64, n)
	parallel.Ranges(n, share, func(lo, hi int) {
		for i, offset := lo, offsets[lo/share]; i < hi; i++ {
			keys[offset[codes[i]>>rest]] = uint64(codes[i])<<32 | uint64(i)
			offset[codes[i]>>rest]++
		}
	})
	spares := make([][]uint64, workers)
	parallel.Each(workers, 1<<lead, func(worker, bucket int) {
		words := keys[starts[bucket]:starts[bucket+1]]
		spares[worker] = slices.Grow(spares[worker][:0], len(words))[:len(words)]
		copy(words, SortHigh(words, spares[worker], rest))
	})
	return keys
}

// refine sorts keys that all have the same code again, on a lattice fitted to them alone. That happens when an outlier
// stretches the lattice.
func (b *builder) refine(keys []uint64) {
	bounds := EmptyBox()
	for _, key := range keys {
		x, y, z := b.items.Centre(uint32(key))
		bounds.Add(&mgl32.Vec3{x, y, z})
	}
	g := newLattice(bounds)
	for i, key := range keys {
		keys[i] = uint64(g.code(b.items.Centre(uint32(key))))<<32 | uint64(uint32(key))
	}
	copy(keys, SortHigh(keys, make([]uint64, len(keys)), 3*mortonBits))
}

// split appends the subtree over keys, which start at position first. It uses at most the given number of goroutines.
func (b *builder) split(keys []uint64, first int, mayRefine bool, goroutines int) {
	self := len(b.nodes)
	b.nodes = append(b.nodes, bareNode{First: uint32(first)})
	if len(keys) <= b.leaf {
		return
	}
	differ := func() uint64 { return (keys[0] ^ keys[len(keys)-1]) >> 32 }
	if mayRefine && differ() == 0 {
		b.refine(keys)
		mayRefine = differ() != 0
	}
	mid := len(keys) / 2
	if d := differ(); d != 0 {
		mid = firstWith(keys, 1<<(31+bits.Len64(d)))
	}
	if goroutines < 2 {
		b.split(keys[:mid], first, mayRefine, 1)
		b.nodes[self].Right = uint32(len(b.nodes))
		b.split(keys[mid:], first+mid, mayRefine, 1)
		return
	}
	right, share := newBuilder(len(keys)-mid, b.leaf, b.items), goroutines*mid/len(keys)
	parallel.Each(2, 2, func(_, half int) {
		if half == 0 {
			b.split(keys[:mid], first, mayRefine, share)
		} else {
			right.split(keys[mid:], first+mid, mayRefine, goroutines-share)
		}
	})
	b.nodes[self].Right = b.appendSubtree(right.nodes)
}

// appendSubtree appends a subtree that another builder made, and returns the index of its root.
func (b *builder) appendSubtree(nodes []bareNode) uint32 {
	root := uint32(len(b.nodes))
	for _, n := range nodes {
		if n.Right != 0 {
			n.Right += root
		}
		b.nodes = append(b.nodes, n)
	}
	return root
}

// firstWith finds the first key that has a bit set, given that all later ones have.
func firstWith(keys []uint64, bit uint64) int {
	lo, hi := 0, len(keys)-1
	for lo < hi {
		if mid := (lo + hi) / 2; keys[mid]&bit == 0 {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}
