package reference

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
)

// A candidate is a primitive that may be a hit of At.
type candidate struct {
	element
	primitive *primitive
	pixel     mgl64.Vec2 // the centre of the pixel that it would win at
	offset    span       // in pixels
	depth     span       // in a through query, the distance
	counts    verdict    // in a through query
}

// A rank is a list of numbers, of which the first that differs decides. Lower is better.
type rank [4]float64

var (
	bestRank  = rank{-infinity}
	worstRank = rank{infinity}
)

func (r rank) before(s rank) bool { return slices.Compare(r[:], s[:]) < 0 }

// rank returns the candidate's best possible rank if l is generous, and its worst if strict.
func (c *candidate) rank(order renderer.Rank, l leeway) rank {
	offset, depth, layer := c.offset.lo, c.depth.lo, 1.0
	if l == strict {
		offset, depth = c.offset.hi, c.depth.hi
	}
	if c.object.Overlay {
		layer = 0
	}
	switch order {
	case renderer.RankDepth:
		return rank{layer, depth, offset}
	case renderer.RankSnap:
		return rank{float64(c.list.order()), offset, layer, depth}
	}
	return rank{offset, layer, depth}
}

// throughRanks returns the order of a through query's hits, and the one that chooses among the
// primitives of an object or element.
func (s *search) throughRanks() (between, within renderer.Rank) {
	switch s.Rank {
	case renderer.RankDefault, renderer.RankDepth:
		return renderer.RankDepth, renderer.RankCursor
	}
	return s.Rank, s.Rank
}

// contenders returns the candidates that no certain candidate beats.
func contenders(all []candidate, order renderer.Rank) []candidate {
	bound := worstRank
	for i := range all {
		if r := all[i].rank(order, strict); all[i].counts == yes && r.before(bound) {
			bound = r
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return bound.before(c.rank(order, generous)) })
}
