package stage

import "testing"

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
