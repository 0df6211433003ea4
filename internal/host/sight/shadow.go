package sight

import (
	"math"
	"slices"
)

// A plane is a linear function of a corner. Its inside is where it is positive.
type plane struct{ x, y, z, w float64 }

func (p *plane) at(c *corner) float64 { return p.x*c.x + p.y*c.y + p.z*c.z + p.w*c.w }

// side returns the plane through the eye and an edge, moved outward by more pixels. The edge's positive side is inside.
func (e edge) side(more float64) plane { return plane{x: e.dx, y: e.dy, w: e.at + more*e.slope()} }

// A shadowTree partitions the space round one line of sight into what some triangles hide, and the rest.
// It is a BSP tree of their shadow volumes. It may leave hidden space lit, and never the reverse.
type shadowTree struct {
	nodes []shadowNode
	stack []shadowVertex // the polygons of a descent
	// caster is the triangle that is being added: the planes of its sides, and the one behind it.
	caster struct {
		sides  [3]plane
		behind plane
	}
}

// A shadowNode's children are the outside and the inside of its plane. Each is a node's index, lit or dark.
type shadowNode struct {
	plane
	children [2]int32
}

const (
	lit, dark       = -1, -2
	outside, inside = 0, 1
	// maxShadowNodes bounds what a descent can cost among many small triangles.
	maxShadowNodes = 2048
)

// A shadowVertex is a corner of a polygon. side says which side of the triangle the edge from that corner lies on.
type shadowVertex struct {
	corner
	side int // or noSide, on an edge that a split has made
}

const noSide = -1

// reset leaves lit only an octagon round a disc.
func (t *shadowTree) reset(x, y, radius float64) {
	const sides = 8
	t.nodes = t.nodes[:0]
	for i := range int32(sides) {
		// Steps of three eighths of a turn close in on the disc soonest.
		dy, dx := math.Sincos(float64(3*i) * 2 * math.Pi / sides)
		t.nodes = append(t.nodes, shadowNode{plane{x: dx, y: dy, w: radius - dx*x - dy*y}, [2]int32{dark, i + 1}})
	}
	t.nodes[sides-1].children[inside] = lit
}

// lightsBox reports whether the subtree at node may leave some of a box lit. The box is its centre and three half axes.
func (t *shadowTree) lightsBox(node int32, box *[4]corner) bool {
	for node >= 0 {
		n := &t.nodes[node]
		at, reach := n.at(&box[0]), math.Abs(n.at(&box[1]))+math.Abs(n.at(&box[2]))+math.Abs(n.at(&box[3]))
		if !(at > reach) && t.lightsBox(n.children[outside], box) {
			return true
		}
		node = n.children[inside]
		if at < -reach {
			return false
		}
	}
	return node == lit
}

// lights reports whether some of a point, a segment or a triangle is lit. If casts is set, the triangle must be
// t.caster, and its shadow is added.
func (t *shadowTree) lights(corners []corner, casts bool) bool {
	t.stack = t.stack[:0]
	for i, c := range corners {
		t.stack = append(t.stack, shadowVertex{c, (i + 2) % 3})
	}
	return t.descend(0, t.stack, casts && len(t.nodes) < maxShadowNodes)
}

// descend takes a convex polygon down from a node, and splits it at each plane that it crosses.
func (t *shadowTree) descend(node int32, polygon []shadowVertex, casts bool) (seen bool) {
	for {
		n, behind := &t.nodes[node], 0
		for i := range polygon {
			behind += sign(n.at(&polygon[i].corner))
		}
		half := inside
		if behind == len(polygon) {
			half = outside
		} else if behind > 0 {
			if n.children[outside] != dark {
				seen = t.enter(node, outside, t.clip(polygon, &n.plane, -1), casts) || seen
			}
			n = &t.nodes[node]
			if seen && !casts || n.children[inside] == dark {
				return seen
			}
			polygon = t.clip(polygon, &n.plane, 1)
		}
		if n.children[half] < 0 {
			return t.enter(node, half, polygon, casts) || seen
		}
		node = n.children[half]
	}
}

// enter takes a polygon into one half of a node.
func (t *shadowTree) enter(node int32, half int, polygon []shadowVertex, casts bool) (seen bool) {
	child := t.nodes[node].children[half]
	if child >= 0 {
		return t.descend(child, polygon, casts)
	}
	if child == lit && casts {
		root := t.addShadow(polygon)
		t.nodes[node].children[half] = root
	}
	return child == lit
}

// clip returns the part of a convex polygon where sign times the plane is not negative.
func (t *shadowTree) clip(polygon []shadowVertex, p *plane, sign float64) []shadowVertex {
	start, a := len(t.stack), &polygon[len(polygon)-1]
	from := sign * p.at(&a.corner)
	for i := range polygon {
		b := &polygon[i]
		to := sign * p.at(&b.corner)
		if from < 0 != (to < 0) {
			k, side := from/(from-to), a.side
			if to < 0 {
				side = noSide
			}
			crossing := corner{a.x + k*(b.x-a.x), a.y + k*(b.y-a.y), a.z + k*(b.z-a.z), a.w + k*(b.w-a.w)}
			t.stack = append(t.stack, shadowVertex{crossing, side})
		}
		if !(to < 0) {
			t.stack = append(t.stack, *b)
		}
		a, from = b, to
	}
	return t.stack[start:]
}

// addShadow returns a new subtree to replace the lit leaf that holds a part of the caster. It needs planes only for the
// caster's sides that the part has: the leaf's own planes bound the rest.
func (t *shadowTree) addShadow(part []shadowVertex) (root int32) {
	root = int32(len(t.nodes))
	for i, side := range t.caster.sides {
		if slices.ContainsFunc(part, func(v shadowVertex) bool { return v.side == i }) {
			t.nodes = append(t.nodes, shadowNode{side, [2]int32{lit, int32(len(t.nodes) + 1)}})
		}
	}
	t.nodes = append(t.nodes, shadowNode{t.caster.behind, [2]int32{lit, dark}})
	return root
}
