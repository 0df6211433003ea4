//go:build cgo

// Engine picks and outlines inside the frames of an engine in C, which has a timeline semaphore, dynamic rendering and
// a picture that is resized. The positions, indices and instances are in the engine's buffer, and never on the host.
// It needs a C compiler, the Vulkan headers, and for the engine's sake Vulkan 1.3.
package main

import (
	"context"
	"errors"
	"fmt"
	"image"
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

// An app is the engine, with picking.
type app struct {
	*engine
	renderer *renderer.Renderer
	view     scene.View
	selected *scene.Set
	pending  []*renderer.Pending // a pick for each frame in flight, the oldest first
}

func run() (err error) {
	a := app{engine: openEngine()}
	defer a.close()

	s := scene.New()
	flag, err := scene.NewMesh(a.flag())
	if err != nil {
		return err
	}
	if _, err := s.Add(scene.Spec{Name: "flag", Mesh: flag, InstanceBuffer: a.instances()}); err != nil {
		return err
	}
	top, err := s.Lookup("/flag#1")
	if err != nil {
		return err
	}
	a.selected = scene.SetOf(scene.Item{Path: top})
	a.renderer, err = renderer.New(s, renderer.Options{Host: a.host()})
	if err != nil {
		return err
	}
	defer func() {
		a.wait() // frames must finish before the renderer closes
		err = errors.Join(err, a.renderer.Close())
	}()
	// With this, no frame waits for a pipeline to be compiled.
	ahead := renderer.PrepareOptions{Queries: []renderer.Query{renderer.At(0, 0)}, Outlines: []uint32{pictureFormat}}
	if err := a.renderer.Prepare(context.Background(), ahead); err != nil {
		return err
	}

	for _, side := range []int{100, 200} {
		if err := a.play(side); err != nil {
			return err
		}
	}
	fmt.Println("between frames, submitted by the renderer under the engine's lock")
	report(a.renderer.Select(a.view, renderer.At(144, 166)))
	return nil
}

// play resizes the picture, and draws some frames in which the flags pass under a cursor that stays still.
func (a *app) play(side int) (err error) {
	fmt.Println("a picture", side, "pixels wide")
	a.resize(side) // the renderer is told nothing, and keeps nothing of the old picture
	projection := mgl64.Ortho(0, 100, 0, 100, 1, 10)
	a.view, err = scene.NewView(mgl64.Ident4(), projection, scene.OpenGL, scene.Viewport{Width: side, Height: side})
	if err != nil {
		return err
	}
	cursor := renderer.At(0.45*float64(side), 0.18*float64(side))
	for _, shift := range []float32{0, 28, 32, 60} {
		if err := a.drawFrame(shift, cursor); err != nil {
			return err
		}
	}
	a.wait()
	a.collect(0)
	describeRow(a.pixels(), side/5)
	return nil
}

// drawFrame moves and draws the flags, picks, and outlines the selection, all in one command buffer.
func (a *app) drawFrame(shift float32, cursor renderer.Query) error {
	frame := a.renderer.TimelineFrame(a.begin(shift))
	a.collect(framesInFlight - 1) // begin has waited for the others

	pick, err := frame.Record(a.view, cursor)
	if err == nil {
		outline := pickpass.Highlight{Set: a.selected, Outline: color.NRGBA{R: 255, A: 255}, Width: 2}
		err = frame.DrawOutlines(a.canvas(), a.view, pickpass.Options{}, outline)
	}
	if err != nil {
		frame.Abandon() // as it will not be submitted
		return err
	}
	a.pending = append(a.pending, pick)
	a.submit()
	return nil
}

// collect reports the oldest picks, and leaves so many.
func (a *app) collect(inFlight int) {
	for len(a.pending) > inFlight {
		report(a.pending[0].Poll())
		a.pending = a.pending[1:]
	}
}

func report(result *renderer.Result, err error) {
	if err != nil {
		fmt.Println(" ", err)
	} else if hit, ok := result.First(); ok {
		fmt.Printf("  %v %v %d at %.2f\n", hit.Path, hit.Kind, hit.Index, hit.Position)
	} else {
		fmt.Println("  nothing")
	}
}

// describeRow says where the engine has drawn in blue, and the renderer in red.
func describeRow(picture *image.RGBA, y int) {
	var flag, outline []int
	for x := range picture.Rect.Dx() {
		switch c := picture.RGBAAt(x, y); {
		case c.R > 127:
			outline = append(outline, x)
		case c.B > 127:
			flag = append(flag, x)
		}
	}
	fmt.Printf("  row %d has %d pixels of flag, and the outline in columns %v\n", y, len(flag), outline)
}
