package renderer_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"log"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// openHouse returns a renderer for a wall with a door before it, and a view of 800x600 pixels.
func openHouse() (r *renderer.Renderer, view scene.View, door *scene.Node) {
	square, err := scene.NewMesh(scene.Part{
		Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
	})
	exitOn(err)
	s := scene.New()
	wall, err := s.Add(scene.Spec{Name: "wall", Mesh: square, Transform: mgl64.Scale3D(3, 3, 1)})
	exitOn(err)
	door, err = wall.Add(scene.Spec{Name: "door", Mesh: square, Transform: mgl64.Translate3D(0, 0, 1).Mul4(mgl64.Scale3D(0.25, 0.5, 1))})
	exitOn(err)
	view, err = scene.Camera{Eye: mgl64.Vec3{0, 0, 10}}.View(scene.Viewport{Width: 800, Height: 600})
	exitOn(err)
	r, err = renderer.New(s, renderer.Options{})
	exitOn(err)
	return r, view, door
}

func Example() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	hit, ok, err := r.Pick(view, renderer.At(440, 320))
	exitOn(err)
	if ok {
		fmt.Printf("%v %v %d at %.2f\n", hit.Path, hit.Kind, hit.Index, hit.Position)
	}
	// Output: /wall/door face 0 at [0.50 -0.25 1.00]
}

func ExampleRenderer_Select() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	// The lasso takes in all of the door, and only some of the wall.
	q := renderer.Lasso([]mgl64.Vec2{{300, 150}, {500, 150}, {520, 450}, {280, 450}})
	q.Window = true
	result, err := r.Select(view, q)
	exitOn(err)
	for hit := range result.Hits() {
		fmt.Println(hit.Path)
	}
	// Output: /wall/door
}

// An answer is of the scene as it was at Submit.
func ExampleRenderer_Submit() {
	r, view, door := openHouse()
	defer func() { exitOn(r.Close()) }()

	pending, err := r.Submit(view, renderer.At(400, 300))
	exitOn(err)
	exitOn(door.Remove())

	result, err := pending.Wait(context.Background())
	exitOn(err)
	if hit, ok := result.First(); ok {
		fmt.Println(hit.Path, "removed:", hit.Path.Removed())
	}
	// Output: /wall/door removed: true
}

func ExampleBatch() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	points := []mgl64.Vec2{{400, 300}, {10, 10}, {250, 300}}
	result, err := r.Select(view, renderer.Batch(points))
	exitOn(err)
	for hit := range result.Hits() {
		fmt.Println(points[hit.Point], hit.Path)
	}
	// Output:
	// [400 300] /wall/door
	// [250 300] /wall
}

// A click beside a corner snaps to it.
func ExampleRank() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	q := renderer.At(455, 185)
	q.Radius, q.Target, q.Rank = 12, scene.TargetAny, renderer.RankSnap
	hit, ok, err := r.Pick(view, q)
	exitOn(err)
	if ok {
		fmt.Printf("%v %v %d at %.2f\n", hit.Path, hit.Kind, hit.Index, hit.Position)
	}
	// Output: /wall/door vertex 2 at [0.75 1.50 1.00]
}

// A snap takes the first sort of point that lies near the cursor.
func ExampleSnap() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	q := renderer.At(403, 190)
	q.Radius, q.Snap = 12, []renderer.Snap{renderer.SnapCorner, renderer.SnapMidpoint, renderer.SnapEdge}
	hit, ok, err := r.Pick(view, q)
	exitOn(err)
	if ok {
		edge, err := hit.Item().Feature()
		exitOn(err)
		fmt.Printf("%v of %v at %.2f: a %v of length %.2f\n", hit.Snap, hit.Path, hit.Position, edge.Form, edge.Length)
	}
	// Output: midpoint of /wall/door at [0.00 1.50 1.00]: a line of length 1.50
}

func orExit[T any](value T, err error) T {
	exitOn(err)
	return value
}

// openParts returns a renderer for one node, /part, and a view along -z in which a unit is 10 pixels. The
// world's origin is at (50, 50) in the window.
func openParts(parts ...scene.Part) (*renderer.Renderer, scene.View) {
	s := scene.New()
	orExit(s.Add(scene.Spec{Name: "part", Mesh: orExit(scene.NewMesh(parts...))}))
	camera := scene.Camera{Eye: mgl64.Vec3{0, 0, 10}, Ortho: 10, Far: 20}
	return orExit(renderer.New(s, renderer.Options{})), orExit(camera.View(scene.Viewport{Width: 100, Height: 100}))
}

