package ffi

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A 64-bit handle travels as one argument, so this does not compile for a 32-bit host.
const _ = unsafe.Sizeof(uintptr(0)) - 8

// MaxArgs is the most arguments that a call can take.
const MaxArgs = 12

// Proc is a C function whose arguments are integers and pointers.
type Proc struct {
	Name     string
	Addr     uintptr
	Fallible bool // it returns a VkResult
}

// Call gathers the arguments of one call. It must not be used after Do returns.
//
// C sees a Go pointer as an integer, which neither keeps the memory alive nor
// follows a stack that moves. Holding the pointer in refs does the first, and
// makes the compiler place the memory on the heap, which does not move.
type Call struct {
	proc *Proc
	n    int
	args [MaxArgs]uintptr
	refs [MaxArgs]unsafe.Pointer
	out  uint64
}

var calls = sync.Pool{New: func() any { return new(Call) }}

// Begin starts a call to p.
func (p *Proc) Begin() *Call {
	c := calls.Get().(*Call)
	c.proc = p
	return c
}

// Int appends an integer or a handle.
func (c *Call) Int(v uint64) *Call {
	c.args[c.n] = uintptr(v)
	c.n++
	return c
}

// Ptr appends a pointer, which C must not keep.
func (c *Call) Ptr(p unsafe.Pointer) *Call {
	c.refs[c.n] = p
	return c.Int(uint64(uintptr(p)))
}

// Out appends a pointer to a zeroed word, whose final value Do returns.
func (c *Call) Out() *Call { return c.Ptr(unsafe.Pointer(&c.out)) }

// Do makes the call. It returns what the function returned, and what it wrote to Out.
func (c *Call) Do() (ret uintptr, out uint64) {
	if h := hook.Load(); h != nil {
		ret = (*h)(c)
	} else {
		ret = c.Run()
	}
	out = c.out
	*c = Call{}
	calls.Put(c)
	return ret, out
}

// extensionNotPresent is VK_ERROR_EXTENSION_NOT_PRESENT, as a register holds it.
const extensionNotPresent = 1<<32 - 7

// Run calls the C function, bypassing the hook; it is for a Hook to use. A function that was never found belongs to an
// extension that is off, so it returns VK_ERROR_EXTENSION_NOT_PRESENT.
func (c *Call) Run() uintptr {
	if c.proc.Addr == 0 {
		return extensionNotPresent
	}
	ret, _, _ := purego.SyscallN(c.proc.Addr, c.args[:c.n]...)
	return ret
}

// Proc returns the function being called.
func (c *Call) Proc() Proc { return *c.proc }

// Args returns the arguments, which are valid until the Hook returns.
func (c *Call) Args() []uintptr { return c.args[:c.n] }

// Hook stands in for every call in the process, on the caller's goroutine.
// It may use Run, or make up a result.
type Hook func(*Call) uintptr

var hook atomic.Pointer[Hook]

// SetHook installs h, or removes the hook if h is nil. It is for tests.
func SetHook(h Hook) {
	if h == nil {
		hook.Store(nil)
		return
	}
	hook.Store(&h)
}

// Pointer converts an address of memory that C owns.
func Pointer(addr uintptr) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&addr))
}
