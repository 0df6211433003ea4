package feature

import (
	"slices"
)

// A patch is neighbouring triangles that lie in one plane, or are one polygon. It is either a plane face, or one
// facet of a curved face: no face divides it.
type patch struct {
	facet
	middle [3]float32 // its centroid
	// triangles, points and links end where those of the next patch start.
	triangles, points, links uint32
	face                     uint32 // or none
	mark, member             uint32 // the marks of the last search that reached it, and of the last that took it
	tried                    pass   // the last pass in which it was no use as a seed
	failures                 uint8  // how many seeds in a row have failed round it
	warped                   bool   // it is a polygon that is not flat
}

func (p *patch) centre() vec {
	return vec{float64(p.middle[0]), float64(p.middle[1]), float64(p.middle[2])}
}

func (p *patch) bendTo(other *patch) float64 { return p.normal().sub(other.normal()).len() }

// A link is an edge between two patches that is not sharp.
type link struct {
	to     uint32
	length float32
}

// A region is the patches that sharp edges enclose. Its slices are used again for the next.
type region struct {
	*mesh
	patchOf []uint32 // of each triangle, in its own region; none until that is reached

	patches   []patch // with one more, to end the last
	triangles []uint32
	points    []uint32
	links     []link
	faces     []face

	marks                             uint32
	kinks                             []kink // of each vertex
	vertexMarks                       []uint32
	sample                            sample
	frontier, border, seeded, grouped []uint32
	offers                            []offer
	one                               [1]uint32
}

func (r *region) count() uint32 { return uint32(len(r.patches) - 1) }

func (r *region) trianglesOf(p uint32) []uint32 {
	return r.triangles[r.patches[p].triangles:r.patches[p+1].triangles]
}
func (r *region) pointsOf(p uint32) []uint32 {
	return r.points[r.patches[p].points:r.patches[p+1].points]
}
func (r *region) linksOf(p uint32) []link { return r.links[r.patches[p].links:r.patches[p+1].links] }

// newMark returns a mark that no patch or vertex has.
func (r *region) newMark() uint32 {
	r.marks++
	return r.marks
}

// gather makes r the region of a triangle. It turns the normals of flipped triangles to agree with the rest.
func (r *region) gather(first uint32) {
	r.patches, r.triangles, r.points, r.links = r.patches[:0], r.triangles[:0], r.points[:0], r.links[:0]
	r.faces = r.faces[:0]
	r.addPatch(first)
	for next := 0; next < len(r.triangles); next++ {
		t := r.triangles[next]
		for _, g := range r.across[3*t : 3*t+3] {
			if g != none && r.patchOf[g/3] == none {
				r.turnLike(g/3, t)
				r.addPatch(g / 3)
			}
		}
	}
	r.patches = append(r.patches, patch{triangles: uint32(len(r.triangles))})
	for p := range r.count() {
		r.outline(p)
	}
}

func (r *region) turnLike(t, other uint32) {
	if r.facets[t].normal().dot(r.facets[other].normal()) < 0 {
		r.facets[t].flip()
	}
}

// addPatch grows a patch from a triangle, over the neighbours whose normals differ from its own only by noise.
func (r *region) addPatch(first uint32) {
	number, start := uint32(len(r.patches)), len(r.triangles)
	p := patch{facet: r.facets[first], triangles: uint32(start), face: none}
	normal, area, largest := p.normal(), 0.0, first
	var normals, centres vec
	add := func(t uint32) {
		f := &r.facets[t]
		r.patchOf[t], r.triangles = number, append(r.triangles, t)
		if own := float64(f.area); own > 0 {
			a, b, c := r.corners(t)
			// The surer a normal is, the more it counts.
			normals = normals.add(f.normal().times(own / (float64(f.tilt*f.tilt) + 1e-30)))
			centres = centres.add(a.add(b).add(c).times(own / 3))
			area, p.tilt = area+own, min(p.tilt, f.tilt)
			if f.area > r.facets[largest].area {
				largest = t
			}
			if t != first {
				normal = normals.unit()
			}
		}
	}
	add(first)
	for next := start; next < len(r.triangles); next++ {
		t := r.triangles[next]
		for _, g := range r.across[3*t : 3*t+3] {
			if g == none || r.patchOf[g/3] != none {
				continue
			}
			flat := r.inPlane(g/3, largest, normal)
			if flat || r.together(t, g/3) {
				p.warped = p.warped || !flat
				r.turnLike(g/3, t)
				add(g / 3)
			}
		}
	}
	centre := r.point(r.Corners[3*first])
	if area > 0 {
		centre = centres.times(1 / area)
	}
	p.facet = newFacet(normal, area, float64(p.tilt))
	p.middle = [3]float32{float32(centre.x), float32(centre.y), float32(centre.z)}
	r.patches = append(r.patches, p)
}

