package scene_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/control"
)

// linkIn drives the first components, one for each text.
func linkIn(library *control.Library, texts ...string) *control.Link {
	var expressions []control.Expr
	var indices [3]int
	for i, text := range texts {
		expressions, indices[i] = append(expressions, must(library.Parse(text))), i+1
	}
	return must(control.NewLink("vane", expressions, indices))
}

func link(texts ...string) *control.Link { return linkIn(new(control.Library), texts...) }

func spot(l *control.Link) *scene.Light {
	return &scene.Light{Direction: mgl64.Vec3{1, 0, 0}, Up: mgl64.Vec3{0, 0, 1}, Link: l, Width: 40, Height: 20, Reach: 10}
}

func points(t *testing.T, p scene.Path, want mgl64.Vec3) {
	t.Helper()
	near(t, must(p.Light()).Direction, want)
}

func TestR4EachOccurrenceBindsItsOwnVariables(t *testing.T) {
	s := scene.New()
	lamp := must(s.NewNode(scene.Spec{Name: "lamp", Light: spot(link("a", "b"))}))
	for _, values := range []map[string]float64{{"a": 0.6, "b": 0.8}, {"a": 0}} {
		model := must(s.Add(scene.Spec{Name: "model"}))
		succeeds(t, model.Paths()[0].Bind(values), model.Attach(lamp))
	}
	succeeds(t, s.Root().Paths()[0].Bind(map[string]float64{"a": 5, "b": -1}), s.Update())
	points(t, lamp.Paths()[0], mgl64.Vec3{0.6, 0.8, 0})
	points(t, lamp.Paths()[1], mgl64.Vec3{0, -1, 0})
}

func TestAFailedLinkKeepsItsLastGoodValue(t *testing.T) {
	s := scene.New()
	frail := must(s.Add(scene.Spec{Name: "frail", Light: spot(link("0", "2-t"))})).Paths()[0]
	sound := must(s.Add(scene.Spec{Light: spot(link("cos(t*pi/4)", "sin(t*pi/4)"))})).Paths()[0]
	err := s.SetTime(2)
	if fails(t, err, `/frail: link "vane"`); !errors.Is(err, control.ErrNoDirection) {
		t.Error(err)
	}
	succeeds(t, s.Update())
	points(t, frail, mgl64.Vec3{0, 1, 0})
	points(t, sound, mgl64.Vec3{0, 1, 0})
	succeeds(t, s.SetTime(4))
	points(t, frail, mgl64.Vec3{0, -1, 0})
	fails(t, s.SetTime(math.NaN()), "the time")
	fails(t, frail.Bind(map[string]float64{"a": math.Inf(1)}), `variable "a"`)
}

func TestAnUnboundVariableIsReportedOnce(t *testing.T) {
	s := scene.New()
	n := must(s.Add(scene.Spec{Name: "lamp", Mesh: square, Light: spot(link("0", "wind")), Instances: make([]mgl64.Mat4, 1)}))
	fails(t, errorOf(s.AppendObjects(nil)), "/lamp", `"wind"`, "not bound")
	instance := shows(t, s, "/lamp#0")[0].Path
	points(t, n.Paths()[0], mgl64.Vec3{1, 0, 0})
	fails(t, instance.Bind(nil), "instances share")
	succeeds(t, n.Paths()[0].Bind(map[string]float64{"wind": -3}))
	points(t, n.Paths()[0], mgl64.Vec3{0, -1, 0})
}

func TestOnlyDependantsAreEvaluatedAgain(t *testing.T) {
	var library control.Library
	var calls []float64
	succeeds(t, library.Register("spy", 2, func(x []float64) float64 { calls = append(calls, x[0]); return 1 + x[1] }))
	s, part := scene.New(), squarePart()
	part.Normals = []mgl32.Vec3{{0, 0, 1}, {0, 0, 1}}
	root := s.Root().Paths()[0]
	succeeds(t, root.Bind(map[string]float64{"a": 1, "b": 1}))
	must(s.Add(scene.Spec{Mesh: must(scene.NewMesh(part)), Light: spot(linkIn(&library, "spy(1, t)")), Drives: []scene.Drive{
		{Face: 0, Link: linkIn(&library, "spy(2, a)")}, {Face: 1, Link: linkIn(&library, "spy(3, b)")},
	}}))
	shadowed := must(s.Add(scene.Spec{Light: spot(linkIn(&library, "spy(4, a)"))}))
	gone := must(s.Add(scene.Spec{Light: spot(linkIn(&library, "spy(5, t)"))}))
	succeeds(t, shadowed.Paths()[0].Bind(map[string]float64{"a": 3}), gone.Remove())
	calls = nil
	succeeds(t, s.SetTime(1), s.SetTime(1), root.Bind(map[string]float64{"a": 2, "b": 1}), s.Update())
	version := s.Version()
	succeeds(t, s.SetTime(2)) // the light's direction stays +x
	if !slices.Equal(calls, []float64{1, 2, 1}) || s.Version() != version {
		t.Error(calls, version, s.Version())
	}
}

