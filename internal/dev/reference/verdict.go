package reference

import "math"

// A verdict is a three-valued truth: maybe is for what rounding within the band can decide either way. "And" is min,
// and "or" is max.
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

func decide(sure, possible bool) verdict {
	switch {
	case !possible:
		return no
	case sure:
		return yes
	}
	return maybe
}

func certainly(b bool) verdict { return decide(b, b) }

func (v verdict) not() verdict { return yes - v }

// A leeway resolves every uncertainty in one direction.
type leeway float64

const (
	strict   leeway = -1 // things are as small as the band allows
	generous leeway = 1  // things are as large as it allows
)

// judge evaluates a condition under both leeways.
func judge(holds func(leeway) bool) verdict {
	if !holds(generous) {
		return no
	}
	return decide(holds(strict), true)
}

// A span is the range in which a number lies.
type span struct{ lo, hi float64 }

var (
	infinity = math.Inf(1)
	noSpan   = span{infinity, -infinity}
)

func exactly(x float64) span { return span{x, x} }

func (s span) grown(by float64) span { return span{s.lo - by, s.hi + by} }

func (s span) with(t span) span { return span{min(s.lo, t.lo), max(s.hi, t.hi)} }

func (s span) holds(x float64) bool { return s.lo <= x && x <= s.hi }

func (s span) atMost(t span) verdict { return decide(s.hi <= t.lo, s.lo <= t.hi) }

// A minimum bounds the least of some uncertain numbers, not all of which may count.
type minimum struct {
	all  span    // of all that may count
	sure float64 // an upper bound, from those that certainly count
}

var noMinimum = minimum{noSpan, infinity}

func (l *minimum) add(s span, counts verdict) {
	if counts != no {
		l.all = l.all.with(s)
	}
	if counts == yes {
		l.sure = min(l.sure, s.hi)
	}
}

func (l *minimum) span() span { return span{l.all.lo, min(l.all.hi, l.sure)} }
