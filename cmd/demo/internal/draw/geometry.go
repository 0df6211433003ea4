package draw

import (
	"image/color"
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/scene"
)

// A vertex is what mesh.vert reads of a mesh.
type vertex struct {
	position mgl32.Vec3
	colour   color.NRGBA
	uv       [2]uint16
}

// A piece is where one part of a mesh lies in the buffers.
type piece struct {
	arity                   int // corners of a primitive
	firstVertex, firstIndex int
	primitives              int
	cutout                  cutout
	oneSided                bool
}

// A mesh is a scene's mesh in the buffers. Its vertices are in its own space.
type mesh struct {
	space
	pieces     []piece
	primitives int
}

// geometry is meshes packed for the device.
type geometry struct {
	meshes   map[*scene.Mesh]*mesh
	vertices []vertex
	indices  []uint32
	cutouts  []uint32
	points   bool // some are points
	blank    bool // none has a colour of its own
}

func pack(objects []scene.Object) *geometry {
	var sources []*scene.Mesh
	seen := map[*scene.Mesh]bool{}
	for _, o := range objects {
		if !seen[o.Mesh] {
			sources, seen[o.Mesh] = append(sources, o.Mesh), true
		}
	}
	g := &geometry{meshes: map[*scene.Mesh]*mesh{}, blank: blank(sources)}
	for _, source := range sources {
		g.meshes[source] = g.addMesh(source)
	}
	return g
}

func (g *geometry) addMesh(source *scene.Mesh) *mesh {
	m := &mesh{space: spaceAround(source.Bounds())}
	for i, part := range source.Parts() {
		p := piece{firstVertex: len(g.vertices), firstIndex: len(g.indices)}
		if p.arity, p.primitives = g.addIndices(source.Primitives(i)); p.primitives == 0 {
			continue
		}
		g.addVertices(&part, m.space, g.paintOf(&part, source.Bounds()))
		p.cutout, p.oneSided = g.addCutout(&part, g.vertices[p.firstVertex:]), part.Material.OneSided && p.arity == 3
		m.pieces, m.primitives, g.points = append(m.pieces, p), m.primitives+p.primitives, g.points || p.arity == 1
	}
	return m
}

func (g *geometry) addVertices(part *scene.Part, s space, paint func(vertex int) color.NRGBA) {
	g.vertices = slices.Grow(g.vertices, len(part.Positions))
	for i := range part.Positions {
		g.vertices = append(g.vertices, vertex{position: s.point(locate.Vertex(part, i)), colour: paint(i)})
	}
}

func (g *geometry) addIndices(primitives iter.Seq2[int, []uint32]) (arity, count int) {
	var indices []uint32
	for _, corners := range primitives {
		indices, arity, count = append(indices, corners...), len(corners), count+1
	}
	// Neighbouring triangles stay together, as they share vertices.
	g.indices = appendSpread(g.indices, indices, [4]int{1, 1, 2, 3 * 16}[arity])
	return arity, count
}

// appendSpread appends runs of items, in an order whose every stretch samples all of them.
func appendSpread[T any](list, items []T, run int) []T {
	const stride, hop = 61, 23 // coprime, so that each phase comes once
	list = slices.Grow(list, len(items))
	for phase := range stride {
		for i := phase * hop % stride * run; i < len(items); i += stride * run {
			list = append(list, items[i:min(i+run, len(items))]...)
		}
	}
	return list
}
