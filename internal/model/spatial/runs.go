package spatial

import (
	"iter"
	"sort"
)

// A Run is the positions of a tree from First up to End.
type Run struct{ First, End uint32 }

// Runs are some positions of a tree. They are sorted, and neither empty nor adjacent.
type Runs []Run

// from returns the runs that end after a position.
func (rs Runs) from(position uint32) Runs {
	return rs[sort.Search(len(rs), func(i int) bool { return rs[i].End > position }):]
}

// Has reports whether a position is in a run.
func (rs Runs) Has(position uint32) bool { return rs.Meet(Subtree{First: position, End: position + 1}) }

// Meet reports whether the runs have any position of a subtree.
func (rs Runs) Meet(s Subtree) bool {
	rs = rs.from(s.First)
	return len(rs) > 0 && rs[0].First < s.End
}

// Hold reports whether the runs have all of a subtree.
func (rs Runs) Hold(s Subtree) bool {
	rs = rs.from(s.First)
	return len(rs) > 0 && rs[0].First <= s.First && s.End <= rs[0].End
}

// In yields the parts of a subtree that are in the runs. Each has the subtree's node.
func (rs Runs) In(s Subtree) iter.Seq[Subtree] {
	return func(yield func(Subtree) bool) {
		for _, r := range rs.from(s.First) {
			if r.First >= s.End || !yield(Subtree{s.Node, max(r.First, s.First), min(r.End, s.End)}) {
				return
			}
		}
	}
}

// Count returns how many positions of a subtree are in the runs.
func (rs Runs) Count(s Subtree) (n int) {
	for part := range rs.In(s) {
		n += part.Len()
	}
	return n
}
