package renderer_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// staleImages returns every array for a view, full of values that no pixel has.
func staleImages(v scene.View) renderer.Images {
	n := v.Viewport().Width * v.Viewport().Height
	return renderer.Images{
		Objects: slices.Repeat([]int32{-7}, n), Parts: slices.Repeat([]int32{-7}, n),
		Kinds: slices.Repeat([]scene.Kind{77}, n), Indices: slices.Repeat([]int32{-7}, n),
		Depths: slices.Repeat([]float32{-7e7}, n), Vertices: slices.Repeat([][3]int32{{-7}}, n),
		Barycentrics: slices.Repeat([]mgl32.Vec3{{-7}}, n), Normals: slices.Repeat([]mgl32.Vec3{{-7}}, n),
		FeatureIDs: slices.Repeat([]uint32{7777777}, n),
	}
}

// A pixel is what all the images hold at one place.
type pixel struct {
	pixelName
	depth               float32
	barycentric, normal mgl32.Vec3
	featureID           uint32
}

// A pixelName tells one primitive from any other, but for the triangles of a cap.
type pixelName struct {
	object, part, index int32
	kind                scene.Kind
	vertices            [3]int32
}

var emptyPixel = pixel{
	pixelName: pixelName{-1, -1, -1, scene.KindObject, [3]int32{-1, -1, -1}},
	depth:     float32(math.Inf(1)), featureID: scene.NoFeatureID,
}

func pixelIn(m *renderer.Images, i int) pixel {
	name := pixelName{m.Objects[i], m.Parts[i], m.Indices[i], m.Kinds[i], m.Vertices[i]}
	return pixel{name, m.Depths[i], m.Barycentrics[i], m.Normals[i], m.FeatureIDs[i]}
}

func pixelOf(h *renderer.Hit, v scene.View) pixel {
	toEye, _ := v.Matrices()
	p := pixel{
		pixelName: pixelName{object: int32(h.Path.Number()), part: int32(h.Part), index: int32(h.Index), kind: h.Kind},
		depth:     float32(mgl64.TransformCoordinate(h.Position, toEye).Z()),
		normal:    narrow(h.Normal), barycentric: narrow(h.Barycentric), featureID: scene.NoFeatureID,
	}
	for i, vertex := range h.Vertices {
		p.vertices[i] = int32(vertex)
	}
	if h.HasFeatureID {
		p.featureID = uint32(h.FeatureID.ID)
	}
	return p
}

func (p pixel) closeTo(q pixel) bool {
	const tolerance = 1e-5
	sameDepth := p.depth == q.depth || mgl32.Abs(p.depth-q.depth) <= tolerance*mgl32.Abs(q.depth)
	sameWeights := p.barycentric.Sub(q.barycentric).Len() <= tolerance
	return sameDepth && sameWeights && p.normal.Sub(q.normal).Len() <= tolerance && p.featureID == q.featureID
}

// admitted reports whether the reference lets a click find what a pixel names.
func (g *rig) admitted(answer *reference.Answer, p pixelName) bool {
	if p.object < 0 {
		return answer.Admits(scene.Item{})
	}
	item := scene.Item{Path: sure(g.scene.Numbered(int(p.object))), Part: int(p.part), Kind: p.kind, Index: int(p.index)}
	item.Cut = p.vertices[0] < 0
	feature := item
	feature.Crease = answer.Crease
	return answer.Admits(item) || answer.Admits(feature)
}

