package obj

import (
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// A tree sorts elements into objects, groups and parts.
type tree struct {
	limits *draft.Limits
	model  draft.Model

	object, node int // places in the model, or draft.Top before there is one
	material     string

	groups  map[groupKey]int
	parts   map[partKey]*part
	ofNode  map[int][]*part // in order of appearance
	current *part
}

type groupKey struct {
	object int
	name   string
}

type partKey struct {
	node     int
	shape    scene.Shape
	material string
}

type part struct {
	key      partKey
	elements draft.Elements
}

func newTree(limits *draft.Limits) tree {
	return tree{
		limits: limits, object: draft.Top, node: draft.Top,
		groups: map[groupKey]int{}, parts: map[partKey]*part{}, ofNode: map[int][]*part{},
	}
}

func (t *tree) startObject(name string) (err error) {
	t.object, err = t.model.Add(name, draft.Top, t.limits)
	t.node = t.object
	t.current = nil
	return err
}

// startGroup opens a group of the current object, or returns to one. No name is the object itself.
func (t *tree) startGroup(name string) (err error) {
	t.current = nil
	key := groupKey{t.object, name}
	if place, ok := t.groups[key]; ok {
		t.node = place
	} else if name == "" && t.object != draft.Top {
		t.node = t.object
	} else {
		t.node, err = t.model.Add(name, t.object, t.limits)
		t.groups[key] = t.node
	}
	return err
}

func (t *tree) useMaterial(name string) { t.material, t.current = name, nil }

func (t *tree) usedMaterials() map[string]bool {
	used := map[string]bool{}
	for key := range t.parts {
		used[key.material] = true
	}
	return used
}

// list returns where elements of a shape go now.
func (t *tree) list(shape scene.Shape) (*draft.Elements, error) {
	if t.current != nil && t.current.key.shape == shape {
		return &t.current.elements, nil
	}
	if t.node == draft.Top {
		if err := t.startGroup(""); err != nil {
			return nil, err
		}
	}
	key := partKey{t.node, shape, t.material}
	t.current = t.parts[key]
	if t.current == nil {
		t.current = &part{key, draft.Elements{Shape: shape}}
		t.parts[key] = t.current
		t.ofNode[t.node] = append(t.ofNode[t.node], t.current)
	}
	return &t.current.elements, nil
}

// materialsByName holds the materials that a file's faces use.
type materialsByName = map[string]scene.Material

// finish makes the meshes. It leaves out empty groups, which exporters write round vertices.
func (t *tree) finish(in *draft.Input, vertices *draft.Vertices, materials materialsByName) (*draft.Model, error) {
	isGroup := make([]bool, len(t.model.Nodes))
	for _, place := range t.groups {
		isGroup[place] = true
	}
	kept, object := t.model.Nodes[:0], draft.Top
	for place, node := range t.model.Nodes {
		var err error
		node.Mesh, err = mesh(in, t.ofNode[place], vertices, materials)
		if err != nil {
			return nil, err
		}
		switch {
		case !isGroup[place]:
			object = len(kept)
		case node.Mesh == nil:
			continue
		default:
			node.Parent = object
		}
		kept = append(kept, node)
	}
	return &draft.Model{Nodes: kept}, nil
}

func mesh(in *draft.Input, parts []*part, vertices *draft.Vertices, materials materialsByName) (*scene.Mesh, error) {
	var made []scene.Part
	for _, p := range parts {
		if p.elements.Count == 0 {
			continue
		}
		next, err := vertices.Part(in, &p.elements)
		if err != nil {
			return nil, err
		}
		next.Material = materials[p.key.material]
		p.elements = draft.Elements{}
		fitCutout(&next)
		made = append(made, next)
	}
	if made == nil {
		return nil, nil
	}
	return scene.NewMesh(made...)
}
