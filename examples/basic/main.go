// Basic picks on a device of the renderer's own: it hands over meshes, asks, and gets paths.
package main

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func main() {
	s := scene.New()
	square := must(scene.NewMesh(scene.Part{
		Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
	}))
	house := must(s.Add(scene.Spec{Name: "house"}))
	must(house.Add(scene.Spec{Name: "wall", Mesh: square, Transform: mgl64.Scale3D(3, 3, 1)}))
	door := must(house.Add(scene.Spec{Name: "door", Mesh: square, Transform: mgl64.Translate3D(0, 0, 1)}))

	r := must(renderer.New(s, renderer.Options{}))
	defer func() { check(r.Close()) }()
	view := must(scene.Camera{Eye: mgl64.Vec3{0, 0, 10}}.View(scene.Viewport{Width: 800, Height: 600}))

	click := func(x, y float64) {
		hit, ok, err := r.Pick(view, renderer.At(x, y))
		check(err)
		if !ok {
			fmt.Printf("click (%g, %g): nothing\n", x, y)
			return
		}
		fmt.Printf("click (%g, %g): %v %v %d at %.2f\n", x, y, hit.Path, hit.Kind, hit.Index, hit.Position)
	}
	click(440, 320)
	click(10, 10)

	box := renderer.Rect(380, 280, 420, 320)
	box.Through = true
	for hit := range must(r.Select(view, box)).Hits() {
		fmt.Println("in the box, hidden or not:", hit.Path)
	}

	check(door.SetTransform(mgl64.Translate3D(-2, 0, 1)))
	click(440, 320)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
