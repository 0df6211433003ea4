package parallel_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/vkpick/vkpick/internal/model/parallel"
)

func TestAPanicOnAnyWorkerReachesTheCaller(t *testing.T) {
	for faulty := range 2 {
		var started sync.WaitGroup
		started.Add(2)
		otherEnded := false
		cause := func() (cause any) {
			defer func() { cause = recover() }()
			parallel.Each(2, 2, func(worker, _ int) {
				started.Done()
				started.Wait()
				if worker == faulty {
					panic("a fault")
				}
				otherEnded = true
			})
			return nil
		}()
		if !strings.Contains(fmt.Sprint(cause), "a fault") || !otherEnded {
			t.Errorf("worker %d: the caller got %v, and the other worker had ended: %t", faulty, cause, otherEnded)
		}
	}
}
