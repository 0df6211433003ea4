package spatial

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// BuildSAH is Build for a tree that rays cross quickly. It splits the items by the binned surface area heuristic,
// which takes several times as long.
func BuildSAH(n, leaf int, items Items) Tree {
	if n == 0 {
		return Tree{}
	}
	b := sahBuilder{leaf: leaf, entries: make([]sahEntry, n), nodes: make([]Node, 0, 2*n)}
	item := make([]uint32, 1)
	for i := range b.entries {
		item[0] = uint32(i)
		b.entries[i] = sahEntryOf(item[0], new(items.Box(item)))
	}
	b.split(0, n, 0)
	t := Tree{Nodes: append([]Node(nil), b.nodes...), Order: make([]uint32, n)}
	for i := range b.entries {
		t.Order[i] = b.entries[i].item
	}
	t.fit(items)
	return t
}

// SAHOf is TreeOf by BuildSAH.
func SAHOf(boxes []Box, leaf int) Tree { return BuildSAH(len(boxes), leaf, boxList(boxes)) }

type sahBuilder struct {
	leaf    int
	entries []sahEntry
	nodes   []Node
}

type sahEntry struct {
	box    extent
	centre mgl32.Vec3
	item   uint32
}

const (
	sahBins = 12
	// Below sahDepth nodes are halved, whatever that costs, so that no input makes the tree deep.
	sahDepth = 40
	// A node's two boxes cost as much to test as sahNodeCost items of a leaf.
	sahNodeCost = 1.0
)

func sahEntryOf(item uint32, b *Box) sahEntry {
	return sahEntry{extentOf(b), b.Centre(), item}
}

// An extent is a box with its upper corner negated, so that joining two takes only min, which is cheaper than max.
type extent [6]float32

func extentOf(b *Box) extent {
	return extent{b.Min[0], b.Min[1], b.Min[2], -b.Max[0], -b.Max[1], -b.Max[2]}
}

var emptyExtent = extentOf(new(EmptyBox()))

func (e *extent) join(f *extent) {
	e[0], e[1], e[2] = min(e[0], f[0]), min(e[1], f[1]), min(e[2], f[2])
	e[3], e[4], e[5] = min(e[3], f[3]), min(e[4], f[4]), min(e[5], f[5])
}

// area returns half the area of an extent that is not empty.
func (e *extent) area() float64 {
	x, y, z := float64(e[0]+e[3]), float64(e[1]+e[4]), float64(e[2]+e[5])
	return x*y + y*z + z*x
}

// A binning sorts entries into bins along one axis.
type binning struct {
	axis         int
	least, scale float32
}

func (b *binning) of(e *sahEntry) int {
	return min(max(int((e.centre[b.axis]-b.least)*b.scale), 0), sahBins-1)
}

// An sahSplit puts the bins before one on the left.
type sahSplit struct {
	binning
	bin  int
	cost float64 // the sum, for both sides, of the area times the number of items
}

// split appends the subtree over some entries, which it reorders.
func (b *sahBuilder) split(first, end, depth int) {
	self, entries := len(b.nodes), b.entries[first:end]
	b.nodes = append(b.nodes, Node{First: uint32(first)})
	if len(entries) == 1 {
		return
	}
	best, area := bestSplit(entries)
	if len(entries) <= b.leaf && best.cost >= area*(float64(len(entries))-sahNodeCost) {
		return
	}
	middle := first + len(entries)/2
	if !math.IsInf(best.cost, 1) && depth < sahDepth {
		middle = first + best.partition(entries)
	}
	b.split(first, middle, depth+1)
	b.nodes[self].Right = uint32(len(b.nodes))
	b.split(middle, end, depth+1)
}

// bestSplit also returns the area of all the entries. The cost is infinite if their centres are all the same.
func bestSplit(entries []sahEntry) (best sahSplit, area float64) {
	all, least, most := emptyExtent, entries[0].centre, entries[0].centre
	for i := range entries {
		all.join(&entries[i].box)
		for axis, at := range &entries[i].centre {
			least[axis], most[axis] = min(least[axis], at), max(most[axis], at)
		}
	}
	best.cost = math.Inf(1)
	for axis := range 3 {
		if scale := sahBins / (most[axis] - least[axis]); scale <= math.MaxFloat32 {
			best.improve(entries, binning{axis, least[axis], scale})
		}
	}
	return best, all.area()
}

// improve replaces s by the best split under a binning, if that is better.
func (s *sahSplit) improve(entries []sahEntry, by binning) {
	var bins [sahBins]extent
	var counts [sahBins]int
	for i := range entries {
		bin := by.of(&entries[i])
		if counts[bin] == 0 {
			bins[bin] = entries[i].box
		}
		bins[bin].join(&entries[i].box)
		counts[bin]++
	}
	var rightCosts [sahBins]float64
	right, n := emptyExtent, 0
	for bin := sahBins - 1; bin > 0; bin-- {
		if counts[bin] > 0 {
			right.join(&bins[bin])
			n += counts[bin]
			rightCosts[bin] = right.area() * float64(n)
		}
	}
	left, n := emptyExtent, 0
	for bin := range sahBins {
		if counts[bin] == 0 {
			continue
		}
		if cost := left.area()*float64(n) + rightCosts[bin]; n > 0 && cost < s.cost {
			*s = sahSplit{by, bin, cost}
		}
		left.join(&bins[bin])
		n += counts[bin]
	}
}

// partition moves the entries of the left side to the front, and returns how many they are.
func (s *sahSplit) partition(entries []sahEntry) (left int) {
	for i := range entries {
		if s.of(&entries[i]) < s.bin {
			entries[left], entries[i] = entries[i], entries[left]
			left++
		}
	}
	return left
}