// checkImages renders a view, and holds a sample of its pixels against a batch of clicks, which the reference judges.
// Within the band, a pixel may name whatever else the reference admits. It returns how many pixels matched a hit.
func (g *rig) checkImages(v scene.View, opts renderer.ImageOptions, random *rand.Rand) (m renderer.Images, hits int) {
	g.t.Helper()
	const samples = 250
	m, port := staleImages(v), v.Viewport()
	g.check(g.Render(v, opts, m))
	stale := pixelIn(new(staleImages(v)), 0)
	for i := range m.Objects {
		if p := pixelIn(&m, i); p.object < 0 && p != emptyPixel || p.depth == stale.depth || p.normal == stale.normal {
			g.t.Fatalf("pixel %d holds %+v", i, p)
		}
	}

	chosen, points := make([]int, samples), make([]mgl64.Vec2, samples)
	for n := range chosen {
		chosen[n] = random.IntN(len(m.Objects))
		x, y := port.X+chosen[n]%port.Width, port.Y+chosen[n]/port.Width
		points[n] = mgl64.Vec2{float64(x) + 0.5, float64(y) + 0.5}.Mul(1 / port.Scale)
	}
	q := renderer.Batch(points)
	q.Filter, q.FeatureLabel, g.view = opts.Filter, opts.FeatureLabel, v
	wanted := slices.Repeat([]pixel{emptyPixel}, samples)
	for h := range g.run(q).Hits() {
		wanted[h.Point] = pixelOf(&h, v)
	}
	picker := sure(reference.New(g.scene, g.told))
	for n, want := range wanted {
		got := pixelIn(&m, chosen[n])
		q.Region = renderer.At(points[n].Elem()).Region
		if got.kind == scene.KindCap { // whose triangles the two may choose differently
			got.barycentric = want.barycentric
		}
		switch same := got.pixelName == want.pixelName; {
		case same && !got.closeTo(want), !same && !g.admitted(picker.Answer(v, q), got.pixelName):
			g.t.Fatalf("%v: the images hold %+v, and the hit is %+v", q, got, want)
		case same && got.object >= 0:
			hits++
		}
	}
	return m, hits
}

// pinhole returns a calibrated camera that looks at the middle of the scene, from within it or from outside.
func (d *dice) pinhole() scene.View {
	port := d.view().Viewport()
	width, height := float64(port.Width), float64(port.Height)
	eye := d.middle.Add(d.direction().Mul(anyOf(d, 1.0, 3, 10)))
	fromOpenGL := mgl64.Scale3D(1, -1, -1)
	return sure(scene.Pinhole{
		Fx: width * d.between(0.7, 2), Fy: max(height, 50) * d.between(0.7, 2), Skew: anyOf(d, 0, d.between(-9, 9)),
		Cx: width * d.between(0.3, 0.7), Cy: height * d.between(0.3, 0.7),
		WorldToCamera: fromOpenGL.Mul4(mgl64.LookAtV(eye, d.middle, d.direction())),
	}.View(port))
}

// playImages renders a random scene for each target, with edits and a new view between.
func (g *rig) playImages(d *dice, floatDepth bool) (hits int) {
	g.empty()
	d.coarse = g.told.SubPixelBits < 8
	d.fill(g.scene)
	for _, what := range []scene.Target{scene.TargetDrawn, scene.TargetDrawn, scene.Target(1 + d.IntN(5))} {
		q := asking(renderer.Query{}, d.settings, target(what))
		view := d.view()
		if floatDepth && d.oneIn(2) {
			view = d.pinhole()
		}
		_, matched := g.checkImages(view, renderer.ImageOptions{Filter: q.Filter}, d.Rand)
		hits += matched
		_ = d.edit(g.told.Masks) // a refused edit changes nothing
	}
	return hits
}

func TestImagesOfRandomScenesAgreeWithTheReference(t *testing.T) {
	for i, c := range gputest.Profiles {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			g, hits := forcedRig(t, c.Profile), 0
			for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
				t.Log("-seed", seed)
				sort := (seed + uint64(i)) % 4
				d := &dice{Rand: rand.New(rand.NewPCG(seed, uint64(60+i))), dense: sort == 1, editor: sort == 2, cad: sort == 3}
				d.round = (seed+uint64(i))%3 == 0
				hits += g.playImages(d, !c.NoFloatDepth)
			}
			if hits < 20*int(*seedCount) {
				t.Errorf("only %d pixels had a hit to compare", hits)
			}
		})
	}
}

func (g *rig) images(opts renderer.ImageOptions) renderer.Images {
	g.t.Helper()
	m, hits := g.checkImages(g.view, opts, rand.New(rand.NewPCG(1, 2)))
	if hits == 0 {
		g.t.Error("no pixel had a hit to compare")
	}
	return m
}

