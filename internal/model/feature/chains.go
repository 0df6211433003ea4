package feature

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A Segment joins two vertices.
type Segment struct {
	Ends [2]uint32
	// Sides lists the faces that meet at the segment, in rising order. Only segments with equal Sides are chained.
	Sides []uint32
}

// A Chain is segments in a row: from corner to corner, or a closed loop.
type Chain struct {
	// Vertices are in order. A closed chain repeats its first vertex at the end.
	Vertices []uint32
	Sides    []uint32
}

// Retired reports whether other chains have taken the chain's segments. It then has no Sides.
func (c Chain) Retired() bool { return c.Sides == nil }

// borders returns the edges of a surface that lie on a boundary, or between two faces.
func borders(s *topology.Surface, faces []uint32) (found []Segment) {
	var sides []uint32 // backs the Sides of every segment, to save allocations
	for h := range uint32(len(s.Next)) {
		// Each edge is handled once, at the last half-edge of its ring.
		g := s.Next[h]
		if g > h || g != h && s.Next[g] == h && faces[g/3] == faces[h/3] && s.Apex(g) != s.Apex(h) || s.Collapsed(h/3) {
			continue
		}
		first, passes := len(sides), false
		sides = append(sides, faces[h/3])
		for g := range s.Others(h) {
			sides = append(sides, faces[g/3])
			passes = passes || s.Apex(g) != s.Apex(h)
		}
		slices.Sort(sides[first:])
		own := slices.Compact(sides[first:])
		sides = sides[:first+len(own)]
		if len(own) > 1 || !passes {
			from, to := s.Ends(h)
			found = append(found, Segment{[2]uint32{from, to}, slices.Clip(own)})
		}
	}
	return found
}

// Chains links segments into chains, and returns them with their corners, which are sorted. A corner is a
// vertex where a chain ends, where several meet, or where a chain turns by more than crease degrees, and than
// noise can account for.
func Chains(segments []Segment, at func(uint32) spatial.Vec, crease, noise float64) (chains []Chain, corners []uint32) {
	// End 2s+i is Ends[i] of segment s. Its partner is the end of the next segment of the chain, if there is one.
	vertex := func(end uint32) uint32 { return segments[end/2].Ends[end%2] }
	partners, sorted := slices.Repeat([]uint32{none}, 2*len(segments)), make([]uint64, 2*len(segments))
	for end := range uint32(len(sorted)) {
		sorted[end] = uint64(vertex(end))<<32 | uint64(end)
	}
	slices.Sort(sorted)
	for limit := chord(crease); len(sorted) > 0; {
		v, n := uint32(sorted[0]>>32), 1
		for n < len(sorted) && uint32(sorted[n]>>32) == v {
			n++
		}
		a, b := uint32(sorted[0]), uint32(sorted[n-1])
		sorted = sorted[n:]
		if n == 2 && slices.Equal(segments[a/2].Sides, segments[b/2].Sides) &&
			leastTurn(at(vertex(a^1)), at(v), at(vertex(b^1)), noise) <= limit {
			partners[a], partners[b] = b, a
		} else {
			corners = append(corners, v)
		}
	}
	taken, vertices := make([]bool, len(segments)), make([]uint32, 0, len(segments)+len(corners))
	for s := range uint32(len(segments)) {
		if taken[s] {
			continue
		}
		// A chain runs the way that its first segment does. Go back to where it starts.
		end := 2 * s
		for partners[end] != none && partners[end] != 2*s+1 {
			end = partners[end] ^ 1
		}
		first := len(vertices)
		for vertices = append(vertices, vertex(end)); end != none && !taken[end/2]; end = partners[end^1] {
			vertices = append(vertices, vertex(end^1))
			taken[end/2] = true
		}
		chains = append(chains, Chain{slices.Clip(vertices[first:]), segments[s].Sides})
	}
	return chains, corners
}

// leastTurn returns how far a path turns at b, less what noise may have added.
func leastTurn(a, b, c spatial.Vec, noise float64) float64 {
	in, out := vecOf(b).sub(vecOf(a)), vecOf(c).sub(vecOf(b))
	return in.unit().sub(out.unit()).len() - margin - min(noise/in.len(), mostTilt) - min(noise/out.len(), mostTilt)
}

// Straighten returns the vertices of a chain, less each vertex that lies on the line between its neighbours.
func Straighten(chain []uint32, at func(vertex uint32) spatial.Vec, tolerance float64) []uint32 {
	between := func(a, b, c uint32) bool {
		along, to := at(c).Sub(at(a)), at(b).Sub(at(a))
		return to.Cross(along).Len() <= tolerance*along.Len() && to.Dot(along) > 0 && to.Dot(along) < along.Dot(along)
	}
	kept := []uint32{chain[0]}
	for i := 1; i < len(chain); i++ {
		if i == len(chain)-1 || !between(kept[len(kept)-1], chain[i], chain[i+1]) {
			kept = append(kept, chain[i])
		}
	}
	if n := len(kept) - 1; n > 3 && kept[0] == kept[n] && between(kept[n-1], kept[0], kept[1]) {
		kept = append(kept[1:n], kept[1])
	}
	return kept
}
