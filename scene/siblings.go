package scene

import "hash/maphash"

// A family is the children of one node that have one name.
type family struct {
	parent uint64 // its ID
	name   string
}

// A sibling is what a step of a path says of a child.
type sibling struct {
	family
	ordinal uint32
}

// A siblingIndex finds any node's child by its name and ordinal. It keeps only a short hash of those for most links,
// which takes a fifth of the memory that a map of them would.
type siblingIndex struct {
	seed     maphash.Seed
	byHash   map[uint32]int32  // the link's place among its parent's children
	collided map[sibling]*link // the links whose hash was taken
	repeats  map[family]repeat // the families that have had a second member
}

// A repeat numbers a family. Its ordinals restart only when no member is left, so that removing a sibling changes no
// other path.
type repeat struct{ next, members uint32 }

func newSiblingIndex() siblingIndex {
	return siblingIndex{maphash.MakeSeed(), map[uint32]int32{}, map[sibling]*link{}, map[family]repeat{}}
}

func (l *link) sibling() sibling { return sibling{family{l.parent.id, l.child.name}, l.ordinal} }

func (x *siblingIndex) hash(s sibling) uint32 { return uint32(maphash.Comparable(x.seed, s)) }

// find returns the link to a child, or nil.
func (x *siblingIndex) find(parent *Node, name string, ordinal uint32) *link {
	wanted := sibling{family{parent.id, name}, ordinal}
	at, known := x.byHash[x.hash(wanted)]
	if known && int(at) < len(parent.children) && parent.children[at].sibling() == wanted {
		return parent.children[at]
	}
	return x.collided[wanted]
}

// add gives a link the next ordinal of its family, and enters it.
func (x *siblingIndex) add(l *link) {
	name := l.child.name
	of := family{l.parent.id, name}
	r, repeated := x.repeats[of]
	l.ordinal = r.next
	for other := x.find(l.parent, name, l.ordinal); other != nil && other != l; {
		l.ordinal++ // past the family's only member, or an old one once the ordinals have wrapped round
		other = x.find(l.parent, name, l.ordinal)
	}
	if repeated || l.ordinal > 0 {
		x.repeats[of] = repeat{next: l.ordinal + 1, members: max(r.members, 1) + 1}
	}
	hash := x.hash(l.sibling())
	if _, taken := x.byHash[hash]; taken {
		x.collided[l.sibling()] = l
	} else {
		x.byHash[hash] = l.inParent
	}
}

// move follows a change to the link's place among its parent's children.
func (x *siblingIndex) move(l *link) {
	if s := l.sibling(); x.collided[s] == nil {
		x.byHash[x.hash(s)] = l.inParent
	}
}

// remove undoes add.
func (x *siblingIndex) remove(l *link) {
	s := l.sibling()
	if x.collided[s] != nil {
		delete(x.collided, s)
	} else {
		delete(x.byHash, x.hash(s))
	}
	if r := x.repeats[s.family]; r.members > 1 {
		x.repeats[s.family] = repeat{r.next, r.members - 1}
	} else {
		delete(x.repeats, s.family)
	}
}