// squareOfSide4 is two triangles that face +z, with UVs from 0 to 1.
func squareOfSide4() scene.Part {
	return scene.Part{
		Positions: []mgl32.Vec3{{-2, -2, 0}, {2, -2, 0}, {2, 2, 0}, {-2, 2, 0}},
		UVs:       []mgl32.Vec2{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
	}
}

// cubeOfSide4 is a closed solid of 12 triangles.
func cubeOfSide4() scene.Part {
	return scene.Part{
		Positions: []mgl32.Vec3{{-2, -2, -2}, {2, -2, -2}, {2, 2, -2}, {-2, 2, -2}, {-2, -2, 2}, {2, -2, 2}, {2, 2, 2}, {-2, 2, 2}},
		Indices:   []uint32{4, 5, 6, 4, 6, 7, 0, 2, 1, 0, 3, 2, 0, 1, 5, 0, 5, 4, 1, 2, 6, 1, 6, 5, 2, 3, 7, 2, 7, 6, 3, 0, 4, 3, 4, 7},
	}
}

// printItems prints what a query selected, in sorted order.
func printItems(title string, result *renderer.Result) {
	var items []string
	for hit := range result.Hits() {
		items = append(items, hit.Item().String())
	}
	slices.Sort(items)
	fmt.Printf("%s: %q\n", title, items)
}

// A rectangle selects what is visible in it, or with Through what is hidden too.
func ExampleRect() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	q := renderer.Rect(380, 280, 420, 320)
	printItems("visible", orExit(r.Select(view, q)))
	q.Through = true
	printItems("through", orExit(r.Select(view, q)))
	// Output:
	// visible: ["/wall/door"]
	// through: ["/wall" "/wall/door"]
}

// A circle round the door's top right corner selects faces, edges or vertices.
func ExampleCircle() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	q := renderer.Circle(460, 180, 10)
	q.ByPrimitive = true
	for _, q.Target = range []scene.Target{scene.TargetFace, scene.TargetEdge, scene.TargetVertex} {
		count := 0
		for e := range orExit(r.Select(view, q)).Elements() {
			if e.Path.Name() == "door" {
				count += len(e.Indices)
			}
		}
		fmt.Println(q.Target, count)
	}
	// Output:
	// face 2
	// edge 3
	// vertex 1
}

// A click through a volume mesh finds its cells, nearest first.
func ExampleQuery_cells() {
	r, view := openParts(scene.Part{
		Shape:     scene.Tetrahedra,
		Positions: []mgl32.Vec3{{-2, -2, 0}, {2, -2, 0}, {0, 2, 0}, {0, 0, -2}, {0, 0, 2}},
		Indices:   []uint32{0, 2, 1, 3, 0, 1, 2, 4},
	})
	defer func() { exitOn(r.Close()) }()

	q := renderer.At(50, 60)
	q.Target, q.Through, q.ByPrimitive = scene.TargetCell, true, true
	for hit := range orExit(r.Select(view, q)).Hits() {
		fmt.Println(hit.Item())
	}
	// Output:
	// /part cell 1
	// /part cell 0
}

// A section plane cuts the front off a cube. A click finds the inside of its back, or with Caps the cut.
func ExampleQuery_sectionPlane() {
	r, view := openParts(cubeOfSide4())
	defer func() { exitOn(r.Close()) }()

	q := renderer.At(55, 48)
	q.Clip = []mgl64.Vec4{{0, 0, -1, 1}} // keeps z <= 1
	for _, q.Caps = range []bool{false, true} {
		hit, _, err := r.Pick(view, q)
		exitOn(err)
		fmt.Printf("%v at z = %.0f\n", hit.Kind, hit.Position.Z())
	}
	// Output:
	// face at z = -2
	// cap at z = 1
}

