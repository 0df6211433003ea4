package reference

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// The reference fits no surfaces. It knows the features of what tests build: prisms, whose curved faces are strips of
// equal area, and rough ground, which fits no surface. It expects exact coordinates, and parts that share no edge.

// A side joins two vertices, the lower first. Vertices in one place count as the first of them.
type side [2]uint32

// A skin is a part's triangles, with those that meet at each side.
type skin struct {
	*part
	triangles []primitive
	sides     []side // in the order of the last triangle on each
	at        map[side][]int
	from      map[side]uint32 // where the last triangle on each side starts it
	crease    float64         // in radians
}

func (p *part) skin(crease float64) *skin {
	s := &skin{part: p, triangles: p.drawn(false), at: map[side][]int{}, crease: mgl64.DegToRad(crease)}
	s.from = map[side]uint32{}
	firsts := map[mgl64.Vec3]uint32{}
	for v := range slices.Backward(p.Positions) {
		firsts[p.position(uint32(v))] = uint32(v)
	}
	for t, triangle := range slices.Backward(s.triangles) {
		for i := range slices.Backward(triangle.vertices[:]) {
			a, b := firsts[p.position(triangle.vertices[i])], firsts[p.position(triangle.vertices[(i+1)%3])]
			key := side{min(a, b), max(a, b)}
			if s.at[key] == nil {
				s.sides, s.from[key] = append(s.sides, key), a
			}
			s.at[key] = append(s.at[key], t)
		}
	}
	slices.Reverse(s.sides)
	return s
}

// normal returns a triangle's, with twice its area as length.
func (s *skin) normal(t int) mgl64.Vec3 {
	v := s.triangles[t].vertices
	return s.position(v[1]).Sub(s.position(v[0])).Cross(s.position(v[2]).Sub(s.position(v[0])))
}

// bend returns the angle between two triangles on one side, however they are wound.
func (s *skin) bend(on side, t, u int) float64 {
	from, along := s.position(on[0]), s.position(on[1]).Sub(s.position(on[0]))
	across := func(t int) (sum mgl64.Vec3) {
		for _, v := range s.triangles[t].vertices {
			sum = sum.Add(s.position(v).Sub(from).Cross(along))
		}
		return sum
	}
	return angle(across(t), across(u).Mul(-1))
}

func angle(a, b mgl64.Vec3) float64 { return math.Atan2(a.Cross(b).Len(), a.Dot(b)) }

// sharp reports whether an angle is beyond the crease angle. It must be so by more than rounding, which is measured
// between the tips of two unit vectors.
func sharp(angle, crease float64) bool { return 2*math.Sin(angle/2) > 2*math.Sin(crease/2)+1e-4 }

// numberGroups numbers the groups that some pairs make of n things, in the order of their first members.
func numberGroups(n int, pairs [][2]int) []int {
	others := make([][]int, n)
	for _, p := range pairs {
		others[p[0]], others[p[1]] = append(others[p[0]], p[1]), append(others[p[1]], p[0])
	}
	numbers, count := slices.Repeat([]int{-1}, n), 0
	for first := range n {
		if numbers[first] >= 0 {
			continue
		}
		for reached := []int{first}; len(reached) > 0; reached = reached[1:] {
			if i := reached[0]; numbers[i] < 0 {
				numbers[i], reached = count, append(reached, others[i]...)
			}
		}
		count++
	}
	return numbers
}

// groups numbers the groups of triangles that are joined across sides.
func (s *skin) groups(joined func(t, u int, bend float64) bool) []int {
	var pairs [][2]int
	for on, both := range s.at {
		if len(both) == 2 && joined(both[0], both[1], s.bend(on, both[0], both[1])) {
			pairs = append(pairs, [2]int(both))
		}
	}
	return numberGroups(len(s.triangles), pairs)
}

