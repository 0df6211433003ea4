package likeness

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Survey describes every occurrence of a scene, as it was at one moment.
type Survey struct {
	nodes        []*Node // parents first
	byOccurrence map[stage.Occurrence]*Node
	byIdentity   map[string][]*Node

	inScene, amongNamesakes shapeIndex
}

// A Node is one occurrence in a survey.
type Node struct {
	Tag    stage.Tag
	Parent *Node
	Custom bool

	name, identity string
	children       []*Node
	place          int // among its siblings
	first, end     int // its subtree's range in Survey.nodes
	height         int // the most steps down to a leaf
	world          spatial.Affine
	corners        int   // of its own mesh
	shape          Shape // of its subtree, in the world
	label          Hash  // of its name and its key
	look           Hash  // of the exact transforms, meshes and colours in its subtree, in any order
	layout         Hash  // of the labels and looks of all below it, in order

	instances []Hash       // of each transform
	copies    Hash         // of all those in order
	byHash    map[Hash]int // the instance that has each, or -1 for several; made when it is first needed

	index *childIndex // made when it is first needed
}

// A childIndex finds the children of a node.
type childIndex struct {
	byName   map[string][]*Node
	byLook   map[Hash][]*Node
	families map[string]family // by stem
}

// A family is the siblings whose names differ at most in their digits. An exporter may number those afresh.
type family struct {
	names Hash
	size  int
}

// NewSurvey surveys the scene that has a root. It reads each mesh once.
func NewSurvey(root stage.Occurrence) *Survey {
	s := &Survey{byOccurrence: map[stage.Occurrence]*Node{}, byIdentity: map[string][]*Node{}}
	shapes := map[*geom.Mesh]*Shape{}
	root.Survey(func(e *stage.Entry) {
		if shapes[e.Mesh] == nil {
			shapes[e.Mesh] = new(shapeOfMesh(e.Mesh))
		}
		s.add(e, shapes[e.Mesh])
	})
	for _, n := range slices.Backward(s.nodes) {
		n.sumUp()
	}
	s.inScene = shapeIndex{nodes: s.nodes, class: func(n *Node) Hash { return classOf(n.height, nil, "") }}
	s.amongNamesakes = shapeIndex{nodes: s.nodes, class: func(n *Node) Hash { return classOf(n.height, n.Parent, n.name) }}
	return s
}

// Node returns the node of an occurrence, or nil if that is not in the scene.
func (s *Survey) Node(o stage.Occurrence) *Node { return s.byOccurrence[o] }

func (s *Survey) add(e *stage.Entry, mesh *Shape) {
	n := &Node{
		Tag: e.Tag, Parent: s.byOccurrence[e.Parent], Custom: e.Custom,
		name: strings.ToValidUTF8(e.Name, "?"), identity: strings.ToValidUTF8(e.Identity, "?"),
		first: len(s.nodes), world: e.World, corners: mesh.Corners,
	}
	s.nodes = append(s.nodes, n)
	s.byOccurrence[e.Tag.Occurrence()] = n
	if n.identity != "" {
		s.byIdentity[n.identity] = append(s.byIdentity[n.identity], n)
	}
	if n.Parent != nil {
		n.place = len(n.Parent.children)
		n.Parent.children = append(n.Parent.children, n)
	}
	local := *mesh
	if e.Instances != nil {
		local = n.addInstances(e.Instances, mesh)
	}
	n.shape = local.mapped(&e.World)
	n.label = Hash(e.Key).withText(n.name)
	n.look = n.copies.withTransform(&e.Local).with(uint64(mesh.Corners))
	n.look = n.look.withFloats(mesh.Centre[:]...).withFloats(mesh.Spread[:]...)
	for i := range e.Mesh.Parts() {
		c := e.Mesh.Color(i)
		n.look = n.look.withList([]uint32{uint32(c.R), uint32(c.G), uint32(c.B), uint32(c.A)})
	}
}

// addInstances hashes the node's instances, and returns the shape of them all.
func (n *Node) addInstances(transforms *stage.Vector[spatial.Affine], mesh *Shape) (all Shape) {
	n.instances = make([]Hash, transforms.Len())
	for i := range n.instances {
		n.instances[i] = Hash(0).withTransform(transforms.At(i))
		n.copies = n.copies.withHash(n.instances[i])
		all.join(new(mesh.mapped(transforms.At(i))))
	}
	return all
}

