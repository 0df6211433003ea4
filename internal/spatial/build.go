package spatial

import (
	"math/bits"

	"github.com/vkpick/vkpick/internal/parallel"
)

// mortonBits is the resolution of each axis in one round of sorting.
const mortonBits = 10

// Build returns a tree over n items whose centres lie about within bounds, with at most
// leaf items in a leaf. Items are sorted along a Morton curve, which is cut where it leaves
// an octree cell.
func Build(n, leaf int, bounds Box, items Items) Tree {
	if n == 0 {
		return Tree{}
	}
	b := builder{items: items, leaf: leaf, nodes: make([]Node, 0, 1+3*n/leaf)}
	keys := make([]uint64, n)
	for i := range keys {
		keys[i] = uint64(i)
	}
	keys = b.sort(keys, bounds)
	b.split(keys, 0, true)
	t := Tree{Nodes: b.nodes, Order: make([]uint32, n)}
	for i, key := range keys {
		t.Order[i] = uint32(key)
	}
	t.fit(items)
	return t
}

// A builder works on keys that hold a Morton code above an item's number.
type builder struct {
	items Items
	leaf  int
	nodes []Node
}

// spread holds each 10-bit number with two zeros after every bit.
var spread = func() (table [1 << mortonBits]uint32) {
	for i := range table {
		for bit := range mortonBits {
			table[i] |= uint32(i) >> bit & 1 << (3 * bit)
		}
	}
	return table
}()

func (b *builder) sort(keys []uint64, bounds Box) []uint64 {
	const top = 1<<mortonBits - 1
	size := bounds.Max.Sub(bounds.Min)
	scale := top / max(size[0], size[1], size[2], 0x1p-100)
	cell := func(offset float32) uint32 { return spread[min(max(int32(offset*scale), 0), top)] }
	parallel.Ranges(len(keys), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			item := uint32(keys[i])
			c := b.items.Centre(item)
			code := cell(c[0]-bounds.Min[0])<<2 | cell(c[1]-bounds.Min[1])<<1 | cell(c[2]-bounds.Min[2])
			keys[i] = uint64(code)<<32 | uint64(item)
		}
	})
	return SortHigh(keys, make([]uint64, len(keys)), 3*mortonBits)
}

// split appends the subtree over keys, which start at position first.
func (b *builder) split(keys []uint64, first int, refine bool) {
	self := len(b.nodes)
	b.nodes = append(b.nodes, Node{First: uint32(first)})
	if len(keys) <= b.leaf {
		return
	}
	differ := func() uint64 { return (keys[0] ^ keys[len(keys)-1]) >> 32 }
	if refine && differ() == 0 {
		// A crowd in one cell, as when an outlier stretches the grid, gets a grid of its own.
		crowd := EmptyBox()
		for _, key := range keys {
			centre := b.items.Centre(uint32(key))
			crowd.Add(&centre)
		}
		copy(keys, b.sort(keys, crowd))
		refine = differ() != 0
	}
	mid := len(keys) / 2
	if d := differ(); d != 0 {
		mid = firstWith(keys, 1<<(31+bits.Len64(d)))
	}
	b.split(keys[:mid], first, refine)
	b.nodes[self].Right = uint32(len(b.nodes))
	b.split(keys[mid:], first+mid, refine)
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
