package interact_test

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/scene"
)

var port = scene.Viewport{X: 30, Width: 900, Height: 500, Scale: 2}

func TestADraggedPointFollowsThePointer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	for i := range 200 {
		grab, axis := mgl64.Vec3{5e6, 0, 0}.Add(vector()), vector()
		view := must(scene.Camera{Eye: grab.Add(vector().Normalize().Mul(30)), Target: grab.Add(vector()), Ortho: float64(i%2) * 20, Far: 99}.View(port))
		from, _ := view.Project(grab)
		along, across := axis.Mul(0.7), axis.Cross(vector())
		to, _ := view.Project(grab.Add(along))
		aside := mgl64.Vec2{from.Y() - to.Y(), to.X() - from.X()} // which must not matter on a line
		if step, ok := interact.AlongAxis(grab, axis).Step(view, from, to.Add(aside)); !ok || step.Sub(along).Len() > 1e-4 {
			t.Errorf("along %v: %v, %t", along, step, ok)
		}
		to, _ = view.Project(grab.Add(across))
		if step, ok := interact.InPlane(grab, axis).Step(view, from, to); !ok || step.Sub(across).Len() > 1e-4 {
			t.Errorf("across %v: %v, %t", across, step, ok)
		}
	}
}

func TestADragHasNoStepEndOnOrBeyondTheHorizon(t *testing.T) {
	view := must(scene.Camera{Eye: mgl64.Vec3{0, 1, 10}, Target: mgl64.Vec3{0, 1, 0}}.View(port))
	from, _ := view.Project(mgl64.Vec3{})
	for name, c := range map[string]interact.Constraint{
		"end on": interact.AlongAxis(mgl64.Vec3{}, mgl64.Vec3{0, 1, 10}), "edge on": interact.InPlane(mgl64.Vec3{}, mgl64.Vec3{1, 0, 0}),
		"the sky": interact.InPlane(mgl64.Vec3{}, mgl64.Vec3{0, 1, 0}), "the road": interact.AlongAxis(mgl64.Vec3{}, mgl64.Vec3{0, 0, 1}), "zero": {},
	} {
		if step, ok := c.Step(view, from, mgl64.Vec2{from.X(), 5}); ok || step != (mgl64.Vec3{}) {
			t.Errorf("%s: %v, %t", name, step, ok)
		}
	}
}
