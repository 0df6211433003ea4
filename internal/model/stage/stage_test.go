package stage

import (
	"sync"
	"testing"
	"time"
)

func TestAPanicInReadLeavesNoLockHeld(t *testing.T) {
	s := Stage{dirty: true, touched: []*Placement{nil}}
	defer func() {
		if recover() == nil {
			t.Fatal("a nil placement was read")
		}
		if !s.TryLock() || !s.updateMu.TryLock() {
			t.Error("a lock is still held")
		}
	}()
	_ = s.Read()
}

func TestTheLockKeepsEditsAndReadsApart(t *testing.T) {
	var l lock
	var all sync.WaitGroup
	var a, b int
	for range 3 {
		all.Go(func() {
			for i := range 2000 {
				l.Lock()
				a++
				if i%500 == 0 { // long enough for the others to give up trying
					time.Sleep(2 * wakeUp)
				}
				b++
				l.Unlock()
			}
		})
		all.Go(func() {
			for range 2000 {
				l.RLock()
				if a != b {
					t.Error("a read has seen half of an edit")
				}
				l.RUnlock()
			}
		})
	}
	all.Wait()
	if a != 6000 || l.readersTrying.Load() != 0 {
		t.Errorf("%d edits were made, and %d readers are still trying", a, l.readersTrying.Load())
	}
}
