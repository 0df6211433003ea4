package reclaim

import (
	"runtime/debug"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const megabyte = 1 << 20

func TestOnlyALargeBurstThatHasEndedIsCollected(t *testing.T) {
	const frame = time.Second / 50
	for name, c := range map[string]struct {
		live         uint64
		bytes, times int
		every        time.Duration
		during, all  int64 // collections while the notes come, and in the end
	}{
		"one large mesh":               {80 * megabyte, 72 * megabyte, 1, 0, 0, 1},
		"many small ones":              {80 * megabyte, 4 << 10, 20_000, time.Millisecond / 10, 0, 1},
		"a small scene":                {megabyte, 8 * megabyte, 1, 0, 0, 0},
		"a mesh beside a far larger":   {4096 * megabyte, 72 * megabyte, 1, 0, 0, 0},
		"uploads in every frame":       {80 * megabyte, 2 * megabyte, 30_000, frame, 0, 1},
		"a trickle":                    {80 * megabyte, 10 << 10, 30_000, frame, 0, 0},
		"large meshes for ten minutes": {80 * megabyte, 72 * megabyte, 200, 3 * time.Second, 11, 12},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var collections atomic.Int64
				j := janitor{heap: func() (uint64, bool) { return c.live, true }, collect: func(uint64) { collections.Add(1) }}
				for range c.times {
					j.note(c.bytes)
					time.Sleep(c.every)
				}
				during := collections.Load()
				time.Sleep(time.Hour)
				if all := collections.Load(); during != c.during || all != c.all {
					t.Errorf("%d collections, and %d in the end; want %d and %d", during, all, c.during, c.all)
				}
			})
		})
	}
}

func TestAProgramThatHasTurnedTheCollectorOffGetsNoCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for percent, want := range map[int]bool{100: true, -1: false} {
		debug.SetGCPercent(percent)
		synctest.Test(t, func(t *testing.T) {
			var collected atomic.Bool
			j := janitor{heap: readHeap, collect: func(uint64) { collected.Store(true) }}
			j.note(72 * megabyte)
			time.Sleep(time.Hour)
			if collected.Load() != want {
				t.Errorf("with GOGC at %d, collected is %t", percent, !want)
			}
		})
	}
}
