// Idimage uses package pickpass alone: an engine draws IDs with its own shaders, and only the
// answers are read back.
package main

import (
	"fmt"
	"image"
	"log"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/vk"
)

func main() {
	e := openEngine()
	defer e.close()
	pass := e.newIDPass()

	reducer := must(pickpass.New(e.host))
	defer func() { check(reducer.Close()) }()
	ids := pickpass.Image{
		View:   uint64(pass.view),
		Layout: uint32(vk.ImageLayoutShaderReadOnlyOptimal),
		Width:  size,
		Height: size,
	}

	cmd := e.begin()
	pass.draw(e.device, cmd)
	click := must(reducer.At(uintptr(cmd), ids, image.Pt(7, 20), 5))
	box := must(reducer.Rect(uintptr(cmd), ids, image.Rect(0, 0, 60, 60)))
	lasso := must(reducer.Lasso(uintptr(cmd), ids, []mgl64.Vec2{{60, 30}, {100, 30}, {100, 100}, {60, 100}}))
	e.submitAndWait(cmd)

	for _, found := range must(click.Collect()) {
		fmt.Printf("near the click: %d at %v\n", found.ID, found.At)
	}
	for _, found := range must(box.Collect()) {
		fmt.Printf("in the box: %d on %d pixels\n", found.ID, found.Pixels)
	}
	for _, found := range must(lasso.Collect()) {
		fmt.Printf("in the lasso: %d on %d pixels\n", found.ID, found.Pixels)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
