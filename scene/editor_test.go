package scene_test

import (
	"errors"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func TestAWithdrawnNodeComesBackAsItWas(t *testing.T) {
	s := scene.New()
	var bolts []*scene.Node
	for range 3 {
		bolts = append(bolts, must(s.Add(scene.Spec{Name: "bolt", Mesh: square})))
	}
	must(bolts[1].Add(scene.Spec{Name: "nuts", Mesh: square, Instances: make([]mgl64.Mat4, 2)}))
	bolt, nut := must(s.Lookup("/bolt[1]")), must(s.Lookup("/bolt[1]/nuts#1"))
	succeeds(t, bolt.SetKey(5), nut.SetHidden(true), nut.SetMask(4), bolts[1].Withdraw())
	shows(t, s, "/bolt /bolt[2]")
	if !nut.Removed() || len(s.Root().Children()) != 2 || len(bolts[1].Paths()) > 0 ||
		!errors.Is(errorOf(s.Lookup("/bolt[1]/nuts")), scene.ErrNotFound) || !errors.Is(bolt.SetKey(6), scene.ErrRemoved) {
		t.Error("some of it is still in the scene")
	}
	must(s.Add(scene.Spec{Name: "bolt", Mesh: square}))
	succeeds(t, bolts[1].Restore())
	objects := shows(t, s, "/bolt /bolt[1] /bolt[1]/nuts#0 /bolt[2] /bolt[3]")
	if objects[1].Path != bolt || objects[1].Key != 5 || must(bolt.Key()) != 5 || !must(nut.Hidden()) || must(nut.Mask()) != 4 || must(bolt.Hidden()) {
		t.Errorf("it came back as %+v", objects[1])
	}
	fails(t, s.Root().Withdraw(), "root")
	succeeds(t, bolts[1].Withdraw(), bolts[1].Remove())
	fails(t, bolts[1].Restore(), "removed")
}

func TestMovingInstancesKeepsWhatWasSetOnThem(t *testing.T) {
	s := scene.New()
	nuts := must(s.Add(scene.Spec{Name: "nuts", Mesh: square, Key: 3, Instances: make([]mgl64.Mat4, 3)}))
	first, last := must(s.Lookup("/nuts#0")), must(s.Lookup("/nuts#2"))
	succeeds(t, first.SetHidden(true), last.SetKey(9), nuts.MoveInstances(make([]mgl64.Mat4, 2)))
	shows(t, s, "/nuts#1")
	succeeds(t, nuts.MoveInstances([]mgl64.Mat4{2: mgl64.Translate3D(7, 0, 0)}))
	if shows(t, s, "/nuts#1 /nuts#2"); must(last.Key()) != 9 || must(first.Key()) != 3 || nuts.InstanceCount() != 3 {
		t.Errorf("the keys are %d and %d", must(first.Key()), must(last.Key()))
	}
	near(t, origin(must(nuts.Instance(2))), mgl64.Vec3{7, 0, 0})
	fails(t, errorOf(nuts.Instance(3)), "no instance 3")
}

func TestIsolatingChangesNothingElse(t *testing.T) {
	s, _, _, wheel := truck(t)
	must(s.Add(scene.Spec{Name: "nuts", Mesh: square, Instances: make([]mgl64.Mat4, 3)}))
	must(s.Add(scene.Spec{Name: "gizmo", Mesh: square, Overlay: true}))
	succeeds(t, must(s.Lookup("/nuts#0")).SetHidden(true), s.Isolate(scene.SetOf(
		scene.Item{Path: must(s.Lookup("/axle[1]"))}, scene.Item{Path: must(s.Lookup("/nuts#0"))},
		scene.Item{Path: must(s.Lookup("/nuts#2")), Kind: scene.KindFace, Index: 1},
	)))
	must(wheel.Add(scene.Spec{Name: "cap", Mesh: square}))
	shows(t, s, "/axle/wheel/cap /axle[1]/wheel /axle[1]/wheel/cap /nuts#2 /gizmo")
	fails(t, s.Isolate(scene.SetOf(scene.Item{Path: scene.New().Root().Paths()[0]})), "another scene")
	succeeds(t, s.Isolate(nil))
	shows(t, s, "/axle/wheel /axle/wheel/cap /axle[1]/wheel /axle[1]/wheel/cap /nuts#1 /nuts#2 /gizmo")
}

func TestAPathTakesATransformInTheWorld(t *testing.T) {
	s, turned := scene.New(), mgl64.HomogRotate3D(1, mgl64.Vec3{0.6, 0.8, 0}).Mul4(mgl64.Scale3D(2, -3, 4))
	arm := must(s.Add(scene.Spec{Name: "arm", Transform: mgl64.Translate3D(5, 6, 7).Mul4(turned)}))
	must(arm.Add(scene.Spec{Name: "lamp", Light: &scene.Light{Position: mgl64.Vec3{1, 2, 3}, Direction: mgl64.Vec3{1, -1, 0}, Width: 20, Height: 20, Reach: 9}}))
	must(arm.Add(scene.Spec{Name: "custom", Custom: &tracer{trace: new([]string), lift: 2}}))
	must(arm.Add(scene.Spec{Name: "nuts", Mesh: square, Transform: turned, Instances: make([]mgl64.Mat4, 2)}))
	succeeds(t, s.Update())
	want := mgl64.Translate3D(-1, 2, 9).Mul4(mgl64.HomogRotate3DZ(0.3))
	for _, text := range []string{"/arm/lamp", "/arm/custom", "/arm/nuts#1", "/arm/nuts", "/arm"} {
		path := must(s.Lookup(text))
		succeeds(t, path.SetTransform(want), s.Update())
		for i, got := range must(path.Transform()) {
			if math.Abs(got-want[i]) > 1e-12 {
				t.Fatalf("%s has\n%v", text, must(path.Transform()))
			}
		}
	}
	succeeds(t, arm.SetTransform(mgl64.Scale3D(1, 0, 1)))
	fails(t, must(s.Lookup("/arm/lamp")).SetTransform(want), "/arm/lamp", "flattens")
}

func TestGizmosKeepTheirSizeAndSpritesFaceTheEye(t *testing.T) {
	s := scene.New()
	gizmo := must(s.Add(scene.Spec{Name: "gizmo", ScreenSized: true, Transform: mgl64.Translate3D(3, 1, -2).Mul4(mgl64.HomogRotate3DY(1))}))
	must(gizmo.Add(scene.Spec{Name: "label", FacesEye: true, Mesh: square, Transform: mgl64.Scale3D(20, 10, 1)}))
	must(s.Add(scene.Spec{Name: "pins", ScreenSized: true, FacesEye: true, Mesh: square, Instances: []mgl64.Mat4{{}, mgl64.Translate3D(-2, 0, 4).Mul4(mgl64.Scale3D(20, 10, 1))}}))
	port := scene.Viewport{Width: 800, Height: 600, Scale: 2}
	leftHanded := must(scene.NewView(mgl64.Scale3D(1, 1, -1).Mul4(mgl64.Translate3D(0, 0, 20)), mgl64.Perspective(1, 4.0/3, 0.1, 99), scene.OpenGL, port))
	for _, view := range []scene.View{
		must(scene.Camera{Eye: mgl64.Vec3{9, 5, 20}}.View(port)), must(scene.Camera{Eye: mgl64.Vec3{-900, 50, 20}}.View(port)),
		must(scene.Camera{Eye: mgl64.Vec3{0, 30, 1}, Ortho: 17, Far: 99}.View(port)), leftHanded,
	} {
		for text, anchor := range map[string]mgl64.Vec3{"/gizmo/label": {3, 1, -2}, "/pins#1": {-2, 0, 4}} {
			world := must(must(s.Lookup(text)).TransformIn(view))
			from, _ := view.Project(anchor)
			to, _ := view.Project(mgl64.TransformCoordinate(mgl64.Vec3{1, 1, 0}, world))
			near(t, origin(world), anchor)
			near(t, to.Sub(from).Vec3(0), mgl64.Vec3{20, -10, 0})
		}
	}
	if box := must(s.Bounds()); box != (scene.Box{Min: mgl64.Vec3{-2, 0, -2}, Max: mgl64.Vec3{3, 1, 4}}) {
		t.Errorf("the bounds are %v", box)
	}
}
