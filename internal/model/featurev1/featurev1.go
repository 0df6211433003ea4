// Package featurev1 numbers features as version 1 of a saved selection does, to tell what geometry such a file names.
// Its rules are part of that format, so they never change. Queries use package feature.
package featurev1

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// Elements returns the plain faces, edges or vertices of each feature of that kind, by the feature's number. The part
// must have features, and not be a cut.
func Elements(p *geom.Part, crease float64, kind geom.Kind) map[int][]int {
	s := surfaceOf(p)
	faces := facesOf(p, s, crease)
	featureOf := func(triangle uint32) (uint32, bool) { return faces[triangle], true }
	plain := p.ElementsOf(kind)
	if kind != geom.Face {
		chains, corners := s.chains(s.borders(faces), crease)
		featureOf = func(prim uint32) (uint32, bool) {
			a, _, b := plain.Corners(prim)
			a, b = s.welded.Of(a), s.welded.Of(b)
			if kind == geom.Vertex {
				return p.VertexNumber(a), corners[a]
			}
			chain, ok := chains[edgeOf(a, b)]
			return chain, ok
		}
	}
	elements := map[int][]int{}
	for prim := range uint32(plain.Count) {
		if feature, ok := featureOf(prim); ok {
			elements[int(feature)] = append(elements[int(feature)], plain.Index(kind, prim))
		}
	}
	return elements
}

func surfaceOf(p *geom.Part) *surface {
	corners := make([]uint32, 0, 3*p.Drawn.Count)
	for t := range uint32(p.Drawn.Count) {
		a, b, c := p.Drawn.Corners(t)
		corners = append(corners, a, b, c)
	}
	var farthest float32
	for _, at := range p.Positions {
		farthest = max(farthest, at[0], at[1], at[2], -at[0], -at[1], -at[2])
	}
	return newSurface(p.Positions, corners, 0x1p-20*float64(farthest))
}

// facesOf returns the face of each triangle. If elements share numbers, each number is a face.
func facesOf(p *geom.Part, s *surface, crease float64) []uint32 {
	element := func(triangle uint32) uint32 { return uint32(p.Drawn.Index(geom.Face, triangle)) }
	if len(slices.Compact(slices.Sorted(slices.Values(p.Numbers)))) == len(p.Numbers) {
		return split(s, crease, element)
	}
	faces := make([]uint32, s.triangles())
	for t := range faces {
		faces[t] = element(uint32(t))
	}
	return faces
}

// A segment is an edge that lies on a boundary, or between two faces.
type segment struct {
	ends  [2]uint32
	sides []uint32 // the faces that meet there, in rising order
}

func (s *surface) borders(faces []uint32) (borders []segment) {
	for h := range uint32(len(s.next)) {
		// Each edge is handled once, at the last half-edge of its ring.
		if s.next[h] > h || s.collapsed(h/3) {
			continue
		}
		sides, passes := []uint32{faces[h/3]}, false
		for g := range s.others(h) {
			sides = append(sides, faces[g/3])
			passes = passes || s.apex(g) != s.apex(h)
		}
		slices.Sort(sides)
		sides = slices.Compact(sides)
		if len(sides) > 1 || !passes {
			borders = append(borders, segment{edgeOf(s.ends(h)), sides})
		}
	}
	return borders
}

// chains returns the chain of each segment, numbered in the order of their first segments, and the corners: where a
// chain ends, where several meet, or where one turns by more than crease degrees.
func (s *surface) chains(segments []segment, crease float64) (chains map[[2]uint32]uint32, corners map[uint32]bool) {
	const margin = 1e-4
	meeting := map[uint32][]uint32{} // the segments at each vertex
	for i, seg := range segments {
		for _, v := range seg.ends {
			meeting[v] = append(meeting[v], uint32(i))
		}
	}
	leaving := func(v uint32, along *segment) spatial.Vec {
		other := along.ends[0] ^ along.ends[1] ^ v
		return spatial.Unit(spatial.Widen(s.positions[other]).Sub(spatial.Widen(s.positions[v])))
	}
	groups := topology.NewGroups(len(segments))
	chains, corners = map[[2]uint32]uint32{}, map[uint32]bool{}
	for v, at := range meeting {
		a, b := &segments[at[0]], &segments[at[len(at)-1]]
		smooth := leaving(v, a).Add(leaving(v, b)).Len() <= chord(crease)+margin
		if len(at) == 2 && slices.Equal(a.sides, b.sides) && smooth {
			groups.Join(at[0], at[1])
		} else {
			corners[v] = true
		}
	}
	numbers, _ := groups.Numbered()
	for i, seg := range segments {
		chains[seg.ends] = numbers[i]
	}
	return chains, corners
}
