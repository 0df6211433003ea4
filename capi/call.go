package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/vkpick/vkpick/renderer"
)

// A codedError is an error with its C code.
type codedError struct {
	error
	code C.vkpick_code
}

// errMiss becomes VKPICK_MISS. Like the other positive codes, it is not a failure.
var errMiss = errors.New("a miss")

// codes maps the Go library's errors to C codes. An error that wraps another comes before it.
var codes = []codedError{
	{errMiss, C.VKPICK_MISS},
	{renderer.ErrPending, C.VKPICK_PENDING},
	{renderer.ErrUnseen, C.VKPICK_UNSEEN},
	{renderer.ErrInvalidQuery, C.VKPICK_ERROR_INVALID},
	{renderer.ErrNoDriver, C.VKPICK_ERROR_NO_DRIVER},
	{renderer.ErrOutOfMemory, C.VKPICK_ERROR_OUT_OF_MEMORY},
	{renderer.ErrFrameRunning, C.VKPICK_ERROR_FRAME_RUNNING},
	{renderer.ErrDeviceLost, C.VKPICK_ERROR_DEVICE_LOST},
	{renderer.ErrCancelled, C.VKPICK_ERROR_CANCELLED},
	{renderer.ErrClosed, C.VKPICK_ERROR_CLOSED},
}

func codeOf(err error) C.vkpick_code {
	for _, known := range codes {
		if errors.Is(err, known.error) {
			return known.code
		}
	}
	if f, ok := errors.AsType[codedError](err); ok {
		return f.code
	}
	return C.VKPICK_ERROR_FAILED
}

// invalid returns the error for a bad argument.
func invalid(format string, args ...any) codedError {
	return codedError{fmt.Errorf(format, args...), C.VKPICK_ERROR_INVALID}
}

// asInvalid gives VKPICK_ERROR_INVALID to the error, if any, of a Go call that fails only on a bad argument.
func asInvalid(err error) error {
	if err == nil {
		return nil
	}
	return codedError{errors.New(withCNames(err.Error())), C.VKPICK_ERROR_INVALID}
}

// call runs the body of the exported function that calls it, and returns its code.
func call(body func() error) C.vkpick_code {
	err := recovering(body)
	if err == nil {
		return C.VKPICK_OK
	}
	code := codeOf(err)
	if code < 0 {
		caller, _, _, _ := runtime.Caller(1)
		_, name, _ := strings.Cut(runtime.FuncForPC(caller).Name(), ".go_")
		setThreadText(C.TEXT_MESSAGE, "vkpick_"+name+": "+messageOf(err))
	}
	return code
}

func recovering(body func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case codedError:
			err = cause
		default:
			err = codedError{fmt.Errorf("a bug in vkpick: %v\n%s", cause, debug.Stack()), C.VKPICK_ERROR_INTERNAL}
		}
	}()
	return body()
}

// setThreadText copies text into one of the calling thread's string buffers, and returns the copy. Go runs a call
// from C on the caller's thread, so thread-local storage works. The copy is empty if there is no memory.
func setThreadText(kind C.int, text string) *C.char {
	kept, _ := setThreadBytes(kind, text)
	return kept
}

// setThreadBytes is setThreadText for bytes that may hold zeros. It returns the copy's length too.
func setThreadBytes(kind C.int, bytes string) (*C.char, C.size_t) {
	kept := C.keep_text(kind, (*C.char)(unsafe.Pointer(unsafe.StringData(bytes))), C.size_t(len(bytes)))
	if kept == nil {
		return emptyText, 0
	}
	return kept, C.size_t(len(bytes))
}
