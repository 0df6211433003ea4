// Package section cuts triangles with a plane, and fills what the cut leaves open of closed solids.
package section

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A shell is a set of triangles connected by manifold edges, which have exactly two triangles.
type shell struct {
	first uint32
	lead  int      // triangles wound like the first, less those wound against it
	rim   []uint32 // the half-edges that nothing in the shell matches
}

// Solids returns, for each triangle, the first triangle of the closed solid that it belongs to, counted
// from 1, or 0 if there is none. The number is negative if the triangle is wound unlike most of its shell.
//
// A solid is closed if nothing could leak from it, so it may have T-junctions and flipped triangles.
func Solids(s *topology.Surface) []int32 {
	shells, of := findShells(s)
	sign := func(t uint32) int { return int(of[t]>>31 | 1) }
	number := func(t uint32) uint32 { return uint32(int(of[t])*sign(t) - 1) }
	for t := range uint32(len(of)) {
		if shells[number(t)].lead < 0 {
			of[t] = -of[t]
		}
	}
	// Shells whose rims touch may close each other.
	wholes, touching := topology.NewGroups(len(shells)), map[uint32]uint32{}
	for h := range uint32(len(s.Next)) {
		own, balance := number(h/3), sign(h/3)
		for g := range s.Others(h) {
			switch {
			case number(g/3) != own:
			case s.Opposed(h, g):
				balance -= sign(g / 3)
			default:
				balance += sign(g / 3)
			}
		}
		if balance == 0 || s.Collapsed(h/3) {
			continue
		}
		shells[own].rim = append(shells[own].rim, h)
		if other, ok := touching[s.Corners[h]]; ok {
			wholes.Join(own, other)
		}
		touching[s.Corners[h]] = own
	}
	for i := range shells {
		if whole := wholes.Of(uint32(i)); int(whole) != i {
			shells[whole].rim = append(shells[whole].rim, shells[i].rim...)
		}
	}
	closed := make([]bool, len(shells))
	for i := range shells {
		closed[i] = int(wholes[i]) == i && cancels(s, shells[i].rim, sign)
	}
	for t := range uint32(len(of)) {
		whole := wholes.Of(number(t))
		of[t] = int32(sign(t)) * int32(shells[whole].first+1)
		if !closed[whole] {
			of[t] = 0
		}
	}
	return of
}

// findShells returns the shells, and for each triangle the number of its shell, counted from 1 and negated if
// the triangle is wound unlike the shell's first.
func findShells(s *topology.Surface) (shells []shell, of []int32) {
	of = make([]int32, s.Triangles())
	var stack []uint32
	for first := range uint32(len(of)) {
		if of[first] != 0 {
			continue
		}
		next := shell{first: first}
		for of[first], stack = int32(len(shells)+1), append(stack, first); len(stack) > 0; {
			t := stack[len(stack)-1]
			stack, next.lead = stack[:len(stack)-1], next.lead+int(of[t]>>31|1)
			for h := 3 * t; h < 3*t+3; h++ {
				if g := s.Next[h]; s.Next[g] == h && of[g/3] == 0 {
					of[g/3] = of[t]
					stack = append(stack, g/3)
					if !s.Opposed(h, g) {
						of[g/3] = -of[t]
					}
				}
			}
		}
		shells = append(shells, next)
	}
	return shells, of
}

// cancels reports whether each stretch of a rim is run over as often one way as the other. Then the
// integral of any function along it is zero, and this tries three polynomials.
func cancels(s *topology.Surface, rim []uint32, sign func(triangle uint32) int) bool {
	if len(rim) == 0 {
		return true
	}
	start, size, length := s.At(s.Corners[rim[0]]), 0.0, 0.0
	for _, h := range rim {
		size = max(size, s.At(s.Corners[h]).Sub(start).Len())
	}
	askew := spatial.Vec{0.41421356, 0.73205081, 0.54077231}.Mul(1 / size)
	var integrals [3]spatial.Vec
	for _, h := range rim {
		from, to := s.Ends(h)
		a, b := s.At(from).Sub(start), s.At(to).Sub(start)
		u, v, step := askew.Dot(a), askew.Dot(b), b.Sub(a).Mul(float64(sign(h/3)))
		for i, mean := range [3]float64{(u + v) / 2, (u*u + u*v + v*v) / 3, (u + v) * (u*u + v*v) / 4} {
			integrals[i] = integrals[i].Add(step.Mul(mean))
		}
		length += step.Len()
	}
	return math.Max(integrals[0].Len(), math.Max(integrals[1].Len(), integrals[2].Len())) <= 2*s.Noise*length/size
}
