package stage

import (
	"reflect"
	"slices"

	"github.com/vkpick/vkpick/internal/model/reclaim"
)

// pageLen is how many items of a Vector are copied together.
const pageLen = 1 << 9

// A Vector is an array that is cheap to snapshot: a copy of the struct shares its pages.
//
// Each write names the epoch, which rises with every snapshot. What was last written in an
// earlier epoch may be shared, and is copied first.
type Vector[T any] struct {
	pages []page[T]
	epoch uint64 // of the list of pages
	n     int
}

type page[T any] struct {
	items []T
	epoch uint64
}

// MakeVector returns n zero items, to be filled in through At before the vector is shared.
func MakeVector[T any](n int) Vector[T] {
	reclaim.Note(n * int(reflect.TypeFor[T]().Size())) // for what the items are made from
	v := Vector[T]{n: n}
	for ; n > 0; n -= pageLen {
		v.pages = append(v.pages, page[T]{items: make([]T, min(n, pageLen))})
	}
	return v
}

// Len returns the number of items.
func (v *Vector[T]) Len() int { return v.n }

// At returns an item, for reading.
func (v *Vector[T]) At(i int) *T { return &v.pages[uint(i)/pageLen].items[uint(i)%pageLen] }

// set replaces an item, or appends one if i is the length.
func (v *Vector[T]) set(i int, item *T, epoch uint64) {
	if v.epoch != epoch {
		v.pages, v.epoch = slices.Clone(v.pages), epoch
	}
	if i == len(v.pages)*pageLen {
		v.pages = append(v.pages, page[T]{epoch: epoch})
	}
	p := &v.pages[i/pageLen]
	if p.epoch != epoch {
		p.items, p.epoch = slices.Clone(p.items), epoch
	}
	if i < v.n {
		p.items[i%pageLen] = *item
		return
	}
	p.items = append(p.items, *item)
	v.n++
}
