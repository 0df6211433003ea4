package renderer_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func TestTheHostSettlesWhatItCan(t *testing.T) {
	g := newRig(t)
	g.add("wall", panel(10, 10, 90, 90, 5))
	g.add("wire", wire(mgl32.Vec3{0, 30.5, 2}, mgl32.Vec3{100, 30.5, 2}))
	edges := target(scene.TargetAny)
	for _, c := range []struct {
		q      renderer.Query
		want   string
		onHost bool
	}{
		{renderer.At(50, 60), "wall", true},
		{renderer.At(50, 30), "wire", true},
		{renderer.At(5, 60), "", true},
		{renderer.Batch([]mgl64.Vec2{{50, 60}, {-4, 0}, {50, 30}}), "wall wire", true},
		{asking(renderer.At(50, 60), radius(3)), "wall", true},
		{asking(renderer.At(8, 60), radius(3)), "wall", false},
		{aperture(50, 60), "wall", false},
		{asking(renderer.At(40, 70), edges), "wall", true},
		{asking(renderer.At(50, 30), edges), "wire", false},
	} {
		if result := g.run(c.q); namesOf(result) != c.want || result.Stats().OnHost != c.onHost {
			t.Errorf("%v: %q, and on the host: %t", c.q, namesOf(result), result.Stats().OnHost)
		}
	}
}

func TestAClickDoesNotWaitForTheDevice(t *testing.T) {
	g, spy := newRig(t), gputest.Watch(t)
	g.add("A", fullPanel(1))
	release := g.holdQueue()
	defer release()
	click, before := renderer.At(50, 40), spy.AllCalls()
	picked, _, err := g.Pick(g.view, click)
	g.check(err)
	submitted := sure(sure(g.Submit(g.view, click)).Poll())
	if n := spy.AllCalls() - before; n != 0 || picked.Path.Name() != "A" || namesOf(submitted) != "A" {
		t.Errorf("%d calls to Vulkan gave %v and %q", n, picked.Path, namesOf(submitted))
	}
	frame := g.record(click)
	defer frame.Abandon()
	if recorded, err := frame.promises[0].Poll(); err != nil || namesOf(recorded) != "A" {
		t.Errorf("in a frame: %q, %v", namesOf(recorded), err)
	}
}

func TestAClickGivesBackTheMemoryOfRemovedMeshes(t *testing.T) {
	g := newRig(t)
	n := g.add("sheet", sheet(300, 1))
	sure(g.Select(g.view, wholeView))
	held := g.DeviceMemory()
	succeed(n.Remove())
	_, _, err := g.Pick(g.view, renderer.At(5, 5))
	g.check(err)
	if now := g.DeviceMemory(); now >= held {
		t.Errorf("%d bytes, after %d", now, held)
	}
}

// Two slanted faces in one plane differ by the rounding of their corners, which must not decide between them.
func TestCoplanarFacesDoNotFlickerUnderTheCursor(t *testing.T) {
	s := scene.New()
	for _, c := range []struct {
		name  string
		cells int
	}{{"first", 7}, {"second", 3}} {
		part := sheet(c.cells, 0)
		for i, p := range part.Positions {
			part.Positions[i][2] = 200 + p[0]/3 + p[1]/7
		}
		sure(s.Add(scene.Spec{Name: c.name, Mesh: sure(scene.NewMesh(part))}))
	}
	camera := scene.Camera{Eye: mgl64.Vec3{40, 45, 0}, Target: mgl64.Vec3{50, 50, 220}, FovY: 15}
	var points []mgl64.Vec2
	for i := range 100 * 100 {
		points = append(points, mgl64.Vec2{float64(i % 100), float64(i / 100)})
	}
	result := sure(renderer.World{Scene: s, View: sure(camera.View(flatPort))}.Select(renderer.Batch(points)))
	if result.Len() != len(points) || namesOf(result) != "first" {
		t.Errorf("%d hits, on %q", result.Len(), namesOf(result))
	}
}

func TestAWorldTakesPlainClicksOnly(t *testing.T) {
	s := scene.New()
	sure(s.Add(scene.Spec{Name: "A", Mesh: sure(scene.NewMesh(fullPanel(3)))}))
	w, at := renderer.World{Scene: s, View: flatView}, renderer.At(20, 30)
	if hit, ok, err := w.Pick(at); !ok || err != nil || !hit.Position.ApproxEqual(mgl64.Vec3{20.5, 30.5, 3}) {
		t.Errorf("%v at %v: %t, %v", hit.Path, hit.Position, ok, err)
	}
	for _, set := range []option{radius(2), through, ranked(renderer.RankSnap), target(scene.TargetEdge)} {
		_, _, err := w.Pick(asking(at, set))
		if !errors.Is(err, renderer.ErrInvalidQuery) || !strings.Contains(err.Error(), "Renderer") {
			t.Errorf("%v: %v", asking(at, set), err)
		}
	}
}

