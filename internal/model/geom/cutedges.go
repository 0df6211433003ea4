package geom

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// cutLayout finds the edges and corners of a cut.
//
// The outline is first divided at its sharp turns, which gives the edges their numbers. Then each stretch that follows
// one circle or ellipse becomes an edge. An edge that this changes is retired: it cannot be picked, and yet keeps its
// number and its segments, for saved selections hold those.
func (p *Part) cutLayout(crease float64) (d derivation) {
	d.Tolerance = p.Noise()
	d.Chains, d.Corners = feature.Chains(p.Cut.segments.get(p.cutSegments), p.At, crease, 0)
	if crease == 0 {
		return d
	}
	var plain, round []feature.Segment
	var conics []feature.Shape
	numbers, formerly := map[feature.Shape]uint32{}, map[[2]uint32]uint32{}
	for i, chain := range d.Chains {
		for n, conic := range p.conicsAlong(chain, crease) {
			ends := [2]uint32(chain.Vertices[n:])
			formerly[unordered(ends)] = uint32(i)
			if conic.Form == feature.Free {
				plain = append(plain, feature.Segment{Ends: ends, Sides: chain.Sides})
				continue
			}
			if _, known := numbers[conic]; !known {
				numbers[conic] = uint32(len(conics))
				conics = append(conics, conic)
			}
			round = append(round, feature.Segment{Ends: ends, Sides: []uint32{chain.Sides[0], numbers[conic]}})
		}
	}
	if round == nil {
		return d
	}
	plainChains, plainCorners := feature.Chains(plain, p.At, crease, 0)
	roundChains, roundCorners := feature.Chains(round, p.At, 180, 0)
	d.Corners = slices.Compact(slices.Sorted(slices.Values(append(plainCorners, roundCorners...))))
	d.conics = map[int]feature.Shape{}
	for i := range d.Chains {
		d.Chains[i].Sides = nil
	}
	for _, chain := range plainChains {
		d.adopt(chain, formerly)
	}
	for _, chain := range roundChains {
		conic := conics[chain.Sides[1]]
		chain.Sides = chain.Sides[:1]
		d.conics[d.adopt(chain, formerly)] = conic
	}
	if slices.ContainsFunc(d.Chains, feature.Chain.Retired) {
		d.formerly = formerly
	}
	return d
}

func unordered(ends [2]uint32) [2]uint32 {
	return [2]uint32{min(ends[0], ends[1]), max(ends[0], ends[1])}
}

// adopt returns the number of a chain: that of the retired one with just its segments, or else a new one.
func (d *derivation) adopt(chain feature.Chain, formerly map[[2]uint32]uint32) int {
	number := formerly[unordered([2]uint32(chain.Vertices))]
	same := len(chain.Vertices) == len(d.Chains[number].Vertices)
	for n := range chain.Vertices[1:] {
		same = same && formerly[unordered([2]uint32(chain.Vertices[n:]))] == number
	}
	if same {
		d.Chains[number].Sides = chain.Sides
		return int(number)
	}
	d.Chains = append(d.Chains, chain)
	return len(d.Chains) - 1
}

// conicsAlong returns the circle or the ellipse that each segment of a chain follows, or else a free shape.
func (p *Part) conicsAlong(chain feature.Chain, crease float64) []feature.Shape {
	conics, points := make([]feature.Shape, len(chain.Vertices)-1), make([]spatial.Vec, len(chain.Vertices))
	if len(chain.Sides) > 1 { // two caps meet there
		return conics
	}
	for i, v := range chain.Vertices {
		points[i] = p.At(v)
	}
	for i := range conics {
		conics[i] = p.conicAt(points[i].Add(points[i+1]).Mul(0.5), int(chain.Sides[0]), crease)
	}
	// A circle stays whole, though it may run over several faces.
	several := slices.ContainsFunc(conics, func(c feature.Shape) bool { return c != conics[0] })
	slanted := slices.ContainsFunc(conics, func(c feature.Shape) bool { return c.Form == feature.Ellipse })
	if several && !slanted && points[0] == points[len(conics)] && feature.FitChain(points, p.Noise()).Form == feature.Arc {
		clear(conics)
	}
	return conics
}

// conicAt returns what one of the planes makes of the face that a point of a cut's outline is on.
func (p *Part) conicAt(point spatial.Vec, plane int, crease float64) feature.Shape {
	const noises = 16 // how far welding and straightening may have moved the outline
	c, least := p.Cut.cutter, noises*p.Noise()
	point = point.Add(p.Origin)
	reach := spatial.Vec{least, least, least}
	var nearest *Part
	var triangle uint32
	for t := range c.crossed(c.planes[plane], spatial.Bounds{Min: point.Sub(reach), Max: point.Add(reach)}) {
		from, to := t.Ends()
		along := to.Sub(from)
		share := min(max(point.Sub(from).Dot(along)/max(along.LenSqr(), math.SmallestNonzeroFloat64), 0), 1)
		if gap := from.Add(along.Mul(share)).Sub(point).Len(); gap < least {
			least, nearest, triangle = gap, c.mesh.parts[t.Part], t.Triangle
		}
	}
	if nearest == nil || !nearest.HasFeatures() {
		return feature.Shape{}
	}
	f := nearest.Features(crease)
	face := f.Surface(f.Faces.Index(Face, triangle))
	if face == nil {
		return feature.Shape{}
	}
	face.Centre = face.Centre.Add(nearest.Origin.Sub(p.Origin))
	local := c.planes[plane]
	local.W = local.At(p.Origin)
	if conic, ok := face.Cut(local, point.Sub(p.Origin)); ok {
		return conic
	}
	return feature.Shape{}
}

// retiredPositions returns the positions in Clusters of the segments of a cut's retired edges from first to before end.
func (s *Set) retiredPositions(first, end int) (positions []uint32) {
	if s.Kind != Edge || s.Features == nil || s.Features.derived().formerly == nil {
		return nil
	}
	d := s.Features.derived()
	if !slices.ContainsFunc(d.Chains[min(first, len(d.Chains)):min(end, len(d.Chains))], feature.Chain.Retired) {
		return nil
	}
	for at, prim := range s.Clusters().Order {
		a, b, _ := s.Corners(prim)
		if number := int(d.formerly[unordered([2]uint32{a, b})]); number >= first && number < end {
			positions = append(positions, uint32(at))
		}
	}
	return positions
}
