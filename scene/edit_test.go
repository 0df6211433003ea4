package scene_test

import (
	"errors"
	"math"
	"reflect"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// truck has two axles that share a wheel.
func truck(t *testing.T) (s *scene.Scene, front, rear, wheel *scene.Node) {
	s = scene.New()
	front = must(s.Add(scene.Spec{Name: "axle"}))
	rear = must(s.Add(scene.Spec{Name: "axle", Transform: mgl64.Translate3D(10, 0, 0)}))
	wheel = must(front.Add(scene.Spec{Name: "wheel", Mesh: square, Key: 7}))
	succeeds(t, rear.Attach(wheel))
	return s, front, rear, wheel
}

// placed returns what a renderer would see of each path.
func placed(t *testing.T, s *scene.Scene) map[string]*stage.Placement {
	st := stage.Of(s)
	succeeds(t, st.Read())
	defer st.Done()
	all := map[string]*stage.Placement{}
	for _, index := range st.Indexes() {
		for _, p := range index.Placements {
			if !p.Empty() {
				all[scene.Path(stage.NewRef(p.Tag, -1)).String()] = p
			}
		}
	}
	return all
}

func TestAnEditToASharedNodeReachesEveryOccurrence(t *testing.T) {
	s, _, _, wheel := truck(t)
	succeeds(t, wheel.SetTransform(mgl64.Translate3D(0, 2, 0)), wheel.SetKey(9))
	must(wheel.Add(scene.Spec{Name: "nut", Mesh: square}))
	objects := shows(t, s, "/axle/wheel /axle/wheel/nut /axle[1]/wheel /axle[1]/wheel/nut")
	near(t, origin(objects[1].Transform), mgl64.Vec3{0, 2, 0})
	near(t, origin(objects[3].Transform), mgl64.Vec3{10, 2, 0})
	if objects[0].Key != 9 || objects[2].Key != 9 || len(wheel.Paths()) != 2 {
		t.Error(objects, wheel.Paths())
	}
	if box := must(s.Bounds()); box != (scene.Box{Min: mgl64.Vec3{0, 2, 0}, Max: mgl64.Vec3{11, 3, 0}}) {
		t.Error(box)
	}
}

func TestAPathChangesOneOccurrence(t *testing.T) {
	s, front, _, _ := truck(t)
	succeeds(t, must(s.Lookup("/axle[1]/wheel")).SetKey(0), must(s.Lookup("/axle[1]")).SetMask(4), front.SetMask(2))
	all := placed(t, s)
	if a, b := all["/axle/wheel"], all["/axle[1]/wheel"]; a.Key != 7 || a.Mask != 2 || b.Key != 0 || b.Mask != 4 {
		t.Errorf("%+v %+v", a, b)
	}
	succeeds(t, front.Paths()[0].SetHidden(true))
	shows(t, s, "/axle[1]/wheel")
	succeeds(t, front.Paths()[0].SetHidden(false))
	shows(t, s, "/axle/wheel /axle[1]/wheel")
}

func TestFlagsReachAsFarAsTheySay(t *testing.T) {
	s, front, _, wheel := truck(t)
	succeeds(t, front.SetMesh(square), front.SetUnpickable(true), front.SetBlocks(true), front.SetOverlay(true))
	all := placed(t, s)
	if a, b, c := all["/axle"], all["/axle/wheel"], all["/axle[1]/wheel"]; !a.Unpickable || b.Unpickable || !b.Blocks || !b.Overlay || c.Blocks || c.Overlay {
		t.Errorf("%+v %+v %+v", a, b, c)
	}
	for status, want := range map[scene.Status]string{
		scene.Active: "/axle /axle/wheel ", scene.HideNode: "/axle/wheel ", scene.HideChildren: "/axle ", scene.HideSubtree: "",
	} {
		succeeds(t, front.SetStatus(status))
		shows(t, s, want+"/axle[1]/wheel")
	}
	succeeds(t, front.SetStatus(scene.Active), wheel.SetMesh(nil))
	shows(t, s, "/axle")
}

func TestInstances(t *testing.T) {
	s := scene.New()
	n := must(s.Add(scene.Spec{Name: "bolt", Mesh: square, Transform: mgl64.Scale3D(2, 2, 2), Instances: make([]mgl64.Mat4, 3)}))
	last := must(s.Lookup("/bolt#2"))
	succeeds(t, n.SetInstance(2, mgl64.Translate3D(5, 0, 0)), must(s.Lookup("/bolt#1")).SetHidden(true), last.SetKey(4))
	objects := shows(t, s, "/bolt#0 /bolt#2")
	near(t, origin(must(last.Transform())), mgl64.Vec3{10, 0, 0})
	near(t, must(last.Bounds()).Min, mgl64.Vec3{10, 0, 0})
	if whole, _ := last.Parent(); objects[1].Key != 4 || objects[1].Path != last || !whole.Contains(last) || last.Contains(whole) || last.Contains(objects[0].Path) {
		t.Error(objects)
	}
	succeeds(t, n.SetInstances(make([]mgl64.Mat4, 2)))
	shows(t, s, "/bolt#0 /bolt#1")
	fails(t, last.SetHidden(true), "no instance 2 among 2")
	succeeds(t, n.SetInstances([]mgl64.Mat4{}))
	shows(t, s, "")
	succeeds(t, n.SetInstances(nil))
	shows(t, s, "/bolt")
}

func TestRemovingAndDetaching(t *testing.T) {
	s, front, rear, wheel := truck(t)
	gone, own := must(s.Lookup("/axle/wheel")), must(front.Add(scene.Spec{Name: "brake"}))
	succeeds(t, front.Remove())
	shows(t, s, "/axle[1]/wheel")
	if !gone.Removed() || gone.String() != "/axle/wheel" || s.Node(own.ID()) != nil || s.Node(wheel.ID()) != wheel {
		t.Error("the wrong things were removed")
	}
	for _, err := range []error{front.SetKey(1), gone.SetHidden(true), errorOf(gone.Bounds()), rear.Attach(own), errorOf(own.Add(scene.Spec{}))} {
		if !errors.Is(err, scene.ErrRemoved) {
			t.Error(err)
		}
	}
	succeeds(t, rear.Attach(wheel))
	shows(t, s, "/axle[1]/wheel /axle[1]/wheel[1]")
	succeeds(t, rear.Detach(wheel))
	shows(t, s, "/axle[1]/wheel")
	succeeds(t, rear.Detach(wheel), s.Root().Attach(wheel))
	shows(t, s, "/wheel")
	if len(placed(t, s)) != 1 || !reflect.DeepEqual(s.Root().Children(), []*scene.Node{rear, wheel}) {
		t.Error(placed(t, s), s.Root().Children())
	}
}

func TestAFailedEditChangesNothing(t *testing.T) {
	s, front, _, wheel := truck(t)
	nan, projective := mgl64.Translate3D(math.NaN(), 0, 0), mgl64.Translate3D(1, 2, 3).Transpose()
	version, before := s.Version(), wheel.Spec()
	for says, err := range map[string]error{
		`node "wheel": the matrix holds NaN`: wheel.SetTransform(nan),
		"transposed":                         wheel.SetTransform(projective),
		"instance 1":                         wheel.SetInstances([]mgl64.Mat4{{}, nan}),
		"no instance 0":                      wheel.SetInstance(0, mgl64.Ident4()),
		"unknown Status":                     wheel.SetStatus(9),
		`node "nut"`:                         errorOf(wheel.Add(scene.Spec{Name: "nut", Transform: nan})),
		`node "loose"`:                       errorOf(s.NewNode(scene.Spec{Name: "loose", Status: 9})),
		`attaching "axle"`:                   wheel.Attach(front),
		`attaching "wheel"`:                  wheel.Attach(wheel),
		`attaching ""`:                       wheel.Attach(s.Root()),
		"not a node of this scene":           wheel.Attach(scene.New().Root()),
		"not its child":                      wheel.Detach(front),
		"cannot be removed":                  s.Root().Remove(),
		"has no name":                        s.Root().SetName("top"),
		"not a Custom":                       wheel.Changed(),
		"no normal 0":                        wheel.SetDrives([]scene.Drive{{Link: link("1")}}),
		"Direction is zero":                  wheel.SetLight(&scene.Light{}),
	} {
		fails(t, err, says)
	}
	if s.Version() != version || !reflect.DeepEqual(wheel.Spec(), before) {
		t.Error("the scene changed")
	}
	shows(t, s, "/axle/wheel /axle[1]/wheel")
}

func TestNilNodesAndZeroPathsDoNotPanic(t *testing.T) {
	var p scene.Path
	n := p.Node()
	_, hasParent := p.Parent()
	if n.ID() != 0 || n.Scene() != nil || n.Spec().Name != "" || n.Children() != nil || n.Paths() != nil || n.Transform() != (mgl64.Mat4{}) ||
		hasParent || p.Name() != "" || p.String() != "" || p.Contains(p) || !p.Removed() {
		t.Error("nothing seems to be something")
	}
	fails(t, n.SetKey(1), "nil")
	fails(t, errorOf(p.Bounds()), "zero Path")
}

func TestAZeroSceneSaysHowToMakeOne(t *testing.T) {
	var s scene.Scene
	for _, err := range []error{errorOf(s.Bounds()), errorOf(s.AppendObjects(nil)), errorOf(s.Lookup("/")), errorOf(s.NewNode(scene.Spec{}))} {
		fails(t, err, "scene.New")
	}
}

func TestLimitsAreRefusedBeforeUnfolding(t *testing.T) {
	s := scene.New()
	top := must(s.NewNode(scene.Spec{Mesh: square}))
	for range 60 {
		above := must(s.NewNode(scene.Spec{Name: "bomb"}))
		succeeds(t, above.Attach(top), above.Attach(top))
		top = above
	}
	if err := s.Root().Attach(top); !errors.Is(err, scene.ErrTooLarge) {
		t.Error(err)
	}
	if err := top.Children()[0].Children()[0].Attach(top); !errors.Is(err, scene.ErrCycle) {
		t.Error(err)
	}
	deepest := s.Root()
	for range scene.MaxDepth {
		deepest = must(deepest.Add(scene.Spec{}))
	}
	if _, err := deepest.Add(scene.Spec{}); !errors.Is(err, scene.ErrTooLarge) {
		t.Error(err)
	}
	shows(t, s, "")
}

func TestDeferredEditsRunOnceBeforeTheNextRead(t *testing.T) {
	s, _, rear, _ := truck(t)
	version := s.Version()
	s.Defer(nil)
	s.Defer(rear.Remove)
	for range 6 {
		s.Defer(func() error { return errors.New("late") })
	}
	if s.Version() == version {
		t.Error("the version did not change")
	}
	fails(t, errorOf(s.AppendObjects(nil)), "late", "and 2 more")
	shows(t, s, "/axle/wheel")
}

func TestConcurrentEditsAndReads(t *testing.T) {
	s, front, _, wheel := truck(t)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 50 {
				n := must(front.Add(scene.Spec{Custom: pickFunc(dot)}))
				light := must(wheel.Add(scene.Spec{Light: spot(link("cos(t)", "sin(t)"))}))
				err := errors.Join(s.SetTime(float64(i)), n.Changed(), errorOf(s.Bounds()), errorOf(n.Paths()[0].Bounds()), n.Remove(), light.Remove())
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	shows(t, s, "/axle/wheel /axle[1]/wheel")
}
