package pickpass_test

import (
	"fmt"
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// The engine here draws ID 7 left of x = 10, and ID 9 from x = 20 on. The program in
// examples/idimage has a whole one.
func Example() {
	engine, closeEngine := openEngine()
	defer closeEngine()
	reducer, err := pickpass.New(engine.host())
	check(err)
	defer func() { check(reducer.Close()) }()

	commandBuffer := engine.draw()
	click, err := reducer.At(commandBuffer, engine.ids, image.Pt(17, 5), 4)
	check(err)
	box, err := reducer.Rect(commandBuffer, engine.ids, image.Rect(5, 0, 22, 10))
	check(err)
	engine.submitAndWait()

	nearest, err := click.Collect()
	check(err)
	fmt.Println(nearest[0].ID, "at", nearest[0].At)
	inBox, err := box.Collect()
	check(err)
	for _, found := range inBox {
		fmt.Println(found.ID, "on", found.Pixels, "pixels")
	}
	// Output:
	// 9 at (20,5)
	// 7 on 50 pixels
	// 9 on 20 pixels
}

func openEngine() (*engine, func()) {
	device := must(gpu.Open(gpu.Options{}))
	e := newEngine(device, 30, 10, halves)
	return e, func() {
		e.close()
		device.Close()
	}
}

// sailScene returns a scene with one triangle, and a view of 40x40 pixels with the triangle in its middle.
func sailScene() (*scene.Node, scene.View) {
	mesh := must(scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}}))
	view := must(scene.Camera{Eye: mgl64.Vec3{0, 0, 5}}.View(scene.Viewport{Width: 40, Height: 40}))
	return must(scene.New().Add(scene.Spec{Name: "sail", Mesh: mesh})), view
}

// A pass draws the IDs of a scene in the engine's command buffer, where a reducer or the engine's own shaders
// can read them.
func ExampleFrame_DrawIDs() {
	engine, closeEngine := openEngine()
	defer closeEngine()
	sail, view := sailScene()
	pass, reducer := must(pickpass.NewPass(engine.host(), sail.Scene())), must(pickpass.New(engine.host()))
	defer func() { check(pass.Close()) }()
	defer func() { check(reducer.Close()) }()

	commandBuffer := engine.draw()
	frame := pass.Frame(commandBuffer)
	ids := must(frame.DrawIDs(view, pickpass.Options{}))
	click := must(reducer.At(commandBuffer, ids.Image, image.Pt(20, 20), 0))
	engine.submitAndWait()
	frame.Done()

	for _, found := range must(click.Collect()) {
		fmt.Println(ids.Lookup(found.ID))
	}
	// Output: /sail face 0 true
}

// A selection is outlined over the engine's own picture, in the engine's command buffer.
func ExampleFrame_DrawOutlines() {
	engine, closeEngine := openEngine()
	defer closeEngine()
	sail, view := sailScene()
	pass := must(pickpass.NewPass(engine.host(), sail.Scene()))
	defer func() { check(pass.Close()) }()
	picture := must(engine.device.NewImage(40, 40, vk.FormatR8G8B8A8Unorm, vk.ImageUsageColorAttachmentBit))
	defer picture.Destroy()

	commands := must(engine.commands.Begin())
	commands.Transition(picture, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.ColorWrite, vk.ImageLayoutGeneral)
	canvas := pickpass.Canvas{View: uint64(picture.View), Format: uint32(picture.Format), Layout: uint32(vk.ImageLayoutGeneral), Width: 40, Height: 40}
	selected := pickpass.Highlight{Set: scene.SetOf(scene.Item{Path: sail.Paths()[0]}), Outline: color.NRGBA{R: 255, A: 255}, Width: 2}

	frame := pass.Frame(uintptr(commands.Cmd))
	fmt.Println("error:", frame.DrawOutlines(canvas, view, pickpass.Options{}, selected))
	engine.submitAndWait()
	frame.Done()
	// Output: error: <nil>
}
