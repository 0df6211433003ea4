package reference

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// runLength is how many primitives in a row share a box.
const runLength = 64

// A part is a scene.Part with the lists that queries have needed so far.
type part struct {
	scene.Part
	mesh   *scene.Mesh
	number int
	slack  float64 // see slackOf
	lists  map[listKey]*list
	wound  []primitive // see woundAlike
	// A cut has these in place of Positions and Indices.
	exact []mgl64.Vec3
	cut   map[scene.Kind][]primitive
	noise float64 // how far rounding may move a point of a cut
}

type listKey struct {
	kind   scene.Kind
	crease float64 // zero unless the elements are features
}

// A list holds all of a part's primitives as one kind, in the order of their indices.
type list struct {
	*part
	listKey
	arity      int
	primitives []primitive
	boxes      []scene.Box // of each run, without Origin
}

// A primitive is a triangle, a segment or a point.
type primitive struct {
	index    int // that a hit reports
	vertices [3]uint32
	element  uint32 // the place in the part of a triangle's face or cell
}

func partsOf(m *scene.Mesh, buffers map[uint64][]mgl32.Vec3) []*part {
	var parts []*part
	for i, p := range m.Parts() {
		slack := slackOf(p.Positions)
		if p.Buffer != nil {
			p.Positions = buffers[p.Buffer.Handle]
			slack = slackOf([]mgl32.Vec3{p.Buffer.Min, p.Buffer.Max})
		}
		next := &part{Part: p, mesh: m, number: i, slack: slack, lists: map[listKey]*list{}}
		parts = append(parts, next)
	}
	return parts
}

func (p *part) position(vertex uint32) mgl64.Vec3 {
	if p.cut != nil {
		return p.exact[vertex]
	}
	v := &p.Positions[vertex]
	return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}
}

// drawnAs returns the kind that the part has under TargetDrawn.
func (p *part) drawnAs() scene.Kind {
	if p.cut != nil {
		return scene.KindCap
	}
	switch p.Shape {
	case scene.Lines:
		return scene.KindLine
	case scene.Points, scene.Balls, scene.Splats:
		return scene.KindPoint
	case scene.Tetrahedra, scene.Hexahedra:
		return scene.KindCell
	}
	return scene.KindFace
}

// found is the table of targets: the kinds found in a part, by the kind that it is drawn as.
var found = func() map[scene.Kind][6][]scene.Kind {
	type kinds = []scene.Kind
	const face, edge, vertex, cell = scene.KindFace, scene.KindEdge, scene.KindVertex, scene.KindCell
	const line, point, capKind = scene.KindLine, scene.KindPoint, scene.KindCap
	return map[scene.Kind][6]kinds{
		face: {scene.TargetDrawn: {face}, scene.TargetFace: {face}, scene.TargetEdge: {edge},
			scene.TargetVertex: {vertex}, scene.TargetAny: {face, edge, vertex}},
		cell: {scene.TargetDrawn: {cell}, scene.TargetFace: {face}, scene.TargetCell: {cell}, scene.TargetEdge: {edge},
			scene.TargetVertex: {vertex}, scene.TargetAny: {cell, edge, vertex}},
		capKind: {scene.TargetDrawn: {capKind}, scene.TargetFace: {capKind}, scene.TargetEdge: {edge},
			scene.TargetVertex: {vertex}, scene.TargetAny: {capKind, edge, vertex}},
		line: {scene.TargetDrawn: {line}, scene.TargetEdge: {line},
			scene.TargetVertex: {vertex}, scene.TargetAny: {line, vertex}},
		point: {scene.TargetDrawn: {point}, scene.TargetVertex: {point}, scene.TargetAny: {point}},
	}
}()

func arity(k scene.Kind) int {
	switch k {
	case scene.KindFace, scene.KindCell, scene.KindCap:
		return 3
	case scene.KindEdge, scene.KindLine:
		return 2
	}
	return 1
}

// creaseOf returns the angle under which a part's elements of a kind are features, or 0.
func (s *search) creaseOf(p *part, kind scene.Kind) float64 {
	if p.drawnAs() == scene.KindFace && p.Buffer == nil || p.cut != nil && kind != scene.KindCap {
		return s.crease()
	}
	return 0
}

func (s *search) list(p *part, kind scene.Kind) *list { return p.list(kind, s.creaseOf(p, kind)) }

