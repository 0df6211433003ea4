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
	PropertyMorphWeight                  // that of the target [Track.Target] alone
	PropertyVisible                      // the [Status]: 0 is Invisible, and any other number Active
	PropertySelectable                   // the [Selectability]: 0 is Unselectable, and any other number Selectable
)

// isSwitch reports whether the property is on or off, so that it is never interpolated.
func (p Property) isSwitch() bool { return p == PropertyVisible || p == PropertySelectable }

// maxMorphTarget bounds [Track.Target], and so the list of weights that a track can ask for.
const maxMorphTarget = 1<<16 - 1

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
	// Target is the morph target of PropertyMorphWeight.
	Target int
	// AtRest makes a track of a translation, rotation or scale animate nothing. Its first value is the node's at rest,
	// for a node whose matrix does not tell: one that is mirrored, or scaled to zero.
	AtRest bool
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
	slices.Reverse(c.tracks) // so that the later of two comes first, and is kept
	slices.SortStableFunc(c.tracks, compareTracks)
	c.tracks = slices.CompactFunc(c.tracks, func(a, b Track) bool { return compareTracks(a, b) == 0 })
	return c, nil
}

// compareTracks orders tracks by their nodes, and is 0 if they give the same value.
func compareTracks(a, b Track) int {
	order := cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Property, b.Property), cmp.Compare(a.Target, b.Target))
	switch {
	case order != 0 || a.AtRest == b.AtRest:
		return order
	case a.AtRest:
		return -1
	}
	return 1
}

// Lasting returns a clip with the same tracks that lasts at least some seconds. It holds its last pose until then.
func (c *Clip) Lasting(seconds float64) *Clip {
	if c == nil || !spatial.Usable(seconds) || seconds <= c.duration {
		return c
	}
	return &Clip{name: c.name, tracks: c.tracks, duration: seconds}
}

// Name returns the clip's name.
func (c *Clip) Name() string {
	if c == nil {
		return ""
	}
	return c.name
}

// Duration returns the time of the last keyframe in seconds, or what [Clip.Lasting] made it.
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
	case t.Property > PropertySelectable:
		return fmt.Errorf("unknown Property %d", t.Property)
	case t.Target != 0 && t.Property != PropertyMorphWeight:
		return errors.New("only a track of PropertyMorphWeight has a Target")
	case t.Target < 0 || t.Target > maxMorphTarget:
		return fmt.Errorf("its Target is %d, and must be from 0 to %d", t.Target, maxMorphTarget)
	case t.AtRest && t.Property > PropertyScale:
		return errors.New("only a translation, a rotation or a scale can be AtRest")
	case t.Interpolation > InterpolateCubic:
		return fmt.Errorf("unknown Interpolation %d", t.Interpolation)
	case len(t.Times) == 0:
		return errors.New("it has no keyframes")
	case slices.ContainsFunc(t.Times, unusable) || slices.ContainsFunc(t.Values, unusable):
		return fmt.Errorf("it has a number that is NaN or beyond %g", spatial.MaxCoordinate)
	case !slices.IsSorted(t.Times):
		return errors.New("its times are out of order")
	}
	if len(t.Values) != t.width()*t.valueCount() {
		return fmt.Errorf("%d numbers do not make %d values of %d", len(t.Values), t.valueCount(), t.width())
	}
	return nil
}

// width returns how many numbers a value has.
func (t *Track) width() int {
	switch t.Property {
	case PropertyTranslation, PropertyScale:
		return 3
	case PropertyRotation:
		return 4
	case PropertyMorphWeights:
		return max(1, len(t.Values)/t.valueCount())
	}
	return 1
}

// sample writes the track's value at a time. Times before the first keyframe and after the last are clamped.
func (t *Track) sample(seconds float64, out []float64) {
	// Compare in float32, so that a time meant to be a keyframe's does not fall just before it.
	next := sort.Search(len(t.Times), func(i int) bool { return t.Times[i] > float32(seconds) })
	from, to := max(next-1, 0), min(next, len(t.Times)-1)
	span := float64(t.Times[to]) - float64(t.Times[from])
	fraction := 0.0
	if span > 0 && t.Interpolation != InterpolateStep && !t.Property.isSwitch() {
		fraction = mgl64.Clamp((seconds-float64(t.Times[from]))/span, 0, 1)
	}
	value := func(i int) []float32 { return t.Values[i*len(out):][:len(out)] }
	if t.Interpolation == InterpolateCubic {
		a, leaving := value(3*from+1), value(3*from+2)
		arriving, b := value(3*to), value(3*to+1)
		weightB := fraction * fraction * (3 - 2*fraction)
		for i := range out {
			tangents := (1-fraction)*float64(leaving[i]) - fraction*float64(arriving[i])
			out[i] = (1-weightB)*float64(a[i]) + weightB*float64(b[i]) + span*fraction*(1-fraction)*tangents
		}
		return
	}
	a, b := value(from), value(to)
	weightA, weightB := 1-fraction, fraction
	if t.Property == PropertyRotation && fraction > 0 {
		weightA, weightB = slerp(a, b, fraction)
	}
	for i := range out {
		out[i] = weightA*float64(a[i]) + weightB*float64(b[i])
	}
}

// slerp returns the weights of quaternions a and b, which need not be normalised, that interpolate along the shorter
// arc.
func slerp[F float32 | float64](a, b []F, fraction float64) (weightA, weightB float64) {
	var aa, ab, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		aa, ab, bb = aa+x*x, ab+x*y, bb+y*y
	}
	weightA, weightB = 1-fraction, fraction
	if aa == 0 || bb == 0 {
		return weightA, weightB
	}
	lengthA, lengthB := math.Sqrt(aa), math.Sqrt(bb)
	if cos := math.Abs(ab) / (lengthA * lengthB); cos < 1-1e-9 {
		// These are only in the right proportion, which is enough for a rotation.
		angle := math.Acos(cos)
		weightA, weightB = math.Sin(weightA*angle), math.Sin(weightB*angle)
	}
	return weightA / lengthA, math.Copysign(weightB/lengthB, ab)
}
