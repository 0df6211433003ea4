package scene

import (
	"errors"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// A group is the identity of one node, as the scene's index of identities holds it.
type group struct {
	identity string
	node     *Node
	inScene  int // its index among the scene's groups of that identity
}

// SetIdentity changes [Spec.Identity].
func (n *Node) SetIdentity(identity string) error {
	var invalid error
	if s := n.Scene(); s != nil && n == s.root && identity != "" {
		invalid = errors.New("the root cannot be a group")
	}
	return n.set(subtree, invalid, func() { n.setIdentity(identity) })
}

func (n *Node) setIdentity(identity string) {
	groups := n.scene.groups
	if old := n.group; old != nil {
		groups[old.identity] = swapRemove(groups[old.identity], old, func(g *group) *int { return &g.inScene })
		if len(groups[old.identity]) == 0 {
			delete(groups, old.identity)
		}
		n.own().group = nil
	}
	if identity != "" {
		n.own().group = &group{identity: identity, node: n, inScene: len(groups[identity])}
		groups[identity] = append(groups[identity], n.group)
	}
}

// Identity returns [Spec.Identity]. A node that has been removed has none.
func (n *Node) Identity() (identity string) {
	n.read(func() { identity = n.identity() })
	return identity
}

func (n *Node) identity() string {
	if n.group == nil {
		return ""
	}
	return n.group.identity
}

// Group returns the nearest group at or above the node, or nil. Where a node has several parents it follows the one
// that was linked first: [Path.Group] follows any.
func (n *Node) Group() (nearest *Node) {
	n.read(func() {
		nearest = n
		for nearest != nil && nearest.group == nil {
			nearest = nearest.firstParent()
		}
	})
	return nearest
}

// firstParent returns the parent that was linked first, or nil.
func (n *Node) firstParent() *Node {
	var first *link
	for l := range n.parents {
		if first == nil || l.serial < first.serial {
			first = l
		}
	}
	if first == nil {
		return nil
	}
	return first.parent
}

// Group returns the path of the nearest group at or above the end of p, and true. If there is none it returns p, which
// then stands for itself, and false.
func (p Path) Group() (nearest Path, found bool) {
	nearest = p
	p.Node().read(func() {
		for s := p.step(); s != nil && !found; s = s.parent {
			if s.occurrence.node.group != nil {
				nearest, found = s.path(-1), true
			}
		}
	})
	return nearest, found
}

// FindGroups returns the path of each occurrence of each node that has one of the identities. They come in the order
// of the identities, and then of the nodes' making. Its cost follows what it finds, and not the size of the scene.
func (s *Scene) FindGroups(identities ...string) (paths []Path) {
	s.stage().RLock()
	defer s.stage().RUnlock()
	for _, identity := range identities {
		for _, g := range sortedBySerial(s.groups[identity], func(g *group) uint64 { return g.node.id }) {
			paths = g.node.appendPaths(paths)
		}
	}
	return paths
}

// nearestGroup returns the stage's record of the occurrence's group, or nil. A group keeps its record until its path or
// its key changes, and the whole subtree must then be refreshed.
func (o *occurrence) nearestGroup() *stage.Group {
	if o.parent == nil {
		return nil
	}
	if o.node.group == nil {
		return o.parent.placed.Group
	}
	now := stage.Group{Ref: stage.NewRef(o.step, -1), Key: o.key()}
	if known := o.placed.Group; known != nil && *known == now {
		return known
	}
	return new(now)
}
