package section

import (
	"cmp"
	"math"
	"slices"
)

// gapShare is the most that the gaps in a loop may add up to, as a share of the length of its strokes.
const gapShare = 1.0 / 32

// A bridger spans the gaps between the ends of open runs of strokes, the narrowest first.
type bridger struct {
	graph
	strokes []stroke
	last    []uint32 // for each point, a stroke that has it
	wanted  []int32  // for each point, how many more bridges it may have
	// These are kept for each piece of the graph, at its first point.
	length, bridged []float64
}

// A gap lies between two points of a graph.
type gap struct {
	a, b  uint32
	width float64
}

// bridgeGaps appends bridges to the strokes.
func bridgeGaps(strokes []stroke, tolerance float64) []stroke {
	b := bridger{graph: newGraph(strokes, tolerance), strokes: strokes}
	n, total := len(b.points), 0.0
	b.last, b.wanted, b.length, b.bridged = make([]uint32, n), make([]int32, n), make([]float64, n), make([]float64, n)
	for i, ends := range b.ends {
		b.last[ends[0]], b.last[ends[1]] = uint32(i), uint32(i)
		b.length[b.pieces.Of(ends[0])] += strokes[i].length()
		total += strokes[i].length()
	}
	var ends []uint32
	for v, surplus := range b.surplus {
		b.wanted[v] = max(surplus, -surplus)
		if surplus != 0 {
			ends = append(ends, uint32(v))
		}
	}
	// Gaps that are refused while their pieces are short are tried again in the next round, when those have grown.
	const growth = 4
	for reach := max(growth*tolerance, total*0x1p-30); len(ends) > 0 && reach < growth*gapShare*total; reach *= growth {
		for _, g := range b.gapsWithin(ends, reach) {
			b.try(g)
		}
		ends = slices.DeleteFunc(ends, func(v uint32) bool { return b.wanted[v] == 0 })
	}
	return b.strokes
}

// gapsWithin returns the gaps between some points that are no wider than reach, the narrowest first. It finds them
// in a grid, and tries only a few points of a crowded cell.
func (b *bridger) gapsWithin(ends []uint32, reach float64) (gaps []gap) {
	const mostTried = 8
	// Cells are twice the reach, so a point's neighbours are in the four that are nearest.
	cellAt := func(x, y float64) [2]float64 { return [2]float64{math.Floor(x / reach / 2), math.Floor(y / reach / 2)} }
	latest, before := make(map[[2]float64]int, len(ends)), make([]int, len(ends)) // these count from 1
	for i, v := range ends {
		p := b.points[v]
		low := cellAt(p.X-reach, p.Y-reach)
		for _, step := range [4][2]float64{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
			j := latest[[2]float64{low[0] + step[0], low[1] + step[1]}]
			for tried := 0; j > 0 && tried < mostTried; j, tried = before[j-1], tried+1 {
				if width := distance(p, b.points[ends[j-1]]); width <= reach {
					gaps = append(gaps, gap{ends[j-1], v, width})
				}
			}
		}
		own := cellAt(p.X, p.Y)
		before[i] = latest[own]
		latest[own] = i + 1
	}
	slices.SortFunc(gaps, func(g, h gap) int { return cmp.Compare(g.width, h.width) })
	return gaps
}

// try bridges a gap, if it is narrow enough for the pieces that it joins.
func (b *bridger) try(g gap) {
	first, second := b.pieces.Of(g.a), b.pieces.Of(g.b)
	length, bridged := b.length[first], b.bridged[first]+g.width
	if second != first {
		length += b.length[second]
		bridged += b.bridged[second]
	}
	if b.wanted[g.a] == 0 || b.wanted[g.b] == 0 || bridged > gapShare*length {
		return
	}
	b.pieces.Join(first, second)
	b.length[min(first, second)], b.bridged[min(first, second)] = length, bridged
	b.wanted[g.a]--
	b.wanted[g.b]--
	if b.surplus[g.a] < 0 {
		g.a, g.b = g.b, g.a
	}
	bridge := b.strokes[b.last[g.a]]
	bridge.segment, bridge.bridge = segment{b.points[g.a], b.points[g.b]}, true
	b.strokes = append(b.strokes, bridge)
}
