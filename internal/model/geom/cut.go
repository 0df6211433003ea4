package geom

import (
	"iter"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/section"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A Cut marks a part made by cutting another part with section planes. Its triangles are the caps, each
// numbered by its plane, and its edges and vertices are the outline.
type Cut struct {
	// Part is the index, in its mesh, of the part that was cut.
	Part     int
	Outlines []Outline

	segments []feature.Segment // the Sides of each are plane numbers
	noise    float64
	dropped  atomic.Bool
}

// An Outline is a polyline in one plane. If it is closed, it ends with its first vertex.
type Outline struct {
	Plane    int
	Vertices []uint32
}

// Cut returns a mesh of the caps and outlines where the planes, given in the mesh's space, cut m. It returns
// nil if they cut nothing. The planes measure distances in the space that toWorld maps to.
func (m *Mesh) Cut(planes []spatial.Row, toWorld *spatial.Affine) *Mesh {
	m = m.Deformed()
	cuts := map[int]*Part{}
	for i, plane := range planes {
		for owner, slice := range m.slice(plane, toWorld) {
			for j, other := range planes {
				if j != i {
					slice.Trim(other)
				}
			}
			if cut := slice.Finish(); len(cut.Outline) > 0 {
				if cuts[owner] == nil {
					cuts[owner] = m.newCut(owner, cut.Points[0])
				}
				cuts[owner].addCut(&cut, i)
			}
		}
	}
	if len(cuts) == 0 {
		return nil
	}
	var parts []*Part
	for _, owner := range slices.Sorted(maps.Keys(cuts)) {
		parts = append(parts, cuts[owner].finishCut())
	}
	return NewMesh(parts)
}

// Drop says that a mesh which Cut has returned is no longer kept.
func (m *Mesh) Drop() {
	for _, p := range m.Parts() {
		p.Cut.dropped.Store(true)
	}
}

func crossedBy(plane spatial.Row) func(*spatial.Box) bool {
	return func(box *spatial.Box) bool { return plane.Crosses(new(box.Bounds())) }
}

// partsAt yields the parts that a plane may cross.
func (m *Mesh) partsAt(plane spatial.Row) iter.Seq[uint32] {
	if x := m.PartIndex(); x != nil {
		plane.W = plane.At(x.Origin)
		return x.Tree.Search(func(box *spatial.Box) bool { return MayCut(plane, new(box.Bounds())) })
	}
	return slices.Values([]uint32(topology.NewGroups(len(m.parts))))
}

// slice returns where a plane crosses triangles, by the part that owns them.
func (m *Mesh) slice(plane spatial.Row, toWorld *spatial.Affine) map[int]*section.Slice {
	found := map[int]*section.Slice{}
	for part := range m.partsAt(plane) {
		p, local := m.parts[part], plane
		slack := p.Slack(toWorld)
		local.W = plane.At(p.Origin) + slack
		if !p.canBeCut() || !crossedBy(local)(&p.Box) {
			continue
		}
		for t := range p.Drawn.Clusters().Search(crossedBy(local)) {
			i, j, k := p.Drawn.Corners(t)
			corners := [3]spatial.Vec{p.At(i).Add(p.Origin), p.At(j).Add(p.Origin), p.At(k).Add(p.Origin)}
			heights := heightsOver(plane, &corners, slack)
			if slices.Min(heights[:]) >= 0 || slices.Max(heights[:]) < 0 {
				continue
			}
			owner, sign := m.solid(int(part), t)
			if found[owner] == nil {
				found[owner] = section.NewSlice(plane, corners[0], m.parts[owner].Noise())
			}
			found[owner].Add(&corners, heights, sign)
		}
	}
	return found
}

// heightsOver returns the heights of three corners over a plane. Those within the slack of it are on it.
func heightsOver(plane spatial.Row, corners *[3]spatial.Vec, slack float64) (heights spatial.Vec) {
	for i, corner := range corners {
		if height := plane.At(corner); math.Abs(height) > slack {
			heights[i] = height
		}
	}
	return heights
}

func (m *Mesh) newCut(part int, origin spatial.Vec) *Part {
	p := m.parts[part]
	return &Part{
		Source: Source{Shape: Triangles, Origin: origin, OneSided: p.OneSided, Translucent: p.Translucent, Width: p.Width},
		Cut:    &Cut{Part: part, noise: p.Noise()},
	}
}

func (p *Part) addCut(cut *section.Cut, plane int) {
	first := uint32(len(p.Positions))
	for _, point := range cut.Points {
		p.Positions = append(p.Positions, narrow(point.Sub(p.Origin)))
	}
	for _, v := range cut.Triangles {
		p.Indices = append(p.Indices, first+v)
	}
	p.Numbers = append(p.Numbers, slices.Repeat([]uint32{uint32(plane)}, len(cut.Triangles)/3)...)
	for _, line := range cut.Outline {
		for i := range line {
			line[i] += first
		}
		p.Cut.Outlines = append(p.Cut.Outlines, Outline{plane, line})
	}
}

// finishCut lists the segments of the outlines. A segment where two caps meet is listed once.
func (p *Part) finishCut() *Part {
	c, same := p.Cut, topology.NewGroups(len(p.Positions))
	if c.Outlines[0].Plane != c.Outlines[len(c.Outlines)-1].Plane {
		topology.WeldNear(same, p.Positions, slices.Clone(same), 2*c.noise)
	}
	places := map[[2]uint32]int{}
	for _, line := range c.Outlines {
		sides := []uint32{uint32(line.Plane)}
		for n, to := range line.Vertices[1:] {
			a, b := same.Of(line.Vertices[n]), same.Of(to)
			key := [2]uint32{min(a, b), max(a, b)}
			if i, listed := places[key]; listed {
				c.segments[i].Sides = slices.Compact(slices.Concat(c.segments[i].Sides, sides))
			} else if a != b {
				places[key] = len(c.segments)
				c.segments = append(c.segments, feature.Segment{Ends: [2]uint32{a, b}, Sides: sides})
			}
		}
	}
	p.Box, p.Elements = spatial.BoxOf(p.Positions), len(p.Numbers)
	p.Drawn = &Set{Part: p, Kind: Cap, Arity: 3, Count: p.Elements, corners: p.Indices, each: 1}
	return p
}
