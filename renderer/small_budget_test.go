package renderer_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// eachSmallDevice calls check with the least budget, unified and staged, and with the shortest texel views.
func eachSmallDevice(t *testing.T, check func(*rig)) {
	t.Helper()
	least := renderer.Options{MaxDeviceMemory: gpu.MinBudget}
	shortViews := gpu.Profile{Limits: gpu.Limits{TexelCount: gpu.MinimumLimits.TexelCount}}
	t.Run("unified", func(t *testing.T) { check(rigWith(t, gpu.Profile{}, least)) })
	t.Run("staged", func(t *testing.T) { check(rigWith(t, gputest.Discrete, least)) })
	t.Run("short views", func(t *testing.T) { check(forcedRig(t, shortViews)) })
}

// expectSamePicture wants the picture of a roomy device, which must show something, from each small one.
func expectSamePicture(t *testing.T, draw func(*rig) *image.RGBA) {
	t.Helper()
	want := draw(newRig(t))
	if painted := len(want.Pix) - bytes.Count(want.Pix, []byte{0}); painted < len(want.Pix)/100 {
		t.Fatalf("only %d of %d bytes are painted", painted, len(want.Pix))
	}
	eachSmallDevice(t, func(g *rig) {
		got, different := draw(g), 0
		for i := 0; i < len(want.Pix); i += 4 {
			if [4]byte(got.Pix[i:]) != [4]byte(want.Pix[i:]) {
				different++
			}
		}
		if different > 0 {
			g.t.Errorf("%d pixels differ from those of a roomy device", different)
		}
	})
}

func (g *rig) outlinesOf(highlights ...pickpass.Highlight) *image.RGBA {
	g.t.Helper()
	picture, err := g.ReadOutlines(g.view, pickpass.Options{}, highlights...)
	g.check(err)
	return picture
}

// addEveryLayer fills a view whose IDs take more than the least budget, and highlights it in every way.
func (g *rig) addEveryLayer() []pickpass.Highlight {
	g.view = pixelView(1000, 600)
	wall := g.add("wall", panel(0, 0, 400, 600, 1))
	card := g.add("card", panel(200, 100, 700, 300, 5))
	frame := g.add("frame", panel(100.5, 400.5, 900.5, 500.5, 5)).Paths()[0]
	wires := new(scene.Set)
	wires.AddRun(scene.Item{Path: frame, Kind: scene.KindEdge}, 4)
	return []pickpass.Highlight{
		{Set: whole(wall), Outline: blue, Width: pickpass.MaxWidth},
		{Set: whole(card), Outline: red, Fill: blue, Width: 3, Hidden: 0.5},
		{Set: wires, Outline: red, Width: 2, Hidden: 0.5},
	}
}

func TestOutlinesNeedNoRoomForTheWholeView(t *testing.T) {
	expectSamePicture(t, func(g *rig) *image.RGBA { return g.outlinesOf(g.addEveryLayer()...) })
}

func TestOutlinesInAFrameNeedNoRoomForTheWholeView(t *testing.T) {
	expectSamePicture(t, func(g *rig) *image.RGBA { return g.outlinesOnCanvas(g.addEveryLayer()...) })
}

