package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A blend gathers what the layers of an animation do to one node. Each property is the weighted mean of the tracks
// that animate it. Where their weights sum to less than 1, the rest pose makes up the difference.
type blend struct {
	rest *restPose

	parts  spatial.TRS
	totals [PropertyScale + 1]float64 // the weight that each of parts has gathered
	moves  bool

	morphs              []mean
	visible, selectable mean
}

// A mean is a weighted mean of numbers.
type mean struct{ value, weight float64 }

func (m *mean) add(value, weight float64) {
	m.weight += weight
	m.value += (value - m.value) * (weight / m.weight)
}

// over returns the mean, with a rest value for the weight that is missing.
func (m mean) over(rest float64) float64 {
	if m.weight < 1 {
		m.add(rest, 1-m.weight)
	}
	return m.value
}

// isOn returns the state of a switch: it is on if at least half of the weight says so.
func (m mean) isOn(atRest bool) bool { return m.over(oneIf(atRest)) >= 0.5 }

func oneIf(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

// partOf returns the numbers of a translation, a rotation or a scale.
func partOf(parts *spatial.TRS, p Property) []float64 {
	switch p {
	case PropertyTranslation:
		return parts.Translation[:]
	case PropertyRotation:
		return parts.Rotation[:]
	}
	return parts.Scale[:]
}

// add adds a track of a layer whose weight is more than 0.
func (b *blend) add(t *Track, layer *Layer) {
	switch {
	case t.AtRest:
		b.rest = new(*b.rest)
		t.sample(math.Inf(-1), partOf(&b.rest.parts, t.Property))
	case t.Property <= PropertyScale:
		var room [4]float64
		value := room[:t.width()]
		t.sample(layer.Time, value)
		b.addPart(t.Property, value, layer.Weight)
		b.moves = true
	default:
		b.addNumbers(t, layer)
	}
}

// addNumbers adds a track of morph weights, or of a switch.
func (b *blend) addNumbers(t *Track, layer *Layer) {
	value := make([]float64, t.width())
	t.sample(layer.Time, value)
	switch t.Property {
	case PropertyVisible:
		b.visible.add(oneIf(value[0] != 0), layer.Weight)
	case PropertySelectable:
		b.selectable.add(oneIf(value[0] != 0), layer.Weight)
	case PropertyMorphWeight:
		b.growMorphs(t.Target + 1)
		b.morphs[t.Target].add(value[0], layer.Weight)
	default:
		b.growMorphs(len(value))
		for i := range b.morphs {
			b.morphs[i].add(weightAt(value, i), layer.Weight)
		}
	}
}

// growMorphs makes room for count morph weights, and for those of the rest pose.
func (b *blend) growMorphs(count int) {
	count = max(count, len(b.rest.weights))
	if count > len(b.morphs) {
		b.morphs = append(b.morphs, make([]mean, count-len(b.morphs))...)
	}
}

// weightAt returns a morph weight, which is 0 past the end of the list.
func weightAt(weights []float64, i int) float64 {
	if i < len(weights) {
		return weights[i]
	}
	return 0
}

// addPart adds a translation, a rotation or a scale to its mean. Rotations are interpolated along the shorter arc.
func (b *blend) addPart(p Property, value []float64, weight float64) {
	sum, first := partOf(&b.parts, p), b.totals[p] == 0
	b.totals[p] += weight
	if first {
		copy(sum, value)
		return
	}
	share := weight / b.totals[p]
	kept := 1 - share
	if p == PropertyRotation {
		copy(sum, noTurnIfZero(sum))
		value = noTurnIfZero(value)
		kept, share = slerp(sum, value, share)
	}
	for i := range sum {
		sum[i] = kept*sum[i] + share*value[i]
	}
}

var noTurn = mgl64.Vec4{0, 0, 0, 1}

// noTurnIfZero replaces the zero quaternion, which stands for no turn but cannot be interpolated.
func noTurnIfZero(rotation []float64) []float64 {
	if mgl64.Vec4(rotation) == (mgl64.Vec4{}) {
		return noTurn[:]
	}
	return rotation
}

// apply gives a node the properties that have been animated.
func (b *blend) apply(n *Node) {
	rest := b.rest
	if b.moves {
		for p := range PropertyScale + 1 {
			if b.totals[p] < 1 {
				b.addPart(p, partOf(&rest.parts, p), 1-b.totals[p])
			}
		}
		*n.transform = b.parts.Affine()
		n.marked = true
	}
	if len(b.morphs) > 0 {
		weights := make([]float64, len(b.morphs))
		for i, m := range b.morphs {
			weights[i] = m.over(weightAt(rest.weights, i))
		}
		n.setWeights(weights)
	}
	if b.visible.weight > 0 {
		status := Invisible
		if b.visible.isOn(rest.status != Invisible && rest.status != HideSubtree) {
			status = Active
		}
		n.animateSettings(status, n.selectability)
	}
	if b.selectable.weight > 0 {
		selectability := Unselectable
		if b.selectable.isOn(rest.selectability != Unselectable) {
			selectability = Selectable
		}
		n.animateSettings(n.status, selectability)
	}
}

// animateSettings sets the settings that clips can change, and marks the node for a refresh if they differ.
func (n *Node) animateSettings(status Status, selectability Selectability) {
	if status != n.status || selectability != n.selectability {
		n.status, n.selectability = status, selectability
		n.marked = true
	}
}
