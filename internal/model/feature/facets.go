package feature

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// none stands for no triangle, patch or face.
const none = ^uint32(0)

const (
	margin   = 1e-4 // a bend of the crease angle itself is not sharp, whichever way it was rounded
	mostTilt = 0.25 // noise is never blamed for turning a normal or a segment by more
)

// chord returns the distance between two unit vectors that are the given angle apart. Bends and turns are
// measured as chords; a small chord is the angle in radians.
func chord(degrees float64) float64 { return 2 * math.Sin(degrees*math.Pi/360) }

// A facet is a triangle's normal and area.
type facet struct {
	x, y, z float32
	area    float32 // 0 for a sliver, whose own normal would be only noise
	tilt    float32 // how far the tolerance may have tilted the normal
}

func newFacet(normal vec, area, tilt float64) facet {
	return facet{float32(normal.x), float32(normal.y), float32(normal.z), float32(area), float32(tilt)}
}

func (f *facet) normal() vec { return vec{float64(f.x), float64(f.y), float64(f.z)} }
func (f *facet) flip()       { f.x, f.y, f.z = -f.x, -f.y, -f.z }

// A mesh is a surface with its normals, and with the edges that a face may cross.
type mesh struct {
	*topology.Surface
	Rules
	facets []facet
	// across has, for each half-edge, the one that a face may go on through, or none.
	across []uint32
}

func newMesh(s *topology.Surface, rules Rules) *mesh {
	m := &mesh{s, rules, make([]facet, s.Triangles()), make([]uint32, len(s.Next))}
	parallel.Ranges(len(m.facets), topology.Grain, func(lo, hi int) {
		for t := lo; t < hi; t++ {
			m.facets[t] = m.measure(uint32(t))
		}
	})
	m.lendNormals()
	limit := chord(rules.Crease)
	parallel.Ranges(len(m.across), topology.Grain, func(lo, hi int) {
		for h := lo; h < hi; h++ {
			m.across[h] = m.onward(uint32(h), limit)
		}
	})
	for h, g := range m.across {
		if g != none && m.across[g] != uint32(h) { // on an edge of three triangles or more
			m.across[h] = none
		}
	}
	return m
}

func (m *mesh) point(v uint32) vec {
	p := &m.Positions[v]
	return vec{float64(p[0]), float64(p[1]), float64(p[2])}
}

func (m *mesh) corners(t uint32) (a, b, c vec) {
	return m.point(m.Corners[3*t]), m.point(m.Corners[3*t+1]), m.point(m.Corners[3*t+2])
}

func (m *mesh) length(h uint32) float64 {
	a, b := m.Ends(h)
	return m.point(a).sub(m.point(b)).len()
}

func (m *mesh) measure(t uint32) facet {
	a, b, c := m.corners(t)
	u, v, w := b.sub(a), c.sub(a), c.sub(b)
	normal := u.cross(v)
	twice := normal.len()
	tilt := m.Tolerance * math.Sqrt(max(u.dot(u), v.dot(v), w.dot(w))) / twice
	if !(tilt < 1) {
		return facet{}
	}
	return newFacet(normal.times(1/twice), twice/2, min(tilt, mostTilt))
}

// lendNormals gives each sliver the normal across its longest side, or failing that across another side. A sliver
// that fills a T-junction then passes on the bend between its neighbours.
func (m *mesh) lendNormals() {
	var waiting []uint32
	for t := range uint32(len(m.facets)) {
		if m.facets[t].area == 0 && !m.Collapsed(t) {
			waiting = append(waiting, t)
		}
	}
	for _, longestOnly := range [...]bool{true, false} {
		for queue := slices.Clone(waiting); len(queue) > 0; queue = queue[1:] {
			if t := queue[0]; m.facets[t] == (facet{}) && m.borrow(t, longestOnly) {
				queue = append(queue, m.Next[3*t]/3, m.Next[3*t+1]/3, m.Next[3*t+2]/3)
			}
		}
	}
}

func (m *mesh) borrow(t uint32, longestOnly bool) bool {
	longest := max(m.length(3*t), m.length(3*t+1), m.length(3*t+2))
	for h := 3 * t; h < 3*t+3; h++ {
		host := m.facets[m.Next[h]/3]
		if host == (facet{}) || longestOnly && m.length(h) < longest {
			continue
		}
		host.area = 0
		if !m.Opposed(h, m.Next[h]) {
			host.flip()
		}
		m.facets[t] = host
		return true
	}
	return false
}

// onward returns the half-edge on h's edge whose triangle bends least from h's, unless that is by more than the limit.
func (m *mesh) onward(h uint32, limit float64) uint32 {
	best, least := none, limit+margin
	if g := m.Next[h]; m.Next[g] == h { // most edges have two triangles
		if m.Apex(h) != m.Apex(g) && m.bend(h, g) < least {
			return g
		}
		return none
	}
	for g := range m.Others(h) {
		if bend := m.bend(h, g); bend < least && m.original(g) == g && m.original(h) == h {
			best, least = g, bend
		}
	}
	return best
}

// bend returns how far the triangles of two half-edges on one edge bend, less what noise may have added.
func (m *mesh) bend(h, g uint32) float64 {
	switch {
	case m.Label != nil && m.Label(m.Given(h/3)) != m.Label(m.Given(g/3)):
		return math.Inf(1)
	case m.together(h/3, g/3):
		return 0
	}
	a, b, sign := &m.facets[h/3], &m.facets[g/3], -1.0
	if !m.Opposed(h, g) {
		sign = 1
	}
	return a.normal().add(b.normal().times(sign)).len() - float64(a.tilt+b.tilt)
}

// together reports whether two triangles are pieces of one polygon.
func (m *mesh) together(t, u uint32) bool {
	t, u = m.Given(t), m.Given(u)
	return t == u || m.Polygon != nil && m.Polygon(t) == m.Polygon(u)
}

// original returns h, unless its triangle repeats an earlier one: then the first half-edge that h repeats.
func (m *mesh) original(h uint32) uint32 {
	first := h
	for g := range m.Others(h) {
		if g < first && m.Apex(g) == m.Apex(h) {
			first = g
		}
	}
	return first
}