// inPlane reports whether noise can account for the difference between a triangle's normal and a patch's. It tilts a
// long triangle much less along its length than across it.
func (m *mesh) inPlane(t, largest uint32, normal vec) bool {
	const leeway = 1.4 // two corners may have moved opposite ways
	f := &m.facets[t]
	hinge := f.normal().cross(normal)
	bend, noise := hinge.dot(hinge), float64(f.tilt+m.facets[largest].tilt)*leeway
	if bend > noise*noise || bend == 0 || f.area == 0 {
		return bend <= noise*noise
	}
	way := hinge.cross(normal) // its length is the bend
	rise := func(t uint32) float64 {
		a, b, c := m.corners(t)
		u, v := b.sub(a).dot(way), c.sub(a).dot(way)
		return max(u, v, 0) - min(u, v, 0)
	}
	return 1/rise(t)+1/rise(largest) >= 1/(leeway*m.Tolerance)
}

// outline lists a patch's links, and the vertices that should lie on its face's surface.
func (r *region) outline(p uint32) {
	own, first := r.trianglesOf(p), len(r.links)
	r.border = r.border[:0]
	for _, t := range own {
		for h := 3 * t; h < 3*t+3; h++ {
			other := r.patchAcross(h)
			if other != p {
				r.border = append(r.border, h)
			}
			if other != p && other != none {
				r.links = append(r.links, link{other, float32(r.length(h))})
			}
		}
	}
	switch links := r.links[first:]; {
	case len(own) == 1:
		r.points = append(r.points, r.Corners[3*own[0]:][:3]...)
	case len(links) > 0 || r.patches[p].warped:
		r.listCorners(p, betweenTwo(links))
	}
	r.patches[p+1].links, r.patches[p+1].points = uint32(len(r.links)), uint32(len(r.points))
}

// listCorners lists the vertices at which a patch's border turns. One that is in the middle of a side lies on a chord,
// and not on the surface. Nor do those that cutting a mesh leaves within a strip, so of a strip it lists only the ends
// of its links, if they are four.
func (r *region) listCorners(p uint32, isStrip bool) {
	for _, h := range r.border {
		from, to := r.Ends(h)
		r.kinks[from], r.kinks[to] = kink{}, kink{}
	}
	for _, h := range r.border {
		from, to := r.Ends(h)
		step := r.point(to).sub(r.point(from))
		k := 1 / step.len()
		r.kinks[from].add(step.times(k), k*r.Tolerance)
		r.kinks[to].add(step.times(-k), k*r.Tolerance)
	}
	own, mark := &r.patches[p], r.newMark()
	for _, linked := range [...]bool{true, false} {
		if isStrip && len(r.points) >= int(own.points)+4 {
			return
		}
		for _, h := range r.border {
			// A thin triangle may have come from the next face, for its normal says little.
			f := &r.facets[h/3]
			if f.area == 0 && own.area > 0 || f.tilt > 4*own.tilt || linked != (r.across[h] != none) {
				continue
			}
			from, to := r.Ends(h)
			for _, v := range [...]uint32{from, to} {
				if r.vertexMarks[v] != mark && r.kinks[v].turns() {
					r.vertexMarks[v], r.points = mark, append(r.points, v)
				}
			}
		}
	}
}

// A kink sums the ways from a vertex to its neighbours on a border, and how far noise may have turned them.
type kink struct{ x, y, z, noise float32 }

func (k *kink) add(way vec, noise float64) {
	*k = kink{k.x + float32(way.x), k.y + float32(way.y), k.z + float32(way.z), k.noise + float32(min(noise, mostTilt))}
}

func (k *kink) turns() bool { return k.x*k.x+k.y*k.y+k.z*k.z > 4*k.noise*k.noise }

// patchAcross returns the patch that a half-edge leads to, or none.
func (r *region) patchAcross(h uint32) uint32 {
	if g := r.across[h]; g != none {
		return r.patchOf[g/3]
	}
	return none
}

// betweenTwo reports whether some links lead to exactly two patches.
func betweenTwo(links []link) bool {
	second := slices.IndexFunc(links, func(l link) bool { return l.to != links[0].to })
	third := func(l link) bool { return l.to != links[0].to && l.to != links[second].to }
	return second >= 0 && !slices.ContainsFunc(links, third)
}
