package outline

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// A claim gives a style to the row numbers in [first, end) whose bit is set in mask. The range is at most 32
// long, unless the mask is every.
type claim struct {
	first, end  uint64
	mask, style uint32
}

const every = math.MaxUint32

// maskAt returns the mask shifted so that bit 0 is for number.
func (c *claim) maskAt(number uint64) uint32 {
	if c.mask == every {
		return every
	}
	return c.mask >> (number - c.first)
}

// tableOf sorts claims, and merges them into a table. Where claims overlap, the highest style wins.
func tableOf(claims []claim) cull.Table {
	slices.SortFunc(claims, func(a, b claim) int { return cmp.Compare(a.first, b.first) })
	table := cull.Table{{}}
	var open []claim
	for at := uint64(0); len(claims)+len(open) > 0; {
		if len(open) == 0 {
			at = claims[0].first
		}
		for ; len(claims) > 0 && claims[0].first == at; claims = claims[1:] {
			open = append(open, claims[0])
		}
		end := slices.MinFunc(open, func(a, b claim) int { return cmp.Compare(a.end, b.end) }).end
		if len(claims) > 0 {
			end = min(end, claims[0].first)
		}
		table = appendSpan(table, open, at, end)
		table = appendRow(table, end, 0, every)
		at = end
		open = slices.DeleteFunc(open, func(c claim) bool { return c.end == end })
	}
	return table
}

// appendSpan adds the rows for the numbers in [first, end), which every claim in open spans.
func appendSpan(table cull.Table, open []claim, first, end uint64) cull.Table {
	top := slices.MaxFunc(open, func(a, b claim) int { return cmp.Compare(a.style, b.style) })
	if len(open) == 1 || top.mask == every {
		return appendRow(table, first, top.style, top.maskAt(first))
	}
	for number := first; number < end; number++ {
		style := uint32(0)
		for i := range open {
			style = max(style, open[i].style*(open[i].maskAt(number)&1))
		}
		table = appendRow(table, number, style, every)
	}
	return table
}

// appendRow appends a row, replacing the last row if that has the same start. A row that only continues the
// previous one is left out.
func appendRow(table cull.Table, first uint64, style, mask uint32) cull.Table {
	if table[len(table)-1].First == first {
		table = table[:len(table)-1]
	}
	row := cull.Row{First: first, Values: [2]uint32{style, mask}}
	if len(table) > 0 && mask == every && table[len(table)-1].Values == row.Values {
		return table
	}
	return append(table, row)
}

// rowsWithin returns how many rows a table may have that is to fit in some words, not counting one at each end.
func rowsWithin(words int) int {
	// A row has four words, and up to eight in the index. The rest is for the ends, and to align bindings.
	const rowWords, spare = 12, 4 * script.Alignment
	return (words - spare) / rowWords
}

// splitTable cuts a table into tables of about most rows, each of which gives no style outside its own share.
func splitTable(table cull.Table, most int) (tables []cull.Table) {
	last := len(table) - 1 // which only ends the row before it
	if last <= most {
		return []cull.Table{table}
	}
	for first := 0; first < last; first += most {
		end := min(first+most, last)
		var share cull.Table
		if first > 0 {
			share = cull.Table{{}}
		}
		share = append(share, table[first:end]...)
		tables = append(tables, append(share, cull.Row{First: table[end].First}))
	}
	return tables
}
