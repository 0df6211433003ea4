package featurev1

// A patch holds what tells a plane from a facet of something curved.
type patch struct {
	area float32
	// steepest is its greatest bend, which is towards the patch rival, and second the greatest towards any other patch.
	steepest, second float32
	steepestTo       uint32
	// curved is the length of its borders with patches that bend again, and tangent the part of that length
	// along which it is tangent to them.
	curved, tangent float32
	several         bool // it has more than one triangle
}

func (p *patch) note(angle float32, other uint32) {
	switch {
	case other == p.steepestTo:
		p.steepest = max(p.steepest, angle)
	case angle > p.steepest:
		p.steepest, p.second, p.steepestTo = angle, p.steepest, other
	default:
		p.second = max(p.second, angle)
	}
}

// onward returns the patch's greatest bend towards any patch except from.
func (p *patch) onward(from uint32) float32 {
	if from == p.steepestTo {
		return p.second
	}
	return p.steepest
}

// runsInto reports whether p is tangent to a curved surface. Facet is the patch of that surface that p meets,
// angle the bend between the two, and next the facet's own next bend.
//
// A chord makes half the angle with the tangent that it makes with the next chord. Where the facets are
// uneven, a plane still gives itself away: it is wide, and yet bends no more than they do.
func (p *patch) runsInto(facet *patch, angle, next float32) bool {
	ratio := angle / next
	return p.area >= facet.area/2 && ratio > 0.47 && ratio < 0.53 || p.area >= 3*facet.area && ratio < 1.05
}

// tangentPlanes rewrites the sides of each bend from triangles to patches, and reports for each patch whether
// it is a plane that runs tangent into curved surfaces.
func (sp *splitter) tangentPlanes(bends []bend) []bool {
	// A bend that noise could have made says nothing of curvature.
	const clearly, mostly = 4, 0.75
	patches, planes := make([]patch, len(sp.facets)), make([]bool, len(sp.facets))
	for t := range sp.facets {
		first := sp.groups[sp.groups[t]] // earlier triangles already point at their group's root
		sp.groups[t] = first
		patches[first].area += sp.facets[t].area
		patches[first].several = int(first) != t
	}
	for i := range bends {
		b := &bends[i]
		b.sides = [2]uint32{sp.groups[b.sides[0]], sp.groups[b.sides[1]]}
		if b.sides[0] != b.sides[1] {
			patches[b.sides[0]].note(b.angle, b.sides[1])
			patches[b.sides[1]].note(b.angle, b.sides[0])
		}
	}
	for _, b := range bends {
		for side, own := range b.sides {
			other := b.sides[1-side]
			p, facet := &patches[own], &patches[other]
			if !p.several || own == other || facet.onward(own) == 0 {
				continue
			}
			length, next := float32(sp.length(b.halfEdge)), facet.onward(own)
			p.curved += length
			if next > clearly*sp.facets[other].tolerance && p.runsInto(facet, b.angle, next) {
				p.tangent += length
			}
		}
	}
	for i := range patches {
		planes[i] = patches[i].tangent > mostly*patches[i].curved
	}
	return planes
}
