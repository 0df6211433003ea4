package spatial

import (
	"math"
	"unsafe"
)

// A Sweep lists the leaves of a tree that a thin ray enters, the nearer child's first. It is Ray.Span at several times
// the speed: it works in float32, from where the ray enters the root, and compares distances as integers.
type Sweep struct {
	nodes []Node
	stack []pendingNode // the farther children that have been passed

	// A distance in the sweep is (t - start) × scale, where the ray moves by about 1 in the tree's coordinates.
	start, scale float64
	// For each axis: where the ray starts as the near and the far side of a box see it, and which word of a node holds
	// each side.
	near, far, inverse [3]float32
	nearWord, farWord  [3]uint32
}

type pendingNode struct {
	node uint32
	in   distance
}

// A distance is the bits of a float32. These compare as their numbers do unless both are negative, and their least and
// greatest cost no branch.
type distance = int32

// sweepSlack is how many steps of float32 rounding may put between two distances that are equal.
const sweepSlack = 8

func distanceOf(x float32) distance { return distance(math.Float32bits(x)) }

// Start begins a sweep from a t on. The ray must not be Flat.
func (s *Sweep) Start(r *Ray, t *Tree, from float64) {
	s.nodes, s.stack = t.Nodes, s.stack[:0]
	in, out := r.Span(&t.Nodes[0].Box, 0)
	if in < from {
		in = from
	}
	if !(in <= out) {
		return
	}
	s.stack = append(s.stack, pendingNode{})
	s.start, s.scale = in, Norm1(r.Direction.Elem())
	for i := range uint32(3) {
		const steepest = 1e30
		origin, inverse := r.Origin[i]+in*r.Direction[i], r.inverse[i]*s.scale
		if math.Abs(inverse) > steepest {
			inverse = math.Copysign(steepest, inverse)
		}
		pad := math.Copysign(r.Pad[i]+0x1p-22*math.Abs(origin)+1e-37, inverse)
		s.near[i], s.far[i], s.inverse[i] = float32(origin+pad), float32(origin-pad), float32(inverse)
		backward := uint32(math.Float64bits(inverse) >> 63)
		s.nearWord[i], s.farWord[i] = i+3*backward, i+3-3*backward
	}
}

// Leave drops the sweep's reference to its tree.
func (s *Sweep) Leave() { s.nodes = nil }

// Next returns the next leaf that the ray enters at a t up to to, if there is one.
func (s *Sweep) Next(to float64) (leaf uint32, ok bool) {
	limit := distanceOf(float32((to - s.start) * s.scale))
	for n := len(s.stack) - 1; n >= 0; n = len(s.stack) - 1 {
		next := s.stack[n]
		s.stack = s.stack[:n]
		if next.in-sweepSlack > limit {
			continue
		}
		leaf, ok = s.down(next.node, limit)
		if ok {
			return leaf, true
		}
	}
	return 0, false
}

// down follows the nearer children from a node to a leaf, if the ray leads to one, and stacks the farther ones.
func (s *Sweep) down(node uint32, limit distance) (leaf uint32, ok bool) {
	for nodes := s.nodes; nodes[node].Right != 0; {
		first, second := node+1, nodes[node].Right
		a, b := words(&nodes[first]), words(&nodes[second])
		inA, inB := max(s.enters(a, 0), s.enters(a, 1), s.enters(a, 2), 0), max(s.enters(b, 0), s.enters(b, 1), s.enters(b, 2), 0)
		hitsA := inA-sweepSlack <= min(s.leaves(a, 0), s.leaves(a, 1), s.leaves(a, 2), limit)
		hitsB := inB-sweepSlack <= min(s.leaves(b, 0), s.leaves(b, 1), s.leaves(b, 2), limit)
		switch {
		case hitsA && hitsB:
			if inA > inB {
				first, second, inB = second, first, inA
			}
			s.stack = append(s.stack, pendingNode{second, inB})
			node = first
		case hitsA:
			node = first
		case hitsB:
			node = second
		default:
			return 0, false
		}
	}
	return node, true
}

// words returns a node as an array, so that a side of its box can be chosen with no branch.
func words(n *Node) *[8]float32 { return (*[8]float32)(unsafe.Pointer(n)) }

func (s *Sweep) enters(n *[8]float32, axis int) distance {
	return distanceOf((n[s.nearWord[axis]%8] - s.near[axis]) * s.inverse[axis])
}

func (s *Sweep) leaves(n *[8]float32, axis int) distance {
	return distanceOf((n[s.farWord[axis]%8] - s.far[axis]) * s.inverse[axis])
}
