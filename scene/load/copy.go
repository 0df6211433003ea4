package load

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/vkpick/vkpick/scene"
)

// Copy copies the model's nodes, in their current state, under a parent. The copy shares the meshes and the clips,
// and has joints and a rig of its own, so one file can give a crowd whose members move independently.
func (m *Model) Copy(parent *scene.Node) (*Model, error) {
	if m == nil || parent.Scene() == nil {
		return nil, errors.New("the model is nil, or the parent was not made by a scene")
	}
	c := copier{from: m, to: new(*m), copies: map[*scene.Node]*scene.Node{}}
	c.to.Scene, c.to.Nodes, c.to.extras = parent.Scene(), nil, map[*scene.Node]json.RawMessage{}
	if err := c.to.attach(parent, c.copyAll()); err != nil {
		return nil, fmt.Errorf("copying the model: %w", err)
	}
	return c.to, nil
}

type copier struct {
	from, to *Model
	copies   map[*scene.Node]*scene.Node
}

func (c *copier) copyAll() (err error) {
	for _, n := range c.from.Nodes {
		top, err := c.subtree(n)
		if top != nil {
			c.to.Nodes = append(c.to.Nodes, top)
		}
		if err != nil {
			return err
		}
	}
	for n, own := range c.copies {
		skin := n.Skin()
		skin.Joints = c.copiesOf(skin.Joints)
		if err := pose(own, skin, n.MorphWeights()); err != nil {
			return err
		}
	}
	if rig := c.from.Rig; rig != nil {
		c.to.Rig, err = rig.For(c.copiesOf(rig.Nodes())...)
	}
	return err
}

// subtree copies a node and its descendants. If it fails, it also returns what it has made, to be removed.
func (c *copier) subtree(n *scene.Node) (*scene.Node, error) {
	if own := c.copies[n]; own != nil {
		return own, nil
	}
	spec := n.Spec()
	spec.Mesh = spec.Mesh.Rest()
	own, err := c.to.Scene.NewNode(spec)
	if err != nil {
		return nil, err
	}
	c.copies[n] = own
	if c.from.extras[n] != nil {
		c.to.extras[own] = c.from.extras[n]
	}
	for _, child := range n.Children() {
		below, err := c.subtree(child)
		if below != nil {
			err = errors.Join(err, own.Attach(below))
		}
		if err != nil {
			return own, err
		}
	}
	return own, nil
}

// copiesOf replaces each node by its copy. A node that has left the model becomes nil, which the caller's check
// refuses.
func (c *copier) copiesOf(nodes []*scene.Node) []*scene.Node {
	for i, n := range nodes {
		nodes[i] = c.copies[n]
	}
	return nodes
}
