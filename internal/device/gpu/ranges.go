package gpu

import (
	"cmp"
	"slices"
)

// Ranges allocates ranges of [0, size), first fit, and merges neighbours as they are freed. The unit is the
// caller's. The zero value has no space.
type Ranges struct {
	free       []span // sorted; no two touch
	size, used uint64
}

type span struct{ start, end uint64 }

// NewRanges returns an allocator with all of [0, size) free.
func NewRanges(size uint64) Ranges { return Ranges{free: []span{{0, size}}, size: size} }

// Size returns the length of the whole.
func (r *Ranges) Size() uint64 { return r.size }

// Used returns the total length handed out.
func (r *Ranges) Used() uint64 { return r.used }

// Alloc takes the lowest range of that size whose offset is a multiple of align. A size of zero always succeeds.
func (r *Ranges) Alloc(size, align uint64) (offset uint64, ok bool) {
	if size == 0 {
		return 0, true
	}
	for i, s := range r.free {
		start := AlignUp(s.start, align)
		if start > s.end || size > s.end-start {
			continue
		}
		before, after := span{s.start, start}, span{start + size, s.end}
		r.free = slices.Delete(r.free, i, i+1)
		for _, rest := range [...]span{after, before} {
			if rest.start < rest.end {
				r.free = slices.Insert(r.free, i, rest)
			}
		}
		r.used += size
		return start, true
	}
	return 0, false
}

// Free gives back a range that Alloc handed out.
func (r *Ranges) Free(offset, size uint64) {
	if size == 0 {
		return
	}
	joined := span{offset, offset + size}
	from, _ := slices.BinarySearchFunc(r.free, offset, func(s span, at uint64) int { return cmp.Compare(s.start, at) })
	to := from
	if from > 0 && r.free[from-1].end == joined.start {
		from--
		joined.start = r.free[from].start
	}
	if to < len(r.free) && r.free[to].start == joined.end {
		joined.end = r.free[to].end
		to++
	}
	r.free = slices.Replace(r.free, from, to, joined)
	r.used -= size
}

// Grow adds free space at the end.
func (r *Ranges) Grow(by uint64) {
	r.size += by
	r.used += by
	r.Free(r.size-by, by)
}

// AlignUp rounds n up to a multiple of align. An align of 0 is taken as 1.
func AlignUp(n, align uint64) uint64 {
	align = max(align, 1)
	return (n + align - 1) / align * align
}
