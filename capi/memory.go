package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
)

// need returns p, and refuses NULL.
func need[T any](p *T, name string) *T {
	if p == nil {
		panic(invalid("%s is NULL", name))
	}
	return p
}

// as reads the caller's memory as a Go type of the same layout.
func as[To, From any](p *From) *To { return (*To)(unsafe.Pointer(p)) }

func vec3(v *[3]C.double) mgl64.Vec3 { return *as[mgl64.Vec3](v) }

func doubles3(v mgl64.Vec3) [3]C.double { return *as[[3]C.double](&v) }

// bounded returns a count, a stride or an index. The bound catches a negative number that C has made
// unsigned, and keeps the product of two from overflowing.
func bounded(n C.size_t, name string) int {
	if n > math.MaxInt32 {
		panic(invalid("%s: %d is not below 2^31", name, n))
	}
	return int(n)
}

// enum narrows a constant to its Go type. The Go library checks the rest of its range.
func enum[T ~uint8](value C.uint32_t, name string) T {
	if value > math.MaxUint8 {
		panic(invalid("%s: %d is unknown", name, value))
	}
	return T(value)
}

type flags uint64

// flagsUpTo refuses any flag above the last that this release knows.
func flagsUpTo[T C.uint32_t | C.uint64_t](last flags, value T) flags {
	if unknown := flags(value) &^ (2*last - 1); unknown != 0 {
		panic(invalid("flags: %#x is unknown", unknown))
	}
	return flags(value)
}

func (f flags) has(flag flags) bool { return f&flag != 0 }

func flagIf(on bool, flag C.uint32_t) C.uint32_t {
	if on {
		return flag
	}
	return 0
}

// strided is the caller's array of values, which may have gaps between them.
type strided[T any] struct {
	start       unsafe.Pointer
	count, step int
}

func stridedAt[T, From any](first *From, count, stride C.size_t, name string) strided[T] {
	size := int(unsafe.Sizeof(*new(T)))
	s := strided[T]{unsafe.Pointer(first), bounded(count, name), cmp.Or(bounded(stride, name), size)}
	switch {
	case s.count == 0:
	case s.step < size:
		panic(invalid("%s: the stride is %d bytes, and each takes %d", name, s.step, size))
	default:
		need(first, name)
	}
	return s
}

func (s strided[T]) at(i int) *T { return (*T)(unsafe.Add(s.start, i*s.step)) }

// packed returns the array itself if it has no gaps, and otherwise copies it to scratch.
func (s strided[T]) packed(scratch *[]T) []T {
	if s.step == int(unsafe.Sizeof(*new(T))) {
		return unsafe.Slice(s.at(0), s.count)
	}
	*scratch = slices.Grow((*scratch)[:0], s.count)[:s.count]
	for i := range *scratch {
		(*scratch)[i] = *s.at(i)
	}
	return *scratch
}

// array returns the caller's array as a slice, which must not be kept. It is nil for NULL, and a copy if the values
// are not tightly packed.
func array[To, From any](first *From, count, stride C.size_t, name string) []To {
	s := stridedAt[To](first, count, stride, name)
	switch {
	case first == nil:
		return nil
	case s.count == 0:
		return []To{}
	}
	return s.packed(new([]To))
}

// column returns a packed array that the caller may have left out, and is then nil.
func column[To, From any](first *From, rows int) []To {
	if first == nil || rows == 0 {
		return nil
	}
	return unsafe.Slice(as[To](first), rows)
}

// cleared zeroes an output parameter that may be NULL, and returns a place to write it.
func cleared[T any](out *T) *T {
	if out == nil {
		return new(T)
	}
	*out = *new(T)
	return out
}

// A listOut is the output parameters of a call that says how many values there are, and gives as many as fit.
type listOut[T any] struct {
	room  []T
	count *C.size_t
}

func newListOut[T, From any](first *From, capacity C.size_t, count *C.size_t, name string) listOut[T] {
	*need(count, "count") = 0
	return listOut[T]{array[T](first, capacity, 0, name), count}
}

func (out listOut[T]) set(all []T) {
	copy(out.room, all)
	*out.count = C.size_t(len(all))
}

// The sizes that a struct of any release can have. The minimum is more than a pointer's, to catch a sizeof of the
// pointer in place of the struct.
const (
	sizeField     = C.sizeof_size_t
	minStructSize = 2 * sizeField
	maxStructSize = 4096
)

// structs is the caller's array of structs, each of which may be shorter or longer than this release's T.
type structs[T any] struct {
	name        string
	bytes       []byte
	count, size int
}

func structsAt[T any](first *T, count C.size_t, name string) structs[T] {
	s := structs[T]{name: name, count: bounded(count, name)}
	if s.count == 0 {
		return s
	}
	size := *as[C.size_t](need(first, name))
	if size < minStructSize || size > maxStructSize || size%sizeField != 0 {
		panic(invalid("%s: its size is %d: set that to the struct's sizeof", name, size))
	}
	s.size = int(size)
	s.bytes = unsafe.Slice(as[byte](first), s.count*s.size)
	return s
}

func bytesOf[T any](p *T) []byte { return unsafe.Slice(as[byte](p), unsafe.Sizeof(*p)) }

// read returns struct i, with zero for the fields that the caller lacks. Fields that only the caller has must be
// zero, as this release would ignore them.
func (s structs[T]) read(i int) (value T) {
	callerBytes := s.bytes[i*s.size:][:s.size]
	known := copy(bytesOf(&value), callerBytes)
	if rest := callerBytes[known:]; len(rest) > 0 && slices.Max(rest) != 0 {
		panic(invalid("%s: its size is %d, and it sets a field past the %d bytes that this release knows",
			s.name, s.size, known))
	}
	return value
}

func (s structs[T]) all() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i := range s.count {
			if !yield(i, s.read(i)) {
				return
			}
		}
	}
}

// write sets as much of struct i as the caller has, and zeroes the fields that only the caller has.
func (s structs[T]) write(i int, value *T) {
	callerBytes := s.bytes[i*s.size:][:s.size]
	clear(callerBytes[copy(callerBytes, bytesOf(value)):])
	*as[C.size_t](&callerBytes[0]) = C.size_t(s.size)
}

// read returns one struct of the caller's.
func read[T any](p *T, name string) T { return structsAt(p, 1, name).read(0) }

// readOptional is read, with the defaults for NULL.
func readOptional[T any](p *T, name string) (value T) {
	if p != nil {
		value = read(p, name)
	}
	return value
}
