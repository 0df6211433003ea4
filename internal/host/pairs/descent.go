package pairs

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A tree is a hierarchy of boxes, placed in the world.
type tree struct {
	*spatial.Tree
	toWorld spatial.Affine
	piece   *piece   // whose primitives the items are, if they are any
	pieces  []*piece // the items, if they are pieces; a leaf has one
	lowest  []uint32 // by node, the lowest item below it, if the items are objects
}

// A branch is a subtree, with its bounds in the world. A tree of pieces goes on into the tree of each piece.
type branch struct {
	spatial.Bounds
	tree   *tree
	sub    spatial.Subtree
	lowest uint32 // zero, unless the tree is ranked
}

// treeOver returns a tree whose items are the numbers of some bounds in the world, one in each leaf.
func treeOver(count int, bounds func(i int) *spatial.Bounds) *tree {
	origin := spatial.Median(count, func(i int) spatial.Vec { return bounds(i).Centre() })
	boxes := make([]spatial.Box, count)
	for i := range boxes {
		boxes[i].Enclose(bounds(i), &origin)
	}
	return &tree{Tree: new(spatial.TreeOf(boxes, 1)), toWorld: spatial.Translation(origin)}
}

// ranked notes the lowest item below each node of a tree from treeOver, and returns the tree.
func (t *tree) ranked() *tree {
	t.lowest = make([]uint32, len(t.Nodes))
	for i, node := range slices.Backward(t.Nodes) {
		if node.Right == 0 {
			t.lowest[i] = t.Order[node.First]
		} else {
			t.lowest[i] = min(t.lowest[i+1], t.lowest[node.Right])
		}
	}
	return t
}

func (t *tree) root() branch { return t.branch(t.Root()) }

func (t *tree) branch(sub spatial.Subtree) branch {
	if t.pieces != nil && t.IsLeaf(sub) {
		return t.pieces[t.Items(sub)[0]].tree().root()
	}
	b := branch{tree: t, sub: sub}
	b.SetMapped(new(t.Nodes[sub.Node].Bounds()), &t.toWorld)
	if t.lowest != nil {
		b.lowest = t.lowest[sub.Node]
	}
	return b
}

func (b *branch) isLeaf() bool { return b.tree.IsLeaf(b.sub) }

func (b *branch) items() []uint32 { return b.tree.Items(b.sub) }

func (b *branch) children() (left, right branch) {
	l, r := b.tree.Children(b.sub)
	return b.tree.branch(l), b.tree.branch(r)
}

func (b *branch) size() float64 {
	return b.Max[0] - b.Min[0] + b.Max[1] - b.Min[1] + b.Max[2] - b.Min[2]
}

// search visits the leaves whose bounds and whose ancestors' bounds are kept, until visit returns true. It reports
// whether that happened.
func (b *branch) search(keep func(spatial.Bounds) bool, visit func(leaf branch) bool) bool {
	switch {
	case b.Empty() || !keep(b.Bounds):
		return false
	case b.isLeaf():
		return visit(*b)
	}
	left, right := b.children()
	return left.search(keep, visit) || right.search(keep, visit)
}

// cut appends the subtrees that lie a number of levels down, and the leaves above them.
func (b *branch) cut(to []branch, levels int) []branch {
	if levels == 0 || b.isLeaf() {
		return append(to, *b)
	}
	left, right := b.children()
	return right.cut(left.cut(to, levels-1), levels-1)
}

// A couple is a branch of each of two trees.
type couple struct {
	a, b branch
	gap  float64 // between their bounds
}

func coupleOf(a, b *branch) couple { return couple{*a, *b, gapBetween(&a.Bounds, &b.Bounds)} }

func (c *couple) isLeaf() bool { return c.a.isLeaf() && c.b.isLeaf() }

// compare puts the nearer couple first, and of two that are as near, the one with the lower objects.
func (c *couple) compare(d *couple) int {
	if c.gap != d.gap {
		return cmp.Compare(c.gap, d.gap)
	}
	return cmp.Or(cmp.Compare(c.a.lowest, d.a.lowest), cmp.Compare(c.b.lowest, d.b.lowest))
}

// halves splits the larger branch, and returns the nearer couple first.
func (c *couple) halves() (near, far couple) {
	if c.b.isLeaf() || !c.a.isLeaf() && c.a.size() >= c.b.size() {
		left, right := c.a.children()
		near, far = coupleOf(&left, &c.b), coupleOf(&right, &c.b)
	} else {
		left, right := c.b.children()
		near, far = coupleOf(&c.a, &left), coupleOf(&c.a, &right)
	}
	if far.compare(&near) < 0 {
		return far, near
	}
	return near, far
}

// descend visits the couples of leaves that are within a reach, which may shrink, until visit returns true. It reports
// whether that happened.
func (c *couple) descend(reach *limit, visit func(a, b branch) bool) bool {
	switch {
	case c.gap > reach.get():
		return false
	case c.isLeaf():
		return visit(c.a, c.b)
	}
	near, far := c.halves()
	return near.descend(reach, visit) || far.descend(reach, visit)
}

// divide splits a descent into at least a number of jobs, if there is so much within a reach. The nearest comes first.
func (c couple) divide(reach float64, count int) []couple {
	jobs, leaves := []couple{c}, []couple(nil)
	for len(jobs) > 0 && len(jobs)+len(leaves) < count {
		switch job := &jobs[0]; {
		case job.gap > reach:
		case job.isLeaf():
			leaves = append(leaves, *job)
		default:
			near, far := job.halves()
			jobs = append(jobs, near, far)
		}
		jobs = jobs[1:]
	}
	jobs = append(jobs, leaves...)
	slices.SortStableFunc(jobs, func(x, y couple) int { return x.compare(&y) })
	return jobs
}

// gapBetween returns the distance between two bounds.
func gapBetween(a, b *spatial.Bounds) float64 {
	sum := 0.0
	for i := range 3 {
		if gap := a.Min[i] - b.Max[i]; gap > 0 {
			sum += gap * gap
		} else if gap := b.Min[i] - a.Max[i]; gap > 0 {
			sum += gap * gap
		}
	}
	return math.Sqrt(sum)
}
