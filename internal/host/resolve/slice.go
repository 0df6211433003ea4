package resolve

import (
	"slices"
	"sort"
	"sync"

	"github.com/vkpick/vkpick/internal/model/bitset"
)

// A Slicer cuts ranges of items out of one selection. After its first cut, each costs what it holds. The zero value
// is ready, and any goroutine may use it.
type Slicer struct {
	once   sync.Once
	spans  []Span // in which each position is an item
	starts []int  // how many items come before every spansPerStart spans
}

const spansPerStart = 64

// Slice returns the items from first up to end, which must be within s.Len. The result shares the memory of s.
func (c *Slicer) Slice(s *Selection, first, end int) *Selection {
	if end-first == s.Len {
		return s
	}
	part := *s
	part.Len = end - first
	switch {
	case first == end:
		part.items, part.spans = nil, nil
	case s.items != nil:
		part.items = s.items[first:end]
	default:
		c.once.Do(func() { c.index(s) })
		part.spans = c.cut(first, end)
	}
	return &part
}

func (c *Slicer) index(s *Selection) {
	c.spans = s.distinctSpans()
	items := 0
	for i, span := range c.spans {
		if i%spansPerStart == 0 {
			c.starts = append(c.starts, items)
		}
		items += int(span.Count)
	}
}

// find returns the span that holds an item, and how many of its items come first.
func (c *Slicer) find(item int) (span int, before uint32) {
	start := sort.SearchInts(c.starts, item+1) - 1
	span, item = start*spansPerStart, item-c.starts[start]
	for item >= int(c.spans[span].Count) {
		item -= int(c.spans[span].Count)
		span++
	}
	return span, uint32(item)
}

func (c *Slicer) cut(first, end int) []Span {
	from, skipped := c.find(first)
	to, beforeLast := c.find(end - 1)
	spans := slices.Clone(c.spans[from : to+1])
	spans[to-from].Count = beforeLast + 1
	spans[0].First += skipped
	spans[0].Count -= skipped
	return spans
}

// distinctSpans returns the spans with only the first primitive of each element, such as a polygon's first triangle.
func (s *Selection) distinctSpans() []Span {
	shares := false
	for i := range s.records {
		shares = shares || s.records[i].Set.Shares()
	}
	if s.objects || !shares {
		return s.spans
	}
	distinct := make([]Span, 0, len(s.spans))
	for group := range groups(s.spans, sameRecord) {
		r := &s.records[group[0].Record]
		if !r.Set.Shares() {
			distinct = append(distinct, group...)
			continue
		}
		var seen bitset.Set
		order := r.Set.Clusters().Order
		for _, span := range group {
			for at := span.First; at < span.End(); at++ {
				if seen.Add(r.Set.Index(r.Kind, order[at])) {
					distinct = append(distinct, Span{Record: span.Record, First: at, Count: 1, Pixels: span.Pixels})
				}
			}
		}
	}
	return distinct
}

// ItemsBefore returns how many items answer the points of a batch that come before one. The items of any other query
// all answer point 0.
func (s *Selection) ItemsBefore(point int) int {
	if s.items == nil && point > 0 {
		return s.Len
	}
	return sort.Search(len(s.items), func(i int) bool { return s.items[i].Point >= point })
}
