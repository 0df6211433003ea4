package draft

import "github.com/vkpick/vkpick/scene"

// Top is the Parent of a top-level node.
const Top = -1

// A Model is a file's content, not yet in a scene.
type Model struct {
	Nodes   []Node // parents before their children
	Cameras []Camera
}

// A Node is a node to be made.
type Node struct {
	scene.Spec
	Parent int // a place in Model.Nodes, or Top
}

// A Camera is a named camera in the model's space.
type Camera struct {
	Name string
	scene.Camera
}

// Add appends a node, whose key is its place, and returns that place.
func (m *Model) Add(name string, parent int, limits *Limits) (int, error) {
	place := len(m.Nodes)
	if place >= limits.Nodes {
		return 0, Over("Nodes", limits.Nodes, "nodes")
	}
	m.Nodes = append(m.Nodes, Node{scene.Spec{Name: name, Key: uint64(place)}, parent})
	return place, nil
}
