package main

// #include "bridge.h"
import "C"

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A result has either an answer, or the query that will give one.
type result struct {
	scene   handle
	answer  *renderer.Result
	pending *renderer.Pending
	loans
}

func (r *result) poll() (*renderer.Result, error) {
	if r.pending == nil {
		return r.answer, nil
	}
	return r.pending.Poll()
}

// Close cancels the query, and frees the texts.
func (r *result) Close() error {
	r.pending.Cancel()
	return r.loans.Close()
}

//export go_result_wait
func go_result_wait(h handle, seconds C.double) C.vkpick_code {
	return call(func() error {
		r := get[*result](h)
		if math.IsNaN(float64(seconds)) {
			return invalid("seconds is NaN")
		}
		if _, err := r.poll(); seconds <= 0 || !errors.Is(err, renderer.ErrPending) {
			return err
		}
		const century = 100 * 365 * 24 * 3600 // a longer wait might overflow a Duration
		ctx, cancel := context.WithTimeout(context.Background(), time.Duration(min(seconds, century)*C.double(time.Second)))
		defer cancel()
		_, err := r.pending.Wait(ctx)
		if errors.Is(err, context.DeadlineExceeded) {
			return renderer.ErrPending
		}
		return err
	})
}

//export go_result_count
func go_result_count(h handle, count *C.size_t, truncated *C.int32_t) C.vkpick_code {
	return call(func() error {
		*need(count, "count") = 0
		answer, err := get[*result](h).poll()
		*count = C.size_t(answer.Len())
		if truncated != nil {
			*truncated = C.int32_t(flagIf(answer.Truncated(), 1))
		}
		return err
	})
}

//export go_result_hits
func go_result_hits(h handle, hits *C.vkpick_hit, capacity C.size_t, count *C.size_t) C.vkpick_code {
	return call(func() error {
		out, r := newArrayOut(hits, capacity, count, "hits"), get[*result](h)
		answer, err := r.poll()
		for hit := range answer.Hits() {
			if !out.add(hitOf(&hit, r.scene, r)) {
				break
			}
		}
		return err
	})
}

//export go_result_items
func go_result_items(h handle, items *C.vkpick_item, capacity C.size_t, count *C.size_t) C.vkpick_code {
	return call(func() error {
		out := newArrayOut(items, capacity, count, "items")
		r := get[*result](h)
		answer, err := r.poll()
		for e := range answer.Elements() {
			named := scene.Item{Path: e.Path, Part: e.Part, Kind: e.Kind, Crease: e.Crease, Cut: e.Cut, Label: e.Label}
			item := itemOf(named, e.Key, r.scene, r)
			if e.Kind == scene.KindObject && !out.add(item) {
				return nil
			}
			for _, index := range e.Indices {
				item.index = C.uint64_t(index)
				if !out.add(item) {
					return nil
				}
			}
		}
		return err
	})
}

// An arrayOut fills the caller's array, and keeps the caller's count up to date.
type arrayOut[T any] struct {
	structs[T]
	written *C.size_t
}

func newArrayOut[T any](first *T, capacity C.size_t, count *C.size_t, name string) arrayOut[T] {
	count = cleared(count)
	return arrayOut[T]{structsAt(first, capacity, name), count}
}

// add reports whether there was room.
func (f arrayOut[T]) add(value T) bool {
	if int(*f.written) == f.count {
		return false
	}
	f.write(int(*f.written), &value)
	*f.written++
	return true
}
