package stage

import (
	"sync"
	"time"
)

// spinTime is longer than a click or most edits hold the lock.
const spinTime = 100 * time.Microsecond

// A lock is a sync.RWMutex that spins for a moment before it sleeps. When edits and picks alternate without pause,
// waking a sleeper takes far longer than either holds the lock.
type lock struct{ sync.RWMutex }

// Lock locks for writing.
func (l *lock) Lock() {
	if !l.TryLock() && !spin(l.TryLock) {
		l.RWMutex.Lock()
	}
}

// RLock locks for reading.
func (l *lock) RLock() {
	if !l.TryRLock() && !spin(l.TryRLock) {
		l.RWMutex.RLock()
	}
}

func spin(try func() bool) bool {
	for start := time.Now(); time.Since(start) < spinTime; {
		if try() {
			return true
		}
	}
	return false
}
