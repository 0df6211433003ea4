package viewer

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A gapState says what the gap between the two selected things was last measured for.
type gapState struct {
	current bool   // neither the selection nor the modes have changed since
	version uint64 // of the scene
}

func (v *Viewer) switchGap() {
	v.ShowsGap = !v.ShowsGap
	v.forgetGap()
}

func (v *Viewer) forgetGap() { v.Gap, v.gap = nil, gapState{} }

// gapQuestion returns the question that measures between the two selected things, or nil if there is no need. The gap
// follows them as they move, and is printed only the first time.
func (v *Viewer) gapQuestion() *Question {
	now := gapState{true, v.Model.Scene.Version()}
	if !v.ShowsGap || v.gap == now || v.Selection.Len() != 2 {
		return nil
	}
	first := !v.gap.current
	v.gap = now
	things := slices.Collect(v.Selection.All())
	q := renderer.NearestPair(scene.SetOf(things[0]), scene.SetOf(things[1]))
	q.Mask = modelMask
	q.Clip = v.Section.Planes()
	q.Caps = true
	use := func(result *renderer.Result) {
		v.Gap = nil
		if hit, ok := result.First(); ok {
			v.Gap = &hit
		}
		if v.Gap != nil && first {
			fmt.Fprintf(v.out, "%v, %s\n", v.Gap.Relation, describeSpan(v.Gap.Position, v.Gap.Other.Position))
		}
	}
	return &Question{View: v.View, Query: q, viewer: v, use: use}
}

func describeSpan(from, to mgl64.Vec3) string {
	x, y, z := Components(to.Sub(from)).Elem()
	return fmt.Sprintf("distance %.6g (x %.6g, y %.6g, z %.6g)", to.Sub(from).Len(), x, y, z)
}

// Components returns how far a step goes along each axis. What is only rounding is 0.
func Components(step mgl64.Vec3) (along mgl64.Vec3) {
	for i, c := range step {
		if size := max(c, -c); size > 1e-7*step.Len() {
			along[i] = size
		}
	}
	return along
}
