package spatial

import (
	"math"
	"unsafe"
)

// A Sweep goes through trees along a thin ray, the nearer child first. It is Ray.Span at several times the speed: it
// works in float32, from where the ray enters the root, and compares distances as integers.
type Sweep struct {
	stack []pendingNode // the farther children that have been passed

	// A distance in the sweep is (t - start) × scale, where the ray moves by about 1 in the tree's coordinates.
	start, scale float64
	// For each axis: where the ray starts as the near and the far side of a box see it, and which word of a node holds
	// each side.
	near, far, inverse [3]float32
	nearWord, farWord  [3]uint32
}

type pendingNode struct {
	node, end uint32
	in        distance
}

// A distance is the bits of a float32. These compare as their numbers do unless both are negative, and their least and
// greatest cost no branch.
type distance = int32

// sweepSlack is how many steps of float32 rounding may put between two distances that are equal.
const sweepSlack = 8

func distanceOf(x float32) distance { return distance(math.Float32bits(x)) }

// Start readies the sweep for what lies in a box, and reports whether the ray enters that at a t between from and to.
// The ray must not be Flat.
func (s *Sweep) Start(r *Ray, root *Box, from, to float64) bool {
	for i := range uint32(3) {
		backward := uint32(math.Float64bits(r.inverse[i]) >> 63)
		s.nearWord[i], s.farWord[i] = i+3*backward, i+3-3*backward
		sides, pad := (*[6]float32)(unsafe.Pointer(root)), math.Copysign(r.Pad[i], r.inverse[i])
		from = -min(-from, (r.Origin[i]+pad-float64(sides[s.nearWord[i]]))*r.inverse[i])
		to = min(to, (float64(sides[s.farWord[i]])+pad-r.Origin[i])*r.inverse[i])
	}
	if !(from <= to) {
		return false
	}
	s.stack = s.stack[:0]
	s.start, s.scale = from, Norm1(r.Direction[0], r.Direction[1], r.Direction[2])
	for i := range 3 {
		const steepest = 1e30
		origin, inverse := r.Origin[i]+from*r.Direction[i], r.inverse[i]*s.scale
		if math.Abs(inverse) > steepest {
			inverse = math.Copysign(steepest, inverse)
		}
		pad := math.Copysign(r.Pad[i]+0x1p-22*math.Abs(origin)+1e-37, inverse)
		s.near[i], s.far[i], s.inverse[i] = float32(origin+pad), float32(origin-pad), float32(inverse)
	}
	return true
}

// Begin starts on a subtree that the ray enters, and returns a mark to give to Next. It may be called again, for
// another tree within the same box, before that subtree is finished.
func (s *Sweep) Begin(sub Subtree) (mark int) {
	s.stack = append(s.stack, pendingNode{node: sub.Node, end: sub.End})
	return len(s.stack) - 1
}

// Next returns the next subtree that the ray enters at a t up to to, and that is a leaf or has at most size items. The
// subtree is empty if there are no more.
func (s *Sweep) Next(t *Tree, mark int, size uint32, to float64) Subtree {
	limit, nodes := distanceOf(float32((to-s.start)*s.scale)), t.Nodes
pending:
	for len(s.stack) > mark {
		next := s.stack[len(s.stack)-1]
		s.stack = s.stack[:len(s.stack)-1]
		if next.in-sweepSlack > limit {
			continue
		}
		node, end := next.node, next.end
		for n := &nodes[node]; n.Right != 0 && end-n.First > size; n = &nodes[node] {
			left, right := words(&nodes[node+1]), words(&nodes[n.Right])
			inLeft := max(s.enters(left, 0), s.enters(left, 1), s.enters(left, 2), 0)
			inRight := max(s.enters(right, 0), s.enters(right, 1), s.enters(right, 2), 0)
			outLeft := min(s.leaves(left, 0), s.leaves(left, 1), s.leaves(left, 2), limit)
			outRight := min(s.leaves(right, 0), s.leaves(right, 1), s.leaves(right, 2), limit)
			hitsLeft, hitsRight := inLeft-sweepSlack <= outLeft, inRight-sweepSlack <= outRight
			middle := nodes[n.Right].First
			switch {
			case hitsLeft && !hitsRight:
				node, end = node+1, middle
			case !hitsLeft && hitsRight:
				node = n.Right
			case !hitsLeft:
				continue pending
			case inLeft < inRight || inLeft == inRight && outLeft <= outRight:
				s.stack = append(s.stack, pendingNode{n.Right, end, inRight})
				node, end = node+1, middle
			default:
				s.stack = append(s.stack, pendingNode{node + 1, middle, inLeft})
				node = n.Right
			}
		}
		return Subtree{node, nodes[node].First, end}
	}
	return Subtree{}
}

// words returns a node as an array, so that a side of its box can be chosen with no branch.
func words(n *Node) *[8]float32 { return (*[8]float32)(unsafe.Pointer(n)) }

func (s *Sweep) enters(n *[8]float32, axis int) distance {
	return distanceOf((n[s.nearWord[axis]%8] - s.near[axis]) * s.inverse[axis])
}

func (s *Sweep) leaves(n *[8]float32, axis int) distance {
	return distanceOf((n[s.farWord[axis]%8] - s.far[axis]) * s.inverse[axis])
}