// A click passes through the holes of an alpha cutout.
func ExampleQuery_cutout() {
	alpha := &image.Alpha{Pix: []uint8{0, 255}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}
	leaf := squareOfSide4()
	leaf.Material.Cutout = orExit(scene.NewCutout(alpha, 0.5, scene.WrapClamp, scene.WrapClamp))
	r, view := openParts(leaf)
	defer func() { exitOn(r.Close()) }()

	for _, x := range []float64{40, 60} {
		_, ok, err := r.Pick(view, renderer.At(x, 50))
		exitOn(err)
		fmt.Println(x, ok)
	}
	// Output:
	// 40 false
	// 60 true
}

// A one-sided face that looks away is not there, unless the query culls nothing.
func ExampleCull() {
	away := squareOfSide4()
	slices.Reverse(away.Indices)
	away.Material.OneSided = true
	r, view := openParts(away)
	defer func() { exitOn(r.Close()) }()

	q := renderer.At(55, 50)
	for _, q.Cull = range []renderer.Cull{renderer.CullMaterial, renderer.CullNone} {
		hit, ok, err := r.Pick(view, q)
		exitOn(err)
		fmt.Println("found:", ok, "from behind:", hit.Back)
	}
	// Output:
	// found: false from behind: false
	// found: true from behind: true
}

// A line is as wide to a click as it is drawn.
func ExampleQuery_lineWidth() {
	r, view := openParts(scene.Part{Shape: scene.Lines, Positions: []mgl32.Vec3{{-2, 0, 0}, {2, 0, 0}}, Material: scene.Material{Width: 8}})
	defer func() { exitOn(r.Close()) }()

	for _, y := range []float64{52, 56} {
		_, ok, err := r.Pick(view, renderer.At(50, y))
		exitOn(err)
		fmt.Println(y, ok)
	}
	// Output:
	// 52 true
	// 56 false
}

// A gizmo's handle is picked although it is far behind the wall, and keeps its size on screen.
func ExampleQuery_gizmo() {
	r, view, door := openHouse()
	defer func() { exitOn(r.Close()) }()

	gizmo := orExit(door.Scene().Add(scene.Spec{
		Name: "gizmo", Transform: mgl64.Translate3D(0, 0, -500), Overlay: true, ScreenSized: true, FacesEye: true,
	}))
	orExit(gizmo.Add(scene.Spec{Name: "handle", Mesh: orExit(scene.NewMesh(squareOfSide4())), Transform: mgl64.Scale3D(5, 5, 5)}))

	// The handle is 20 window units wide.
	for _, x := range []float64{408, 412} {
		hit, _, err := r.Pick(view, renderer.At(x, 300))
		exitOn(err)
		fmt.Println(x, hit.Path)
	}
	// Output:
	// 408 /gizmo/handle
	// 412 /wall/door
}

// The host answers a hover by itself, unless it has to search round the cursor. With Reuse, it does that once a pixel.
func ExampleQuery_hover() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	for _, radius := range []float64{0, 3, 3} {
		q := renderer.At(400, 300)
		q.Radius, q.Rank, q.Reuse = radius, renderer.RankDepth, true
		result := orExit(r.Select(view, q))
		hit, _ := result.First()
		fmt.Println(hit.Path, "on the host:", result.Stats().OnHost, "reused:", result.Stats().Reused)
	}
	// Output:
	// /wall/door on the host: true reused: false
	// /wall/door on the host: false reused: false
	// /wall/door on the host: false reused: true
}

// A position keeps its precision at survey coordinates, where float32 has steps of half a metre.
func ExampleHit_surveyCoordinates() {
	plot := squareOfSide4()
	plot.Origin = mgl64.Vec3{500_000, 5_400_000, 120}
	r, _ := openParts(plot)
	defer func() { exitOn(r.Close()) }()

	camera := scene.Camera{Eye: plot.Origin.Add(mgl64.Vec3{0, 0, 10}), Target: plot.Origin, Ortho: 1, Far: 20}
	hit, _, err := r.Pick(orExit(camera.View(scene.Viewport{Width: 1000, Height: 1000})), renderer.At(623, 400))
	exitOn(err)
	fmt.Printf("%.4f\n", hit.Position) // under the middle of the pixel
	// Output: [500000.1235 5400000.0995 120.0000]
}

