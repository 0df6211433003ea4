package query

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// ErrUnbalanced is the error of an End without a Begin, or a Begin without an End.
var ErrUnbalanced = errors.New("unbalanced Begin and End")

// A Builder gathers results that carry a T. The zero value keeps them all.
// It is for one goroutine at a time.
type Builder[T any] struct {
	filter  Filter
	current group[T]
	stacked []group[T] // from the root inwards
	bound   float64    // the least end added so far, if bounded
	bounded bool
	err     error
}

// NewBuilder returns a builder with a filter. If the filter is bad, [Builder.Results] says so.
func NewBuilder[T any](f Filter) *Builder[T] {
	b := &Builder[T]{filter: f}
	if f.Distance != nil {
		b.filter.Distance, b.err = new(*f.Distance), checkRange("the filter's Distance", *f.Distance)
	}
	return b
}

func (b *Builder[T]) nearest() float64 {
	if b.bounded {
		return b.bound
	}
	return math.Inf(1)
}

// Begin stacks the current group and opens an empty one.
func (b *Builder[T]) Begin() {
	b.stacked = append(b.stacked, b.current)
	b.current = group[T]{bound: b.nearest()}
}

// Add offers a single result to the current group, and reports whether it went in. It does not
// if the filter rejects it, or if a member is at or below its path. If it does, it evicts its
// ancestors, and what Nearest then rejects. A result with an empty range is an error of
// [Builder.Results].
func (b *Builder[T]) Add(r Result[T]) bool {
	if err := checkRange("a result's Range", r.Range); err != nil {
		b.err = cmp.Or(b.err, fmt.Errorf("%w, at %q", err, r.Path))
		return false
	}
	if !b.CheckType(r.Type) || !b.CheckMask(r.Mask) || !b.CheckRange(r.Range) || r.Range.Start > b.nearest() ||
		b.current.hasAtOrBelow(r.place()) {
		return false
	}
	b.current.evictAncestors(r.place())
	b.current.add(r)
	if b.filter.Nearest {
		b.bound, b.bounded = min(b.nearest(), r.Range.End), true
		b.current.evictBeyond(b.bound)
	}
	return true
}

// End closes the current group. Unless it is empty or AllOf rejects it, it joins the group round
// it: as its one member, or as a group result. Without a Begin it fails, and changes nothing.
func (b *Builder[T]) End() error {
	if len(b.stacked) == 0 {
		return fmt.Errorf("%w: no group is open", ErrUnbalanced)
	}
	closed, last := b.current, len(b.stacked)-1
	b.current = b.stacked[last]
	b.stacked = slices.Delete(b.stacked, last, last+1)
	if members := closed.results(); len(members) > 0 {
		if r := combine(members); r.Type&b.filter.AllOf == b.filter.AllOf {
			b.current.add(r)
			b.current.evictBeyond(b.nearest())
			return nil
		}
	}
	b.bound = closed.bound
	return nil
}

// Results returns the root group, sorted by start and then end, stably. More may be added after.
func (b *Builder[T]) Results() ([]Result[T], error) {
	if b.err != nil {
		return nil, b.err
	}
	if len(b.stacked) > 0 {
		return nil, fmt.Errorf("%w: %d groups are still open", ErrUnbalanced, len(b.stacked))
	}
	results := b.current.results()
	slices.SortStableFunc(results, func(x, y Result[T]) int {
		return cmp.Or(cmp.Compare(x.Range.Start, y.Range.Start), cmp.Compare(x.Range.End, y.Range.End))
	})
	return results, nil
}

// CheckMask is false only if no result can be kept whose mask lies within mask.
func (b *Builder[T]) CheckMask(mask uint64) bool {
	return b.filter.Mask == 0 || mask == 0 || b.filter.Mask&mask != 0
}

// Filter returns the builder's filter.
func (b *Builder[T]) Filter() Filter { return b.filter }

// CheckType is false only if no result can be kept whose type lies within t.
func (b *Builder[T]) CheckType(t Type) bool { return b.filter.AnyOf == 0 || b.filter.AnyOf&t != 0 }

// CheckRange is false only if no result can be kept, now or later, whose range lies within r.
func (b *Builder[T]) CheckRange(r Range) bool {
	return r.overlaps(*cmp.Or(b.filter.Distance, &everywhere)) && r.Start <= b.lastingBound()
}

// Distance returns the range that is still open: the filter's, cut short by Nearest.
// A result that does not overlap it cannot be kept.
func (b *Builder[T]) Distance() Range {
	open := *cmp.Or(b.filter.Distance, &everywhere)
	open.End = min(open.End, b.lastingBound())
	return open
}

// lastingBound returns the part of Nearest's bound that still holds if AllOf discards the open groups.
func (b *Builder[T]) lastingBound() float64 {
	switch {
	case b.filter.AllOf == 0 || len(b.stacked) == 0:
		return b.nearest()
	case len(b.stacked) == 1:
		return b.current.bound
	}
	return b.stacked[1].bound
}
