package draw

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
)

// A Model is a scene on the device. Its objects may move and change their poses. A new mesh has all packed again.
type Model struct {
	resources
	scene   *scene.Scene
	harbour *scenes.Harbour // nil for any other scene
	light   scene.Light     // the harbour's beam
	space   space

	up mgl64.Vec3

	packed                                 *geometry // with only the vertices that may move
	vertices, indices, cutouts, ellipsoids *gpu.Buffer
	points, splats                         bool

	objects             []scene.Object
	solids, water, beam drawList
	updates             int // counts the calls of Update, for the layers to know that they are stale
}

// NewModel puts a scene on the device. If it is the harbour, it is drawn by night.
// It may be called while another goroutine draws.
func NewModel(d *gpu.Device, s *scene.Scene, harbour *scenes.Harbour, up mgl64.Vec3) (*Model, error) {
	m := &Model{resources: resources{Device: d}, scene: s, harbour: harbour, space: space{unit: 1}, up: up}
	if harbour == nil {
		bounds, err := s.Bounds()
		m.space = spaceAround(bounds)
		m.note(err)
	}
	if err := m.Update(); err != nil {
		m.Destroy()
		return nil, err
	}
	return m, nil
}

// repack replaces the buffers with those of the objects as they are now.
func (m *Model) repack() {
	m.destroy()
	objects := m.objects
	if m.harbour == nil {
		objects = appendInvisible(objects, m.scene.Root(), false)
	}
	g := pack(objects, m.up)
	m.packed = &geometry{
		meshes: g.meshes, deforms: g.deforms, moving: g.moving, vertices: slices.Clone(g.vertices[:g.moving]),
	}
	m.points, m.splats = g.points, g.splats
	keep := own(&m.resources, (*gpu.Buffer).Destroy)
	m.vertices = keep(upload(m.Device, wordsOf(g.vertices)))
	m.indices = keep(upload(m.Device, g.indices))
	m.cutouts = keep(upload(m.Device, g.cutouts))
	m.ellipsoids = keep(upload(m.Device, wordsOf(g.ellipsoids)))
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
	isNew := func(o scene.Object) bool { return m.packed.meshes[m.packed.keyOf(&o)] == nil }
	if m.packed == nil || slices.ContainsFunc(m.objects, isNew) {
		m.repack()
	}
	if m.err != nil {
		return m.err
	}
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
	for _, c := range []*drawList{&m.solids, &m.water, &m.beam} {
		c.instances.Destroy()
		c.corners.Destroy()
	}
	m.destroy()
}