// outlinesOnCanvas draws outlines in a frame, over a transparent image of the engine's.
func (g *rig) outlinesOnCanvas(highlights ...pickpass.Highlight) *image.RGBA {
	const (
		format         = vk.FormatR8G8B8A8Unorm
		filled, layout = vk.ImageLayoutTransferDstOptimal, vk.ImageLayoutTransferSrcOptimal
		usage          = vk.ImageUsageColorAttachmentBit | vk.ImageUsageTransferSrcBit | vk.ImageUsageTransferDstBit
	)
	width, height := g.view.Viewport().Width, g.view.Viewport().Height
	canvas := sure(g.device.NewImage(width, height, format, usage))
	defer canvas.Destroy()
	const copied = vk.BufferUsageTransferSrcBit | vk.BufferUsageTransferDstBit
	pixels := sure(g.device.NewBuffer(uint64(4*width*height), copied, gpu.Upload))
	defer pixels.Destroy()
	clear(pixels.Words())
	all := []vk.BufferImageCopy{{
		ImageSubresource: vk.ImageSubresourceLayers{AspectMask: canvas.Aspect, LayerCount: 1},
		ImageExtent:      vk.Extent3D{Width: uint32(width), Height: uint32(height), Depth: 1},
	}}

	commands := g.commands()
	r := sure(commands.Begin())
	r.Transition(canvas, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.TransferWrite, filled)
	r.VK.CmdCopyBufferToImage(r.Cmd, pixels.Handle, canvas.Handle, filled, all)
	r.Transition(canvas, gpu.TransferWrite, filled, gpu.TransferWrite, layout)
	frame := g.Frame(uintptr(r.Cmd))
	onto := pickpass.Canvas{View: uint64(canvas.View), Width: width, Height: height}
	onto.Format, onto.Layout = uint32(format), uint32(layout)
	g.check(frame.DrawOutlines(onto, g.view, pickpass.Options{}, highlights...))
	r.VK.CmdCopyImageToBuffer(r.Cmd, canvas.Handle, layout, pixels.Handle, all)
	r.Barrier(gpu.TransferWrite, gpu.HostRead)
	g.check(commands.Submit())
	sure(commands.Wait(gpu.Forever))
	frame.Done()

	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for i, word := range pixels.Words() {
		picture.SetRGBA(i%width, i/width, color.RGBA{uint8(word), uint8(word >> 8), uint8(word >> 16), uint8(word >> 24)})
	}
	return picture
}

func TestScatteredHighlightsMayTakeSeveralTables(t *testing.T) {
	const side = 200
	places := make([]mgl64.Mat4, side*side)
	for i := range places {
		places[i] = mgl64.Translate3D(float64(i%side), float64(i/side), 0)
	}
	expectSamePicture(t, func(g *rig) *image.RGBA {
		g.view = pixelView(side, side)
		g.add("wall", panel(0, 0, 50, side, 1))
		sure(g.scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(panel(0, 0, 1, 1, 5))), Instances: places}))
		scattered, few := new(scene.Set), new(scene.Set)
		for i, o := range sure(g.scene.AppendObjects(nil)) {
			if i%2 == 1 {
				scattered.Add(scene.Item{Path: o.Path})
			} else if i%side < 100 && i/side < 60 {
				few.Add(scene.Item{Path: o.Path})
			}
		}
		return g.outlinesOf(
			pickpass.Highlight{Set: scattered, Fill: red}, pickpass.Highlight{Set: few, Fill: blue, Hidden: 0.5},
		)
	})
}

func (g *rig) outlineFeatureID(node *scene.Node, id int) *image.RGBA {
	set := scene.SetOf(scene.Item{Path: node.Paths()[0], Kind: scene.KindFeatureID, Index: id})
	return g.outlinesOf(pickpass.Highlight{Set: set, Fill: red, Hidden: 0.5})
}

func TestMorePatchesThanATexelViewHoldsAreTinted(t *testing.T) {
	part, random := sheet(150, 5), rand.New(rand.NewPCG(1, 2))
	ids := make([]uint32, len(part.Positions))
	for i := range ids {
		ids[i] = random.Uint32N(2)
	}
	part.FeatureIDs = []scene.FeatureIDSet{{IDs: ids}}
	expectSamePicture(t, func(g *rig) *image.RGBA {
		g.view = sure(flatCamera.View(scene.Viewport{Width: 400, Height: 400}))
		g.add("wall", panel(0, 0, 30, 100, 1))
		return g.outlineFeatureID(g.add("sheet", part), 1)
	})
}

func TestAFeatureTextureLargerThanATexelViewIsTinted(t *testing.T) {
	const side, square = 3000, 70
	ids := make([]uint32, side*side)
	for i := range ids {
		ids[i] = uint32(i%side/square+i/side/square) % 3
	}
	part := sheet(6, 5)
	set := scene.FeatureIDSet{Texture: sure(scene.NewFeatureIDTexture(ids, side, scene.WrapRepeat, scene.WrapMirror))}
	for _, p := range part.Positions {
		set.UVs = append(set.UVs, mgl32.Vec2{p[0] / 100, p[1]/70 - 0.2})
	}
	part.FeatureIDs = []scene.FeatureIDSet{set}
	mesh := sure(scene.NewMesh(part))
	expectSamePicture(t, func(g *rig) *image.RGBA {
		g.view = sure(flatCamera.View(scene.Viewport{Width: 200, Height: 200}))
		g.add("wall", panel(0, 0, 30, 100, 1))
		return g.outlineFeatureID(sure(g.scene.Add(scene.Spec{Mesh: mesh})), 1)
	})
}

