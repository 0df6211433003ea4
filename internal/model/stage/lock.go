package stage

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// briefHold is longer than a click or an edit of one node holds the lock.
	briefHold = 5 * time.Microsecond
	// wakeUp is about how long a sleeping thread can take to run again, and so how long it pays to stay awake.
	wakeUp = 100 * time.Microsecond
)

// A lock is a sync.RWMutex for holders that are mostly brief. That hands itself to a waiter that is asleep, so where
// edits and clicks alternate, each would wait for the other to wake. This one tries again for a moment first.
type lock struct {
	sync.RWMutex
	readersTrying atomic.Int32
}

// Lock locks for writing.
func (l *lock) Lock() {
	if !l.tryAfterReaders() && !retry(l.tryAfterReaders) {
		l.RWMutex.Lock()
	}
}

// tryAfterReaders is TryLock, but lets the readers that are trying go first, as a run of edits leaves them few gaps.
func (l *lock) tryAfterReaders() bool { return l.readersTrying.Load() == 0 && l.TryLock() }

// RLock locks for reading.
func (l *lock) RLock() {
	if l.TryRLock() {
		return
	}
	l.readersTrying.Add(1)
	locked := retry(l.TryRLock)
	l.readersTrying.Add(-1)
	if !locked {
		l.RWMutex.RLock()
	}
}

// retry calls try until it succeeds, or until sleeping would have been as quick.
func retry(try func() bool) bool {
	for start := time.Now(); !try(); {
		switch waited := time.Since(start); {
		case waited > wakeUp:
			return false
		case waited > briefHold:
			runtime.Gosched() // the holder may be waiting for this thread
		}
	}
	return true
}