// Many rays make the trees over the objects and over their triangles be built again, which must change no answer.
func TestRefinedTreesGiveTheSameHits(t *testing.T) {
	s, random := scene.New(), rand.New(rand.NewPCG(1, 2))
	for i := range 40 {
		part := sheet([]int{1, 6, 40}[i%3], 0)
		for v := range part.Positions {
			part.Positions[v][2] = 20 * random.Float32()
		}
		place := mgl64.Translate3D(80*random.Float64(), 80*random.Float64(), 50+100*random.Float64())
		place = place.Mul4(mgl64.HomogRotate3DY(random.Float64())).Mul4(mgl64.Scale3D(0.3, 0.3, 0.3))
		sure(s.Add(scene.Spec{Mesh: sure(scene.NewMesh(part)), Transform: place}))
	}
	w := renderer.World{Scene: s, View: flatView}
	var points []mgl64.Vec2
	for range 2000 {
		points = append(points, mgl64.Vec2{100 * random.Float64(), 100 * random.Float64()})
	}
	ball := renderer.Sphere(mgl64.Vec3{50, 50, 100}, 60)
	inBall := hitsOf(sure(w.Select(ball)))
	first := slices.Collect(sure(w.Select(renderer.Batch(points))).Hits())
	for round := range 60 {
		if again := slices.Collect(sure(w.Select(renderer.Batch(points))).Hits()); !slices.Equal(again, first) {
			t.Fatalf("round %d has other hits", round)
		}
	}
	if again := hitsOf(sure(w.Select(ball))); len(again) < 2 || !slices.Equal(again, inBall) {
		t.Errorf("a ball has %d hits, and not the same %d in the same order", len(again), len(inBall))
	}
	if len(first) < len(points)/2 {
		t.Errorf("only %d hits", len(first))
	}
}

// expectSameClicks wants Pick, and a World where it takes the query, to give what the host has settled for Select.
func (g *rig) expectSameClicks(view scene.View, q renderer.Query, result *renderer.Result) {
	g.t.Helper()
	if !result.Stats().OnHost || q.Region.Shape != renderer.ShapeAt && q.Region.Shape != renderer.ShapeBatch {
		return
	}
	want, found := result.First()
	if hit, ok, err := g.Pick(view, q); hit != want || ok != found || err != nil {
		g.t.Errorf("%v: Pick gives %+v and %v, and Select %+v", q, hit, err, want)
	}
	alone, err := renderer.World{Scene: g.scene, View: view}.Select(q)
	if !errors.Is(err, renderer.ErrInvalidQuery) && !slices.Equal(hitsOf(alone), hitsOf(result)) {
		g.t.Errorf("%v: a World gives %+v and %v, and the renderer %+v", q, hitsOf(alone), err, hitsOf(result))
	}
}

func TestAnApertureByDepthDrawsOnlyWhatIsNearest(t *testing.T) {
	g := newRig(t)
	for i := range 60 {
		g.add(fmt.Sprint(i), sheet(60, float32(100+i)))
	}
	g.view = sure(scene.Camera{Eye: mgl64.Vec3{31, 17, 0}, Target: mgl64.Vec3{50, 50, 100}, FovY: 30}.View(flatPort))
	nearest := asking(renderer.At(50, 50), radius(6), ranked(renderer.RankDepth))
	if result := g.run(nearest); namesOf(result) != "0" || result.Stats().Drawn > 20 {
		t.Errorf("%q, of %d triangles", namesOf(result), result.Stats().Drawn)
	}
}

func TestAnApertureByDepthLooksPastWhatABlockerHides(t *testing.T) {
	g := newRig(t)
	g.add("far", fullPanel(9))
	g.add("hidden", panel(48, 48, 53, 53, 5))
	sure(g.scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(panel(47, 47, 54, 54, 1))), Unpickable: true, Blocks: true}))
	g.expect("far", renderer.At(50, 50), radius(8), ranked(renderer.RankDepth))
}

func TestAClickAndARegionAgreeOnALineBetweenTwoRows(t *testing.T) {
	g := newRig(t)
	g.add("across", wire(mgl32.Vec3{10, 30, 2}, mgl32.Vec3{40, 30, 2}))
	g.add("down", wire(mgl32.Vec3{70, 10, 2}, mgl32.Vec3{70, 40, 2}))
	for _, p := range [][2]float64{{20, 29}, {20, 30}, {69, 20}, {70, 20}} {
		g.expect(namesOf(g.run(renderer.Rect(p[0], p[1], p[0]+1, p[1]+1))), renderer.At(p[0], p[1]))
	}
}
