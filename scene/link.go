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
	ordinal       int // tells the child from siblings of the same name
	occurrences   []*occurrence

	inParent, inChild int // where the link is in parent.children and child.parents
}

// sameNamed holds a node's children of one name, by ordinal. Ordinals restart only when none is left, so that
// removing a sibling changes no other path.
type sameNamed struct {
	first *link // most names have no other
	later map[int]*link
	next  int
}

func (s sameNamed) at(ordinal int) *link {
	if ordinal == 0 {
		return s.first
	}
	return s.later[ordinal]
}

// assignOrdinal gives the link the next ordinal among its parent's children of that name.
func (l *link) assignOrdinal(name string) {
	if l.parent.siblings == nil {
		l.parent.siblings = map[string]sameNamed{}
	}
	s := l.parent.siblings[name]
	l.ordinal = s.next
	switch {
	case l.ordinal == 0:
		s.first = l
	case s.later == nil:
		s.later = map[int]*link{l.ordinal: l}
	default:
		s.later[l.ordinal] = l
	}
	s.next++
	l.parent.siblings[name] = s
}

// releaseOrdinal undoes assignOrdinal.
func (l *link) releaseOrdinal(name string) {
	s := l.parent.siblings[name]
	delete(s.later, l.ordinal)
	if l.ordinal == 0 {
		s.first = nil
	}
	l.parent.siblings[name] = s
	if s.first == nil && len(s.later) == 0 {
		delete(l.parent.siblings, name)
	}
}

// swapRemove removes an item from an unordered list in constant time. Each item stores its own position in the list,
// at the address that index returns.
func swapRemove[T any](list []*T, item *T, index func(*T) *int) []*T {
	i, last := *index(item), len(list)-1
	list[i] = list[last]
	*index(list[i]) = i
	list[last] = nil
	return list[:last]
}

// sortedBySerial returns a copy of an unordered list, in the order of creation.
func sortedBySerial[T any](list []T, serial func(T) uint64) []T {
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
	if n == nil || seen[n] {
		return false
	}
	seen[n] = true
	leadsThere := func(l *link) bool { return l.parent.descendsFrom(ancestor, seen) }
	return n == ancestor || slices.ContainsFunc(n.parents, leadsThere)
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
		copies, depth = copies+1, max(depth, o.step.depth)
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
	n.scene.serial++
	l := &link{parent: n, child: child, serial: n.scene.serial, inParent: len(n.children), inChild: len(child.parents)}
	l.assignOrdinal(child.name)
	n.children = append(n.children, l)
	child.parents = append(child.parents, l)
	for o := range n.occurrences {
		n.scene.addOccurrences(o, l)
	}
}

func (l *link) unlink() {
	for len(l.occurrences) > 0 {
		l.occurrences[len(l.occurrences)-1].drop()
	}
	l.releaseOrdinal(l.child.name)
	l.parent.children = swapRemove(l.parent.children, l, func(l *link) *int { return &l.inParent })
	l.child.parents = swapRemove(l.child.parents, l, func(l *link) *int { return &l.inChild })
}

// Detach undoes the latest Add or Attach of child to n. The child lives on, and can be
// attached again.
func (n *Node) Detach(child *Node) error {
	return n.locked(func() error {
		var latest *link
		if child != nil && child.scene == n.scene {
			for _, l := range child.parents {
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
	for len(n.parents) > 0 {
		n.parents[len(n.parents)-1].unlink()
	}
	for len(n.children) > 0 {
		l := n.children[len(n.children)-1]
		l.unlink()
		if len(l.child.parents) == 0 {
			l.child.remove()
		}
	}
	delete(n.scene.nodes, n.id)
	n.setIdentity("")
	n.unlinkJoints()
	n.removed, n.mesh, n.instances, n.controls = true, nil, nil, nil
}
