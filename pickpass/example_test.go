package pickpass_test

import (
	"fmt"
	"image"

	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/pickpass"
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
