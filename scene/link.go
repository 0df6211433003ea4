package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A link makes one node a child of another.
type link struct {
	parent, child *Node
	serial        uint64
	ordinal       uint32 // tells the child from siblings of the same name

	// inParent is where the link is in parent.children, and its occurrences among their parents' children. inChild is
	// where it is in child.otherParents, unless it is the child's firstLink.
	inParent, inChild int32
}

// swapRemove removes an item from an unordered list in constant time. Each item stores its own position in the list,
// at the address that index returns.
func swapRemove[T any, I int | int32](list []*T, item *T, index func(*T) *I) []*T {
	i, last := *index(item), len(list)-1
	list[i] = list[last]
	*index(list[i]) = i
	list[last] = nil
	return list[:last]
}

// sortedBySerial returns a copy of an unordered list, in the order of creation.
func sortedBySerial[T any](list []T, serial func(T) uint64) []T {
	if len(list) == 0 {
		return nil
	}
	return slices.SortedFunc(slices.Values(list), func(a, b T) int { return cmp.Compare(serial(a), serial(b)) })
}

// Add makes a node under n.
func (n *Node) Add(spec Spec) (*Node, error) {
	child, err := spec.node()
	if err != nil {
		return nil, err
	}
	err = n.locked(func() error {
		err := n.checkSize(child)
		if err == nil {
			n.link(n.scene.register(child, spec.Identity))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return child, nil
}

// Attach makes child a child of n too. Its subtree then occurs once more for each occurrence
// of n, and an edit to any node in it reaches all of them.
func (n *Node) Attach(child *Node) error {
	return n.locked(func() error {
		switch {
		case child == nil || child.scene != n.scene:
			return errors.New("the child is not a node of this scene")
		case child.removed:
			return child.wrapError(ErrRemoved)
		case child == n.scene.root, child == n, len(child.children) > 0 && n.descendsFrom(child, map[*Node]bool{}):
			return fmt.Errorf("attaching %q: %w", child.name, ErrCycle)
		}
		err := n.checkSize(child)
		if err == nil {
			n.link(child)
		}
		return err
	})
}

func (n *Node) descendsFrom(ancestor *Node, seen map[*Node]bool) bool {
	if n == ancestor || seen[n] {
		return n == ancestor
	}
	seen[n] = true
	for l := range n.parents {
		if l.parent.descendsFrom(ancestor, seen) {
			return true
		}
	}
	return false
}

// A subtreeSize is the node count and depth of a subtree, counting a shared node once for each path to it.
type subtreeSize struct{ size, depth int }

func (n *Node) subtreeSize(known map[*Node]subtreeSize) subtreeSize {
	if len(n.children) == 0 {
		return subtreeSize{1, 1}
	}
	e, ok := known[n]
	if !ok {
		e = subtreeSize{1, 1}
		for _, l := range n.children {
			below := l.child.subtreeSize(known)
			e = subtreeSize{min(e.size+below.size, MaxOccurrences+1), max(e.depth, 1+below.depth)}
		}
		known[n] = e
	}
	return e
}

func (n *Node) checkSize(child *Node) error {
	copies, depth := 0, 0
	for o := range n.occurrences {
		copies, depth = copies+1, max(depth, int(o.step.depth))
	}
	if copies == 0 {
		return nil
	}
	switch e := child.subtreeSize(map[*Node]subtreeSize{}); {
	case n.scene.occurrences+copies*e.size > MaxOccurrences:
		return fmt.Errorf("adding %q: %w: more than %d occurrences", child.name, ErrTooLarge, MaxOccurrences)
	case depth+e.depth > MaxDepth:
		return fmt.Errorf("adding %q: %w: more than %d levels", child.name, ErrTooLarge, MaxDepth)
	}
	return nil
}

func (n *Node) link(child *Node) {
	s := n.scene
	s.serial++
	l := &child.firstLink
	if l.parent != nil {
		l = new(link)
		child.own().otherParents = append(child.own().otherParents, l)
	}
	*l = link{parent: n, child: child, serial: s.serial}
	l.inParent, l.inChild = int32(len(n.children)), int32(len(child.otherParents)-1)
	n.own().children = append(n.own().children, l)
	s.siblings.add(l)
	for o := range n.occurrences {
		o.own().children = append(o.own().children, nil)
		s.addOccurrences(o, l)
	}
}

func (l *link) unlink() {
	parent, siblings := l.parent, &l.parent.scene.siblings
	last := parent.children[len(parent.children)-1]
	for o := range parent.occurrences {
		o.children[l.inParent].drop()
		o.children[l.inParent] = o.children[last.inParent]
		o.children[last.inParent] = nil
		o.own().children = o.children[:last.inParent]
	}
	siblings.remove(l)
	parent.own().children = swapRemove(parent.children, l, func(l *link) *int32 { return &l.inParent })
	if last != l {
		siblings.move(last)
	}
	if child := l.child; l != &child.firstLink {
		child.own().otherParents = swapRemove(child.otherParents, l, func(l *link) *int32 { return &l.inChild })
	}
	l.parent = nil
}

// Detach undoes the latest Add or Attach of child to n. The child lives on, and can be
// attached again.
func (n *Node) Detach(child *Node) error {
	return n.locked(func() error {
		var latest *link
		if child != nil && child.scene == n.scene {
			for l := range child.parents {
				if l.parent == n && (latest == nil || l.serial > latest.serial) {
					latest = l
				}
			}
		}
		if latest == nil {
			return errors.New("the node to detach is not its child")
		}
		latest.unlink()
		return nil
	})
}

// Remove takes the node from all its parents for good, and with it every descendant that has
// no other parent.
func (n *Node) Remove() error {
	return n.locked(func() error {
		if n == n.scene.root {
			return errors.New("the root cannot be removed")
		}
		n.remove()
		return nil
	})
}

func (n *Node) remove() {
	for n.parentCount() > 0 {
		n.anyParent().unlink()
	}
	for len(n.children) > 0 {
		l := n.children[len(n.children)-1]
		l.unlink()
		if l.child.parentCount() == 0 {
			l.child.remove()
		}
	}
	n.scene.nodes.remove(n)
	n.setIdentity("")
	n.unlinkJoints()
	n.removed, n.mesh = true, nil
	if n.instances != nil || n.controls != nil {
		n.own().instances, n.own().controls = nil, nil
	}
}
