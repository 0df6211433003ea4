package viewer

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/scene"
)

// An Item names what can be selected: a group, an object, or an element of one.
type Item struct {
	Path scene.Path
	// Mesh is nil for a group, which is all that is at or below the path.
	Mesh  *scene.Mesh
	Part  int
	Kind  scene.Kind
	Index int
}

// An Element is an item with the vertices that its hit gave.
type Element struct {
	Item
	Vertices [3]int
}

// String returns the path, and which element it is if it is one.
func (i Item) String() string {
	switch {
	case i.Kind == scene.KindObject:
		return i.Path.String()
	case i.Part > 0:
		return fmt.Sprintf("%v %v %d of part %d", i.Path, i.Kind, i.Index, i.Part)
	}
	return fmt.Sprintf("%v %v %d", i.Path, i.Kind, i.Index)
}

// above returns the object of an element, or else the group one level up. The root is not one.
func (i Item) above() Item {
	if i.Kind != scene.KindObject {
		return Item{Path: i.Path, Mesh: i.Mesh, Kind: scene.KindObject}
	}
	group := Item{Path: i.Path, Kind: scene.KindObject}
	if parent, ok := i.Path.Parent(); ok {
		if _, ok := parent.Parent(); ok {
			group.Path = parent
		}
	}
	return group
}

// corners returns points, in the space of the item's path, whose box holds it. It is not a group.
func (e Element) corners() (corners []mgl64.Vec3) {
	if e.Kind == scene.KindObject {
		all := locate.Corners(e.Mesh.Bounds())
		return all[:]
	}
	for _, vertex := range e.Vertices {
		if vertex >= 0 {
			corners = append(corners, locate.Vertex(&e.Mesh.Parts()[e.Part], vertex))
		}
	}
	return corners
}

func (e Element) bounds() (scene.Box, error) {
	if e.Mesh == nil {
		return e.Path.Bounds()
	}
	box := locate.Nowhere
	world, err := e.Path.Transform()
	for _, corner := range e.corners() {
		p := mgl64.TransformCoordinate(corner, world)
		box = box.Union(scene.Box{Min: p, Max: p})
	}
	return box, err
}
