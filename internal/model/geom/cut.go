package geom

import (
	"iter"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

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

	cutter   *cutter
	noise    float64
	classes  *classes
	classOf  []uint32 // each vertex's
	segments kept[[]feature.Segment]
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
	c := cutter{m.Deformed(), planes, *toWorld}
	if parts := c.cut(everyBody); parts != nil {
		return NewMesh(parts)
	}
	return nil
}

// Drop says that a mesh which Cut has returned is no longer kept.
func (m *Mesh) Drop() {
	for _, p := range m.Parts() {
		p.Cut.dropped.Store(true)
	}
}

// A cutter cuts a mesh with some planes.
type cutter struct {
	mesh    *Mesh
	planes  []spatial.Row
	toWorld spatial.Affine
}

const everyBody = -1

// cut returns the cuts of one body or of everyBody, in the order of the parts that own them.
func (c *cutter) cut(body int) (parts []*Part) {
	cuts := map[int]*Part{}
	var ids *classes
	within := c.mesh.bounds
	if body != everyBody {
		within = c.mesh.bodies().Bounds(body)
	}
	for i, plane := range c.planes {
		var slice *section.Slice
		for t := range c.crossed(plane, within) {
			if own := c.mesh.bodies().Of(t.Part, t.Triangle); own < 0 || body != everyBody && own != body {
				continue
			}
			if ids == nil {
				ids = &classes{labels: c.mesh.bodies().labels, numbers: map[string]uint32{}}
			}
			if slice == nil {
				slice = section.NewSlice(c.mesh.bodies().Bodies, plane, ids.common)
			}
			slice.Add(t, func(weights spatial.Vec) uint32 { return ids.at(c.mesh.parts[t.Part], t.Triangle, weights) })
		}
		if slice == nil {
			continue
		}
		for owner, cut := range slice.Finish(slices.Concat(c.planes[:i], c.planes[i+1:])) {
			if cuts[owner] == nil {
				cuts[owner] = c.newCut(owner, cut.Points[0], ids)
			}
			cuts[owner].addCut(&cut, i)
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(cuts)) {
		parts = append(parts, cuts[owner].finishCut())
	}
	return parts
}

// crossed yields the triangles that a plane crosses, in and near some bounds. Each is valid until the next.
func (c *cutter) crossed(plane spatial.Row, within spatial.Bounds) iter.Seq[*section.Crossed] {
	m := c.mesh
	return func(yield func(*section.Crossed) bool) {
		var t section.Crossed
		for part := range m.partsAt(plane, &within) {
			p, local := m.parts[part], plane
			slack, reach := p.Slack(&c.toWorld), within.Box(p.Origin)
			local.W = plane.At(p.Origin) + slack
			crosses := func(box *spatial.Box) bool { return reach.Overlaps(box) && local.Crosses(new(box.Bounds())) }
			if !p.canBeCut() || !crosses(&p.Box) {
				continue
			}
			for prim := range p.Drawn.Clusters().Search(crosses) {
				i, j, k := p.Drawn.Corners(prim)
				t.Part, t.Triangle = int(part), prim
				t.Corners = [3]spatial.Vec{p.At(i).Add(p.Origin), p.At(j).Add(p.Origin), p.At(k).Add(p.Origin)}
				t.Heights = heightsOver(plane, &t.Corners, slack)
				if slices.Min(t.Heights[:]) < 0 && slices.Max(t.Heights[:]) >= 0 && !yield(&t) {
					return
				}
			}
		}
	}
}

// partsAt yields the parts that a plane may cross within some bounds.
func (m *Mesh) partsAt(plane spatial.Row, within *spatial.Bounds) iter.Seq[uint32] {
	x := m.PartIndex()
	if x == nil {
		return slices.Values([]uint32(topology.NewGroups(len(m.parts))))
	}
	reach := within.Box(x.Origin)
	plane.W = plane.At(x.Origin)
	return x.Tree.Search(func(box *spatial.Box) bool { return reach.Overlaps(box) && MayCut(plane, new(box.Bounds())) })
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

func (c *cutter) newCut(part int, origin spatial.Vec, ids *classes) *Part {
	p := c.mesh.parts[part]
	return &Part{
		Source: Source{Shape: Triangles, Origin: origin, OneSided: p.OneSided, Translucent: p.Translucent, Width: p.Width},
		Cut:    &Cut{Part: part, cutter: c, noise: p.Noise(), classes: ids},
	}
}

func (p *Part) addCut(cut *section.Cut, plane int) {
	first := uint32(len(p.Positions))
	p.Positions = slices.Grow(p.Positions, len(cut.Points))
	p.Indices = slices.Grow(p.Indices, len(cut.Triangles))
	p.Cut.Outlines = slices.Grow(p.Cut.Outlines, len(cut.Outline))
	p.Cut.classOf = append(p.Cut.classOf, cut.Classes...)
	for _, point := range cut.Points {
		p.Positions = append(p.Positions, narrow(point.Sub(p.Origin)))
	}
	for _, v := range cut.Triangles {
		p.Indices = append(p.Indices, first+v)
	}
	p.Numbers = append(p.Numbers, slices.Repeat([]uint32{uint32(plane)}, len(cut.Triangles)/3)...)
	// Rounding would tilt the normal that a sliver's corners give.
	normal := narrow(spatial.Unit(p.Cut.cutter.planes[plane].Normal()).Mul(-1))
	p.Normals = append(p.Normals, slices.Repeat([]mgl32.Vec3{normal}, len(cut.Triangles)/3)...)
	for _, line := range cut.Outline {
		for i := range line {
			line[i] += first
		}
		p.Cut.Outlines = append(p.Cut.Outlines, Outline{plane, line})
	}
}

func (p *Part) finishCut() *Part {
	p.Box, p.Elements = spatial.BoxOf(p.Positions), len(p.Numbers)
	p.Drawn = &Set{Part: p, Kind: Cap, Arity: 3, Count: p.Elements, corners: p.Indices, each: 1}
	return p
}

// cutSegments returns the segments of a cut's outlines, whose Sides are plane numbers. A segment where two caps of one
// class meet is listed once.
func (p *Part) cutSegments() (segments []feature.Segment) {
	c, same := p.Cut, topology.NewGroups(len(p.Positions))
	if c.Outlines[0].Plane != c.Outlines[len(c.Outlines)-1].Plane {
		byClass := map[uint32][]uint32{}
		for v, class := range c.classOf {
			byClass[class] = append(byClass[class], uint32(v))
		}
		for _, vertices := range byClass {
			topology.WeldNear(same, p.Positions, vertices, 2*c.noise)
		}
	}
	places := map[[2]uint32]int{}
	for _, line := range c.Outlines {
		sides := []uint32{uint32(line.Plane)}
		for n, to := range line.Vertices[1:] {
			a, b := same.Of(line.Vertices[n]), same.Of(to)
			key := unordered([2]uint32{a, b})
			if i, listed := places[key]; listed {
				segments[i].Sides = slices.Compact(slices.Concat(segments[i].Sides, sides))
			} else if a != b {
				places[key] = len(segments)
				segments = append(segments, feature.Segment{Ends: [2]uint32{a, b}, Sides: sides})
			}
		}
	}
	return segments
}