// sumUp completes a node whose children are complete. A node with nothing in or below it counts as a point.
func (n *Node) sumUp() {
	n.end = n.first + 1
	for _, child := range n.children {
		n.end, n.height = child.end, max(n.height, child.height+1)
		n.shape.join(&child.shape)
		n.look += child.look.with(0)
		n.layout = n.layout.withHash(child.label).withHash(child.look).withHash(child.layout)
	}
	if n.shape.Corners == 0 {
		n.shape = Shape{Corners: 1, Centre: n.world.Point(spatial.Vec{})}
	}
}

func (n *Node) isBelow(above *Node) bool { return n.first > above.first && n.first < above.end }

func stemOf(name string) string { return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "") }

func (n *Node) childIndex() *childIndex {
	if n.index == nil {
		x := &childIndex{map[string][]*Node{}, map[Hash][]*Node{}, map[string]family{}}
		for _, child := range n.children {
			stem := stemOf(child.name)
			f := x.families[stem]
			x.families[stem] = family{f.names + Hash(0).withText(child.name), f.size + 1}
			x.byName[child.name] = append(x.byName[child.name], child)
			x.byLook[child.look] = append(x.byLook[child.look], child)
		}
		n.index = x
	}
	return n.index
}

func onlyOf(nodes []*Node) *Node {
	if len(nodes) != 1 {
		return nil
	}
	return nodes[0]
}

// named returns the only child that has a name, or nil, and the family of that name.
func (n *Node) named(name string) (*Node, family) {
	return onlyOf(n.childIndex().byName[name]), n.childIndex().families[stemOf(name)]
}

// instanceAt returns the only instance whose transform has a hash, if there is just one.
func (n *Node) instanceAt(place Hash) (int, bool) {
	if n.byHash == nil {
		n.byHash = make(map[Hash]int, len(n.instances))
		for i, h := range n.instances {
			if _, taken := n.byHash[h]; taken {
				i = -1
			}
			n.byHash[h] = i
		}
	}
	i, ok := n.byHash[place]
	return i, ok && i >= 0
}

// classOf hashes what two nodes must share for an index to compare their shapes.
func classOf(height int, parent *Node, name string) Hash {
	if parent == nil {
		return Hash(height)
	}
	return Hash(height).with(uint64(parent.first)).withText(name)
}

// A shapeIndex finds the nodes of a class that have a shape. It is sorted when it is first needed.
type shapeIndex struct {
	nodes  []*Node
	class  func(*Node) Hash
	sorted []indexed
}

type indexed struct {
	class Hash
	along float64
	node  *Node
}

func indexedAt(class Hash, s *Shape) indexed {
	// No model is aligned with this direction, so few nodes are level along it.
	askew := spatial.Vec{0.41421356, 0.73205081, 0.54077231}
	return indexed{class: class.with(uint64(s.Corners)), along: askew.Dot(s.Centre)}
}

func compareIndexed(a, b indexed) int {
	return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.along, b.along))
}

// find returns the only node that has a shape and is wanted. If there is not just one, it reports whether there may be
// several.
func (x *shapeIndex) find(class Hash, s *Shape, tolerance float64, wanted func(*Node) bool) (only *Node, several bool) {
	const mostTried = 4096 // so that a heap of nodes in one place does not take quadratic time
	if x.sorted == nil {
		x.sorted = make([]indexed, len(x.nodes))
		for i, n := range x.nodes {
			x.sorted[i] = indexedAt(x.class(n), &n.shape)
			x.sorted[i].node = n
		}
		slices.SortFunc(x.sorted, compareIndexed)
	}
	low := indexedAt(class, s)
	high := low
	low.along -= tolerance
	high.along += tolerance
	first, _ := slices.BinarySearchFunc(x.sorted, low, compareIndexed)
	for tried, e := range x.sorted[first:] {
		if compareIndexed(e, high) > 0 {
			break
		}
		match := s.matches(&e.node.shape, tolerance) && wanted(e.node)
		if match && only != nil || tried == mostTried {
			return nil, true
		}
		if match {
			only = e.node
		}
	}
	return only, false
}
