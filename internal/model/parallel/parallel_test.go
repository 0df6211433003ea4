package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"io"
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

func TestAwaitLeavesWorkThatOutlastsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	release, finished := make(chan struct{}), make(chan struct{})
	err := parallel.Await(ctx, func() error {
		cancel()
		<-release
		close(finished)
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("Await returned %v", err)
	}
	close(release)
	<-finished
}

func TestAwaitPassesOnAnErrorOrAPanic(t *testing.T) {
	if err := parallel.Await(t.Context(), func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("Await returned %v", err)
	}
	defer func() {
		if cause := recover(); cause != "a fault" {
			t.Errorf("the caller got %v", cause)
		}
	}()
	_ = parallel.Await(t.Context(), func() error { panic("a fault") })
}
