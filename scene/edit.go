package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// locked runs an edit of a live node under the scene's lock.
func (n *Node) locked(edit func() error) error {
	if n == nil || n.scene == nil {
		return errors.New("the node is nil, or was not made by a scene")
	}
	n.scene.stage().Lock()
	defer n.scene.stage().Unlock()
	if n.removed {
		return n.wrapError(ErrRemoved)
	}
	if err := edit(); err != nil {
		return n.wrapError(err)
	}
	return nil
}

// An editScope says what an edit affects.
type editScope uint8

const (
	nodeOnly editScope = iota
	subtree
	subtreeTransforms // and nothing else of the subtree
)

func subtreeIf(reachesBelow bool) editScope {
	if reachesBelow {
		return subtree
	}
	return nodeOnly
}

// set returns invalid if that is not nil. Otherwise it runs edit and refreshes every occurrence.
func (n *Node) set(r editScope, invalid error, edit func()) error {
	return n.locked(func() error {
		if invalid == nil {
			edit()
			n.refresh(r)
		}
		return invalid
	})
}

func (n *Node) refresh(r editScope) {
	for o := range n.occurrences {
		o.refresh(r)
	}
}

// SetTransform moves the node and all below it.
func (n *Node) SetTransform(m mgl64.Mat4) error {
	return n.set(subtreeTransforms, spatial.CheckMatrix(&m), func() { n.transform.SetMatrix(&m) })
}

// SetTransforms is [Node.SetTransform] for many nodes of the scene, each with the matrix at its index. It is one edit,
// which a query sees all or none of, and it changes nothing if it fails.
func (s *Scene) SetTransforms(nodes []*Node, transforms []mgl64.Mat4) error {
	if len(nodes) != len(transforms) {
		return fmt.Errorf("%d transforms for %d nodes", len(transforms), len(nodes))
	}
	s.stage().Lock()
	defer s.stage().Unlock()
	var branches []*Node
	for i, n := range nodes {
		if err := s.checkMove(n, &transforms[i]); err != nil {
			return fmt.Errorf("nodes[%d]: %w", i, err)
		}
		if len(n.children) > 0 {
			branches = append(branches, n)
		}
	}
	// A leaf is refreshed at once, while it is in the cache. The subtree of a branch may hold others of the nodes.
	for i, n := range nodes {
		n.transform.SetMatrix(&transforms[i])
		n.marked = len(n.children) > 0
		if !n.marked {
			n.refresh(subtreeTransforms)
		}
	}
	refreshMarked(branches, subtreeTransforms)
	return nil
}

func (s *Scene) checkMove(n *Node, to *mgl64.Mat4) error {
	if n == nil || n.scene != s {
		return errors.New("it is not a node of this scene")
	}
	err := spatial.CheckMatrix(to)
	if n.removed {
		err = ErrRemoved
	}
	if err != nil {
		return n.wrapError(err)
	}
	return nil
}

// refreshMarked refreshes the subtree of each marked node, once, and clears the marks.
func refreshMarked(nodes []*Node, r editScope) {
	for _, n := range nodes {
		if n.marked && !n.hasMarkedAncestor() {
			n.refresh(r)
		}
	}
	for _, n := range nodes {
		n.marked = false
	}
}

// hasMarkedAncestor reports whether refreshing a marked ancestor is sure to reach every occurrence of the node.
func (n *Node) hasMarkedAncestor() bool {
	for n.parentCount() == 1 {
		n = n.anyParent().parent
		if n.marked {
			return true
		}
	}
	return false
}

// SetMesh replaces the mesh. Nil leaves the node without one.
func (n *Node) SetMesh(m *Mesh) error {
	return n.locked(func() error {
		light, drives := n.controls.lightAndDrives()
		return n.setControls(light, drives, m)
	})
}

// SetInstances replaces all instances, and forgets the node's feature IDs and what was set on the paths of
// the old ones. [Node.MoveInstances] keeps those.
func (n *Node) SetInstances(matrices []mgl64.Mat4) error {
	instances, err := newInstances(matrices)
	return n.set(nodeOnly, err, func() { n.own().instances, n.own().featureIDs = instances, nil })
}

// MoveInstances is [Node.SetInstances], but keeps the feature IDs and what was set on the paths of instances. Those
// stay with the instance's index, even while the list is too short to have it.
func (n *Node) MoveInstances(matrices []mgl64.Mat4) error {
	return n.replaceInstances(newInstances(matrices))
}

