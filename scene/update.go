package scene

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

// A backlog is the work that must be done before the next query. The scene's lock guards its lists.
type backlog struct {
	waiting atomic.Bool   // stays set while the work runs, so that other queries wait for it
	turn    chan struct{} // holds a token while an update runs
	calls   atomic.Uint64 // counts the calls of the user's code, to show that an update is getting on

	edits    []func() error
	drivers  []*driver
	customs  []*occurrence
	unposed  []*Node
	updating bool // an update has taken work from the lists, and has not finished it
	posing   bool // poseAll is running, and its refreshes must not invalidate poses
	dropped  int  // occurrences that have left the scene, since the last prune
}

// prune keeps occurrences that come and go between two queries from piling up in the backlog.
func (b *backlog) prune() {
	b.dropped++
	if b.dropped <= (len(b.drivers)+len(b.customs)+len(b.unposed))/4 {
		return
	}
	b.drivers = slices.DeleteFunc(b.drivers, func(d *driver) bool { return !d.dirty })
	b.unposed = slices.DeleteFunc(b.unposed, func(n *Node) bool { return n.removed })
	b.customs = slices.DeleteFunc(b.customs, func(o *occurrence) bool { return !o.has(isInScene) })
	b.dropped = 0
}

// patience is how long a query waits for one call of the user's code to return.
const patience = 10 * time.Second

// takeTurn waits until no other update runs. If that update stays in one call of the user's code, the call is taken to
// be waiting for this very query, and takeTurn gives up.
func (b *backlog) takeTurn() error {
	for {
		calls := b.calls.Load()
		select {
		case b.turn <- struct{}{}:
			return nil
		case <-time.After(patience):
			if b.calls.Load() == calls {
				return ErrReentrant
			}
		}
	}
}

func (b *backlog) endTurn() { <-b.turn }

// markPending notes that the backlog has grown.
func (s *Scene) markPending() {
	s.backlog.waiting.Store(true)
	s.stage().Changed()
}

// Defer has edit run once, by the next [Scene.Update]. It suits a model of the user's that is
// mirrored in the scene, and changes more often than it is queried. The edit may change the
// scene, but must not query it, or ask for its objects or bounds: see [ErrReentrant].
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
	if s.root == nil {
		return errZeroScene
	}
	if err := b.takeTurn(); err != nil {
		return err
	}
	defer b.endTurn()

	// The user's code runs without the lock, so that it can edit the scene.
	var failed errorList
	s.runDeferredEdits(&failed)
	var plan *traversalNode
	s.withLock(func() {
		s.evaluateDrivers(&failed)
		plan = s.planTraversal()
	})
	plan.traverse()
	s.withLock(func() {
		plan.apply(&failed)
		s.poseAll(&failed)
		b.updating = false
		b.waiting.Store(b.hasWork())
	})
	return failed.err()
}

func (s *Scene) runDeferredEdits(failed *errorList) {
	b := &s.backlog
	var edits []func() error
	s.withLock(func() {
		edits, b.edits = b.edits, nil
		b.updating = true
	})
	for _, edit := range edits {
		b.calls.Add(1)
		failed.add(edit())
	}
}

func (s *Scene) evaluateDrivers(failed *errorList) {
	for _, d := range s.backlog.drivers {
		if d.dirty {
			failed.add(d.evaluate())
		}
	}
	s.backlog.drivers = nil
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
