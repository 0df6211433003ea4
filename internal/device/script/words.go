package script

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

const (
	// ViewWords is the size of the block View in view.glsl, with which the input starts.
	ViewWords = 96
	// Alignment is a multiple of every device's alignment of bindings, in words.
	Alignment = 64
	// Threads is THREADS in layout.glsl: the size of most workgroups.
	Threads = 64
	// MaxIterations is the most iterations that one thread's loops may make in all: see layout.glsl.
	MaxIterations = 65535
)

// A store is one of a slot's own buffers.
type store uint8

const (
	external store = iota
	input          // written by the host
	work           // working memory, which only the device uses
	plane          // a second working memory, outside the bindings that span the first
	spare          // memory that lasts through all the passes and parts of a script
	answer         // read by the host
	stores
)

// writable reports whether shaders may write to the store. Only a fill or a copy writes to an external buffer.
func (s store) writable() bool { return s == work || s == plane || s == spare || s == answer }

// A Range is a run of 32-bit words in a buffer. The zero value stands for a binding that is not read.
type Range struct {
	At, Words int

	store     store
	buffer    *gpu.Buffer
	borrowed  vk.Buffer
	asStorage bool
}

// Work returns a range of the query's working memory, which is as large as its ranges need and
// starts with any contents.
func Work(at, words int) Range { return Range{At: at, Words: words, store: work} }

// Plane returns a range of the second working memory, which drawing leaves alone.
func Plane(at, words int) Range { return Range{At: at, Words: words, store: plane} }

// Whole returns all of a buffer, which shaders may only read.
func Whole(b *gpu.Buffer) Range { return Range{Words: int(b.Size / 4), buffer: b} }

// Borrowed returns a range of the engine's VkBuffer.
func Borrowed(handle uint64, at, words int) Range {
	return Range{At: at, Words: words, borrowed: vk.Buffer(handle)}
}

// AsStorage returns r for a shader that reads it as a storage buffer. It may then have StorageWords, and not only
// RangeWords.
func (r Range) AsStorage() Range {
	r.asStorage = true
	return r
}

// End returns the index of the first word after the range.
func (r Range) End() int { return r.At + r.Words }

// Part returns a sub-range of r. At is relative to the start of r.
func (r Range) Part(at, words int) Range {
	r.At, r.Words = r.At+at, words
	return r
}

// Of slices the range out of words, the contents of its whole buffer.
func (r Range) Of(words []uint32) []uint32 { return words[r.At:r.End()] }

// StorageWords returns the most words that a shader can reach of one binding as a storage buffer.
func StorageWords(g *gpu.Device) int { return int(min(g.Limits.StorageRange, 1<<29) / 4) }

// RangeWords returns the most words of one binding that a shader can reach both as a storage buffer and as texels.
func RangeWords(g *gpu.Device) int { return min(StorageWords(g), 4*g.Limits.TexelCount) }

// AlignUp rounds n up to a multiple of a power of two.
func AlignUp(n, multiple int) int { return (n + multiple - 1) &^ (multiple - 1) }

// Pad appends zeros up to a multiple of a power of two.
func Pad(words []uint32, multiple int) []uint32 {
	return append(words, make([]uint32, -len(words)&(multiple-1))...)
}

// Groups returns n divided by size, rounded up.
func Groups(n, size int) int { return (n + size - 1) / size }

// Bit returns 1 for true.
func Bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// Corners returns a rectangle as (x0, y0, x1, y1), for push constants.
func Corners(r image.Rectangle) [4]int32 {
	return [4]int32{int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X), int32(r.Max.Y)}
}

// AppendFloats appends the bits of each value as a float32, clamped to the finite range.
func AppendFloats(words []uint32, values ...float64) []uint32 {
	for _, v := range values {
		words = append(words, math.Float32bits(float32(min(max(v, -math.MaxFloat32), math.MaxFloat32))))
	}
	return words
}
