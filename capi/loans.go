package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/vkpick/vkpick/scene"
)

// loans holds the C memory that a handle has lent to the caller, until it is released. It is a [textStore].
type loans struct {
	mu     sync.Mutex
	blocks map[loanKey]unsafe.Pointer
	closed bool
}

// A loanKey is what a block is a copy of: a path, a text or an array that never changes.
type loanKey struct {
	path  scene.Path
	text  string
	array unsafe.Pointer
}

// lend returns the block that has a key, which copyOut makes the first time.
func (l *loans) lend(key loanKey, copyOut func() unsafe.Pointer) unsafe.Pointer {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		panic(codedError{errors.New("another thread released the handle"), C.VKPICK_ERROR_HANDLE})
	}
	if l.blocks == nil {
		l.blocks = map[loanKey]unsafe.Pointer{}
	}
	block := l.blocks[key]
	if block == nil {
		block = copyOut()
		l.blocks[key] = block
	}
	return block
}

func (l *loans) path(p scene.Path) *C.char {
	return (*C.char)(l.lend(loanKey{path: p}, func() unsafe.Pointer { return unsafe.Pointer(C.CString(p.String())) }))
}

func (l *loans) otherPath(p scene.Path) *C.char { return l.path(p) }

func (l *loans) label(text string) *C.char {
	return (*C.char)(l.lend(loanKey{text: text}, func() unsafe.Pointer { return unsafe.Pointer(C.CString(text)) }))
}

// lendArray returns a copy of values in C's memory, with their count.
func lendArray[To, From any](l *loans, values []From) (*To, C.size_t) {
	if len(values) == 0 {
		return nil, 0
	}
	bytes := unsafe.Slice(as[byte](&values[0]), len(values)*int(unsafe.Sizeof(values[0])))
	block := l.lend(loanKey{array: unsafe.Pointer(&values[0])}, func() unsafe.Pointer { return C.CBytes(bytes) })
	return (*To)(block), C.size_t(len(values))
}

// Close frees the blocks.
func (l *loans) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, block := range l.blocks {
		C.free(block)
	}
	l.blocks, l.closed = nil, true
	return nil
}
