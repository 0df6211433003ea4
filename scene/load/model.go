package load

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/metadata"
)

// A Model is a file that has been loaded.
//
// The key of each node is its index in a glTF, or else its place among the objects, groups or
// solids of the file, from 0.
type Model struct {
	// Scene holds the model.
	Scene *scene.Scene
	// Nodes are the top-level nodes, in the file's order.
	Nodes []*scene.Node
	// Cameras are those of the chosen glTF scene, in the order of the hierarchy.
	Cameras []Camera
	// Clips are a glTF's animations, in the file's order. A damaged animation is nil, and has a warning.
	Clips []*scene.Clip
	// Rig plays the clips on this model's nodes. It is nil if there are no clips.
	Rig *scene.Rig
	// Warnings say what was odd or left out. Each is one line, names the file and is safe to print.
	Warnings []string
	// Triangles, Lines and Points count what the file states, once for each node and instance
	// that shows it. A polygon of n corners is n-2 triangles, Lines counts segments, and Points counts balls and
	// splats too.
	Triangles, Lines, Points int
	// Up is the direction that the format takes for up: +z for LAS, -y for a PLY of splats, and otherwise +y. The
	// coordinates are the file's own.
	Up mgl64.Vec3
	// FeatureLabels lists the labels of the file's sets of feature IDs, sorted.
	FeatureLabels []string

	tables []*metadata.Table
	extras map[*scene.Node]json.RawMessage
}

// Properties returns the row of EXT_structural_metadata for one of the model's feature IDs, as an object with
// a member for each property, or nil if it has none. The JSON is one line that is safe to print.
func (m *Model) Properties(id scene.FeatureID) json.RawMessage {
	if m == nil || id.Key == 0 || id.Key > uint64(len(m.tables)) {
		return nil
	}
	return m.tables[id.Key-1].Row(id.ID)
}

// A Camera is one of a file's cameras, placed in the model's space. Its Target is one unit
// ahead of its Eye.
type Camera struct {
	Name string
	scene.Camera
}

// build makes the nodes apart from the scene and links them last, so that a fault in the file
// is found before any query can see them.
func build(d *draft.Model, parent *scene.Node) (*Model, error) {
	alone := parent == nil
	if alone {
		parent = scene.New().Root()
	}
	m := &Model{Scene: parent.Scene(), FeatureLabels: slices.Sorted(maps.Keys(d.Labels)), tables: d.Tables}
	m.Up = cmp.Or(d.Up, draft.UpY)
	if m.Scene == nil {
		return nil, errors.New("the Parent was not made by a scene")
	}
	if err := m.attach(parent, m.makeNodes(d)); err != nil {
		return nil, err
	}
	if alone { // the scene holds only this model, so an error in posing it is the file's
		if err := m.Scene.Update(); err != nil {
			return nil, err
		}
	}
	for _, c := range d.Cameras {
		m.Cameras = append(m.Cameras, Camera(c))
	}
	m.count(d.Nodes)
	return m, nil
}

// attach links the top-level nodes to a parent, unless err, the error of making them, is set. After any error it
// removes them.
func (m *Model) attach(parent *scene.Node, err error) error {
	for i := 0; i < len(m.Nodes) && err == nil; i++ {
		err = parent.Attach(m.Nodes[i])
	}
	for i := 0; i < len(m.Nodes) && err != nil; i++ {
		_ = m.Nodes[i].Remove() // fails only if the node is gone already
	}
	return err
}

func (m *Model) makeNodes(from *draft.Model) error {
	nodes := make([]*scene.Node, len(from.Nodes))
	for i := range from.Nodes {
		d, add := &from.Nodes[i], m.Scene.NewNode
		if d.Parent != draft.Top {
			add = nodes[d.Parent].Add
		}
		var err error
		nodes[i], err = add(d.Spec)
		if err != nil {
			return err
		}
		if d.Parent == draft.Top {
			m.Nodes = append(m.Nodes, nodes[i])
		}
		if d.Extras != nil {
			if m.extras == nil {
				m.extras = map[*scene.Node]json.RawMessage{}
			}
			m.extras[nodes[i]] = d.Extras
		}
	}
	return m.rig(from, nodes)
}

func (m *Model) count(nodes []draft.Node) {
	copies := map[*scene.Mesh]int{}
	for i := range nodes {
		if n := &nodes[i]; n.Instances != nil {
			copies[n.Mesh] += len(n.Instances)
		} else {
			copies[n.Mesh]++
		}
	}
	delete(copies, nil)
	for mesh, n := range copies {
		for _, p := range mesh.Parts() {
			corners := len(p.Indices)
			if p.Indices == nil {
				corners = len(p.Positions)
			}
			switch p.Shape {
			case scene.Points, scene.Balls, scene.Splats:
				m.Points += n * corners
			case scene.Lines:
				m.Lines += n * (corners / 2)
			case scene.Polygons:
				m.Triangles += n * (corners - 2*len(p.Corners))
			default:
				m.Triangles += n * (corners / 3)
			}
		}
	}
}
