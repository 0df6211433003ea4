package interact_test

import (
	"bytes"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/scene"
)

// A click selects, and the selection is saved. An editor would answer the questions with a renderer.
func Example() {
	s := scene.New()
	cup, err := s.Add(scene.Spec{Name: "cup"})
	if err != nil {
		log.Fatal(err)
	}
	var pointer interact.Pointer[hit]
	pointer.Move(40, 30)
	pointer.Press(interact.Left, interact.Modifiers{}, time.Now())
	pointer.Release(interact.Left)

	for _, q := range pointer.Questions() {
		q.Answer(slices.Values([]hit{{cup.Paths()[0]}}))
	}
	var selection interact.Selection
	for e := range pointer.Events() {
		if fmt.Println(e.Kind, e.Hit.Item()); e.Kind == interact.Click {
			selection.Apply(e.Mode(), scene.SetOf(e.Hit.Item()))
		}
	}
	fmt.Println(slices.Collect(selection.All()))
	// Output:
	// Enter /cup
	// Click /cup
	// Hover /cup
	// [/cup]
}

// Dragging the left button sweeps a box, which the editor then selects with a renderer.Rect.
func ExampleRegion() {
	var pointer interact.Pointer[hit]
	pointer.Move(10, 10)
	pointer.Press(interact.Left, interact.Modifiers{Shift: true}, time.Now())
	pointer.Move(60, 40)
	pointer.Release(interact.Left)

	for _, q := range pointer.Questions() {
		q.Answer(nil) // nothing is under the pointer
	}
	for e := range pointer.Events() {
		if e.Kind == interact.RegionEnd {
			fmt.Println(e.Region.Outline, "window:", e.Region.Window, "adds:", e.Mode() == interact.Add)
		}
	}
	// Output: [[10 10] [60 10] [60 40] [10 40]] window: true adds: true
}

// A handler on a node gets the events of everything below it.
func ExamplePointer_Handle() {
	truck := must(scene.New().Add(scene.Spec{Name: "truck"}))
	wheel := must(truck.Add(scene.Spec{Name: "wheel"}))
	var pointer interact.Pointer[hit]
	pointer.Handle(truck.Paths()[0], func(e *interact.Event[hit]) {
		if e.Kind == interact.Click {
			fmt.Println(e.Current, "handles a click on", e.Hit.Item())
			e.Stop()
		}
	})

	pointer.Move(40, 30)
	pointer.Press(interact.Left, interact.Modifiers{}, time.Now())
	pointer.Release(interact.Left)
	for _, q := range pointer.Questions() {
		q.Answer(slices.Values([]hit{{wheel.Paths()[0]}}))
	}
	for e := range pointer.Events() {
		fmt.Println("not stopped:", e.Kind)
	}
	// Output:
	// not stopped: Enter
	// /truck handles a click on /truck/wheel
	// not stopped: Hover
}

// A gizmo's arrow follows a drag along its axis alone, and its plane handle follows all of it.
func ExampleConstraint() {
	// A unit of the world is 10 pixels, and the origin is at (50, 50).
	view := must(scene.Camera{Eye: mgl64.Vec3{0, 0, 10}, Ortho: 10, Far: 20}.View(scene.Viewport{Width: 100, Height: 100}))
	grabbed, from, to := mgl64.Vec3{}, mgl64.Vec2{50, 50}, mgl64.Vec2{80, 30}

	if step, ok := interact.AlongAxis(grabbed, mgl64.Vec3{1, 0, 0}).Step(view, from, to); ok {
		fmt.Printf("along x: %.1f %.1f\n", step.X(), step.Y())
	}
	if step, ok := interact.InPlane(grabbed, mgl64.Vec3{0, 0, 1}).Step(view, from, to); ok {
		fmt.Printf("in the plane: %.1f %.1f\n", step.X(), step.Y())
	}
	// Output:
	// along x: 3.0 0.0
	// in the plane: 3.0 2.0
}

// A saved selection is loaded after one of its nodes has been removed.
func ExampleSelection_Load() {
	s := scene.New()
	cup, saucer := must(s.Add(scene.Spec{Name: "cup"})), must(s.Add(scene.Spec{Name: "saucer"}))
	var selection interact.Selection
	selection.Add(scene.Item{Path: cup.Paths()[0]}, scene.Item{Path: saucer.Paths()[0]})
	var file bytes.Buffer
	if err := selection.Save(&file); err != nil {
		log.Fatal(err)
	}

	if err := saucer.Remove(); err != nil {
		log.Fatal(err)
	}
	missing := must(selection.Load(&file, s))
	fmt.Println("selected:", slices.Collect(selection.All()), "missing:", missing)
	// Output: selected: [/cup] missing: [/saucer]
}
