package scenes

import (
	"github.com/vkpick/vkpick/scene"
)

// A Blueprint is a scene as an engine holds it before it calls vkpick: plain arrays.
type Blueprint struct {
	// Camera shows a generated scene well in a wide viewport.
	Camera scene.Camera

	meshes [][]scene.Part
	nodes  []blueprintNode // numbered from 1, as 0 is the root
	links  []blueprintLink // a parent's own link comes before those of its children
}

type blueprintNode struct {
	spec scene.Spec
	mesh int // numbered from 1, as 0 is none
}

type blueprintLink struct{ parent, child int }

func (b *Blueprint) addMesh(parts ...scene.Part) int {
	b.meshes = append(b.meshes, parts)
	return len(b.meshes)
}

func (b *Blueprint) addNode(parent, mesh int, spec scene.Spec) int {
	b.nodes = append(b.nodes, blueprintNode{spec, mesh})
	b.links = append(b.links, blueprintLink{parent, len(b.nodes)})
	return len(b.nodes)
}

// BlueprintOf turns a scene back into arrays. The blueprint shares the meshes' arrays, and leaves out what was set on
// single paths.
func BlueprintOf(s *scene.Scene) *Blueprint {
	b := new(Blueprint)
	meshes, nodes := map[*scene.Mesh]int{}, map[*scene.Node]int{}
	var visit func(parent *scene.Node)
	visit = func(parent *scene.Node) {
		for _, child := range parent.Children() {
			if known := nodes[child]; known != 0 {
				b.links = append(b.links, blueprintLink{nodes[parent], known})
				continue
			}
			spec := child.Spec()
			if spec.Mesh != nil && meshes[spec.Mesh] == 0 {
				meshes[spec.Mesh] = b.addMesh(spec.Mesh.Parts()...)
			}
			mesh := meshes[spec.Mesh]
			spec.Mesh = nil
			nodes[child] = b.addNode(nodes[parent], mesh, spec)
			visit(child)
		}
	}
	visit(s.Root())
	return b
}

// Build makes new meshes and nodes of the arrays, under the root of s.
func (b *Blueprint) Build(s *scene.Scene) (err error) {
	meshes := make([]*scene.Mesh, 1+len(b.meshes))
	for i, parts := range b.meshes {
		meshes[1+i], err = scene.NewMesh(parts...)
		if err != nil {
			return err
		}
	}
	nodes := make([]*scene.Node, 1+len(b.nodes))
	nodes[0] = s.Root()
	for _, link := range b.links {
		if child := nodes[link.child]; child != nil {
			err = nodes[link.parent].Attach(child)
		} else {
			node := b.nodes[link.child-1]
			node.spec.Mesh = meshes[node.mesh]
			nodes[link.child], err = nodes[link.parent].Add(node.spec)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
