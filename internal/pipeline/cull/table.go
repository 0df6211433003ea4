package cull

import (
	"math"
	"math/bits"
	"sort"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Row of a Table holds the values of the primitives from First up to the next row's First.
type Row struct {
	First  uint64 // as RowNumber makes it
	Values [2]uint32
}

// MaxRowOrdinals is greater than the ordinal of any object in a table.
const MaxRowOrdinals = math.MaxUint32

// RowNumber numbers a primitive of an object whatever the query's Numbering.
func RowNumber(ordinal uint64, primitive uint32) uint64 { return ordinal<<32 | uint64(primitive) }

// A Table is the table that rows.glsl reads. Its rows are sorted, and the first starts at number 0.
type Table []Row

// Find returns the index of the row that covers a number.
func (t Table) Find(number uint64) int {
	return sort.Search(len(t), func(i int) bool { return t[i].First > number }) - 1
}

// Append writes the table to a script's input, after an index that spares the device most of its search. The index
// cuts the ordinals into buckets of a power of two, and holds the row in which each bucket starts.
func (t Table) Append(s *script.Script) script.Range {
	const bucketsPerRow, mostBuckets = 8, 1 << 12
	last := t[len(t)-1].First >> 32
	shift := bits.Len64(last / uint64(min(bucketsPerRow*len(t), mostBuckets)))
	at, buckets := s.Align(), last>>shift+1
	s.Input = append(s.Input, uint32(shift), uint32(buckets-1), 0, 0)
	firstRow, row := uint32(script.Groups(int(buckets)+1, 4)+1), 0
	for bucket := range buckets {
		for row+1 < len(t) && t[row+1].First <= RowNumber(bucket<<shift, 0) {
			row++
		}
		s.Input = append(s.Input, firstRow+uint32(row))
	}
	s.Input = script.Pad(append(s.Input, firstRow+uint32(len(t)-1)), 4)
	for _, r := range t {
		s.Input = append(s.Input, uint32(r.First), uint32(r.First>>32), r.Values[0], r.Values[1])
	}
	s.Input = append(s.Input, math.MaxUint32, math.MaxUint32, 0, 0)
	return s.Given(at)
}

// TablePush is the struct Table of layout.glsl.
type TablePush struct {
	top              [2]uint32
	primitiveBits, _ uint32
}

// TablePush returns what a shader needs to find IDs in a table that Append has written.
func (n Numbering) TablePush() TablePush {
	return TablePush{top: halves(n.Top()), primitiveBits: uint32(n.PrimitiveBits)}
}

// A Subset limits a search to some objects, and to those of their primitives whose row has a nonzero Values[0].
type Subset struct {
	Objects []Object
	Table
}

// An Object is a placement's single copy, one of its instances, or with EveryInstance, all of them.
type Object struct {
	Placement *stage.Placement
	Instance  int
}

// EveryInstance is the Instance of an Object that stands for all the placement's instances.
const EveryInstance = -2

// meets reports whether any of count primitives of an object, from first on, is in the subset. A nil subset holds all.
func (s *Subset) meets(ordinal uint64, first, count uint32) bool {
	if s == nil {
		return true
	}
	number := RowNumber(ordinal, first)
	for i := s.Find(number); i < len(s.Table) && s.Table[i].First < number+uint64(count); i++ {
		if s.Table[i].Values[0] != 0 {
			return true
		}
	}
	return false
}

// fewRows is the most rows within a chunk for which its bounds on screen are fitted to the subset.
const fewRows = 8

// subsetRect returns bounds on screen for what the search's subset has in a subtree of a set, given those of the whole
// subtree. The result is inside out if the subset has nothing there.
func (c *Culler) subsetRect(of *context, sub spatial.Subtree, whole spatial.Rect) spatial.Rect {
	u, s := c.search.Subset, &c.Spaces[walk.Primitives]
	first := RowNumber(of.ordinal, of.first+sub.First)
	rows := u.Find(first+uint64(sub.Len())-1) - u.Find(first) + 1
	if rows == 1 || rows > fewRows || s.Tree.IsLeaf(sub) {
		return whole
	}
	all := spatial.Rect{X0: math.Inf(1), Y0: math.Inf(1), X1: math.Inf(-1), Y1: math.Inf(-1)}
	left, right := s.Tree.Children(sub)
	for _, child := range [2]spatial.Subtree{left, right} {
		if !u.meets(of.ordinal, of.first+child.First, uint32(child.Len())) {
			continue
		}
		var v sight.BoxView
		c.Project(s, &s.Tree.Nodes[child.Node].Box, &v)
		if !v.Clipped {
			r := c.subsetRect(of, child, v.Rect)
			all = spatial.Rect{X0: min(all.X0, r.X0), Y0: min(all.Y0, r.Y0), X1: max(all.X1, r.X1), Y1: max(all.Y1, r.Y1)}
		}
	}
	return all
}

func (c *Culler) walkSubset(objects []Object) {
	for _, o := range objects {
		switch p := o.Placement; {
		case p.LentInstances() != nil:
			c.instance = o.Instance
			c.Place(p)
		case o.Instance != EveryInstance:
			c.Object(p, o.Instance)
		case p.Pivot != nil:
			for instance := range p.Transforms.Len() {
				c.Object(p, instance)
			}
		default:
			c.Place(p)
		}
	}
}