func TestImagesHoldFeatureIDsOfVerticesTexelsAndInstances(t *testing.T) {
	g := newRig(t)
	striped, mixed := panel(0, 0, 100, 40, 5), panel(0, 40, 100, 80, 5)
	stripes := sure(scene.NewFeatureIDTexture([]uint32{0, 1, scene.NoFeatureID, 3}, 4, scene.WrapClamp, scene.WrapClamp))
	striped.FeatureIDs = []scene.FeatureIDSet{{Label: "use", Texture: stripes, UVs: striped.UVs}}
	mixed.FeatureIDs = []scene.FeatureIDSet{
		{Label: "owner", IDs: []uint32{9, 9, 9, 9}}, {Label: "use", IDs: []uint32{5, 5, 6, 4_000_000_000}},
	}
	g.add("walls", striped, mixed)
	sure(g.scene.Add(scene.Spec{
		Mesh: sure(scene.NewMesh(panel(0, 80, 50, 100, 5))), Instances: []mgl64.Mat4{mgl64.Ident4(), mgl64.Translate3D(50, 0, 0)},
		FeatureIDs: []scene.FeatureIDSet{{Label: "use", IDs: []uint32{20, 21}}},
	}))
	for label, want := range map[string][]uint32{
		"":      {0, 1, 3, 9, 20, 21, scene.NoFeatureID},
		"use":   {0, 1, 3, 5, 6, 20, 21, 4_000_000_000, scene.NoFeatureID},
		"owner": {9, scene.NoFeatureID},
	} {
		ids := g.images(renderer.ImageOptions{FeatureLabel: label}).FeatureIDs
		slices.Sort(ids)
		if got := slices.Compact(ids); !slices.Equal(got, want) {
			t.Errorf("label %q gives the IDs %v, want %v", label, got, want)
		}
	}
}

func TestImagesShowTheSurfacesOfBallsAndTheMiddlesOfSplats(t *testing.T) {
	g := newRig(t)
	g.view = sure(scene.Pinhole{Fx: 80, Fy: 80, Cx: 50, Cy: 40, WorldToCamera: mgl64.Ident4()}.View(flatPort))
	ids := []scene.FeatureIDSet{{IDs: []uint32{7, 8}}}
	g.add("round",
		scene.Part{
			Shape: scene.Balls, Positions: []mgl32.Vec3{{0, 0, 10}, {-2, 2, 9}}, Radii: []float32{2, 1}, FeatureIDs: ids,
		},
		scene.Part{Shape: scene.Splats, Positions: []mgl32.Vec3{{0, 0, 20}}, Scales: []mgl32.Vec3{{4, 4, 4}}})
	m := g.images(renderer.ImageOptions{})
	ball, splat := pixelIn(&m, 100*40+50), pixelIn(&m, 100*40+75)
	if ball.part != 0 || ball.featureID != 7 || mgl32.Abs(ball.depth-8) > 1e-5 || ball.normal.Z() > -0.999 {
		t.Errorf("the middle of the ball is %+v", ball)
	}
	const slope = 25.0 / 80
	if splat.part != 1 || splat.kind != scene.KindPoint || mgl32.Abs(splat.depth-20/(1+slope*slope)) > 1e-4 {
		t.Errorf("the splat is %+v", splat)
	}
	var cut renderer.ImageOptions
	cut.Clip = []mgl64.Vec4{{0, 0, 1, -9}}
	m = g.images(cut)
	if inside := pixelIn(&m, 100*40+50); mgl32.Abs(inside.depth-12) > 1e-5 {
		t.Errorf("the middle of a ball whose front is cut off is %+v", inside)
	}
}

func TestImagesFollowPosesAndTheEnginesBuffers(t *testing.T) {
	g := newRig(t)
	c := addCharacter(g.scene.Root(), sure(scene.NewMesh(limb(8, 6, 3, 2))), 3, mgl64.Ident4())
	cloth := panel(0, -1, 2, 1, -1)
	rewrite := g.lend(&cloth, 3)
	g.add("cloth", cloth)
	g.view = sure(scene.Camera{Eye: mgl64.Vec3{1, 1, 6}}.View(flatPort))
	before := g.images(renderer.ImageOptions{})
	g.check(c.skin.Joints[1].SetTransform(mgl64.Translate3D(0, 1, 0).Mul4(mgl64.HomogRotate3DZ(1))))
	rewrite(panel(0, -2, 2, 0, -2).Positions)
	after := g.images(renderer.ImageOptions{})
	for object := range int32(2) {
		moved := false
		for i := range after.Objects {
			moved = moved || after.Objects[i] == object && before.Objects[i] < 0
		}
		if !moved {
			t.Errorf("object %d has not moved", object)
		}
	}
}

