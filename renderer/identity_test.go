package renderer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func TestIndicesDoNotWrapAfterManyObjects(t *testing.T) {
	const many = 70000
	g := newRig(t)
	mesh, cloud := sure(scene.NewMesh(fullPanel(1))), dots()
	for i := range many {
		succeed(sure(g.scene.Add(scene.Spec{Mesh: mesh})).Remove())
		cloud.Positions = append(cloud.Positions, mgl32.Vec3{float32(i%300) / 10, float32(i/300) / 10, 1})
	}
	cloud.Positions[many-1] = mgl32.Vec3{80.5, 80.5, 1}
	g.add("cloud", cloud)
	for _, q := range everyWay(80.5, 80.5, byPrimitive) {
		if h := g.one(q); h.Index != many-1 || h.Kind != scene.KindPoint {
			t.Errorf("%v: %s", q, elementOf(h))
		}
	}
	if n := g.run(renderer.Rect(0, 0, 100, 100), through, byPrimitive).Len(); n < many-600 {
		t.Errorf("through the whole view: %d points", n)
	}
}

func TestInstancesTimesTrianglesMayPassFourBillion(t *testing.T) {
	const copies, side = 50000, 224
	g := newRig(t)
	instances := make([]mgl64.Mat4, copies)
	for i := range instances {
		instances[i] = mgl64.Translate3D(float64(i+1-copies)*101, 0, 0)
	}
	sure(g.scene.Add(scene.Spec{Name: "field", Mesh: sure(scene.NewMesh(sheet(side, 1))), Instances: instances}))
	camera := flatCamera
	camera.Eye, camera.Target, camera.Ortho = mgl64.Vec3{99.9, 99.9, 0}, mgl64.Vec3{99.9, 99.9, 1}, 1
	g.view = sure(camera.View(flatPort))
	for _, q := range everyWay(50, 50, byPrimitive) {
		if h := g.one(q); elementOf(h) != fmt.Sprint("/field#49999 part 0 face ", 2*side*side-1) {
			t.Errorf("%v: %s", q, elementOf(h))
		}
	}
}

