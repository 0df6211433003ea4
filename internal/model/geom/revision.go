package geom

import (
	"slices"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// serials hands out numbers that never repeat, and that rise.
var serials atomic.Uint64

// revisionRun is how many consecutive positions of a hierarchy share a revision.
const revisionRun = 1 << 9

// revisions say when the primitives of a hierarchy last changed, as serial numbers.
type revisions struct {
	all   uint64
	byRun []uint64 // nil until only some primitives have changed; 0 for those that have not
}

func newRevisions() revisions { return revisions{all: serials.Add(1)} }

// changed returns the revisions after a change to some leaves, of a hierarchy of count primitives.
func (r revisions) changed(leaves []spatial.Subtree, count int) revisions {
	byRun, serial := make([]uint64, count/revisionRun+1), serials.Add(1)
	copy(byRun, r.byRun)
	for _, leaf := range leaves {
		for run := leaf.First / revisionRun; run*revisionRun < leaf.End; run++ {
			byRun[run] = serial
		}
	}
	return revisions{r.all, byRun}
}

// Revision returns a number for the state of a subtree, which must not be empty. If two sets give the same number for
// a subtree, they have the same primitives in the same places there, and their parts have the same box.
func (c *Clusters) Revision(s spatial.Subtree) uint64 {
	r := &c.revisions
	if r.byRun == nil {
		return r.all
	}
	return max(r.all, slices.Max(r.byRun[s.First/revisionRun:(s.End-1)/revisionRun+1]))
}