func TestEachImageIsTheSameAloneAsWithTheOthers(t *testing.T) {
	g := newRig(t)
	g.add("all", sheet(9, 9), wire(mgl32.Vec3{3, 4, 5}, mgl32.Vec3{90, 70, 2}), dots(mgl32.Vec3{20.5, 70.5, 1}))
	g.view = pannedView(20)
	all := reflect.ValueOf(g.images(renderer.ImageOptions{}))
	for i := range all.NumField() {
		var one renderer.Images
		array := reflect.ValueOf(staleImages(g.view)).Field(i)
		reflect.ValueOf(&one).Elem().Field(i).Set(array)
		g.check(g.Render(g.view, renderer.ImageOptions{}, one))
		if !reflect.DeepEqual(array.Interface(), all.Field(i).Interface()) {
			t.Errorf("%s differs", all.Type().Field(i).Name)
		}
	}
}

func TestManyViewsGiveWhatEachGivesAlone(t *testing.T) {
	for _, profile := range []gpu.Profile{{}, gputest.Minimal, gputest.Integrated} {
		g := forcedRig(t, profile)
		g.add("sheet", sheet(20, 9))
		var views []scene.View
		var all []renderer.Images
		for _, dx := range []float64{0, 30, 500, -20, 70} { // one sees nothing
			views, all = append(views, pannedView(dx)), append(all, staleImages(flatView))
		}
		g.check(g.RenderViews(t.Context(), views, renderer.ImageOptions{}, all))
		for i, v := range views {
			alone := staleImages(v)
			g.check(g.Render(v, renderer.ImageOptions{}, alone))
			if !reflect.DeepEqual(alone, all[i]) || slices.Contains(alone.Objects, 0) != (i != 2) {
				t.Errorf("view %d is wrong", i)
			}
		}
	}
}

func TestAnImageOfManyTilesShowsOneStateOfTheScene(t *testing.T) {
	g := forcedRig(t, gputest.Minimal)
	wall := g.add("wall", fullPanel(1))
	ctx, stop := context.WithCancel(t.Context())
	var editor sync.WaitGroup
	defer editor.Wait()
	defer stop()
	editor.Go(func() {
		for step := 0; ctx.Err() == nil; step++ {
			succeed(wall.SetTransform(mgl64.Translate3D(0, 0, float64(step%900))))
		}
	})
	m := renderer.Images{Depths: staleImages(flatView).Depths}
	for range 3 {
		g.check(g.Render(flatView, renderer.ImageOptions{}, m))
		if low, high := slices.Min(m.Depths), slices.Max(m.Depths); low != high {
			t.Fatalf("a flat wall has depths from %g to %g", low, high)
		}
	}
}

func TestTheMemoryOfAnImageDoesNotGrowWithItsView(t *testing.T) {
	tuning := gpu.CPUTuning
	tuning.TileSize = 128
	g := forcedRig(t, gpu.Profile{Tuning: tuning})
	g.add("wall", fullPanel(1))
	g.check(g.Render(flatView, renderer.ImageOptions{}, staleImages(flatView)))
	const side = 1536
	before, depths := g.DeviceMemory(), make([]float32, side*side)
	view := sure(flatCamera.View(scene.Viewport{Width: side, Height: side}))
	g.check(g.Render(view, renderer.ImageOptions{}, renderer.Images{Depths: depths}))
	if grown := g.DeviceMemory() - before; grown > 2*side*side || slices.Min(depths) != 1 || slices.Max(depths) != 1 {
		t.Errorf("the device holds %d more bytes, for depths from %g to %g", grown, slices.Min(depths), slices.Max(depths))
	}
}

