package scene_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/control"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	mesh, err := scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}})
	check(err)
	s := scene.New()
	wheel, err := s.NewNode(scene.Spec{Name: "wheel", Mesh: mesh})
	check(err)
	for _, x := range []float64{-2, 2} {
		axle, err := s.Add(scene.Spec{Name: "axle", Transform: mgl64.Translate3D(x, 0, 0)})
		check(err)
		check(axle.Attach(wheel))
	}

	objects, err := s.AppendObjects(nil)
	check(err)
	for _, o := range objects {
		fmt.Println(o.Path, o.Transform.Col(3).Vec3())
	}
	// Output:
	// /axle/wheel [-2 0 0]
	// /axle[1]/wheel [2 0 0]
}

// A ruler is a row of ticks, each with a name of its own.
type ruler struct{ ticks int }

func (r *ruler) Pick(t *scene.Traversal, _ scene.Target) error {
	t.Reserve(r.ticks)
	for i := range r.ticks {
		t.Name(i)
		t.Line(mgl64.Vec3{float64(i), 0, 0}, mgl64.Vec3{float64(i), 1, 0})
	}
	return nil
}

func ExampleCustom() {
	s, r := scene.New(), &ruler{ticks: 3}
	node, err := s.Add(scene.Spec{Name: "ruler", Custom: r})
	check(err)
	fmt.Println(s.Bounds())

	r.ticks = 11
	check(node.Changed())
	fmt.Println(s.Bounds())
	// Output:
	// {[0 0 0] [2 1 0]} <nil>
	// {[0 0 0] [10 1 0]} <nil>
}

func ExampleLight() {
	sweep, err := control.NewLink("sweep", []control.Expr{control.Call("cos", control.Time()), control.Call("sin", control.Time())}, [3]int{1, 0, 2})
	check(err)
	light := scene.Light{Direction: mgl64.Vec3{1, 0, 0}, Link: sweep, Width: 20, Height: 10, Reach: 100}
	lobe, err := light.Lobe(scene.Material{})
	check(err)
	s := scene.New()
	beam, err := s.Add(scene.Spec{Name: "beam", Light: &light, Mesh: lobe})
	check(err)

	check(s.SetTime(1))
	now, err := beam.Paths()[0].Light()
	check(err)
	fmt.Printf("%.2f %.2f\n", now.Direction.X(), now.Direction.Z())
	// Output: 0.54 0.84
}
