package scene_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/vkpick/vkpick/scene"
)

// A fallible is a custom node that emits nothing.
type fallible func() error

func (f fallible) Pick(*scene.Traversal, scene.Target) error { return f() }

// eachKindOfUserCode runs a test with each way of having the next update call a function at least once.
func eachKindOfUserCode(t *testing.T, test func(t *testing.T, s *scene.Scene, queue func(func() error))) {
	t.Run("deferred edit", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := scene.New()
			test(t, s, s.Defer)
		})
	})
	t.Run("custom node", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := scene.New()
			test(t, s, func(f func() error) { must(s.Add(scene.Spec{Custom: fallible(f)})) })
		})
	})
}

func TestAQueryFromWithinAnUpdateGetsAnError(t *testing.T) {
	eachKindOfUserCode(t, func(t *testing.T, s *scene.Scene, queue func(func() error)) {
		queue(func() error {
			_, err := s.Bounds()
			return err
		})
		if err := s.Update(); !errors.Is(err, scene.ErrReentrant) {
			t.Errorf("got %v", err)
		}
		succeeds(t, s.Update())
	})
}

func TestAQueryWaitsForALongUpdateThatGetsOn(t *testing.T) {
	eachKindOfUserCode(t, func(t *testing.T, s *scene.Scene, queue func(func() error)) {
		var finished time.Time
		for range 5 {
			queue(func() error {
				time.Sleep(9 * time.Second)
				finished = time.Now()
				return nil
			})
		}
		go func() { succeeds(t, s.Update()) }()
		synctest.Wait()
		_, err := s.Bounds()
		returned := time.Now()
		time.Sleep(time.Hour)
		synctest.Wait()
		if err != nil || returned.Before(finished) {
			t.Errorf("the query gave %v, %v before the update had finished", err, finished.Sub(returned))
		}
	})
}
