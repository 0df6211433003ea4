package control_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/control"
)

func Example() {
	x, err := control.Parse("cos(t*pi/4)")
	if err != nil {
		log.Fatal(err)
	}
	y := control.Call("multiply", control.Variable("lift"), control.Time())
	link, err := control.NewLink("sweep", []control.Expr{x, y}, [3]int{1, 2, 0})
	if err != nil {
		log.Fatal(err)
	}

	stored := mgl64.Vec3{1, 0, 0.5}
	raw, err := link.Raw(stored, control.Env{Time: 4, Variables: map[string]float64{"lift": 0.5}})
	fmt.Println(raw, err)
	_, err = link.Direction(stored, control.Env{})
	fmt.Println(err)
	// Output:
	// [-1 2 0.5] <nil>
	// link "sweep": expression 2: "lift": the variable is not bound
}