// faces returns the face of each triangle.
func (s *skin) faces() (faces []int) {
	if len(slices.Compact(slices.Sorted(slices.Values(s.Numbers)))) < len(s.Numbers) {
		for _, t := range s.triangles {
			faces = append(faces, t.index)
		}
		return faces
	}
	flats := s.groups(func(t, u int, bend float64) bool {
		return bend < 1e-5 || s.triangles[t].element == s.triangles[u].element
	})
	areas, counts := map[int]float64{}, map[int]int{}
	for t, flat := range flats {
		areas[flat] += s.normal(t).Len()
		counts[flat]++
	}
	return s.groups(func(t, u int, bend float64) bool {
		a, b := flats[t], flats[u]
		strips := counts[a] == counts[b] && math.Abs(areas[a]-areas[b]) < 1e-4*areas[a]
		return a == b || !sharp(bend, s.crease) && (strips || counts[a] == 1 && counts[b] == 1)
	})
}

// borders returns the sides that are on a boundary or between faces, and the faces at each.
func (s *skin) borders() (borders []side, between [][]int) {
	faces := s.faces()
	for _, on := range s.sides {
		var own []int
		for _, t := range s.at[on] {
			own = append(own, faces[t])
		}
		slices.Sort(own)
		if len(own) == 1 || own[0] != own[len(own)-1] {
			borders, between = append(borders, on), append(between, slices.Compact(own))
		}
	}
	return borders, between
}

// edges returns the segments of each edge in a row, and the corners.
func (s *skin) edges() (segments, corners []primitive) {
	borders, between := s.borders()
	ending := map[uint32][]int{}
	for i, on := range borders {
		ending[on[0]], ending[on[1]] = append(ending[on[0]], i), append(ending[on[1]], i)
	}
	beyond := func(i int, v uint32) uint32 { return borders[i][0] + borders[i][1] - v }
	through := map[uint32][]int{}
	for v, both := range ending {
		in := s.position(v).Sub(s.position(beyond(both[0], v)))
		out := s.position(beyond(both[len(both)-1], v)).Sub(s.position(v))
		if len(both) == 2 && slices.Equal(between[both[0]], between[both[1]]) && !sharp(angle(in, out), s.crease) {
			through[v] = both
		} else {
			corners = append(corners, primitive{index: s.vertexNumber(v), vertices: [3]uint32{v}})
		}
	}
	slices.SortFunc(corners, func(a, b primitive) int { return cmp.Compare(a.vertices[0], b.vertices[0]) })
	return walkEdges(borders, through, func(on side) uint32 { return s.from[on] }), corners
}

// walkEdges returns the segments of each edge in a row, given the two that meet at each vertex within an edge, and
// where each starts.
func walkEdges(borders []side, through map[uint32][]int, from func(side) uint32) (segments []primitive) {
	beyond := func(i int, v uint32) uint32 { return borders[i][0] + borders[i][1] - v }
	// An edge runs the way that its first segment does. Go back to its start, and walk it.
	next := func(i int, v uint32) int { return through[v][0] + through[v][1] - i }
	taken, number := make([]bool, len(borders)), 0
	for first, on := range borders {
		if taken[first] {
			continue
		}
		i, v := first, from(on)
		for through[v] != nil && next(i, v) != first {
			i = next(i, v)
			v = beyond(i, v)
		}
		for !taken[i] {
			segments = append(segments, primitive{index: number, vertices: [3]uint32{v, beyond(i, v)}})
			taken[i], v = true, beyond(i, v)
			if through[v] != nil {
				i = next(i, v)
			}
		}
		number++
	}
	return segments
}

// features returns the primitives of one kind under a crease angle.
func (p *part) features(kind scene.Kind, crease float64) []primitive {
	s := p.skin(crease)
	if kind == scene.KindFace {
		for t, face := range s.faces() {
			s.triangles[t].index = face
		}
		return s.triangles
	}
	segments, corners := s.edges()
	if kind == scene.KindEdge {
		return segments
	}
	return corners
}
