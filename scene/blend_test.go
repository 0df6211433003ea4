package scene_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// holding returns a clip that gives one property of a node a constant value.
func holding(node int, p scene.Property, values ...float32) *scene.Clip {
	return must(scene.NewClip("", scene.Track{Node: node, Property: p, Times: []float32{0}, Values: values}))
}

func turning(degrees float64) *scene.Clip {
	sin, cos := math.Sincos(mgl64.DegToRad(degrees) / 2)
	return holding(0, scene.PropertyRotation, 0, 0, float32(sin), float32(cos))
}

func weighing(clip *scene.Clip, weight float64) scene.Layer {
	return scene.Layer{Clip: clip, Weight: weight}
}

func TestLayersBlendByWeight(t *testing.T) {
	n := must(scene.New().Add(scene.Spec{Transform: mgl64.Translate3D(0, 0, 8)}))
	rig := must(scene.NewRig(n))
	right, up := holding(0, scene.PropertyTranslation, 4, 0, 0), holding(0, scene.PropertyTranslation, 0, 4, 0)
	noTurn, grown := holding(0, scene.PropertyRotation, 0, 0, 0, 0), holding(0, scene.PropertyScale, 3, 3, 3)
	at30 := mgl64.Vec3{math.Sqrt(0.75), 0.5, 8}
	for name, c := range map[string]struct {
		layers []scene.Layer
		want   mgl64.Vec3 // where the point (1, 0, 0) goes
	}{
		"none":                 {nil, mgl64.Vec3{1, 0, 8}},
		"no weight":            {[]scene.Layer{weighing(right, 0)}, mgl64.Vec3{1, 0, 8}},
		"a cross-fade":         {[]scene.Layer{weighing(right, 0.25), weighing(up, 0.75)}, mgl64.Vec3{2, 3, 0}},
		"more than 1 in all":   {[]scene.Layer{weighing(right, 1), weighing(up, 3)}, mgl64.Vec3{2, 3, 0}},
		"less than 1 in all":   {[]scene.Layer{weighing(right, 0.25), weighing(up, 0.25)}, mgl64.Vec3{2, 1, 4}},
		"different properties": {[]scene.Layer{weighing(right, 1), weighing(grown, 1)}, mgl64.Vec3{7, 0, 0}},
		"a turn from rest":     {[]scene.Layer{weighing(turning(120), 0.25)}, at30},
		"a zero quaternion":    {[]scene.Layer{weighing(noTurn, 3), weighing(turning(120), 1)}, at30},
		"the shorter arc":      {[]scene.Layer{weighing(turning(350), 1), weighing(turning(70), 1)}, at30},
	} {
		succeeds(t, rig.Blend(c.layers...))
		if got := mgl64.TransformCoordinate(mgl64.Vec3{1}, n.Transform()); !(got.Sub(c.want).Len() < 1e-6) {
			t.Errorf("%s: it is at %v, not %v", name, got, c.want)
		}
	}
	for _, weight := range []float64{-1, math.NaN(), math.Inf(1)} {
		fails(t, rig.Blend(weighing(up, weight)), "the weight is")
	}
}

func TestClipsOfDifferentNodesPlayTogether(t *testing.T) {
	s := scene.New()
	a, b := must(s.Add(scene.Spec{})), must(s.Add(scene.Spec{}))
	rig := must(scene.NewRig(a, b))
	first, second := holding(0, scene.PropertyTranslation, 1, 0, 0), holding(1, scene.PropertyTranslation, 0, 2, 0)
	succeeds(t, rig.Blend(weighing(first, 1), weighing(second, 1)))
	near(t, origin(a.Transform()), mgl64.Vec3{1, 0, 0})
	near(t, origin(b.Transform()), mgl64.Vec3{0, 2, 0})
	succeeds(t, rig.Blend(weighing(first, 0), weighing(second, 1)))
	near(t, origin(a.Transform()), mgl64.Vec3{})
}

func TestMorphWeightsBlendOneByOne(t *testing.T) {
	n := must(scene.New().Add(scene.Spec{}))
	succeeds(t, n.SetMorphWeights([]float64{1, 1, 1}))
	rig, whole := must(scene.NewRig(n)), holding(0, scene.PropertyMorphWeights, 3, 3, 3)
	single := must(scene.NewClip("", scene.Track{
		Property: scene.PropertyMorphWeight, Target: 1, Times: []float32{0}, Values: []float32{5},
	}))
	for want, layers := range map[[3]float64][]scene.Layer{
		{1, 5, 1}: {weighing(single, 1)},
		{2, 4, 2}: {weighing(single, 0.5), weighing(whole, 0.5)},
		{1, 1, 1}: nil,
	} {
		succeeds(t, rig.Blend(layers...))
		if got := n.MorphWeights(); !slices.Equal(got, want[:]) {
			t.Errorf("the weights are %v, not %v", got, want)
		}
	}
}

func TestOfTwoTracksOfOnePropertyTheLaterWins(t *testing.T) {
	n := must(scene.New().Add(scene.Spec{}))
	to := func(x float32) scene.Track { return scene.Track{Times: []float32{0}, Values: []float32{x, 0, 0}} }
	succeeds(t, must(scene.NewRig(n)).Play(must(scene.NewClip("", to(1), to(2))), 0))
	near(t, origin(n.Transform()), mgl64.Vec3{2, 0, 0})
}

func TestVisibilityStepsAndGoesWithHalfTheWeight(t *testing.T) {
	s := scene.New()
	group := must(s.Add(scene.Spec{Name: "group"}))
	must(group.Add(scene.Spec{Name: "a", Mesh: square}))
	rig := must(scene.NewRig(group))
	appear := must(scene.NewClip("", scene.Track{
		Property: scene.PropertyVisible, Times: []float32{0, 1}, Values: []float32{0, 255},
	}))
	for layer, want := range map[scene.Layer]string{
		{Clip: appear, Time: 0.9, Weight: 1}: "",
		{Clip: appear, Time: 1, Weight: 1}:   "/group/a",
		{Clip: appear, Weight: 0.6}:          "",
		{Clip: appear, Weight: 0.4}:          "/group/a",
	} {
		succeeds(t, rig.Blend(layer))
		shows(t, s, want)
		succeeds(t, rig.Blend())
		shows(t, s, "/group/a")
	}
}
