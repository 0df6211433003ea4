package pairs

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Large work is cut into the same jobs on any number of cores, so that the answer does not depend on them.
const (
	jobLevels       = 8
	manyJobs        = 1 << jobLevels
	largePrimitives = 1 << 14 // fewer are not worth a goroutine
)

// A limit is a distance that goroutines share, and that only falls.
type limit struct{ bits atomic.Uint64 }

func limitOf(distance float64) *limit {
	l := new(limit)
	l.bits.Store(math.Float64bits(distance))
	return l
}

func (l *limit) get() float64 { return math.Float64frombits(l.bits.Load()) }

func (l *limit) lower(to float64) {
	for old := l.get(); to < old; old = l.get() {
		l.bits.CompareAndSwap(math.Float64bits(old), math.Float64bits(to))
	}
}

// firstPoint searches some jobs on all cores, and returns the point of the first job that finds one.
func firstPoint[Job any](jobs []Job, search func(*Job) (spatial.Vec, bool)) (point spatial.Vec, found bool) {
	if len(jobs) == 1 {
		return search(&jobs[0])
	}
	var mu sync.Mutex
	var first atomic.Int64
	first.Store(int64(len(jobs)))
	parallel.Each(parallel.Workers(len(jobs)), len(jobs), func(_, i int) {
		if int64(i) > first.Load() {
			return
		}
		p, ok := search(&jobs[i])
		mu.Lock()
		defer mu.Unlock()
		if ok && int64(i) < first.Load() {
			point, found = p, true
			first.Store(int64(i))
		}
	})
	return point, found
}
