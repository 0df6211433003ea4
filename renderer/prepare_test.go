package renderer_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/query"
	"github.com/vkpick/vkpick/vk"
)

func TestAfterPrepareAQueryUploadsAndCompilesNothing(t *testing.T) {
	spy := gputest.Watch(t)
	onBothMemories(t, func(g *rig) {
		holed := panel(40, 40, 90, 90, 1.5)
		holed.Material.Cutout = sure(scene.NewCutout(image.NewGray(image.Rect(0, 0, 2, 2)), 0.5, scene.WrapRepeat, scene.WrapRepeat))
		g.add("sheet", sheet(70, 3), panel(0, 0, 60, 60, 2), holed)
		sure(g.scene.Add(scene.Spec{Name: "crowd", Mesh: sure(scene.NewMesh(panel(0, 0, 3, 3, 1))), Instances: []mgl64.Mat4{mgl64.Ident4(), mgl64.Translate3D(50, 50, 0)}}))
		edges, told := asking(renderer.Rect(48, 48, 56, 56), target(scene.TargetEdge), byPrimitive), []int64{0}
		g.check(g.Prepare(t.Context(), renderer.PrepareOptions{Queries: []renderer.Query{wholeView, edges}, Progress: func(done, total int64) {
			told = append(told, 100*done/total)
		}}))
		if !slices.IsSorted(told) || len(told) < 4 || told[len(told)-1] != 100 {
			g.t.Errorf("progress was %v", told)
		}
		before := pipelinesMade(spy)
		uploaded := g.run(wholeView).Stats().BytesUploaded + g.run(edges).Stats().BytesUploaded
		if compiled := pipelinesMade(spy) - before; uploaded != 0 || compiled != 0 {
			g.t.Errorf("%d bytes were uploaded, and %d pipelines compiled", uploaded, compiled)
		}
	})
}

func TestConcurrentQueriesAndEditsGoOnDuringPrepare(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(60, 2))
	prepared := make(chan error)
	go func() { prepared <- g.Prepare(t.Context(), renderer.PrepareOptions{}) }()
	for range 10 {
		front := g.add("front", sheet(5, 1))
		g.expect("front", renderer.Rect(40, 40, 44, 44))
		g.check(front.Remove())
	}
	g.check(<-prepared)
}

func TestAContextEndsEachBlockingCall(t *testing.T) {
	g := newRig(t)
	g.add("A", fullPanel(1))
	ctx, cancel := context.WithCancel(t.Context())
	if err := g.Prepare(ctx, renderer.PrepareOptions{Progress: func(int64, int64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("Prepare: %v", err)
	}
	if _, err := g.BuildContext(ctx, g.view, aperture(5, 5), new(query.Builder[renderer.Hit])); !errors.Is(err, context.Canceled) {
		t.Errorf("BuildContext: %v", err)
	}
	release := g.holdQueue()
	ctx, cancel = context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, _, err := g.PickContext(ctx, g.view, aperture(5, 5)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("PickContext while the queue is busy: %v", err)
	}
	release()
	if hit, _, err := g.PickContext(t.Context(), g.view, aperture(5, 5)); err != nil || hit.Path.Name() != "A" {
		t.Errorf("afterwards: %v, %v", hit.Path, err)
	}
}

func TestAPipelineCacheMayBeKeptOrDamaged(t *testing.T) {
	g := newRig(t)
	g.add("A", fullPanel(1))
	saved := sure(g.PipelineCache())
	if len(saved) < 32 {
		t.Fatalf("%d bytes lack even Vulkan's header", len(saved))
	}
	flipped := slices.Clone(saved)
	flipped[9] ^= 1
	for _, cache := range [][]byte{saved, flipped, saved[:11], []byte("x")} {
		g.start(renderer.New(g.scene, renderer.Options{Host: new(renderer.Host(g.device.Host())), PipelineCache: cache})).expect("A", aperture(5, 5))
	}
}

func TestNilHandlesIgnoreCloseAndCancel(t *testing.T) {
	(*renderer.Pending)(nil).Cancel()
	if err := (*renderer.Renderer)(nil).Close(); err != nil {
		t.Error(err)
	}
}

// coldRig has a renderer that shares no pipeline with those of other tests.
func coldRig(t *testing.T) *rig {
	t.Helper()
	g := newRig(t)
	return g.start(g.another())
}

func pipelinesMade(spy *gputest.Spy) int {
	return spy.Calls("vkCreateGraphicsPipelines", "vkCreateComputePipelines")
}

// outline draws a set on a new canvas, in a frame.
func (g *rig) outline(format vk.Format, set *scene.Set) {
	const layout = vk.ImageLayoutColorAttachmentOptimal
	port := g.view.Viewport()
	m := sure(g.device.NewImage(port.Width, port.Height, format, vk.ImageUsageColorAttachmentBit))
	defer m.Destroy()
	f := engineFrame{commands: g.commands()}
	r := sure(f.commands.Begin())
	r.Transition(m, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.ColorWrite, layout)
	f.Frame = g.Frame(uintptr(r.Cmd))
	canvas := pickpass.Canvas{
		View: uint64(m.View), Format: uint32(format), Layout: uint32(layout), Width: port.Width, Height: port.Height,
	}
	highlight := pickpass.Highlight{Set: set, Outline: color.NRGBA{R: 255, A: 255}, Width: 3, Hidden: 0.5}
	g.check(f.DrawOutlines(canvas, g.view, pickpass.Options{}, highlight))
	g.finish(f)
}

func TestAfterPrepareOutlinesCompileNothing(t *testing.T) {
	spy := gputest.Watch(t)
	g := coldRig(t)
	g.view = sure(flatCamera.View(scene.Viewport{Width: 640, Height: 640}))
	g.add("wall", sheet(70, 3))
	card := g.add("card", panel(0, 0, 60, 60, 2))
	edge := scene.SetOf(scene.Item{Path: card.Paths()[0], Kind: scene.KindEdge, Index: 1})
	for _, format := range []vk.Format{vk.FormatR32Uint, vk.FormatD32Sfloat, 1 << 30} {
		err := g.Prepare(t.Context(), renderer.PrepareOptions{Outlines: []uint32{uint32(format)}})
		if !errors.Is(err, renderer.ErrInvalidQuery) {
			t.Errorf("VkFormat %d: %v", format, err)
		}
	}
	g.check(g.Prepare(t.Context(), renderer.PrepareOptions{
		Queries:  []renderer.Query{asking(renderer.At(0, 0), target(scene.TargetEdge))},
		Outlines: []uint32{uint32(vk.FormatB8G8R8A8Srgb), 0},
	}))
	before := pipelinesMade(spy)
	g.outline(vk.FormatB8G8R8A8Srgb, whole(card))
	g.outline(vk.FormatB8G8R8A8Srgb, edge)
	sure(g.ReadOutlines(g.view, pickpass.Options{}, pickpass.Highlight{Set: whole(card), Fill: color.NRGBA{A: 9}}))
	if compiled := pipelinesMade(spy) - before; compiled != 0 {
		t.Errorf("%d pipelines were compiled", compiled)
	}
}
