package scene

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/spatial"
)

// locked runs an edit of a live node under the scene's lock.
func (n *Node) locked(edit func() error) error {
	if n == nil || n.scene == nil {
		return errors.New("the node is nil, or was not made by a scene")
	}
	n.scene.stage().Lock()
	defer n.scene.stage().Unlock()
	if n.removed {
		return n.fault(ErrRemoved)
	}
	if err := edit(); err != nil {
		return n.fault(err)
	}
	return nil
}

// A reach says how far the effect of an edit goes.
type reach bool

const (
	nodeAlone reach = false
	subtree   reach = true
)

// set runs an edit unless invalid is an error, and brings every occurrence up to date.
func (n *Node) set(r reach, invalid error, edit func()) error {
	return n.locked(func() error {
		if invalid == nil {
			edit()
			n.refresh(r)
		}
		return invalid
	})
}

func (n *Node) refresh(r reach) {
	for o := range n.occurrences {
		o.refresh(r)
	}
}

// SetTransform moves the node and all below it.
func (n *Node) SetTransform(m mgl64.Mat4) error {
	a, err := spatial.AffineOf(&m)
	return n.set(subtree, err, func() { n.transform = a })
}

// SetMesh replaces the mesh. Nil leaves the node without one.
func (n *Node) SetMesh(m *Mesh) error {
	return n.locked(func() error {
		light, drives := n.controls.given()
		return n.control(light, drives, m)
	})
}

// SetInstances replaces all instances, and forgets what was set on the paths of the old ones.
func (n *Node) SetInstances(matrices []mgl64.Mat4) error {
	instances, err := newInstances(matrices)
	return n.set(nodeAlone, err, func() { n.instances = instances })
}

// SetInstance moves one instance.
func (n *Node) SetInstance(i int, m mgl64.Mat4) error {
	return n.locked(func() error {
		if err := n.checkInstance(i); err != nil {
			return err
		}
		a, err := spatial.AffineOf(&m)
		if err == nil {
			n.scene.stage().Move(n.instances, i, a)
			n.refresh(nodeAlone)
		}
		return err
	})
}

func (n *Node) checkInstance(i int) error {
	count := 0
	if n.instances != nil {
		count = n.instances.Transforms.Len()
	}
	if i < 0 || i >= count {
		return errors.New(pastEnd("instance", i, count))
	}
	return nil
}

// SetKey changes [Spec.Key].
func (n *Node) SetKey(key uint64) error { return n.set(nodeAlone, nil, func() { n.key = key }) }

// SetMask changes [Spec.Mask].
func (n *Node) SetMask(mask uint64) error { return n.set(subtree, nil, func() { n.mask = mask }) }

// SetStatus hides or shows the node, its children or both.
func (n *Node) SetStatus(s Status) error { return n.set(subtree, s.check(), func() { n.status = s }) }

// SetUnpickable changes [Spec.Unpickable].
func (n *Node) SetUnpickable(on bool) error {
	return n.set(nodeAlone, nil, func() { n.unpickable = on })
}

// SetBlocks changes [Spec.Blocks].
func (n *Node) SetBlocks(on bool) error { return n.set(subtree, nil, func() { n.blocks = on }) }

// SetOverlay changes [Spec.Overlay].
func (n *Node) SetOverlay(on bool) error { return n.set(subtree, nil, func() { n.overlay = on }) }

// SetName renames the node. Paths taken earlier keep the old name, and still lead to it.
func (n *Node) SetName(name string) error {
	return n.locked(func() error {
		if n == n.scene.root {
			return errors.New("the root has no name")
		}
		if name == n.name {
			return nil
		}
		for _, l := range n.parents {
			l.leave(n.name)
			l.enter(name)
		}
		n.name = name
		for o := range n.occurrences {
			o.rename()
		}
		return nil
	})
}
