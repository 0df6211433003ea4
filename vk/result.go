package vk

import (
	"strconv"

	"github.com/vkpick/vkpick/internal/device/ffi"
)

// CallError is the failure of a command. errors.Is matches it with its Result.
type CallError struct {
	Call   string // the command's C name
	Result Result
}

func (e *CallError) Error() string { return e.Call + ": " + e.Result.Error() }

// Unwrap returns the Result.
func (e *CallError) Unwrap() error { return e.Result }

// Error returns the result's C name.
func (r Result) Error() string {
	if name, ok := resultNames[r]; ok {
		return name
	}
	return "VkResult " + strconv.Itoa(int(r))
}

// check turns a VkResult into an error if it is a failure.
func check(p *ffi.Proc, ret uintptr) error {
	if r := Result(ret); r < 0 {
		return &CallError{Call: p.Name, Result: r}
	}
	return nil
}

// enumerate asks for a count and then the items, again if the count grew in between.
func enumerate[T any](p *ffi.Proc, call func(count *uint32, items *T) uintptr) ([]T, error) {
	for {
		var count uint32
		if err := check(p, call(&count, nil)); err != nil || count == 0 {
			return nil, err
		}
		items := make([]T, count)
		ret := call(&count, &items[0])
		if err := check(p, ret); err != nil {
			return nil, err
		}
		if Result(ret) != Incomplete {
			return items[:count], nil
		}
	}
}
