package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
)

// A Stop is closed when nobody wants the outcome of some work any more. The work may then end at any point, and what it
// leaves must not be used. A nil Stop never is.
type Stop <-chan struct{}

// Err returns context.Canceled if the work should end, and else nil.
func (s Stop) Err() error {
	if s.Stopped() {
		return context.Canceled
	}
	return nil
}

// Stopped reports whether the work should end. It is cheap enough to ask for each primitive.
func (s Stop) Stopped() bool {
	select {
	case <-s:
		return true
	default:
		return false
	}
}

// Await returns the error of work, or that of ctx as soon as it ends. The work then goes on alone. If ctx cannot end,
// the work runs on the calling goroutine. A panic in the work reaches the caller, if that is still waiting.
func Await(ctx context.Context, work func() error) error {
	if ctx.Done() == nil {
		return work()
	}
	var err error
	ended := make(chan any, 1)
	go func() {
		defer func() { ended <- withStack(recover()) }()
		err = work()
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case cause := <-ended:
		if cause != nil {
			panic(cause)
		}
		return err
	}
}

// withStack readies the cause of a panic, which may be nil, to be raised again on another goroutine. It adds the stack
// to a fault of the runtime, which says little without one.
func withStack(cause any) any {
	if fault, ok := cause.(runtime.Error); ok {
		return fmt.Errorf("%w\n\n%s", fault, debug.Stack())
	}
	return cause
}
