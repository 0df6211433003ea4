// Package reclaim gives the memory that building leaves behind back to the operating system.
//
// Go collects garbage when a program allocates more, so one that builds a large scene and then only picks would keep
// several times the scene's size. Building therefore notes its garbage here. Once a large burst of it has ended, one
// collection is forced, in the background. Steady garbage is left to the ordinary collector.
package reclaim

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	// A burst lasts while each interval brings at least busyBytes.
	interval  = time.Second
	busyBytes = 1 << 20

	// A burst is worth a collection if it has leastBytes, and one part in heapParts of the live heap. The rest of that
	// heap may be the host program's, and must be collected too.
	leastBytes = 16 << 20
	heapParts  = 8

	// The gap after a collection doubles each time, up to the period in which the Go runtime forces one itself.
	longestGap = 2 * time.Minute

	// allBytes is more than any heap.
	allBytes = 1 << 42
)

// A janitor watches for the end of a burst.
type janitor struct {
	heap    func() (live uint64, collected bool)
	collect func(burst uint64)

	noted    atomic.Int64 // bytes, since it last looked
	watching atomic.Bool  // its goroutine is running
	gap      time.Duration
}

var process = janitor{heap: readHeap, collect: collect}

// Note says that building has left about so many bytes of garbage. It never blocks.
func Note(bytes int) { process.note(bytes) }

// NoteAll says that most of the heap may have become garbage. It is for a program whose heap is all the library's.
func NoteAll() { process.note(allBytes) }

func (j *janitor) note(bytes int) {
	if j.noted.Add(int64(bytes)) >= busyBytes && j.watching.CompareAndSwap(false, true) {
		go j.watch()
	}
}

// watch waits for the end of a burst, and collects if that is worth it.
func (j *janitor) watch() {
	var burst uint64
	for bytes := j.noted.Swap(0); bytes >= busyBytes; bytes = j.noted.Swap(0) {
		burst += uint64(bytes)
		time.Sleep(interval)
	}
	if live, collected := j.heap(); collected && burst >= max(leastBytes, live/heapParts) {
		j.collect(burst)
		j.gap = min(max(2*j.gap, interval), longestGap)
		time.Sleep(j.gap)
	}
	j.watching.Store(false)
	j.note(0) // for what came meanwhile
}

func collect(burst uint64) {
	if burst >= allBytes {
		runtime.GC() // the scratch memory in a sync.Pool, and all that it points to, outlives one collection
	}
	debug.FreeOSMemory()
}

// readHeap returns the size of the live heap, and false if the program has turned the collector off.
func readHeap() (live uint64, collected bool) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/gogc:percent"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), int64(samples[1].Value.Uint64()) >= 0
}
