package sight

import (
	"image"
	"slices"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/walk"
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
	// Unseen lists what a snap or a click has reached in the engine's buffers.
	Unseen []stage.Unseen

	aperture   *aperture.Aperture
	probes     []*spotProbe
	spot       [1]image.Rectangle // of a search that has only one
	candidates []candidate
	sorted     []sortedCandidate
}

// A Primitive is a position in the set of a record.
type Primitive struct {
	Record   int32
	Position uint32
	Vast     bool // it may reach beyond the guard band

	order walk.Order
}

// A candidate is a primitive that a walk has reached, and that may own a pixel.
type candidate struct {
	state    *stage.State
	piece    stage.Piece
	instance int
	order    walk.Order
	position uint32
	nearest  float64 // an upper bound on its depth in the spot, where greater is nearer
	vast     bool
}

// A sortedCandidate is a candidate's place in the order of ties. It is far quicker to sort than the candidate.
type sortedCandidate struct {
	order walk.Order
	*candidate
}

// Reset empties the list, and drops its references to the scene.
func (n *Narrower) Reset() {
	clear(n.Unseen)
	n.Unseen = n.Unseen[:0]
	clear(n.Records)
	clear(n.candidates)
	n.Records = n.Records[:0]
	n.Primitives, n.candidates = n.Primitives[:0], n.candidates[:0]
	n.aperture = nil
}

// Narrow lists the primitives that may own a pixel of some small rectangles. It gives up, and reports false, if it
// reaches an engine's buffer or passes its budget. That is for the first spot, and each other adds a share of it.
func (n *Narrower) Narrow(search *Search, spots []image.Rectangle, first Budget) bool {
	allowed := Budget{first.Steps * (len(spots) + 7) / 8, first.Candidates * (len(spots) + 31) / 32}
	return n.walk(search, spots, allowed, walkOptions{})
}

// NarrowToNearest is Narrow for a disc that lies wholly in view, where only the owner nearest the eye is wanted. Then a
// face at any one of its pixels rules out all that is behind, unless something that cannot be hit may hide that face.
func (n *Narrower) NarrowToNearest(search *Search, centre image.Point, radius float64, allowed Budget) bool {
	n.spot[0] = search.Aperture.Around(centre, radius)
	blocks := func(r stage.Record) bool { return r.Blocks }
	if !n.walk(search, n.spot[:], allowed, walkOptions{nearestIn: radius}) {
		return false
	}
	return !slices.ContainsFunc(n.Records, blocks) || n.Narrow(search, n.spot[:], allowed)
}

func (n *Narrower) walk(search *Search, spots []image.Rectangle, left Budget, options walkOptions) bool {
	n.Reset()
	n.aperture = search.Aperture
	jobs := (len(spots) + spotsPerJob - 1) / spotsPerJob
	workers := parallel.Workers(jobs)
	for len(n.probes) < workers {
		n.probes = append(n.probes, new(spotProbe))
	}
	for _, w := range n.probes[:workers] {
		w.Start(w, search)
		w.walkOptions = options
		w.LazyPoses, w.LazyCuts, w.Centres = true, true, options.centres
		w.allowed, w.spent = left, Budget{}
	}
	if workers == 1 {
		n.probes[0].walkSpots(spots)
	} else {
		n.share(workers, jobs, spots)
	}
	for _, w := range n.probes[:workers] {
		left = Budget{left.Steps - w.spent.Steps, left.Candidates - w.spent.Candidates}
		n.candidates = append(n.candidates, w.candidates...)
		n.Unseen = append(n.Unseen, w.unseen...)
		w.stop()
	}
	if left.Steps < 0 || left.Candidates < 0 || search.Stop.Stopped() {
		return false
	}
	n.merge()
	return true
}

func (n *Narrower) share(workers, jobs int, spots []image.Rectangle) {
	parallel.Each(workers, jobs, func(worker, job int) {
		n.probes[worker].walkSpots(spots[job*spotsPerJob : min(len(spots), (job+1)*spotsPerJob)])
	})
}

// samePiece reports whether two candidates are of one piece of one object.
func (f *candidate) samePiece(g *candidate) bool {
	return f.order.Object == g.order.Object && f.order.Number-uint64(f.position) == g.order.Number-uint64(g.position)
}

// merge sorts the candidates into Primitives, without duplicates, and makes one record for each piece.
func (n *Narrower) merge() {
	n.sorted = n.sorted[:0]
	for i := range n.candidates {
		f := &n.candidates[i]
		n.sorted = append(n.sorted, sortedCandidate{f.order, f})
	}
	slices.SortFunc(n.sorted, func(a, b sortedCandidate) int { return a.order.Compare(b.order) })
	var last *candidate
	for _, sorted := range n.sorted {
		f := sorted.candidate
		if last == nil || !f.samePiece(last) {
			n.Records = append(n.Records, stage.Record{})
			r := &n.Records[len(n.Records)-1]
			r.Name(f.state, f.instance, &f.piece)
			r.Place(f.state, f.instance, n.aperture.Lens)
		} else if f.position == last.position {
			continue
		}
		n.Primitives = append(n.Primitives, Primitive{int32(len(n.Records) - 1), f.position, f.vast, f.order})
		last = f
	}
	clear(n.sorted)
}