func (p *part) list(kind scene.Kind, crease float64) *list {
	key := listKey{kind, crease}
	if l := p.lists[key]; l != nil {
		return l
	}
	l := &list{part: p, listKey: key, arity: arity(kind)}
	switch {
	case p.cut != nil:
		l.primitives = p.cut[kind]
	case key.crease != 0:
		l.primitives = p.features(kind, key.crease)
	case kind == scene.KindEdge:
		l.primitives = p.edges()
	case kind == scene.KindVertex:
		l.primitives = p.vertices()
	default:
		l.primitives = p.drawn(kind != p.drawnAs())
	}
	slices.SortStableFunc(l.primitives, func(a, b primitive) int { return cmp.Compare(a.index, b.index) })
	for run := range slices.Chunk(l.primitives, runLength) {
		l.boxes = append(l.boxes, l.box(run))
	}
	p.lists[key] = l
	return l
}

func (l *list) box(run []primitive) scene.Box {
	first := l.position(run[0].vertices[0])
	box := scene.Box{Min: first, Max: first}
	for i := range run {
		for _, v := range run[i].vertices[:l.arity] {
			var reach mgl64.Vec3
			if l.round() {
				x, y, z := l.axesOf(v).Rows()
				reach = mgl64.Vec3{x.Len(), y.Len(), z.Len()}
			}
			for axis, x := range l.position(v) {
				box.Min[axis], box.Max[axis] = min(box.Min[axis], x-reach[axis]), max(box.Max[axis], x+reach[axis])
			}
		}
	}
	return box
}

// withIndex returns the primitives of one element.
func (l *list) withIndex(index int) []primitive {
	order := func(p primitive, index int) int { return cmp.Compare(p.index, index) }
	first, _ := slices.BinarySearchFunc(l.primitives, index, order)
	end, _ := slices.BinarySearchFunc(l.primitives, index+1, order)
	return l.primitives[first:end]
}

// drawn lists what is drawn, with the sides of cells as elements of their own if asked.
func (p *part) drawn(sides bool) []primitive {
	var all []primitive
	element, within := uint32(0), 0
	for index, vertices := range p.mesh.Primitives(p.number) {
		pieces := p.pieces(element)
		if sides {
			count := map[scene.Shape]int{scene.Tetrahedra: 4, scene.Hexahedra: 6}[p.Shape]
			index = index*count + within*count/pieces
		}
		next := primitive{index: index, element: element}
		copy(next.vertices[:], vertices)
		all = append(all, next)
		within++
		if within == pieces {
			element, within = element+1, 0
		}
	}
	return all
}

// pieces returns how many primitives an element is drawn as.
func (p *part) pieces(element uint32) int {
	switch p.Shape {
	case scene.Polygons:
		return int(p.Corners[element]) - 2
	case scene.Tetrahedra:
		return 4
	case scene.Hexahedra:
		return 12
	}
	return 1
}

func (p *part) indices() []uint32 {
	if p.Indices != nil {
		return p.Indices
	}
	inOrder := make([]uint32, len(p.Positions))
	for i := range inOrder {
		inOrder[i] = uint32(i)
	}
	return inOrder
}

func (p *part) vertexNumber(v uint32) int {
	if p.VertexNumbers != nil {
		return int(p.VertexNumbers[v])
	}
	return int(v)
}

func (p *part) vertices() []primitive {
	var all []primitive
	for _, v := range slices.Compact(slices.Sorted(slices.Values(p.indices()))) {
		all = append(all, primitive{index: p.vertexNumber(v), vertices: [3]uint32{v}})
	}
	return all
}

// wireframes gives each fixed shape's corners, and its edges as pairs of them.
var wireframes = map[scene.Shape]struct {
	corners int
	edges   [][2]int
}{
	scene.Triangles:  {3, [][2]int{{0, 1}, {1, 2}, {2, 0}}},
	scene.Tetrahedra: {4, [][2]int{{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}},
	scene.Hexahedra: {8, [][2]int{
		{0, 1}, {1, 2}, {2, 3}, {3, 0}, {4, 5}, {5, 6}, {6, 7}, {7, 4}, {0, 4}, {1, 5}, {2, 6}, {3, 7},
	}},
}

func (p *part) edges() []primitive {
	var all []primitive
	join := func(a, b uint32) {
		if a != b {
			all = append(all, primitive{vertices: [3]uint32{min(a, b), max(a, b)}})
		}
	}
	rest := p.indices()
	for _, corners := range p.Corners {
		for i := range corners {
			join(rest[i], rest[(i+1)%corners])
		}
		rest = rest[corners:]
	}
	for frame := wireframes[p.Shape]; len(rest) > 0; rest = rest[frame.corners:] {
		for _, e := range frame.edges {
			join(rest[e[0]], rest[e[1]])
		}
	}
	slices.SortFunc(all, func(a, b primitive) int { return slices.Compare(a.vertices[:], b.vertices[:]) })
	all = slices.Compact(all)
	for i := range all {
		all[i].index = i
	}
	return all
}
