package cull

import (
	"cmp"
	"image"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// spotsPerJob is how many spots are worth a goroutine. A spot is a small rectangle of pixels.
const spotsPerJob = 64

// A Narrower finds on the host the few primitives that may own some pixels. It keeps its memory
// from one query to the next.
type Narrower struct {
	// Records are in the order that breaks ties, and so are the Primitives.
	Records    []stage.Record
	Primitives []Primitive

	aperture   *aperture.Aperture
	uncovered  bool              // some spot may have a pixel that no primitive covers
	flags      []residency.Flags // of each record
	walkers    []*walker
	candidates []candidate
	sorted     []sortedCandidate
	listEncoder
}

// A Primitive is a position in the set of a record.
type Primitive struct {
	Record   int32
	Position uint32
	vast     bool
}

// A candidate is a primitive that a walk has reached, and that may own a pixel.
type candidate struct {
	state    *stage.State
	piece    stage.Piece
	instance int
	number   uint64 // source<<62 | part<<32 | index in the part: the order of ties within an object
	position uint32
	nearest  float64 // an upper bound on its depth in the spot, where greater is nearer
	vast     bool
}

// A sortedCandidate is a candidate's place in the order of ties. It is far quicker to sort than the candidate.
type sortedCandidate struct {
	ordinal, number uint64
	*candidate
}

func compareCandidates(a, b sortedCandidate) int {
	if a.ordinal != b.ordinal {
		return cmp.Compare(a.ordinal, b.ordinal)
	}
	return cmp.Compare(a.number, b.number)
}

// Reset empties the list, and drops its references to the scene.
func (n *Narrower) Reset() {
	clear(n.Records)
	clear(n.candidates)
	n.Records, n.flags = n.Records[:0], n.flags[:0]
	n.Primitives, n.candidates = n.Primitives[:0], n.candidates[:0]
	n.aperture = nil
}

// Narrow lists the primitives that may own a pixel of some small rectangles. It gives up, and reports false, if it
// passes the tuning's budget or reaches an engine's buffer. The stage must be between Read and Done.
func (n *Narrower) Narrow(search *Search, spots []image.Rectangle, t *gpu.Tuning) bool {
	allowed := budget{steps: t.HostSteps * (len(spots) + 7) / 8, candidates: t.HostPrimitives * (len(spots) + 31) / 32}
	return n.walk(search, spots, allowed, walkOptions{})
}

func (n *Narrower) walk(search *Search, spots []image.Rectangle, left budget, options walkOptions) bool {
	n.Reset()
	n.aperture, n.uncovered = search.Aperture, false
	jobs := (len(spots) + spotsPerJob - 1) / spotsPerJob
	workers := parallel.Workers(jobs)
	for len(n.walkers) < workers {
		n.walkers = append(n.walkers, new(walker))
	}
	for _, w := range n.walkers[:workers] {
		w.start(search.Aperture)
		w.stage, w.filter, w.walkOptions = search.Stage, search.Filter, options
		w.allowed, w.spent = left, budget{}
		w.unwanted = search.Stop
		w.uncovered = false
	}
	if workers == 1 {
		n.walkers[0].walkSpots(spots)
	} else {
		n.share(workers, jobs, spots)
	}
	for _, w := range n.walkers[:workers] {
		left = budget{left.steps - w.spent.steps, left.candidates - w.spent.candidates}
		n.candidates = append(n.candidates, w.candidates...)
		n.uncovered = n.uncovered || w.uncovered
		w.stop()
	}
	if left.steps < 0 || left.candidates < 0 || search.Stop.Stopped() {
		return false
	}
	n.merge()
	return true
}

// SureToHit reports whether every pixel of the spots is sure to have an owner that can be hit.
func (n *Narrower) SureToHit() bool {
	return !n.uncovered && !slices.ContainsFunc(n.flags, func(f residency.Flags) bool { return f&residency.Blocks != 0 })
}

func (n *Narrower) share(workers, jobs int, spots []image.Rectangle) {
	parallel.Each(workers, jobs, func(worker, job int) {
		n.walkers[worker].walkSpots(spots[job*spotsPerJob : min(len(spots), (job+1)*spotsPerJob)])
	})
}

// samePiece reports whether two candidates are of one piece of one object.
func (f *candidate) samePiece(g *candidate) bool {
	return f.state == g.state && f.instance == g.instance && f.number-uint64(f.position) == g.number-uint64(g.position)
}

// merge sorts the candidates into Primitives, without duplicates, and makes one record for each piece.
func (n *Narrower) merge() {
	n.sorted = n.sorted[:0]
	for i := range n.candidates {
		f := &n.candidates[i]
		n.sorted = append(n.sorted, sortedCandidate{f.state.First + uint64(max(f.instance, 0)), f.number, f})
	}
	slices.SortFunc(n.sorted, compareCandidates)
	var last *candidate
	for _, sorted := range n.sorted {
		f := sorted.candidate
		if last == nil || !f.samePiece(last) {
			n.Records = append(n.Records, stage.Record{})
			r := &n.Records[len(n.Records)-1]
			r.Name(f.state, f.instance, &f.piece)
			r.Place(f.state, f.instance, n.aperture.Lens)
			n.flags = append(n.flags, residency.StateFlags(f.state)|residency.PieceFlags(&f.piece))
		} else if f.position == last.position {
			continue
		}
		n.Primitives = append(n.Primitives, Primitive{int32(len(n.Records) - 1), f.position, f.vast})
		last = f
	}
	clear(n.sorted)
}
