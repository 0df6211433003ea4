package draft

import (
	"encoding/json"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/metadata"
)

// Top is the Parent of a top-level node.
const Top = -1

// PartBytes is about what a part costs beside its vertices and indices.
const PartBytes = 1024

// The directions that the makers of files take for up.
var (
	UpY   = mgl64.Vec3{0, 1, 0}
	DownY = mgl64.Vec3{0, -1, 0}
	UpZ   = mgl64.Vec3{0, 0, 1}
)

// A Model is a file's content, not yet in a scene.
type Model struct {
	Nodes   []Node // parents before their children
	Cameras []Camera
	Up      mgl64.Vec3 // zero is UpY
	// Clips has nil for a clip that is left out. A track's Node indexes Animated, which holds indices into Nodes.
	Clips    []*scene.Clip
	Animated []int
	// Tables holds the property tables, with nil for one that is left out. The Key of a set of feature IDs is the
	// index of its table plus 1.
	Tables []*metadata.Table
	Labels map[string]bool // of the sets of feature IDs
}

// OneMesh returns the model of a file that has no hierarchy.
func OneMesh(up mgl64.Vec3, parts ...scene.Part) (*Model, error) {
	mesh, err := scene.NewMesh(parts...)
	if err != nil {
		return nil, err
	}
	return &Model{Nodes: []Node{{Spec: scene.Spec{Mesh: mesh}, Parent: Top}}, Up: up}, nil
}

// NoteLabel adds to Labels.
func (m *Model) NoteLabel(label string) {
	if m.Labels == nil {
		m.Labels = map[string]bool{}
	}
	m.Labels[label] = true
}

// A Node is a node to be made.
type Node struct {
	scene.Spec
	Parent int // an index into Model.Nodes, or Top
	Extras json.RawMessage

	Skin         *Skin
	MorphWeights []float64
}

// A Skin is a scene.Skin whose joints are indices into Model.Nodes.
type Skin struct {
	Joints       []int
	InverseBinds []mgl64.Mat4
}

// A Camera is a named camera in the model's space.
type Camera struct {
	Name string
	scene.Camera
}

// Add appends a node, whose key is its index, and returns that index.
func (m *Model) Add(name string, parent int, limits *Limits) (int, error) {
	place := len(m.Nodes)
	if place >= limits.Nodes {
		return 0, Over("Nodes", limits.Nodes, "nodes")
	}
	m.Nodes = append(m.Nodes, Node{Spec: scene.Spec{Name: name, Key: uint64(place)}, Parent: parent})
	return place, nil
}
