package draw

import (
	"image/color"
	"iter"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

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
	part                    int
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
	swarms     []swarm
	primitives int
	source     *scene.Mesh // whose positions the buffers have
}

// A meshKey names a mesh in the buffers. One that deforms is there once for each node that shows it.
type meshKey struct {
	rest *scene.Mesh
	node *scene.Node
}

// geometry is meshes packed for the device.
type geometry struct {
	meshes     map[meshKey]*mesh
	deforms    map[*scene.Mesh]bool // by the mesh at rest
	moving     int                  // how many vertices, at the start, are of meshes that deform
	vertices   []vertex
	indices    []uint32
	cutouts    []uint32
	ellipsoids []ellipsoid
	up         mgl64.Vec3 // along which uncoloured points change colour
	splats     bool       // some are splats
	points     bool       // some are points
	blank      bool       // none has a colour of its own
}

func pack(objects []scene.Object, up mgl64.Vec3) *geometry {
	g := &geometry{meshes: map[meshKey]*mesh{}, deforms: map[*scene.Mesh]bool{}, up: up}
	movesVertices := func(p scene.Part) bool { return p.Joints != nil || p.Morphs != nil }
	for _, o := range objects {
		rest := o.Mesh.Rest()
		if _, known := g.deforms[rest]; !known {
			g.deforms[rest] = slices.ContainsFunc(rest.Parts(), movesVertices)
		}
	}
	g.blank = blank(slices.Collect(maps.Keys(g.deforms)))
	add := func(deforming bool) {
		for i := range objects {
			if key := g.keyOf(&objects[i]); g.meshes[key] == nil && g.deforms[key.rest] == deforming {
				g.meshes[key] = g.addMesh(objects[i].Mesh)
			}
		}
	}
	add(true)
	g.moving = len(g.vertices)
	add(false)
	return g
}

func (g *geometry) keyOf(o *scene.Object) meshKey {
	if rest := o.Mesh.Rest(); g.deforms[rest] {
		return meshKey{rest, o.Path.Node()}
	}
	return meshKey{rest: o.Mesh}
}

// pose moves the vertices of the objects whose pose is new, and reports whether there are any.
func (g *geometry) pose(objects []scene.Object) (moved bool) {
	for i := 0; i < len(objects) && g.moving > 0; i++ {
		m := g.meshes[g.keyOf(&objects[i])]
		if m.source == objects[i].Mesh {
			continue
		}
		m.source = objects[i].Mesh
		m.space = spaceAround(objects[i].Mesh.Bounds())
		moved = true
		parts := m.source.Parts()
		for _, p := range m.pieces {
			for v := range parts[p.part].Positions {
				g.vertices[p.firstVertex+v].position = m.point(locate.Vertex(&parts[p.part], v))
			}
		}
	}
	return moved
}

func (g *geometry) addMesh(source *scene.Mesh) *mesh {
	m := &mesh{space: spaceAround(source.Bounds()), source: source}
	for i, part := range source.Parts() {
		paint := g.paintOf(&part, source.Bounds())
		if part.Shape == scene.Balls || part.Shape == scene.Splats {
			added := g.addEllipsoids(&part, source.Primitives(i), m.space, paint)
			m.swarms = append(m.swarms, added)
			m.primitives += ellipsoidCost * added.count
			g.splats = g.splats || !added.solid
			continue
		}
		p := piece{part: i, firstVertex: len(g.vertices), firstIndex: len(g.indices)}
		p.arity, p.primitives = g.addIndices(source.Primitives(i))
		if p.primitives == 0 {
			continue
		}
		g.addVertices(&part, m.space, paint)
		p.cutout = g.addCutout(&part, g.vertices[p.firstVertex:])
		p.oneSided = part.Material.OneSided && p.arity == 3
		m.pieces = append(m.pieces, p)
		m.primitives += p.primitives
		g.points = g.points || p.arity == 1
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
		indices = append(indices, corners...)
		arity = len(corners)
		count++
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