func TestDrivenNormalsWindTheirFaces(t *testing.T) {
	s, part := scene.New(), squarePart()
	part.Normals = []mgl32.Vec3{{0, 0, 1}, {0, 0, 1}}
	mesh := must(scene.NewMesh(part))
	n := must(s.Add(scene.Spec{Name: "a", Mesh: mesh, Drives: []scene.Drive{{Face: 1, Link: link("0", "0", "1-t")}}}))
	succeeds(t, s.Root().Attach(n), s.SetTime(5))
	objects := shows(t, s, "/a /a[1]")
	if m := objects[0].Mesh; m != objects[1].Mesh || !slices.Equal(areas(m), []float64{0.5, -0.5}) || m.Parts()[0].Normals[1][2] != -1 {
		t.Error(areas(m), m.Parts())
	}
	fails(t, n.SetMesh(square), "no normal 1")
	fails(t, n.SetDrives([]scene.Drive{{}}), "no Link")
	fails(t, n.SetDrives([]scene.Drive{{Part: 1, Link: link("1")}}), "no part 1")
	succeeds(t, n.SetDrives(nil))
	if shows(t, s, "/a /a[1]")[0].Mesh != mesh || !slices.Equal(areas(mesh), []float64{0.5, 0.5}) {
		t.Error("the stored mesh did not come back")
	}
}

func TestALightTurnsItsLobeAndChildren(t *testing.T) {
	s, light := scene.New(), spot(link("cos(t)", "sin(t)"))
	light.Position = mgl64.Vec3{0, 0, 1}
	lobe := must(light.Lobe(scene.Material{}))
	n := must(s.Add(scene.Spec{Name: "beam", Light: light, Mesh: lobe, Transform: mgl64.Scale3D(3, 3, 3)}))
	hood := must(n.Add(scene.Spec{Transform: mgl64.Translate3D(0, 0, -1)})).Paths()[0]
	succeeds(t, s.SetTime(math.Pi/2))
	now := must(n.Paths()[0].Light())
	near(t, now.Position, mgl64.Vec3{0, 0, 3})
	near(t, now.Up, mgl64.Vec3{0, 0, 1})
	near(t, mgl64.Vec3{now.Width, now.Height, now.Reach}, mgl64.Vec3{40, 20, 30})
	near(t, origin(must(hood.Transform())), mgl64.Vec3{0, 3, 3})

	object, view := shows(t, s, "/beam")[0], must(now.View(100))
	rim := 0
	for _, p := range object.Mesh.Parts()[0].Positions[1:] {
		world := mgl64.TransformCoordinate(mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}, object.Transform)
		at, _ := view.Project(world)
		if off := at.Sub(mgl64.Vec2{50, 50}).Len(); off > 50.001 || math.Abs(world.Sub(now.Position).Len()-30) > 1e-4 {
			t.Fatalf("%v is not on the lobe's end", world)
		} else if off > 49.999 {
			rim++
		}
	}
	if rim == 0 || object.Mesh != lobe || !lobe.Parts()[0].Material.Translucent || *n.Spec().Light != *light {
		t.Error(rim, n.Spec())
	}
	succeeds(t, n.SetLight(nil))
	near(t, origin(must(hood.Transform())), mgl64.Vec3{0, 0, -3})
	fails(t, errorOf(n.Paths()[0].Light()), "no Light")
}

func TestLightsAlongTheirUpAndBadLights(t *testing.T) {
	for _, up := range []mgl64.Vec3{{}, {0, 1, 0}} {
		down := scene.Light{Direction: mgl64.Vec3{0, -2, 0}, Up: up, Width: 9, Height: 9, Reach: 1}
		points(t, must(scene.New().Add(scene.Spec{Light: &down})).Paths()[0], mgl64.Vec3{0, -1, 0})
	}
	for says, spoil := range map[string]func(*scene.Light){
		"NaN":   func(l *scene.Light) { l.Up[0] = math.NaN() },
		"Width": func(l *scene.Light) { l.Height = 180 },
		"Reach": func(l *scene.Light) { l.Reach = 0 },
	} {
		bad := spot(nil)
		spoil(bad)
		fails(t, errorOf(bad.Lobe(scene.Material{})), says)
		fails(t, errorOf(bad.View(8)), says)
	}
}
