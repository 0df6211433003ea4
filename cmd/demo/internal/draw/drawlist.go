package draw

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/scene"
)

// An instance is what mesh.vert reads of an object.
type instance struct {
	rows [3]mgl32.Vec4
	id   uint32
	glow float32
}

// A batchKey is a mesh under one variant of its program.
type batchKey struct {
	*mesh
	variant uint32
}

// A batch is the instances that share a batchKey.
type batch struct {
	batchKey
	first, count int
}

// A drawList is some of a model's objects, in batches that are ready to draw.
type drawList struct {
	instances  stream
	batches    []batch
	primitives int

	// swarming has the mesh of each object with balls or splats, and corners has its instance for each of a quad's.
	swarming []*mesh
	corners  stream
}

// gather fills a draw list with the objects that wanted accepts. variant may be nil.
func (m *Model) gather(c *drawList, wanted func(*scene.Object) bool, variant func(*scene.Object) uint32) {
	var order []batchKey
	members := map[batchKey][]instance{}
	c.batches = c.batches[:0]
	c.swarming = c.swarming[:0]
	c.primitives = 0
	var corners []instance
	for i := range m.objects {
		o := &m.objects[i]
		if !wanted(o) {
			continue
		}
		l := batchKey{mesh: m.packed.meshes[m.packed.keyOf(o)]}
		if variant != nil {
			l.variant = variant(o)
		}
		if members[l] == nil {
			order = append(order, l)
		}
		in := m.instanceOf(i)
		members[l] = append(members[l], in)
		if l.swarms != nil {
			c.swarming = append(c.swarming, l.mesh)
			corners = append(corners, in, in, in, in)
		}
	}
	// Small things tend to stand before large ones, and what they hide is then not shaded.
	slices.SortStableFunc(order, func(a, b batchKey) int { return cmp.Compare(a.unit, b.unit) })
	var instances []instance
	for _, l := range order {
		b := batch{l, len(instances), len(members[l])}
		c.batches = append(c.batches, b)
		c.primitives += b.count * b.primitives
		instances = appendSpread(instances, members[l], 1)
	}
	m.note(c.instances.write(m.Device, wordsOf(instances)))
	m.note(c.corners.write(m.Device, wordsOf(corners)))
}

// instanceOf gives object i the ID i+1.
func (m *Model) instanceOf(i int) instance {
	o := &m.objects[i]
	t := m.space.fromWorld().Mul4(o.Transform).Mul4(m.packed.meshes[m.packed.keyOf(o)].toWorld())
	in := instance{rows: [3]mgl32.Vec4{single4(t.Row(0)), single4(t.Row(1)), single4(t.Row(2))}, id: uint32(i + 1)}
	if m.harbour != nil && o.Key == scenes.HarbourGlow {
		in.glow = 1
	}
	return in
}

// A slice is one of several equal parts of a draw list. A heavy list is drawn one slice a frame.
type slice struct{ index, of int }

var whole = slice{0, 1}

func (s slice) share(n int) (first, count int) {
	first = n * s.index / s.of
	return first, n*(s.index+1)/s.of - first
}
