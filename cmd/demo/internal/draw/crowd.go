package draw

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/scenes"
	"github.com/vkpick/vkpick/scene"
)

// An instance is what mesh.vert reads of an object.
type instance struct {
	rows [3]mgl32.Vec4
	id   uint32
	glow float32
}

// A batch is the instances of one mesh.
type batch struct {
	*mesh
	first, count int
}

// A crowd is some of a model's objects, ready to draw.
type crowd struct {
	instances  stream
	batches    []batch
	primitives int
}

// gather makes a crowd of the objects that pass a test.
func (m *Model) gather(c *crowd, wanted func(*scene.Object) bool) {
	var order []*scene.Mesh
	members := map[*scene.Mesh][]instance{}
	for i := range m.objects {
		if o := &m.objects[i]; wanted(o) {
			if members[o.Mesh] == nil {
				order = append(order, o.Mesh)
			}
			members[o.Mesh] = append(members[o.Mesh], m.instanceOf(i))
		}
	}
	var instances []instance
	c.batches, c.primitives = c.batches[:0], 0
	for _, source := range order {
		b := batch{m.meshes[source], len(instances), len(members[source])}
		c.batches, c.primitives = append(c.batches, b), c.primitives+b.count*b.primitives
		instances = appendSpread(instances, members[source], 1)
	}
	m.note(c.instances.write(m.Device, wordsOf(instances)))
}

// instanceOf gives object i the ID i+1.
func (m *Model) instanceOf(i int) instance {
	o := &m.objects[i]
	t := m.space.fromWorld().Mul4(o.Transform).Mul4(m.meshes[o.Mesh].toWorld())
	in := instance{rows: [3]mgl32.Vec4{single4(t.Row(0)), single4(t.Row(1)), single4(t.Row(2))}, id: uint32(i + 1)}
	if m.harbour != nil && o.Key == scenes.HarbourGlow {
		in.glow = 1
	}
	return in
}

// A slice is one of some equal shares of a crowd.
type slice struct{ index, of int }

var whole = slice{0, 1}

func (s slice) share(n int) (first, count int) {
	first = n * s.index / s.of
	return first, n*(s.index+1)/s.of - first
}
