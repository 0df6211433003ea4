package scene_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func TestASetAgreesWithAMap(t *testing.T) {
	s, random := scene.New(), rand.New(rand.NewPCG(1, 2))
	must(s.Add(scene.Spec{Name: "nuts", Mesh: square, Instances: make([]mgl64.Mat4, 400)}))
	must(s.Add(scene.Spec{Name: "lid"}))
	some := func() (*scene.Set, []scene.Item) {
		set, first, count := new(scene.Set), random.IntN(200), 1+random.IntN(150)
		kind, items := scene.Kind(random.IntN(3)), make([]scene.Item, count)
		for i := range items {
			items[i] = scene.Item{Path: must(s.Lookup("/nuts#399")), Kind: kind, Index: first + i}
			if kind == scene.KindObject {
				items[i] = scene.Item{Path: must(s.Lookup(fmt.Sprint("/nuts#", first+i)))}
			}
		}
		set.AddRun(items[0], count)
		set.Add(scene.Item{Path: must(s.Lookup("/lid"))}, scene.Item{}, scene.Item{Path: items[0].Path, Kind: scene.KindFace, Index: -1})
		return set, append(items, scene.Item{Path: must(s.Lookup("/lid"))})
	}
	var set scene.Set
	want := map[scene.Item]bool{}
	for range 200 {
		other, items := some()
		how := random.IntN(3)
		[]func(*scene.Set){set.AddAll, set.RemoveAll, set.ToggleAll}[how](other)
		for _, item := range items {
			if want[item] = how == 0 || how == 2 && !want[item]; set.Has(item) != want[item] {
				t.Fatalf("Has(%v) is %t", item, !want[item])
			}
		}
		maps.DeleteFunc(want, func(_ scene.Item, in bool) bool { return !in })
		all := slices.Collect(set.Clone().All())
		if len(all) != len(want) || set.Len() != len(want) || slices.ContainsFunc(all, func(i scene.Item) bool { return !want[i] }) {
			t.Fatalf("the set has %d items and a Len of %d, want %d", len(all), set.Len(), len(want))
		}
	}
}

func TestASetSurvivesEdits(t *testing.T) {
	s, _, rear, wheel := truck(t)
	face := scene.Item{Path: must(s.Lookup("/axle[1]/wheel")), Kind: scene.KindFace, Index: 1}
	set := scene.SetOf(face, scene.Item{Path: must(s.Lookup("/axle"))})
	expect := func(want string) {
		t.Helper()
		if got := fmt.Sprint(slices.Collect(set.All())); got != want {
			t.Errorf("the set is %s, want %s", got, want)
		}
	}
	succeeds(t, rear.SetName("rear"), wheel.SetMesh(must(scene.NewMesh(squarePart()))))
	expect("[/rear/wheel face 1 /axle]")
	if !set.Has(face) || !set.Covers(scene.Item{Path: must(s.Lookup("/axle/wheel")), Kind: scene.KindEdge}) || set.Covers(scene.Item{Path: face.Path}) {
		t.Error("Has or Covers is wrong")
	}
	if box := must(scene.SetOf(face, scene.Item{Path: face.Path, Kind: scene.KindFace, Index: 99}).Bounds()); box != (scene.Box{Min: mgl64.Vec3{10, 0, 0}, Max: mgl64.Vec3{11, 1, 0}}) {
		t.Errorf("the face's bounds are %v", box)
	}
	succeeds(t, rear.Withdraw())
	if expect("[/axle]"); must(set.Bounds()).Max.X() != 1 {
		t.Errorf("the bounds are %v", must(set.Bounds()))
	}
	succeeds(t, rear.Restore())
	expect("[/rear/wheel face 1 /axle]")
}

func TestARunCostsNothingForItsLength(t *testing.T) {
	s := scene.New()
	node := must(s.Add(scene.Spec{Name: "a", Mesh: square, Instances: make([]mgl64.Mat4, 3)}))
	object := must(s.Lookup("/a#1"))
	var set *scene.Set
	allocations := testing.AllocsPerRun(1, func() {
		set = new(scene.Set)
		set.AddRun(scene.Item{Path: object, Kind: scene.KindFace}, math.MaxInt32)
		set.Remove(scene.Item{Path: object, Kind: scene.KindFace, Index: 7})
		set.AddRun(scene.Item{Path: object}, math.MaxInt)
		set = set.Clone()
		succeeds(t, s.Isolate(set), errorOf(set.Bounds()))
	})
	if want := math.MaxInt32 - 1 + node.InstanceCount() - 1; set.Len() != want || allocations > 500 {
		t.Errorf("%d items took %g allocations; want %d", set.Len(), allocations, want)
	}
	shows(t, s, "/a#1 /a#2")
}

// BenchmarkSetOfAMillionFaces takes every fourth, which is the worst case for runs.
func BenchmarkSetOfAMillionFaces(b *testing.B) {
	path := scene.New().Root().Paths()[0]
	b.ReportAllocs()
	for b.Loop() {
		var set scene.Set
		for i := range 1_000_000 {
			set.Add(scene.Item{Path: path, Kind: scene.KindFace, Index: 4 * i})
		}
	}
}
