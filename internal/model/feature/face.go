package feature

import "slices"

// A face is some patches of a region, and the surface that they lie on.
type face struct {
	round
	patches []uint32 // empty once it is dissolved, or another has taken it over
	// tolerance is how far its vertices may be from the surface.
	tolerance float64
	strength  float64 // see region.strength
	carriedOn bool    // see region.sequels
	tested    uint32  // the mark of the last round of growing that tried to take it over
}

// claim adds a face to the region, and ends those whose patches it has.
func (r *region) claim(f face) {
	for _, p := range f.patches {
		if old := r.patches[p].face; old != none {
			r.faces[old].patches = nil
		}
		r.patches[p].face = uint32(len(r.faces))
	}
	r.faces = append(r.faces, f)
}

func (r *region) dissolve(f *face) {
	for _, p := range f.patches {
		r.patches[p].face = none
	}
	f.patches = nil
}

// withFace returns the patches of p's face, or p alone if it has none. The next call may overwrite them.
func (r *region) withFace(p uint32) []uint32 {
	if f := r.patches[p].face; f != none {
		return r.faces[f].patches
	}
	r.one[0] = p
	return r.one[:]
}

// enlist marks the patches of a face as members, and returns the mark.
func (r *region) enlist(f *face) uint32 {
	mark := r.newMark()
	for _, p := range f.patches {
		r.patches[p].member = mark
	}
	return mark
}

// groups returns the patches that have no face, in groups that are linked. The next call overwrites them.
func (r *region) groups() (groups [][]uint32) {
	mark, all := r.newMark(), slices.Grow(r.grouped[:0], len(r.patches))
	for first := range r.count() {
		if own := &r.patches[first]; own.face != none || own.mark == mark {
			continue
		}
		start := len(all)
		r.patches[first].mark, all = mark, append(all, first)
		for next := start; next < len(all); next++ {
			for _, l := range r.linksOf(all[next]) {
				if other := &r.patches[l.to]; other.face == none && other.mark != mark {
					other.mark, all = mark, append(all, l.to)
				}
			}
		}
		groups = append(groups, slices.Clip(all[start:]))
	}
	r.grouped = all
	return groups
}

func (r *region) area(patches []uint32) (sum float64) {
	for _, p := range patches {
		sum += float64(r.patches[p].area)
	}
	return sum
}

// likeness returns the ratio of the smaller patch's area to the larger's.
func (r *region) likeness(p, q uint32) float64 {
	a, b := float64(r.patches[p].area), float64(r.patches[q].area)
	return min(a, b) / (max(a, b) + tiny)
}

// turn returns about how far the normals of some patches turn from one side to the other.
func (r *region) turn(patches []uint32) (most float64) {
	from := r.patches[patches[0]].normal()
	for range 2 {
		far := from
		for _, p := range patches {
			own := &r.patches[p]
			if turn := own.normal().sub(from).len(); turn > most && own.area > 0 {
				most, far = turn, own.normal()
			}
		}
		from = far
	}
	return most
}

// markVertices marks a patch's vertices, and returns how many were not marked yet.
func (r *region) markVertices(p, mark uint32) (fresh int) {
	for _, v := range r.pointsOf(p) {
		if r.vertexMarks[v] != mark {
			r.vertexMarks[v] = mark
			fresh++
		}
	}
	return fresh
}

// density returns how many triangles some patches have for each vertex: up to 1 in one band, and 4/3 in two.
func (r *region) density(patches []uint32) float64 {
	mark, triangles, vertices := r.newMark(), 0, 0
	for _, p := range patches {
		triangles += len(r.trianglesOf(p))
		vertices += r.markVertices(p, mark)
	}
	return float64(triangles) / float64(vertices)
}
