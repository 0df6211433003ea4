// Package parallel spreads loops over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns how many goroutines Each uses for n jobs.
func Workers(n int) int { return max(1, min(n, runtime.GOMAXPROCS(0))) }

// Each calls do for each job below n and returns when all are done. Calls that share a
// worker number, which is below workers, never overlap.
//
// If a call panics, no more start, and Each panics once the others have returned. So the caller's deferred calls
// release its locks, and nothing is still at work under them.
func Each(workers, n int, do func(worker, job int)) {
	var shared struct {
		next    atomic.Int64
		failure atomic.Pointer[any]
		helpers sync.WaitGroup
	}
	work := func(worker int) {
		defer shared.next.Store(int64(n))
		for job := int(shared.next.Add(1) - 1); job < n; job = int(shared.next.Add(1) - 1) {
			do(worker, job)
		}
	}
	defer shared.helpers.Wait()
	for worker := 1; worker < workers; worker++ {
		shared.helpers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					shared.failure.Store(new(withStack(cause)))
				}
			}()
			work(worker)
		})
	}
	work(0)
	shared.helpers.Wait()
	if failure := shared.failure.Load(); failure != nil {
		panic(*failure)
	}
}

// Ranges calls do on half-open ranges of at most grain that together cover [0, n).
func Ranges(n, grain int, do func(lo, hi int)) {
	jobs := (n + grain - 1) / grain
	if jobs == 1 {
		do(0, n)
		return
	}
	Each(Workers(jobs), jobs, func(_, job int) { do(job*grain, min(n, (job+1)*grain)) })
}

// Reduce calls of on runs of at most grain items, and joins the results in order. It calls of at least once.
func Reduce[T, R any](items []T, grain int, of func([]T) R, join func(a, b R) R) R {
	if len(items) <= grain {
		return of(items)
	}
	results := make([]R, (len(items)+grain-1)/grain)
	Ranges(len(items), grain, func(lo, hi int) { results[lo/grain] = of(items[lo:hi]) })
	for _, r := range results[1:] {
		results[0] = join(results[0], r)
	}
	return results[0]
}
