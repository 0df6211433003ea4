package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Property is what a [Track] animates.
type Property uint8

// The properties.
const (
	PropertyTranslation  Property = iota // x, y, z
	PropertyRotation                     // a quaternion: x, y, z, w
	PropertyScale                        // x, y, z
	PropertyMorphWeights                 // one for each target
)

// An Interpolation says how values between two keyframes are computed, as in glTF.
type Interpolation uint8

// The interpolations.
const (
	InterpolateLinear Interpolation = iota // spherical for a rotation, by the shorter way
	InterpolateStep                        // the earlier value
	InterpolateCubic                       // a Hermite spline. Each keyframe has a tangent in, a value and a tangent out
)

// A Track is the keyframes of one property of one node.
type Track struct {
	// Node is an index into [Rig.Nodes].
	Node          int
	Property      Property
	Interpolation Interpolation
	// Times are in seconds, in rising order, and may repeat. Values holds the numbers of each keyframe in turn.
	Times, Values []float32
}

// A Clip is an animation. It never changes, and any number of rigs may play it at once.
type Clip struct {
	name     string
	tracks   []Track // sorted by Node
	duration float64
}

// NewClip checks tracks and makes a clip of a copy of them. If two animate the same property of a node, the later
// wins.
func NewClip(name string, tracks ...Track) (*Clip, error) {
	c := &Clip{name: name, tracks: slices.Clone(tracks)}
	for i := range c.tracks {
		t := &c.tracks[i]
		if err := t.check(); err != nil {
			return nil, fmt.Errorf("track %d: %w", i, err)
		}
		t.Times, t.Values = slices.Clone(t.Times), slices.Clone(t.Values)
		c.duration = max(c.duration, float64(t.Times[len(t.Times)-1]))
	}
	slices.SortStableFunc(c.tracks, func(a, b Track) int { return cmp.Compare(a.Node, b.Node) })
	return c, nil
}

// Name returns the clip's name.
func (c *Clip) Name() string {
	if c == nil {
		return ""
	}
	return c.name
}

// Duration returns the time of the last keyframe, in seconds.
func (c *Clip) Duration() float64 {
	if c == nil {
		return 0
	}
	return c.duration
}

// valueCount returns the number of values in the track, counting tangents.
func (t *Track) valueCount() int {
	if t.Interpolation == InterpolateCubic {
		return 3 * len(t.Times)
	}
	return len(t.Times)
}

func (t *Track) check() error {
	unusable := func(x float32) bool { return !spatial.Usable(float64(x)) }
	switch {
	case t.Node < 0:
		return fmt.Errorf("its Node is negative: %d", t.Node)
	case t.Property > PropertyMorphWeights:
		return fmt.Errorf("unknown Property %d", t.Property)
	case t.Interpolation > InterpolateCubic:
		return fmt.Errorf("unknown Interpolation %d", t.Interpolation)
	case len(t.Times) == 0:
		return errors.New("it has no keyframes")
	case slices.ContainsFunc(t.Times, unusable) || slices.ContainsFunc(t.Values, unusable):
		return fmt.Errorf("it has a number that is NaN or beyond %g", spatial.MaxCoordinate)
	case !slices.IsSorted(t.Times):
		return errors.New("its times are out of order")
	}
	if width := [...]int{3, 4, 3, max(1, len(t.Values)/t.valueCount())}[t.Property]; len(t.Values) != width*t.valueCount() {
		return fmt.Errorf("%d numbers do not make %d values of %d", len(t.Values), t.valueCount(), width)
	}
	return nil
}

// width returns how many numbers a value has.
func (t *Track) width() int { return len(t.Values) / t.valueCount() }

// sample writes the track's value at a time. Times before the first keyframe and after the last are clamped.
func (t *Track) sample(seconds float64, out []float64) {
	// Compare in float32, so that a time meant to be a keyframe's does not fall just before it.
	next := sort.Search(len(t.Times), func(i int) bool { return t.Times[i] > float32(seconds) })
	value := func(i int) []float32 { return t.Values[i*len(out):][:len(out)] }
	from, to, stride := max(next-1, 0), min(next, len(t.Times)-1), t.valueCount()/len(t.Times)
	a, b := value(stride*from+stride/2), value(stride*to+stride/2)
	span, fraction := float64(t.Times[to])-float64(t.Times[from]), 0.0
	if span > 0 && t.Interpolation != InterpolateStep {
		fraction = mgl64.Clamp((seconds-float64(t.Times[from]))/span, 0, 1)
	}
	weightA, weightB := 1-fraction, fraction
	switch {
	case t.Interpolation == InterpolateCubic:
		weightB = fraction * fraction * (3 - 2*fraction)
		weightA = 1 - weightB
	case t.Property == PropertyRotation && fraction > 0:
		weightA, weightB = slerp(a, b, fraction)
	}
	for i := range out {
		if out[i] = weightA*float64(a[i]) + weightB*float64(b[i]); t.Interpolation == InterpolateCubic {
			out[i] += span * fraction * (1 - fraction) * ((1-fraction)*float64(value(3*from + 2)[i]) - fraction*float64(value(3 * to)[i]))
		}
	}
}

// slerp returns the weights of quaternions a and b, which need not be normalised, that interpolate along the shorter
// arc.
func slerp(a, b []float32, fraction float64) (weightA, weightB float64) {
	var aa, ab, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		aa, ab, bb = aa+x*x, ab+x*y, bb+y*y
	}
	if weightA, weightB = 1-fraction, fraction; aa == 0 || bb == 0 {
		return weightA, weightB
	}
	aa, bb = math.Sqrt(aa), math.Sqrt(bb)
	if cos := math.Abs(ab) / (aa * bb); cos < 1-1e-9 {
		angle := math.Acos(cos)
		weightA, weightB = math.Sin(weightA*angle), math.Sin(weightB*angle) // in proportion, which is enough for a rotation
	}
	return weightA / aa, math.Copysign(weightB/bb, ab)
}
