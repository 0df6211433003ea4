package geom

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// patchSize is the most primitives that are deformed at once in a lazily deformed mesh. Smaller patches take
// longer to bound.
const patchSize = 384

// LazilyDeformed is Deformed for a query along a few rays. It deforms only the patches that a walk passes to
// Clusters.Reach. The mesh has no other valid positions, and no derived sets.
func (m *Mesh) LazilyDeformed() *Mesh {
	p := m.Pose()
	if p == nil || p.IsDeformed() {
		return m.Deformed()
	}
	p.makingLazy.Do(func() { p.lazy = p.meshOf((*Pose).lazyPart) })
	return p.lazy
}

func (p *Pose) lazyPart(rest *Part) *Part {
	q := p.partLike(rest)
	q.Box, q.Drawn.lazy = p.box(&rest.patches().all), true
	return q
}

func (p *Pose) box(h *hull) spatial.Box {
	bounds, _ := h.bounds(p) // they lie within those of the mesh
	bounds = p.grown(bounds)
	return bounds.Box(p.origin)
}

// patches cuts the hierarchy of a part at rest into small subtrees, each with a hull.
type patches struct {
	once     sync.Once
	all      hull
	subtrees []spatial.Subtree
	hulls    []hull
	rootOf   []int32  // for each node, the patch that starts there, counted from 1
	above    []uint32 // the nodes that are in no patch, children first
}

func (p *Part) patches() *patches {
	c := &p.patchCache
	c.once.Do(func() {
		c.all = newHull()
		for v := range p.Positions {
			c.all.add(p, v)
		}
		if t := &p.Drawn.Clusters().Tree; len(t.Nodes) > 0 {
			c.rootOf = make([]int32, len(t.Nodes))
			c.cut(p, t, t.Root())
		}
	})
	return c
}

func (c *patches) cut(p *Part, t *spatial.Tree, sub spatial.Subtree) {
	if sub.Len() > patchSize {
		left, right := t.Children(sub)
		c.cut(p, t, left)
		c.cut(p, t, right)
		c.above = append(c.above, sub.Node)
		return
	}
	var vertices []uint32
	for _, prim := range t.Items(sub) {
		i, j, k := p.Drawn.Corners(prim)
		vertices = append(vertices, i, j, k)
	}
	h := newHull()
	slices.Sort(vertices)
	for _, v := range slices.Compact(vertices) {
		h.add(p, int(v))
	}
	c.subtrees = append(c.subtrees, sub)
	c.hulls = append(c.hulls, h)
	c.rootOf[sub.Node] = int32(len(c.subtrees))
}

// A progress records which patches of a lazily deformed set have been deformed.
type progress struct {
	*patches
	set     *Set
	reached []atomic.Bool // by patch

	moving sync.Mutex
	moved  []uint64 // a bit for each vertex, as patches share some and each must be written once
}

// lazyClusters makes the hierarchy of a lazily deformed set. Its boxes are valid only down to the patches.
func (s *Set) lazyClusters() *Clusters {
	rest, tree := s.Part.rest, &s.rest.Clusters().Tree
	p := &progress{patches: rest.patches(), set: s, moved: make([]uint64, (len(rest.Positions)+63)/64)}
	p.reached, s.Part.Positions = make([]atomic.Bool, len(p.subtrees)), make([]mgl32.Vec3, len(rest.Positions))
	nodes := slices.Clone(tree.Nodes)
	for i, sub := range p.subtrees {
		nodes[sub.Node].Box = s.Part.Pose.box(&p.hulls[i])
	}
	for _, i := range p.above {
		nodes[i].Box = nodes[i+1].Box
		nodes[i].Join(&nodes[nodes[i].Right].Box)
	}
	return &Clusters{Tree: spatial.Tree{Nodes: nodes, Order: tree.Order}, progress: p}
}

// Lazy reports whether the set is deformed lazily, so that a walk must call Reach.
func (c *Clusters) Lazy() bool { return c.progress != nil }

// Reach deforms the patch that starts at a node, if the set is deformed lazily. A walk must call it at each
// node before it looks below that node.
func (c *Clusters) Reach(node uint32) {
	if c.Lazy() {
		c.progress.reach(&c.Tree, node)
	}
}

func (p *progress) reach(t *spatial.Tree, node uint32) {
	patch := p.rootOf[node] - 1
	if patch < 0 || p.reached[patch].Load() {
		return
	}
	p.moving.Lock()
	defer p.moving.Unlock()
	if p.reached[patch].Load() {
		return
	}
	sub, part := p.subtrees[patch], p.set.Part
	for _, prim := range t.Items(sub) {
		i, j, k := p.set.Corners(prim)
		for _, v := range [3]uint32{i, j, k} {
			if word := &p.moved[v/64]; *word>>(v%64)&1 == 0 {
				*word |= 1 << (v % 64)
				part.Pose.move(part.Positions[v:v+1], part.rest, int(v))
			}
		}
	}
	t.FitBelow(sub, p.set) // other walks may be reading the root's own box
	p.reached[patch].Store(true)
}
