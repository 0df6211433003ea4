package section

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Winding returns 0 if a triangle is in no closed solid, -1 if it is wound unlike most of its shell, and otherwise 1.
// A solid is closed if nothing could leak from it, so it may have T-junctions.
func (b *Bodies) Winding(part int, triangle uint32) int {
	if b.Of(part, triangle) < 0 {
		return 0
	}
	b.findLeaks.Do(b.markLeaks)
	switch number, flipped := b.shellOf(part, triangle); {
	case b.leaks[b.shells[number].solid]:
		return 0
	case flipped:
		return -1
	}
	return 1
}

func (b *Bodies) markLeaks() {
	rims, noises := make([][][2]spatial.Vec, len(b.shells)), make([]float64, len(b.shells))
	for _, s := range b.shells {
		part := &b.parts[s.part]
		shift := part.Origin.Sub(b.Origin)
		for i, start := range s.rim {
			side := [2]spatial.Vec{spatial.Widen(start).Add(shift), spatial.Widen(s.rimEnds[i]).Add(shift)}
			rims[s.solid] = append(rims[s.solid], side)
		}
		noises[s.solid] = max(noises[s.solid], part.Noise)
	}
	b.leaks = make([]bool, len(b.shells))
	for solid, rim := range rims {
		b.leaks[solid] = rim != nil && !cancels(rim, noises[solid])
	}
}

// cancels reports whether each stretch of a rim is run over as often one way as the other. Then the integral of any
// function along it is zero, and this tries three polynomials.
func cancels(rim [][2]spatial.Vec, noise float64) bool {
	start, size, length := rim[0][0], 0.0, 0.0
	for _, side := range rim {
		size = max(size, side[1].Sub(start).Len())
	}
	askew := spatial.Vec{0.41421356, 0.73205081, 0.54077231}.Mul(1 / size)
	var integrals [3]spatial.Vec
	for _, side := range rim {
		u, v, step := askew.Dot(side[0].Sub(start)), askew.Dot(side[1].Sub(start)), side[1].Sub(side[0])
		for i, mean := range [3]float64{(u + v) / 2, (u*u + u*v + v*v) / 3, (u + v) * (u*u + v*v) / 4} {
			integrals[i] = integrals[i].Add(step.Mul(mean))
		}
		length += step.Len()
	}
	return !slices.ContainsFunc(integrals[:], func(sum spatial.Vec) bool { return sum.Len() > 2*noise*length/size })
}