// With a Crease, a click on a triangle finds the whole face that it is in.
func ExampleQuery_features() {
	r, view := openParts(cubeOfSide4())
	defer func() { exitOn(r.Close()) }()

	q := renderer.At(55, 48)
	q.Target, q.Crease = scene.TargetFace, scene.DefaultCrease
	hit, _, err := r.Pick(view, q)
	exitOn(err)
	face := orExit(hit.Item().Feature())
	fmt.Printf("a %v of area %g, made of triangles %v\n", face.Form, face.Area, face.Triangles)
	// Output: a plane of area 16, made of triangles [0 1]
}

// One mesh holds two buildings, which the feature IDs of its vertices tell apart.
func ExampleQuery_featureIDs() {
	r, view := openParts(scene.Part{
		Positions:  []mgl32.Vec3{{-4, 0, 0}, {-1, 0, 0}, {-4, 3, 0}, {1, 0, 0}, {4, 0, 0}, {1, 3, 0}},
		FeatureIDs: []scene.FeatureIDSet{{Label: "buildings", IDs: []uint32{7, 7, 7, 9, 9, 9}}},
	})
	defer func() { exitOn(r.Close()) }()

	hit, _, err := r.Pick(view, renderer.At(65, 45))
	exitOn(err)
	fmt.Println("clicked:", hit.FeatureID.Label, hit.FeatureID.ID)

	q := renderer.Rect(0, 0, 100, 100)
	q.ByFeatureID = true
	for item := range orExit(r.Select(view, q)).Set().All() {
		fmt.Println("selected:", item)
	}
	// Output:
	// clicked: buildings 9
	// selected: /part feature ID 7 of "buildings"
	// selected: /part feature ID 9 of "buildings"
}

// A selection is outlined and tinted on a transparent image, to be laid over the engine's picture.
func ExampleRenderer_ReadOutlines() {
	r, view := openParts(squareOfSide4()) // which covers the pixels from 30 to 70
	defer func() { exitOn(r.Close()) }()

	selected := orExit(r.Select(view, renderer.Rect(0, 0, 100, 100))).Set()
	overlay := orExit(r.ReadOutlines(view, pickpass.Options{}, pickpass.Highlight{
		Set: selected, Outline: color.NRGBA{R: 255, A: 255}, Width: 3, Fill: color.NRGBA{B: 255, A: 255},
	}))
	fmt.Println("outside:", overlay.At(20, 50), "outline:", overlay.At(28, 50), "inside:", overlay.At(50, 50))
	// Output: outside: {0 0 0 0} outline: {255 0 0 255} inside: {0 0 255 255}
}

// An ID image has the owner of every pixel of a view.
func ExampleRenderer_ReadIDs() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	ids := orExit(r.ReadIDs(view, pickpass.Options{ByObject: true}))
	for _, x := range []int{10, 250, 400} {
		if owner, ok := ids.Lookup(ids.ID(x, 300)); ok {
			fmt.Println(x, owner.Path)
		}
	}
	// Output:
	// 250 /wall
	// 400 /wall/door
}

// A loading screen indexes, uploads and compiles ahead of the first click. The next run can start from the
// pipeline cache.
func ExampleRenderer_Prepare() {
	r, _, door := openHouse()
	defer func() { exitOn(r.Close()) }()

	var percent int64
	exitOn(r.Prepare(context.Background(), renderer.PrepareOptions{
		Queries:  []renderer.Query{renderer.At(0, 0)},
		Progress: func(done, total int64) { percent = 100 * done / total },
	}))
	fmt.Println(percent, "percent")

	next := orExit(renderer.New(door.Scene(), renderer.Options{PipelineCache: orExit(r.PipelineCache())}))
	exitOn(next.Close())
	// Output: 100 percent
}

// A renderer stays within a budget of device memory.
func ExampleOptions() {
	const budget = 16 << 20
	s := scene.New()
	orExit(s.Add(scene.Spec{Name: "cube", Mesh: orExit(scene.NewMesh(cubeOfSide4()))}))
	r := orExit(renderer.New(s, renderer.Options{MaxDeviceMemory: budget}))
	defer func() { exitOn(r.Close()) }()

	view := orExit(scene.Camera{Eye: mgl64.Vec3{0, 0, 10}}.View(scene.Viewport{Width: 800, Height: 600}))
	printItems("selected", orExit(r.Select(view, renderer.Rect(0, 0, 800, 600))))
	fmt.Println("within the budget:", r.DeviceMemory() <= budget)
	// Output:
	// selected: ["/cube"]
	// within the budget: true
}

