package topology

import (
	"math"
	"slices"
)

// sampled is about how many vertices, and how many edges, the tolerance is read from.
const sampled = 512

// tolerance returns how far the data show that a vertex may be from where it was meant to be. Size is the longest
// side of the surface's box.
func (s *Surface) tolerance(size float64) float64 {
	least := s.Noise / 4
	twists, shallow := s.twists(least)
	if shallow < 0.05 {
		return least // round numbers in a model of right angles were meant
	}
	return max(least+s.rounding(size), scatter(twists))
}

// twists returns, in rising order, how far the corners of some pairs of triangles are from lying in one plane. It
// also returns the share of those pairs that bend, but only a little.
func (s *Surface) twists(noise float64) (twists []float64, shallow float64) {
	for _, h := range spread(len(s.Next)) {
		g := s.Next[h]
		if g == h {
			continue
		}
		from, to := s.Ends(h)
		a := s.At(from)
		b, c, d := s.At(to).Sub(a), s.At(s.Apex(h)).Sub(a), s.At(s.Apex(g)).Sub(a)
		left, right := b.Cross(c), d.Cross(b)
		// The volume of the four corners changes with each of them by the area across from it.
		areas := left.Len() + right.Len() + c.Cross(d).Len() + c.Sub(b).Cross(d.Sub(b)).Len()
		if areas == 0 {
			continue
		}
		twist := math.Abs(left.Dot(d)) / areas
		twists = append(twists, twist)
		if twist > noise/8 && left.Dot(right) > 0.8*left.Len()*right.Len() {
			shallow++
		}
	}
	slices.Sort(twists)
	return twists, shallow / float64(max(len(twists), 1))
}

// spread returns the numbers below n, or a sample of them that follows no period.
func spread(n int) []uint32 {
	if n <= sampled {
		return NewGroups(n)
	}
	picks := make([]uint32, sampled)
	for i := range picks {
		_, share := math.Modf(float64(i) * math.Phi)
		picks[i] = uint32(share * float64(n))
	}
	return picks
}

// scatter returns how far vertices stray, if the twists fall into two kinds: the small ones of edges that were meant
// to be flat, and the far greater ones of real bends. It finds rounding that a later rotation has hidden.
func scatter(twists []float64) float64 {
	const apart, widest = 40, 12
	if len(twists) < 12 {
		return 0
	}
	flat, bent := twists[len(twists)/5], twists[3*len(twists)/4]
	if bent < apart*widest*flat/4 {
		return 0
	}
	return widest * flat
}

// rounding returns how far a vertex may have been moved by a file's digits, or by quantisation.
func (s *Surface) rounding(size float64) float64 {
	// A grid that is coarser than this, or that few numbers lie on, is more likely the designer's. So is one that is
	// far coarser than another axis's.
	const fewestSteps, fewestValues, mostUnequal = 100, 6, 8
	var steps, all []float64
	picks := spread(len(s.Corners))
	for axis := range 3 {
		values := make([]float64, len(picks))
		for i, h := range picks {
			values[i] = float64(s.Positions[s.Corners[h]][axis])
		}
		slices.Sort(values)
		values = slices.Compact(values)
		all = append(all, values...)
		if len(values) >= fewestValues {
			steps = append(steps, gridStep(values, size))
		}
	}
	slices.Sort(steps)
	step := 0.0
	for i := 1; i < len(steps); i++ {
		step = max(step, steps[0])
		if steps[i] <= mostUnequal*steps[0] {
			step = steps[i]
		}
	}
	step = max(step, lastDigit(all))
	if step > size/fewestSteps {
		return 0
	}
	return step * math.Sqrt(3) / 2
}

// ulp is the most that a float32 is from the next, as a share of it.
const ulp = 0x1p-23

// lastDigit returns the place of the greatest value's last digit, if the values were printed with six significant
// digits or fewer. Many of them must need all of those.
func lastDigit(values []float64) float64 {
	const fewest = 8
	var needing [8]int // how many values need so many digits
	greatest := 0.0
	for _, value := range values {
		if value == 0 {
			continue
		}
		decade := math.Pow10(int(math.Floor(math.Log10(math.Abs(value)))) + 1)
		digits, share := 3, math.Abs(value)/decade
		for digits < 7 && math.Abs(share-math.Round(share*math.Pow10(digits))/math.Pow10(digits)) > ulp*share {
			digits++
		}
		if digits == 7 {
			return 0
		}
		needing[digits]++
		greatest = max(greatest, decade)
	}
	for digits := 6; digits > 3; digits-- {
		if needing[digits] >= fewest {
			return greatest / math.Pow10(digits)
		}
	}
	return 0
}

// gridStep returns the step of the coarsest grid that some rising values lie on, or 0 if it finds none. It tries
// decimals, the steps of so many bits across the size, and fractions of the least gap between the values.
func gridStep(values []float64, size float64) (coarsest float64) {
	gaps, blur := make([]float64, len(values)-1), 2*ulp*max(-values[0], values[len(values)-1])
	for i := range gaps {
		gaps[i] = values[i+1] - values[i]
	}
	slices.Sort(gaps)
	try := func(step, doubt float64) {
		if step > coarsest && step > 4*blur && onGrid(gaps, step, doubt, blur) {
			coarsest = step
		}
	}
	for step := math.Pow(10, math.Floor(math.Log10(gaps[0]+blur))); step > 4*blur; step /= 10 {
		try(step, 0)
	}
	for bits := 8; bits <= 20; bits++ {
		steps := float64(int(1)<<bits - 1)
		try(size/steps, blur/steps)
	}
	for n := 1.0; n <= 128; n++ {
		try(gaps[0]/n, blur/n)
	}
	return coarsest
}

// onGrid reports whether rising gaps, each known to within blur, are whole numbers of a step that is known to within
// doubt. Each gap tells the step more exactly. They must agree by more than chance.
func onGrid(gaps []float64, step, doubt, blur float64) bool {
	chance, last := 1.0, gaps[0]
	for _, gap := range gaps {
		n := math.Round(gap / step)
		room := blur + n*doubt
		if math.Abs(gap-n*step) > room {
			return false
		}
		if gap > last+2*blur {
			chance *= min(2*room/step, 1)
		}
		if blur < n*doubt && room < step/2 {
			step, doubt = gap/n, blur/n
		}
		last = gap
	}
	return chance < 1e-4
}
