package renderer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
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