// A selection is given up when its context ends.
func ExampleRenderer_SelectContext() {
	r, view, _ := openHouse()
	defer func() { exitOn(r.Close()) }()

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	q := renderer.Rect(0, 0, 800, 600)
	printItems("in time", orExit(r.SelectContext(ctx, view, q)))
	cancel()
	_, err := r.SelectContext(ctx, view, q)
	fmt.Println(err)
	// Output:
	// in time: ["/wall" "/wall/door"]
	// context canceled
}

// A demoEngine stands for an engine's own Vulkan code: a device, a command buffer with its fence, and a
// buffer of three vertices. The program in examples/engine has a whole one.
type demoEngine struct {
	device   *gpu.Device
	commands *gpu.Commands
	recorder *gpu.Recorder
	vertices *gpu.Buffer
	fence    vk.Fence
}

func openDemoEngine() *demoEngine {
	d := orExit(gpu.Open(gpu.Options{}))
	return &demoEngine{
		device: d, commands: orExit(d.NewCommands()), vertices: orExit(d.NewBuffer(36, vk.BufferUsageStorageBufferBit, gpu.Upload)),
		fence: orExit(d.VK.CreateFence(&vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo})),
	}
}

func (e *demoEngine) host() *renderer.Host { return new(renderer.Host(e.device.Host())) }

func (e *demoEngine) begin() (commandBuffer uintptr, fence uint64) {
	e.recorder = orExit(e.commands.Begin())
	return uintptr(e.recorder.Cmd), uint64(e.fence)
}

func (e *demoEngine) submit() {
	exitOn(e.device.VK.EndCommandBuffer(e.recorder.Cmd))
	exitOn(e.device.Submit([]vk.SubmitInfo{{SType: vk.StructureTypeSubmitInfo, CommandBufferCount: 1, PCommandBuffers: &e.recorder.Cmd}}, e.fence))
}

// moveTriangle writes the vertices of a triangle round (x, 0, 0).
func (e *demoEngine) moveTriangle(x float32) {
	for i, coordinate := range []float32{x - 1, -1, 0, x + 1, -1, 0, x, 1, 0} {
		e.vertices.Words()[i] = math.Float32bits(coordinate)
	}
}

func (e *demoEngine) close() {
	e.device.VK.DestroyFence(e.fence)
	e.vertices.Destroy()
	e.commands.Destroy()
	e.device.Close()
}

// A pick is recorded into the engine's command buffer, and collected when that has run.
func ExampleRenderer_FencedFrame() {
	engine := openDemoEngine()
	defer engine.close()
	s := scene.New()
	orExit(s.Add(scene.Spec{Name: "cube", Mesh: orExit(scene.NewMesh(cubeOfSide4()))}))
	view := orExit(scene.Camera{Eye: mgl64.Vec3{0, 0, 10}}.View(scene.Viewport{Width: 800, Height: 600}))
	r := orExit(renderer.New(s, renderer.Options{Host: engine.host()}))
	defer func() { exitOn(r.Close()) }()

	frame := r.FencedFrame(engine.begin())
	pending := orExit(frame.Record(view, renderer.Rect(400, 300, 450, 320)))
	_, err := pending.Poll()
	fmt.Println("pending before the submit:", errors.Is(err, renderer.ErrPending))

	engine.submit()
	printItems("after it", orExit(pending.Wait(context.Background()))) // an engine would Poll in its next frames

	// The command buffer must have finished before the renderer closes.
	_, err = engine.device.VK.WaitForFences([]vk.Fence{engine.fence}, vk.True, math.MaxUint64)
	exitOn(err)
	// Output:
	// pending before the submit: true
	// after it: ["/cube"]
}