func TestEachOccurrenceOfASharedMeshHasItsOwnPath(t *testing.T) {
	g := newRig(t)
	axle := sure(g.scene.NewNode(scene.Spec{Name: "axle"}))
	sure(axle.Add(scene.Spec{Name: "wheel", Mesh: sure(scene.NewMesh(panel(0, 0, 10, 10, 1))), Key: 7,
		Instances: []mgl64.Mat4{mgl64.Translate3D(10, 0, 0), mgl64.Translate3D(70, 0, 0)}}))
	for i, name := range []string{"front", "rear"} {
		succeed(sure(g.scene.Add(scene.Spec{Name: name, Transform: mgl64.Translate3D(0, float64(10+60*i), 0)})).Attach(axle))
	}
	wheels := func() (paths []string) {
		for h := range g.run(renderer.Batch([]mgl64.Vec2{{15, 15}, {75, 15}, {15, 75}, {75, 75}})).Hits() {
			paths = append(paths, fmt.Sprint(h.Path, " ", h.Key))
		}
		if n := g.run(renderer.Rect(0, 0, 100, 100), through).Len(); n != len(paths) {
			t.Errorf("a rectangle finds %d wheels, and clicks %d", n, len(paths))
		}
		return paths
	}
	want := []string{"/front/axle/wheel#0 7", "/front/axle/wheel#1 7", "/rear/axle/wheel#0 7", "/rear/axle/wheel#1 7"}
	if got := wheels(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	succeed(g.one(renderer.At(75, 15)).Path.SetHidden(true))
	succeed(g.one(renderer.At(75, 75)).Path.SetKey(9))
	if got := wheels(); !slices.Equal(got, []string{want[0], want[2], "/rear/axle/wheel#1 9"}) {
		t.Errorf("with one hidden and one keyed: %q", got)
	}
}

func TestMirroringKeepsTheFront(t *testing.T) {
	g := newRig(t)
	g.view = pannedView(-50)
	face := panel(10, 10, 40, 40, 1)
	face.Material.OneSided = true
	mesh, mirror := sure(scene.NewMesh(face)), mgl64.Scale3D(-1, 1, 1)
	sure(g.scene.Add(scene.Spec{Name: "A", Mesh: mesh}))
	sure(g.scene.Add(scene.Spec{Name: "mirrored", Mesh: mesh, Transform: mirror}))
	sure(g.scene.Add(scene.Spec{Name: "twice", Mesh: mesh, Transform: mgl64.Translate3D(0, 50, 0).Mul4(mirror), Instances: []mgl64.Mat4{mirror}}))
	sure(g.scene.Add(scene.Spec{Name: "turned", Mesh: mesh, Transform: mgl64.Translate3D(0, 50, 2).Mul4(mgl64.Scale3D(-1, 1, -1))}))
	for name, at := range map[string]mgl64.Vec2{"A": {75, 22}, "mirrored": {25, 22}, "twice": {75, 72}} {
		g.expectAround(at[0], at[1], name, name)
		if h := g.one(renderer.At(at.Elem())); h.Normal != (mgl64.Vec3{0, 0, -1}) || h.Back {
			t.Errorf("%s has the normal %v, and Back %t", name, h.Normal, h.Back)
		}
	}
	g.expectAround(25, 72, "", "")
	if h := g.one(renderer.At(25, 72), func(q *renderer.Query) { q.Cull = renderer.CullNone }); !h.Back {
		t.Error("the turned face is not seen from behind")
	}
}

func TestHitsHaveTheUsersOwnNumbers(t *testing.T) {
	g := newRig(t)
	part := scene.Part{Shape: scene.Polygons, Corners: []uint32{4, 6}, Positions: []mgl32.Vec3{
		{10, 10, 1}, {10, 30, 1}, {30, 30, 1}, {30, 10, 1},
		{90, 40, 1}, {40, 40, 1}, {40, 90, 1}, {55, 90, 1}, {55, 55, 1}, {90, 55, 1},
	}}
	node := g.add("mesh", part)
	for _, numbers := range [][]uint32{{0, 1}, {4000000000, 17}} {
		for at, face := range map[mgl64.Vec2]int{{13, 26}: 0, {26, 13}: 0, {85, 50}: 1, {50, 85}: 1, {45, 45}: 1} {
			for _, q := range everyWay(at[0], at[1], byPrimitive) {
				if h := g.one(q); h.Index != int(numbers[face]) {
					t.Errorf("%v: %s, want %d", q, elementOf(h), numbers[face])
				}
			}
		}
		part.Numbers = []uint32{4000000000, 17}
		succeed(node.SetMesh(sure(scene.NewMesh(part))))
	}
	g.expectAround(62, 62, "", "")
	g.expectAround(20, 20, "", "", target(scene.TargetEdge))
	if n := g.run(renderer.Rect(0, 0, 100, 100), through, byPrimitive, target(scene.TargetEdge)).Len(); n != 10 {
		t.Errorf("%d edges, want 10", n)
	}
}

func TestCellsReportThemselvesAndTheirSides(t *testing.T) {
	g := newRig(t)
	cubes := scene.Part{Shape: scene.Hexahedra}
	for _, z := range []float32{20, 10} {
		cubes.Positions = append(cubes.Positions, []mgl32.Vec3{
			{20, 20, z}, {60, 20, z}, {60, 60, z}, {20, 60, z}, {20, 20, z + 5}, {60, 20, z + 5}, {60, 60, z + 5}, {20, 60, z + 5},
		}...)
	}
	g.add("cubes", cubes)
	for what, want := range map[scene.Target]struct {
		first string
		all   int
	}{scene.TargetDrawn: {"cell 1", 2}, scene.TargetCell: {"cell 1", 2}, scene.TargetFace: {"face 10", 12}, scene.TargetAny: {"cell 1", 2 + 24 + 16}} {
		first, all := g.one(renderer.At(30, 45), target(what)), g.run(renderer.Rect(0, 0, 100, 100), through, byPrimitive, target(what))
		if elementOf(first) != "/cubes part 0 "+want.first || all.Len() != want.all {
			t.Errorf("%s: %s first, and %d in all", what, elementOf(first), all.Len())
		}
	}
}

// expectWinner asks for one pixel in every visible way.
func (g *rig) expectWinner(want string) {
	g.t.Helper()
	const x, y = 40, 55
	at, batch := renderer.At(x, y), renderer.Batch([]mgl64.Vec2{{x, y}, {-1, -1}})
	for _, q := range []renderer.Query{
		at, asking(at, reuse), asking(at, radius(3)), asking(at, radius(3), reuse, ranked(renderer.RankDepth)), batch,
		renderer.Rect(x, y, x+1, y+1), renderer.Circle(x+0.5, y+0.5, 0.5),
	} {
		if got := elementOf(g.one(q, byPrimitive)); got != want {
			g.t.Errorf("%v: got %s, want %s", q, got, want)
		}
	}
}

func TestExactTiesGoTheSameWayInEveryQuery(t *testing.T) {
	for _, profile := range gputest.Profiles {
		g := forcedRig(t, profile.Profile)
		twice := sure(scene.NewMesh(panel(20, 20, 80, 80, 5), panel(20, 20, 80, 80, 5)))
		first := sure(g.scene.Add(scene.Spec{Name: "first", Mesh: twice, Instances: slices.Repeat([]mgl64.Mat4{mgl64.Ident4()}, 40)}))
		// These would be drawn first by depth, by size or by their place in the hierarchy.
		g.add("second", fullPanel(5), panel(0, 0, 2, 2, 1))
		for range 40 {
			g.add("later", sheet(8, 5))
		}
		g.expectWinner("/first#0 part 0 face 0")
		if h := g.one(renderer.Rect(20, 20, 80, 80)); h.Path.String() != "/first#0" || h.Pixels != 3600 {
			t.Errorf("%s owns %d pixels of the rectangle", h.Path, h.Pixels)
		}
		succeed(first.Remove())
		g.expectWinner("/second part 0 face 0")
		g.add("line", wire(mgl32.Vec3{0, 55.5, 5}, mgl32.Vec3{100, 55.5, 5}))
		g.expectWinner("/line part 0 line 0")
		g.add("point", dots(mgl32.Vec3{40.5, 55.5, 5}))
		g.expectWinner("/point part 0 point 0")

		g.empty()
		g.add("pile", dots(slices.Repeat([]mgl32.Vec3{{40.5, 55.5, 5}}, 500)...))
		g.expectWinner(elementOf(g.one(renderer.Rect(0, 0, 100, 100), byPrimitive)))
	}
}

func TestSlotsIndexThePositionsWhateverTheVertexNumbers(t *testing.T) {
	g, part := newRig(t), panel(10.5, 10.5, 90.5, 90.5, 5)
	part.VertexNumbers = []uint32{93, 92, 91, 90}
	g.add("card", part)
	for _, what := range []scene.Target{scene.TargetFace, scene.TargetEdge} {
		h := g.one(renderer.At(10, 50), target(what), radius(2))
		for i, slot := range h.Slots {
			if slot >= 0 && (int(part.VertexNumbers[slot]) != h.Vertices[i] || narrow(h.Corners[i]).Sub(part.Positions[slot]).Len() > 1e-4) || slot < 0 && h.Vertices[i] >= 0 {
				t.Errorf("%s has vertices %v, slots %v and corners %v", elementOf(h), h.Vertices, h.Slots, h.Corners)
			}
		}
	}
}
