package scene

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
)

// A backlog is the work that must be done before the next query. The scene's lock guards its lists.
type backlog struct {
	waiting atomic.Bool // stays set while the work runs, so that other queries wait for it
	running sync.Mutex
	runner  atomic.Uint64 // the goroutine that holds running, or 0

	edits   []func() error
	drivers []*driver
	customs []*occurrence
	unposed []*Node
	posing  bool // poseAll is running, and its refreshes must not invalidate poses
	dropped int  // occurrences that have left the scene, since the last prune
}

// prune keeps occurrences that come and go between two queries from piling up in the backlog.
func (b *backlog) prune() {
	if b.dropped++; b.dropped > (len(b.drivers)+len(b.customs)+len(b.unposed))/4 {
		b.drivers = slices.DeleteFunc(b.drivers, func(d *driver) bool { return !d.dirty })
		b.unposed = slices.DeleteFunc(b.unposed, func(n *Node) bool { return n.removed })
		b.customs, b.dropped = slices.DeleteFunc(b.customs, func(o *occurrence) bool { return o.removed.Load() }), 0
	}
}

// goroutine returns the calling goroutine's ID. Update needs it to tell a reentrant query, which would deadlock, from
// another goroutine's, which must wait.
func goroutine() uint64 {
	var trace [32]byte // which starts "goroutine 12 ["
	id, _ := strconv.ParseUint(string(bytes.Fields(trace[:runtime.Stack(trace[:], false)])[1]), 10, 64)
	return id
}

// markPending notes that the backlog has grown.
func (s *Scene) markPending() {
	s.backlog.waiting.Store(true)
	s.stage().Changed()
}

// Defer has edit run once, by the next [Scene.Update]. It suits a model of the user's that is
// mirrored in the scene, and changes more often than it is queried. The edit may change the
// scene. If it queries it, or asks for its objects or bounds, it gets [ErrReentrant].
func (s *Scene) Defer(edit func() error) {
	if edit == nil {
		return
	}
	s.stage().Lock()
	defer s.stage().Unlock()
	s.backlog.edits = append(s.backlog.edits, edit)
	s.markPending()
}

// Update runs deferred edits, evaluates the control links of new occurrences, traverses changed custom nodes, and
// poses the meshes whose joints have moved. Queries, AppendObjects and Bounds start with it, so call it only to get
// its errors apart from theirs. An error is returned once, and its node stays as it last was.
func (s *Scene) Update() error {
	b := &s.backlog
	if !b.waiting.Load() {
		return nil
	}
	self := goroutine()
	if b.runner.Load() == self {
		return ErrReentrant
	}
	b.running.Lock()
	defer b.running.Unlock()
	b.runner.Store(self)
	defer b.runner.Store(0)
	var edits []func() error
	var failed errorList
	s.withLock(func() { edits, b.edits = b.edits, nil })
	for _, edit := range edits {
		failed.add(edit())
	}
	var plan *traversalNode
	s.withLock(func() {
		for _, d := range b.drivers {
			if d.dirty {
				failed.add(d.evaluate())
			}
		}
		b.drivers, plan = nil, s.planTraversal()
	})
	plan.traverse()
	s.withLock(func() {
		plan.apply(&failed)
		s.poseAll(&failed)
		b.waiting.Store(b.hasWork())
	})
	return failed.err()
}

func (b *backlog) hasWork() bool {
	return len(b.edits)+len(b.drivers)+len(b.customs)+len(b.unposed) > 0
}

func (s *Scene) withLock(do func()) {
	s.stage().Lock()
	defer s.stage().Unlock()
	do()
}

// errorList keeps the first few of many errors.
type errorList struct {
	first []error
	more  int
}

func (f *errorList) add(err error) {
	const kept = 4
	switch {
	case err == nil:
	case len(f.first) < kept:
		f.first = append(f.first, err)
	default:
		f.more++
	}
}

func (f *errorList) err() error {
	if f.more > 0 {
		return fmt.Errorf("%w\nand %d more", errors.Join(f.first...), f.more)
	}
	return errors.Join(f.first...)
}