// A pick reads the vertices that the engine has skinned into its own buffer. Moving them needs no edit.
func Example_vertexBuffer() {
	engine := openDemoEngine()
	defer engine.close()
	s := scene.New()
	orExit(s.Add(scene.Spec{Name: "flag", Mesh: orExit(scene.NewMesh(scene.Part{Buffer: &scene.VertexBuffer{
		Handle: uint64(engine.vertices.Handle), Stride: 12, Count: 3, Min: mgl32.Vec3{-5, -1, 0}, Max: mgl32.Vec3{5, 1, 0},
	}}))}))
	view := orExit(scene.Camera{Eye: mgl64.Vec3{0, 0, 10}}.View(scene.Viewport{Width: 800, Height: 600}))
	r := orExit(renderer.New(s, renderer.Options{Host: engine.host()}))
	defer func() { exitOn(r.Close()) }()

	for _, x := range []float32{0, 3} {
		engine.moveTriangle(x)
		printItems(fmt.Sprint("at ", x), orExit(r.Select(view, renderer.At(400, 300))))
	}
	// Output:
	// at 0: ["/flag face 0"]
	// at 3: []
}

// threeCrates returns a world with three instances of a cube, whose centres are at x = 0, 10 and 20.
func threeCrates() renderer.World {
	s := scene.New()
	orExit(s.Add(scene.Spec{
		Name: "crate", Mesh: orExit(scene.NewMesh(cubeOfSide4())),
		Instances: []mgl64.Mat4{mgl64.Ident4(), mgl64.Translate3D(10, 0, 0), mgl64.Translate3D(20, 0, 0)},
	}))
	return renderer.World{Scene: s}
}

// A ray needs no view and no Vulkan.
func ExampleRay() {
	world := threeCrates()
	hit, ok, err := world.Pick(renderer.Ray(mgl64.Vec3{5, 1, 0.5}, mgl64.Vec3{1, 0, 0}))
	exitOn(err)
	if ok {
		fmt.Printf("%v at %.1f, after %.1f\n", hit.Path, hit.Position, hit.Distance)
	}
	// Output: /crate#1 at [8.0 1.0 0.5], after 3.0
}

// Three points are dropped onto whatever is below them. The second falls between the crates.
func ExampleRays() {
	down := mgl64.Vec3{0, -1, 0}
	q := renderer.Rays([]mgl64.Vec3{{1, 9, 0}, {5, 9, 0}, {21, 9, 0}}, []mgl64.Vec3{down, down, down})
	for hit := range orExit(threeCrates().Select(q)).Hits() {
		fmt.Printf("point %d lands on %v at y = %.0f\n", hit.Point, hit.Path, hit.Position.Y())
	}
	// Output:
	// point 0 lands on /crate#0 at y = 2
	// point 2 lands on /crate#2 at y = 2
}

func ExampleNearest() {
	hit, _, err := threeCrates().Pick(renderer.Nearest(mgl64.Vec3{15.5, 1, 1}))
	exitOn(err)
	fmt.Printf("%v at %.1f, %.1f away\n", hit.Path, hit.Position, hit.Distance)
	// Output: /crate#2 at [18.0 1.0 1.0], 2.5 away
}

// A volume selects what it touches, or with Window only what it encloses.
func ExampleBox() {
	world := threeCrates()
	q := renderer.Box(mgl64.Vec3{-3, -3, -3}, mgl64.Vec3{9, 3, 3})
	printItems("touched", orExit(world.Select(q)))
	q.Window = true
	printItems("enclosed", orExit(world.Select(q)))

	moved := renderer.OrientedBox(mgl64.Vec3{-3, -3, -3}, mgl64.Vec3{3, 3, 3}, mgl64.Translate3D(20, 0, 0).Mul4(mgl64.HomogRotate3DY(0.5)))
	printItems("oriented", orExit(world.Select(moved)))
	// Output:
	// touched: ["/crate#0" "/crate#1"]
	// enclosed: ["/crate#0"]
	// oriented: ["/crate#2"]
}

// A brush selects the vertices near a point.
func ExampleSphere() {
	q := renderer.Sphere(mgl64.Vec3{5, 2, 2}, 3.5)
	q.Target, q.ByPrimitive = scene.TargetVertex, true
	printItems("brushed", orExit(threeCrates().Select(q)))
	// Output: brushed: ["/crate#0 vertex 6" "/crate#1 vertex 7"]
}

// One plane is a convex volume too: this is all that has x >= 5.
func ExampleConvex() {
	printItems("beyond", orExit(threeCrates().Select(renderer.Convex([]mgl64.Vec4{{1, 0, 0, -5}}))))
	// Output: beyond: ["/crate#1" "/crate#2"]
}