// leftHalf returns a cutout that keeps the left half of a square.
func leftHalf(side int) *scene.Cutout {
	alpha := image.NewAlpha(image.Rect(0, 0, side, side))
	row := bytes.Repeat([]byte{255}, side/2)
	for y := range side {
		copy(alpha.Pix[y*side:], row)
	}
	return sure(scene.NewCutout(alpha, 0.5, scene.WrapClamp, scene.WrapClamp))
}

func cutBy(c *scene.Cutout, p scene.Part) scene.Part {
	p.Material.Cutout = c
	return p
}

func (g *rig) expectNames(want string, q renderer.Query) {
	g.t.Helper()
	result, err := g.Select(g.view, q)
	if err != nil || namesOf(result) != want {
		g.t.Errorf("got %q and %v, want %q", namesOf(result), err, want)
	}
}

func TestLargeCutoutsNeedOnlyFitOneAtATime(t *testing.T) {
	const side = 8192 // which takes 8 MiB
	near, far := leftHalf(side), leftHalf(side)
	for _, profile := range []gpu.Profile{{}, gputest.Discrete} {
		t.Run(fmt.Sprint("staged ", profile.NoUnified), func(t *testing.T) {
			g := rigWith(t, profile, renderer.Options{MaxDeviceMemory: 13 * mib})
			g.add("wall", fullPanel(9))
			g.add("near", cutBy(near, fullPanel(1)))
			g.expectNames("near", renderer.At(20, 50))
			g.expectNames("wall", renderer.At(70, 50))
			g.expectNames("near wall", renderer.Rect(0, 0, 100, 100))

			g.add("far", cutBy(far, panel(30, 0, 130, 100, 2)))
			g.expectNames("far", renderer.At(70, 50))
			g.expectNames("far near wall", renderer.Rect(0, 0, 100, 100))
		})
	}
}

func TestQueriesShrinkToFitBesideALargeCutout(t *testing.T) {
	cutout := leftHalf(8192)
	for _, profile := range []gpu.Profile{{}, gputest.Discrete} {
		g := rigWith(t, profile, renderer.Options{MaxDeviceMemory: 9 * mib})
		g.view = sure(flatCamera.View(scene.Viewport{Width: 400, Height: 400}))
		leaf := g.add("leaf", cutBy(cutout, fullPanel(1)))
		g.expectNames("leaf", renderer.At(100, 200))
		g.expectNames("leaf", renderer.Rect(0, 0, 400, 400))
		picture := g.outlinesOf(pickpass.Highlight{Set: whole(leaf), Outline: red, Fill: blue, Width: 4, Hidden: 0.5})
		g.expectColours(picture, map[image.Point]color.RGBA{
			{100, 200}: {B: 255, A: 255}, {201, 200}: {R: 255, A: 255}, {300, 200}: {},
		})
	}
}

func TestGeometryStaysOffThePageOfALargeCutout(t *testing.T) {
	g := rigWith(t, gpu.Profile{}, renderer.Options{MaxDeviceMemory: gpu.MinBudget})
	g.add("anchor", panel(0, 0, 1, 1, 1))
	// The cutout is longer than a texel view, and yet its page is small enough to be worth keeping.
	gone := g.add("gone", cutBy(leftHalf(2040), fullPanel(1)))
	g.expect("gone", renderer.At(20, 50))
	g.expect("anchor gone", renderer.Rect(0, 0, 100, 100))
	g.check(gone.Remove())
	const n = 200
	g.add("sheet", sheet(n, 5))
	g.view = sure(flatCamera.View(scene.Viewport{Width: 2 * n, Height: 2 * n}))
	pixels := 0
	for h := range sure(g.Select(g.view, renderer.Rect(0, 0, 2*n, 2*n))).Hits() {
		pixels += h.Pixels
	}
	if pixels != 4*n*n {
		t.Errorf("%d pixels have owners, of %d", pixels, 4*n*n)
	}
}
