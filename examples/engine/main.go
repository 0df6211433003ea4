//go:build cgo

// Engine picks and outlines on a device that an engine in C lends: in that engine's command buffer, and from
// vertices that its compute shader moves. It needs a C compiler and the Vulkan headers.
package main

import (
	"errors"
	"fmt"
	"image/color"
	"log"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	e := openEngine()
	defer e.close()

	s := scene.New()
	flag, err := scene.NewMesh(scene.Part{Buffer: e.flag(), Indices: []uint32{0, 1, 2, 2, 1, 3}})
	if err != nil {
		return err
	}
	node, err := s.Add(scene.Spec{Name: "flag", Mesh: flag})
	if err != nil {
		return err
	}
	selected := scene.SetOf(scene.Item{Path: node.Paths()[0]})
	projection := mgl64.Ortho(0, 100, 0, 100, 1, 10)
	view, err := scene.NewView(mgl64.Ident4(), projection, scene.OpenGL, scene.Viewport{Width: 100, Height: 100})
	if err != nil {
		return err
	}
	r, err := renderer.New(s, renderer.Options{Host: e.host()})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	fmt.Println("an abandoned frame")
	frame := r.Frame(e.begin(0))
	pending, err := frame.Record(view, renderer.At(15, 48))
	frame.Abandon()
	if err != nil {
		return err
	}
	report(pending.Poll())

	for _, shift := range []float32{0, 60} {
		fmt.Println("a frame with the flag moved by", shift)
		if err := drawFrame(e, r, view, selected, shift); err != nil {
			return err
		}
	}

	fmt.Println("between frames, submitted by the renderer under the engine's lock")
	report(r.Select(view, renderer.At(72, 53)))
	return nil
}

// drawFrame moves the flag, picks at two pixels and outlines the selection, all in one command buffer.
func drawFrame(e *engine, r *renderer.Renderer, view scene.View, selected *scene.Set, shift float32) error {
	frame := r.FencedFrame(e.begin(shift), e.fence())
	defer frame.Abandon() // does nothing once the frame has ended
	pending, err := frame.Record(view, renderer.Batch([]mgl64.Vec2{{15, 48}, {75, 48}}))
	if err != nil {
		return err
	}
	report(pending.Poll())
	outline := pickpass.Highlight{Set: selected, Outline: color.NRGBA{R: 255, A: 255}, Width: 2}
	if err := frame.DrawOutlines(e.canvas(), view, pickpass.Options{}, outline); err != nil {
		return err
	}

	e.submit()
	e.wait() // a real engine gets here when it reuses the frame's fence
	report(pending.Poll())
	fmt.Println("  the outline crosses row 50 in columns", e.redColumns(50))
	return nil
}

func report(result *renderer.Result, err error) {
	if err != nil {
		fmt.Println(" ", err)
		return
	}
	for hit := range result.Hits() {
		fmt.Printf("  point %d: %v %v %d at %.1f\n", hit.Point, hit.Path, hit.Kind, hit.Index, hit.Position)
	}
}