func (n *Node) replaceInstances(instances *stage.Instances, invalid error) error {
	return n.set(nodeOnly, invalid, func() {
		n.own().instances = instances
		for o := range n.occurrences {
			n.scene.stage().MoveInstances(&o.placed, instances)
		}
	})
}

// SetInstance moves one instance.
func (n *Node) SetInstance(i int, m mgl64.Mat4) error {
	return n.locked(func() error {
		if err := cmp.Or(n.checkInstance(i), n.checkMatrixOnHost(i)); err != nil {
			return err
		}
		a, err := spatial.AffineOf(&m)
		if err == nil {
			n.moveInstance(i, a)
		}
		return err
	})
}

func (n *Node) moveInstance(i int, to spatial.Affine) {
	n.scene.stage().Move(n.instances, i, to)
	for o := range n.occurrences {
		o.touch()
	}
}

func (n *Node) checkInstance(i int) error {
	if count := n.instanceCount(); i < 0 || i >= count {
		return errors.New(outOfRange("instance", i, count))
	}
	return nil
}

// SetKey changes [Spec.Key].
func (n *Node) SetKey(key uint64) error {
	return n.locked(func() error {
		n.key = key
		n.refresh(subtreeIf(n.group != nil)) // the members of a group report its key
		return nil
	})
}

// SetMask changes [Spec.Mask].
func (n *Node) SetMask(mask uint64) error { return n.set(subtree, nil, func() { n.mask = mask }) }

// SetStatus hides or shows the node, its children or both.
func (n *Node) SetStatus(s Status) error { return n.set(subtree, s.check(), func() { n.status = s }) }

// SetSelectability changes [Spec.Selectability].
func (n *Node) SetSelectability(s Selectability) error {
	return n.set(subtree, s.check(), func() { n.selectability = s })
}

// SetUnpickable changes [Spec.Unpickable].
func (n *Node) SetUnpickable(on bool) error {
	return n.set(nodeOnly, nil, func() { n.unpickable = on })
}

// SetBlocks changes [Spec.Blocks].
func (n *Node) SetBlocks(on bool) error { return n.set(subtree, nil, func() { n.blocks = on }) }

// SetOverlay changes [Spec.Overlay].
func (n *Node) SetOverlay(on bool) error {
	return n.set(subtree, nil, func() { n.own().overlay = on })
}

// SetUnclipped changes [Spec.Unclipped].
func (n *Node) SetUnclipped(on bool) error { return n.set(subtree, nil, func() { n.unclipped = on }) }

// SetScreenSized changes [Spec.ScreenSized].
func (n *Node) SetScreenSized(on bool) error {
	return n.set(subtree, nil, func() { n.own().screenSized = on })
}

// SetFacesEye changes [Spec.FacesEye].
func (n *Node) SetFacesEye(on bool) error {
	return n.set(subtree, nil, func() { n.own().facesEye = on })
}

// Withdraw takes the node out of the scene in a way that [Node.Restore] can undo. Until then its
// paths, and those below it, count as removed. It keeps its memory and its place among its siblings:
// call [Node.Remove] when it can no longer come back.
func (n *Node) Withdraw() error {
	var invalid error
	if s := n.Scene(); s != nil && n == s.root {
		invalid = errors.New("the root cannot be withdrawn")
	}
	return n.set(subtree, invalid, func() { n.withdrawn = true })
}

// Restore undoes [Node.Withdraw]. The node has the same paths as before, with all that was set on them.
func (n *Node) Restore() error { return n.set(subtree, nil, func() { n.withdrawn = false }) }

// SetName renames the node. Paths taken earlier keep the old name, and still lead to it.
func (n *Node) SetName(name string) error {
	return n.locked(func() error {
		if n == n.scene.root {
			return errors.New("the root has no name")
		}
		if name == n.name {
			return nil
		}
		for l := range n.parents {
			n.scene.siblings.remove(l)
		}
		n.name = name
		for _, l := range sortedBySerial(slices.Collect(n.parents), func(l *link) uint64 { return l.serial }) {
			n.scene.siblings.add(l)
		}
		for o := range n.occurrences {
			o.rename()
		}
		return nil
	})
}
