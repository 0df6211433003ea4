// Package feature recovers CAD features from triangles: faces, the chains of edges between faces, corners, and
// the surfaces, lines and arcs that the triangles approximate.
//
// Sharp edges cut a surface into regions, and a region's triangles make flat patches. A curved face is grown from a
// few patches, over all those whose vertices lie on the surface that fits them. The patches that are left are planes
// if they stand out from their neighbours, and else make free faces.
package feature

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/topology"
)

// Rules say where faces must end, and where they must not. The functions take given triangles, and may be nil.
type Rules struct {
	// Crease is the angle, in degrees, beyond which an edge is sharp.
	Crease float64
	// Triangles of one Polygon are in one face, and those with different Labels never are.
	Polygon func(triangle uint32) uint32
	Label   func(triangle uint32) uint64
}

// findFaces returns the face of each triangle of a mended surface, and the shape of each face. Faces are numbered in
// the order of their first triangles.
func findFaces(s *topology.Surface, rules Rules) (faces []uint32, shapes []Shape) {
	r := newRegion(s, rules)
	groups, shapeOf := topology.NewGroups(s.Triangles()), make([]uint32, s.Triangles())
	var found []Shape
	for t := range uint32(s.Triangles()) {
		if r.patchOf[t] != none {
			continue
		}
		r.gather(t)
		r.divide()
		for i := range r.faces {
			if f := &r.faces[i]; len(f.patches) > 0 {
				r.join(f, groups, shapeOf, uint32(len(found)))
				found = append(found, r.shape(f))
			}
		}
	}
	r.adoptStrays(groups, shapeOf)
	faces, count := groups.Numbered()
	shapes = make([]Shape, count)
	for t, face := range faces {
		if shapeOf[t] != none {
			shapes[face] = found[shapeOf[t]]
		}
	}
	return faces, shapes
}

func newRegion(s *topology.Surface, rules Rules) *region {
	r := &region{mesh: newMesh(s, rules), vertexMarks: make([]uint32, len(s.Positions))}
	r.kinks = make([]kink, len(s.Positions))
	r.patchOf = slices.Repeat([]uint32{none}, s.Triangles())
	// One region may be the whole surface, with a patch for each triangle.
	r.triangles, r.patches = make([]uint32, 0, s.Triangles()), make([]patch, 0, s.Triangles()+1)
	r.points, r.links = make([]uint32, 0, len(s.Corners)), make([]link, 0, len(s.Corners))
	return r
}

// divide gives every patch of the region a face.
func (r *region) divide() {
	if r.count() == 1 && !r.patches[0].warped {
		r.claimPlane(0)
		return
	}
	if all := r.groups()[0]; len(all) > 2 && !r.fitWhole(all, strict) && !r.fitTube(all) {
		r.growFaces(strictPass)
		r.widen()
		r.growFaces(loosePass)
	}
	for i := range len(r.faces) {
		r.freeFlats(i)
	}
	r.findPlanes()
	r.dissolveIslands()
	r.findPlanes() // taking one plane away may let the next stand out
	for _, group := range r.groups() {
		r.settle(group)
	}
}

// settle gives a face to each patch of a group that is left over. A few polygons are planes. Anything else is one
// face, which is free unless some surface fits all of it.
func (r *region) settle(group []uint32) {
	const few = 4
	polygons := !slices.ContainsFunc(group, func(p uint32) bool { return !r.isPolygon(p) })
	switch {
	case len(group) <= few && polygons, len(group) == 1 && !r.patches[group[0]].warped:
		r.claimPlanes(group)
	case r.fitWhole(group, strict), r.fitWhole(group, looseGroup), r.goesRound(group) && r.fitWhole(group, looseTube):
	default:
		r.claim(face{patches: group})
	}
}

// join groups the triangles of a face, as far as they are connected, and notes their shape.
func (r *region) join(f *face, groups topology.Groups, shapeOf []uint32, shape uint32) {
	for _, p := range f.patches {
		own := r.trianglesOf(p)
		for _, t := range own {
			groups.Join(own[0], t)
			shapeOf[t] = shape
		}
		for _, l := range r.linksOf(p) {
			if l.to < p && r.patches[l.to].face == r.patches[p].face {
				groups.Join(own[0], r.trianglesOf(l.to)[0])
			}
		}
	}
}

// adoptStrays puts a triangle that repeats another in that one's face. It puts a collapsed triangle in the face of one
// that shares its first corner, or else in the first face.
func (m *mesh) adoptStrays(groups topology.Groups, shapeOf []uint32) {
	var users []uint32 // a triangle at each vertex
	for t := range uint32(len(m.facets)) {
		host := m.original(3*t) / 3
		if m.Collapsed(t) {
			if users == nil {
				users = m.users()
			}
			host = users[m.Corners[3*t]]
		}
		if host != t {
			groups.Join(t, host)
			shapeOf[t] = none
		}
	}
}

func (m *mesh) users() []uint32 {
	first := 0
	for first < len(m.facets)-1 && m.Collapsed(uint32(first)) {
		first++
	}
	users := slices.Repeat([]uint32{uint32(first)}, len(m.Positions))
	for h, v := range m.Corners {
		if t := uint32(h / 3); !m.Collapsed(t) {
			users[v] = t
		}
	}
	return users
}
