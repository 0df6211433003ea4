package draw

import (
	"slices"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
)

// A Model is a scene on the device. Its objects may move and change their poses, but it must gain no mesh.
type Model struct {
	resources
	scene   *scene.Scene
	harbour *scenes.Harbour // nil for any other scene
	light   scene.Light     // the harbour's beam
	space   space

	packed                     *geometry // with only the vertices that may move
	vertices, indices, cutouts *gpu.Buffer
	points                     bool

	objects             []scene.Object
	solids, water, beam drawList
	updates             int // counts the calls of Update, for the layers to know that they are stale
}

// NewModel puts a scene on the device. If it is the harbour, it is drawn by night.
// It may be called while another goroutine draws.
func NewModel(d *gpu.Device, s *scene.Scene, harbour *scenes.Harbour) (*Model, error) {
	m := &Model{resources: resources{Device: d}, scene: s, harbour: harbour, space: space{unit: 1}}
	objects, err := s.AppendObjects(nil)
	m.note(err)
	if harbour == nil {
		objects = appendInvisible(objects, s.Root(), false)
		bounds, err := s.Bounds()
		m.space = spaceAround(bounds)
		m.note(err)
	}
	g := pack(objects)
	m.packed = &geometry{
		meshes: g.meshes, deforms: g.deforms, moving: g.moving, vertices: slices.Clone(g.vertices[:g.moving]),
	}
	m.points = g.points
	keep := own(&m.resources, (*gpu.Buffer).Destroy)
	m.vertices = keep(upload(d, wordsOf(g.vertices)))
	m.indices = keep(upload(d, g.indices))
	m.cutouts = keep(upload(d, g.cutouts))
	if err := m.Update(); err != nil {
		m.Destroy()
		return nil, err
	}
	return m, nil
}

// appendInvisible appends an object for each invisible mesh at or below a node, as a clip may show it later.
func appendInvisible(objects []scene.Object, n *scene.Node, invisible bool) []scene.Object {
	spec := n.Spec()
	invisible = invisible || spec.Status == scene.Invisible
	if invisible && spec.Mesh != nil {
		objects = append(objects, scene.Object{Path: n.Paths()[0], Mesh: spec.Mesh})
	}
	for _, child := range n.Children() {
		objects = appendInvisible(objects, child, invisible)
	}
	return objects
}

// Update takes the objects' places and poses from the scene again. No frame that draws the model may be running.
func (m *Model) Update() (err error) {
	m.objects, err = m.scene.AppendObjects(m.objects[:0])
	if err != nil {
		return err
	}
	// The library draws the gizmo.
	m.objects = slices.DeleteFunc(m.objects, func(o scene.Object) bool { return o.Overlay })
	if m.packed.pose(m.objects) {
		m.note(overwrite(m.Device, m.vertices, wordsOf(m.packed.vertices)))
	}
	var lighting func(*scene.Object) uint32
	if m.harbour != nil {
		m.light, err = m.harbour.Beam.Light()
		m.note(err)
		lighting = m.lighting
	}
	m.gather(&m.solids, func(o *scene.Object) bool { return !m.isWater(o) && !m.isBeam(o) }, lighting)
	m.gather(&m.water, m.isWater, nil)
	m.gather(&m.beam, m.isBeam, nil)
	m.updates++
	return m.err
}

// Destroy frees the model. No frame that draws it may be running.
func (m *Model) Destroy() {
	for _, s := range []stream{m.solids.instances, m.water.instances, m.beam.instances} {
		s.Destroy()
	}
	m.destroy()
}
