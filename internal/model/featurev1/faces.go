package featurev1

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/topology"
)

// chord returns the distance between two unit vectors that are the given angle apart. Bends and turns are
// measured as chords; a small chord is the angle in radians.
func chord(degrees float64) float64 { return 2 * math.Sin(degrees*math.Pi/360) }

// A facet is a triangle's normal and area.
type facet struct {
	normal    [3]float32 // zero for a sliver, whose normal would be only noise
	area      float32
	tolerance float32 // how far noise may have tilted the normal
}

func (f *facet) sliver() bool { return f.normal == [3]float32{} }

// A bend is an edge that is neither flat nor sharp, between two triangles, or later two patches.
type bend struct {
	sides    [2]uint32
	angle    float32
	halfEdge uint32
}

// A splitter divides a surface into faces. It first groups the triangles into patches, each of which lies in one plane.
type splitter struct {
	*surface
	facets []facet
	groups topology.Groups
}

// split returns the face of each triangle. Faces are numbered in the order of their
// first triangles. Triangles that are pieces of one polygon stay together.
func split(s *surface, crease float64, polygon func(triangle uint32) uint32) []uint32 {
	sp := splitter{s, make([]facet, s.triangles()), topology.NewGroups(s.triangles())}
	for t := range sp.facets {
		sp.facets[t] = sp.measure(uint32(t))
	}
	sp.adoptSlivers()
	bends := sp.joinPatches(float32(chord(crease)), polygon)
	planes := sp.tangentPlanes(bends)
	for _, b := range bends {
		if !planes[b.sides[0]] && !planes[b.sides[1]] {
			sp.groups.Join(b.sides[0], b.sides[1])
		}
	}
	sp.adoptCollapsed()
	faces, _ := sp.groups.Numbered()
	return faces
}

func (sp *splitter) measure(t uint32) facet {
	const maxTolerance = 0.01
	a, b, c := &sp.positions[sp.corners[3*t]], &sp.positions[sp.corners[3*t+1]], &sp.positions[sp.corners[3*t+2]]
	ux, uy, uz := float64(b[0])-float64(a[0]), float64(b[1])-float64(a[1]), float64(b[2])-float64(a[2])
	vx, vy, vz := float64(c[0])-float64(a[0]), float64(c[1])-float64(a[1]), float64(c[2])-float64(a[2])
	x, y, z := uy*vz-uz*vy, uz*vx-ux*vz, ux*vy-uy*vx
	twice, longest := math.Sqrt(x*x+y*y+z*z), math.Sqrt(max(ux*ux+uy*uy+uz*uz, vx*vx+vy*vy+vz*vz))
	if twice <= sp.noise*longest {
		return facet{}
	}
	k := 1 / twice
	return facet{
		normal:    [3]float32{float32(x * k), float32(y * k), float32(z * k)},
		area:      float32(twice / 2),
		tolerance: float32(min(sp.noise*longest*k, maxTolerance)),
	}
}

func (sp *splitter) length(h uint32) float64 {
	a, b := sp.ends(h)
	p, q := &sp.positions[a], &sp.positions[b]
	x, y, z := float64(p[0])-float64(q[0]), float64(p[1])-float64(q[1]), float64(p[2])-float64(q[2])
	return math.Sqrt(x*x + y*y + z*z)
}

// adoptSlivers puts each sliver in the patch across its longest side, or failing that across another side. A
// sliver that fills a T-junction then passes on the bend between its neighbours.
func (sp *splitter) adoptSlivers() {
	var waiting []uint32
	for t := range uint32(len(sp.facets)) {
		if sp.facets[t].sliver() && !sp.collapsed(t) {
			waiting = append(waiting, t)
		}
	}
	for _, longestOnly := range [...]bool{true, false} {
		for queue := slices.Clone(waiting); len(queue) > 0; queue = queue[1:] {
			if t := queue[0]; sp.facets[t].sliver() && sp.adopt(t, longestOnly) {
				queue = append(queue, sp.next[3*t]/3, sp.next[3*t+1]/3, sp.next[3*t+2]/3)
			}
		}
	}
}

func (sp *splitter) adopt(t uint32, longestOnly bool) bool {
	longest := max(sp.length(3*t), sp.length(3*t+1), sp.length(3*t+2))
	for h := 3 * t; h < 3*t+3; h++ {
		host := sp.facets[sp.next[h]/3]
		if host.sliver() || longestOnly && sp.length(h) < longest {
			continue
		}
		host.area = 0
		if !sp.opposed(h, sp.next[h]) {
			host.normal = [3]float32{-host.normal[0], -host.normal[1], -host.normal[2]}
		}
		sp.facets[t] = host
		sp.groups.Join(t, sp.next[h]/3)
		return true
	}
	return false
}

// joinPatches joins triangles across flat edges, and returns the edges that bend by less than a limit.
func (sp *splitter) joinPatches(limit float32, polygon func(uint32) uint32) []bend {
	// An edge that bends by the limit itself is sharp, whichever way it was rounded.
	const margin = 1e-4
	bends := make([]bend, 0, len(sp.next)/2)
	for h := range uint32(len(sp.next)) {
		if g := sp.next[h]; g <= h && sp.next[g] == h {
			continue // alone, or the second of a pair
		}
		for g := range sp.others(h) {
			if g < h {
				continue
			}
			p, q, sign := &sp.facets[h/3], &sp.facets[g/3], float32(1)
			if !sp.opposed(h, g) {
				sign = -1
			}
			x, y, z := p.normal[0]-sign*q.normal[0], p.normal[1]-sign*q.normal[1], p.normal[2]-sign*q.normal[2]
			switch angle := float32(math.Sqrt(float64(x*x + y*y + z*z))); {
			case angle <= p.tolerance+q.tolerance || polygon(h/3) == polygon(g/3):
				sp.groups.Join(h/3, g/3)
			case angle < limit-margin:
				bends = append(bends, bend{[2]uint32{h / 3, g / 3}, angle, h})
			case sp.apex(h) == sp.apex(g): // the same triangle twice
				sp.groups.Join(h/3, g/3)
			}
		}
	}
	return bends
}

// adoptCollapsed puts each collapsed triangle in the face of a triangle that shares its first corner, or else
// in the first face.
func (sp *splitter) adoptCollapsed() {
	var users []uint32 // a triangle at each vertex
	for t := range uint32(len(sp.facets)) {
		if !sp.collapsed(t) {
			continue
		}
		if users == nil {
			users = sp.users()
		}
		sp.groups.Join(t, users[sp.corners[3*t]])
	}
}

func (sp *splitter) users() []uint32 {
	first := 0
	for first < len(sp.facets)-1 && sp.collapsed(uint32(first)) {
		first++
	}
	users := slices.Repeat([]uint32{uint32(first)}, len(sp.positions))
	for h, v := range sp.corners {
		if t := uint32(h / 3); !sp.collapsed(t) {
			users[v] = t
		}
	}
	return users
}