func TestWrongImagesAreRefusedBeforeAnyIsWritten(t *testing.T) {
	g := newRig(t)
	g.add("wall", fullPanel(1))
	good, two := staleImages(flatView), []scene.View{flatView, flatView}
	render := func(views []scene.View, opts renderer.ImageOptions, others ...renderer.Images) error {
		return g.RenderViews(t.Context(), views, opts, append([]renderer.Images{good}, others...))
	}
	var plain, wrong renderer.ImageOptions
	wrong.Crease = -1
	for want, err := range map[string]error{
		"view 1: invalid query: Images.Normals has 99 values": render(two, plain, renderer.Images{Normals: good.Normals[:99]}),
		"Images.Parts has 0 values":                           render(two, plain, renderer.Images{Parts: []int32{}}),
		"have no array":                                       render(two, plain, renderer.Images{}),
		"2 views, and Images for 1":                           render(two, plain),
		"the View is zero":                                    render([]scene.View{flatView, {}}, plain, good),
		"Crease":                                              render(two[:1], wrong),
	} {
		if !errors.Is(err, renderer.ErrInvalidQuery) || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := g.RenderViews(ended, two[:1], plain, []renderer.Images{good}); !errors.Is(err, context.Canceled) {
		t.Errorf("a context that has ended gives %v", err)
	}
	g.check(g.RenderViews(t.Context(), nil, plain, nil))
	g.check(g.Close())
	if err := g.Render(flatView, plain, good); !errors.Is(err, renderer.ErrClosed) {
		t.Errorf("a closed renderer gives %v", err)
	}
	if !reflect.DeepEqual(good, staleImages(flatView)) {
		t.Error("a call that failed has written to the images")
	}
}

var pinholeView = sure(scene.Pinhole{Fx: 80, Fy: 80, Cx: 49.5, Cy: 40, WorldToCamera: mgl64.Ident4()}.View(flatPort))

// A wall has another just before it, a floor and a rail run from behind the camera, and a card almost touches that.
func TestAPinholeSeesNearAndFarAtAnyScale(t *testing.T) {
	g := newRig(t)
	g.view = pinholeView
	floor := scene.Part{Positions: []mgl32.Vec3{{-900, 1, -100}, {900, 1, -100}, {0, 1, 900}}}
	rail := wire(mgl32.Vec3{0.5, 0.7, -50}, mgl32.Vec3{0.5, 0.7, 50})
	rail.Material.Width = 3
	all := g.add("all", panel(-900, -900, 900, 0, 800), panel(-900, -900, 0, 0, 799), floor, rail, panel(0, -1e-3, 1e-4, 0, 1e-3))
	want := g.images(renderer.ImageOptions{})
	for part, at := range [][2]int{{80, 10}, {20, 10}, {10, 90}, {78, 80}, {53, 10}} {
		if got := want.Parts[100*at[1]+at[0]]; got != int32(part) {
			t.Errorf("pixel %v has part %d, want %d", at, got, part)
		}
	}
	for _, scale := range []float64{0x1p-9, 0x1p22} { // which round nothing
		g.check(all.SetTransform(mgl64.Scale3D(scale, scale, scale)))
		m := staleImages(g.view)
		g.check(g.Render(g.view, renderer.ImageOptions{}, m))
		for i := range m.Depths {
			got, want := pixelIn(&m, i), pixelIn(&want, i)
			got.depth /= float32(scale)
			if got.pixelName != want.pixelName || !got.closeTo(want) {
				t.Fatalf("at a scale of %g, pixel %d holds %+v, want %+v", scale, i, got, want)
			}
		}
	}
}

func TestAPinholeIsRefusedWhereDepthsWouldAllTie(t *testing.T) {
	g := forcedRig(t, gputest.Minimal)
	g.add("walls", fullPanel(9), fullPanel(8))
	m := staleImages(pinholeView)
	// A driver with no depth buffer of 24 bits keeps its float one.
	if err := g.Render(pinholeView, renderer.ImageOptions{}, m); err == nil && slices.Contains(m.Parts, 0) {
		t.Error("the farther wall shows")
	} else if err != nil && !strings.Contains(err.Error(), "floating-point depth") {
		t.Error(err)
	}
}
