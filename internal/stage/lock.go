package stage

import (
	"sync"
	"time"
)

// patience is longer than a click or most edits hold the lock.
const patience = 100 * time.Microsecond

// A lock is a sync.RWMutex that is tried for a moment before its caller sleeps. Where an editor and
// a picker take turns without pause, being woken would cost each far more than the other's turn.
type lock struct{ sync.RWMutex }

// Lock locks for writing.
func (l *lock) Lock() {
	if !l.TryLock() && !retry(l.TryLock) {
		l.RWMutex.Lock()
	}
}

// RLock locks for reading.
func (l *lock) RLock() {
	if !l.TryRLock() && !retry(l.TryRLock) {
		l.RWMutex.RLock()
	}
}

func retry(try func() bool) bool {
	for start := time.Now(); time.Since(start) < patience; {
		if try() {
			return true
		}
	}
	return false
}
