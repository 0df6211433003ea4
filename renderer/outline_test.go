package renderer_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

var red, blue = color.NRGBA{R: 255, A: 255}, color.NRGBA{B: 255, A: 255}

func whole(nodes ...*scene.Node) *scene.Set {
	set := new(scene.Set)
	for _, n := range nodes {
		set.Add(scene.Item{Path: n.Paths()[0]})
	}
	return set
}

// byBruteForce returns how red and how blue each pixel is under a highlight with a red outline and a
// blue fill, given which pixels it covers: 2 where it is visible, and 1 where it is hidden.
func byBruteForce(covered []int, size image.Point, width, hidden float64) []mgl64.Vec2 {
	bounds, strength, reach := image.Rectangle{Max: size}, [3]float64{0, hidden, 1}, int(width)+1
	sharp := func(p image.Point) mgl64.Vec2 {
		p = image.Pt(min(max(p.X, 0), size.X-1), min(max(p.Y, 0), size.Y-1))
		own, cover, from := covered[p.Y*size.X+p.X], 0.0, 0
		for i := range (2*reach + 1) * (2*reach + 1) {
			offset := image.Pt(i%(2*reach+1)-reach, i/(2*reach+1)-reach)
			if q := p.Add(offset); q.In(bounds) && covered[q.Y*size.X+q.X] > own {
				c, state := math.Round(63*mgl64.Clamp(width+1-math.Hypot(float64(offset.X), float64(offset.Y)), 0, 1))/63, covered[q.Y*size.X+q.X]
				if c > cover || c == cover && state > from {
					cover, from = c, state
				}
			}
		}
		return mgl64.Vec2{cover * strength[from], (1 - cover*strength[from]) * strength[own]}
	}
	all := make([]mgl64.Vec2, len(covered))
	for i := range all {
		for _, offset := range [8]image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			all[i] = all[i].Add(sharp(image.Pt(i%size.X, i/size.X).Add(offset)).Mul(1.0 / 8))
		}
	}
	return all
}

// expectOutline holds an outline to the IDs of the scene, and where it shows what is hidden, to those of
// the set alone. It returns how many pixels are visible and hidden.
func (g *rig) expectOutline(set *scene.Set, width, hidden float64) (counts [3]int) {
	g.t.Helper()
	like := renderer.Query{}
	got := sure(g.ReadOutlines(g.view, like.PassOptions(), pickpass.Highlight{Set: set, Outline: red, Fill: blue, Width: width, Hidden: hidden}))
	unfilled := sure(g.ReadOutlines(g.view, like.PassOptions(), pickpass.Highlight{Set: set, Outline: red, Width: width, Hidden: hidden}))
	covered := make([]int, len(got.Pix)/4)
	for state := 2; state > 0 && (state == 2 || hidden > 0); state-- {
		for i, item := range g.owners(like, 5) {
			if covered[i] == 0 && set.Covers(item) {
				covered[i] = state
				counts[state]++
			}
		}
		g.check(g.scene.Isolate(set))
	}
	g.check(g.scene.Isolate(nil))
	for i, want := range byBruteForce(covered, got.Rect.Size(), width*g.view.Viewport().Scale, hidden) {
		c := got.RGBAAt(i%got.Rect.Dx(), i/got.Rect.Dx())
		if math.Abs(float64(c.R)-255*want[0]) > 3 || math.Abs(float64(c.B)-255*want[1]) > 3 || math.Abs(float64(c.A)-255*(want[0]+want[1])) > 3 {
			g.t.Fatalf("width %g: pixel %d,%d is %v, want red and blue of %.3f", width, i%got.Rect.Dx(), i/got.Rect.Dx(), c, want)
		}
		if bare := unfilled.RGBAAt(i%got.Rect.Dx(), i/got.Rect.Dx()); math.Abs(float64(bare.A)-255*want[0]) > 3 {
			g.t.Fatalf("width %g: without a fill, pixel %d,%d is %v, want red of %.3f", width, i%got.Rect.Dx(), i/got.Rect.Dx(), bare, want[0])
		}
	}
	return counts
}

// plainScene fills the scene with random objects that can all be picked, none in the overlay.
func (d *dice) plainScene(s *scene.Scene) {
	d.dense = true
	d.fill(s)
	for _, n := range d.nodes {
		succeed(errors.Join(n.SetUnpickable(false), n.SetOverlay(false)))
	}
	d.dense = false
}

func TestOutlinesOfRandomScenesFollowTheReferencesIDs(t *testing.T) {
	for i, c := range gputest.Profiles {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			g, d := forcedRig(t, c.Profile), &dice{Rand: rand.New(rand.NewPCG(*firstSeed, uint64(i)))}
			d.plainScene(g.scene)
			visible, hidden := 0, 0
			for range 2 {
				g.view = d.view()
				objects, elements := whole(anyOf(d, d.nodes...)), new(scene.Set)
				for _, o := range sure(g.scene.AppendObjects(nil)) {
					if d.oneIn(4) {
						objects.Add(scene.Item{Path: o.Path})
					}
				}
				for _, item := range g.owners(renderer.Query{}, 1<<30) {
					if d.oneIn(12) {
						elements.Add(item)
					}
				}
				counts := g.expectOutline(objects, d.between(0.5, 3), 0.4)
				visible, hidden = visible+counts[2]+g.expectOutline(elements, anyOf(d, 0, 1, 2.5), 0)[2], hidden+counts[1]
			}
			if visible < 100 || hidden < 5 {
				t.Errorf("only %d pixels were visible, and %d hidden", visible, hidden)
			}
		})
	}
}

// With few highlights among many objects, a bucket of the table's index spans many ordinals.
func TestOutlinesFindAnyShareOfManyInstances(t *testing.T) {
	g, random, places := newRig(t), rand.New(rand.NewPCG(3, 4)), make([]mgl64.Mat4, 625)
	for i := range places {
		places[i] = mgl64.Translate3D(float64(4*(i%25)), float64(4*(i/25)), 0)
	}
	sure(g.scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(panel(0, 0, 3, 3, 5))), Instances: places}))
	objects := sure(g.scene.AppendObjects(nil))
	for _, count := range []int{1, 7, 30, 400} {
		set := new(scene.Set)
		for _, i := range random.Perm(len(objects))[:count] {
			set.Add(scene.Item{Path: objects[i].Path})
		}
		if visible := g.expectOutline(set, 1, 0)[2]; visible != 9*count {
			t.Errorf("%d instances cover %d pixels", count, visible)
		}
	}
}

func (g *rig) expectColours(m *image.RGBA, want map[image.Point]color.RGBA) {
	g.t.Helper()
	for at, want := range want {
		got := m.RGBAAt(at.X, at.Y)
		for i, c := range [4]uint8{got.R, got.G, got.B, got.A} {
			if d := int(c) - int([4]uint8{want.R, want.G, want.B, want.A}[i]); d*d > 1 {
				g.t.Errorf("pixel %v is %v, want %v", at, got, want)
				break
			}
		}
	}
}

func TestHiddenElementsAndWiresShowFaintly(t *testing.T) {
	for _, c := range gputest.Profiles[:4] {
		g := forcedRig(t, c.Profile)
		g.add("wall", panel(0, 0, 50, 100, 1))
		both := g.add("both", panel(20, 10, 80, 30, 5), panel(20, 20, 80, 40, 7)).Paths()[0]
		wires := g.add("wires", panel(20.5, 60.5, 80.5, 90.5, 5)).Paths()[0]
		edge := g.one(renderer.At(60, 60), target(scene.TargetEdge)).Item()
		corner := scene.Item{Path: wires, Kind: scene.KindVertex, Index: 2}
		faint, solid := color.RGBA{R: 128, A: 128}, color.RGBA{R: 255, A: 255}
		g.expectColours(sure(g.ReadOutlines(g.view, pickpass.Options{},
			pickpass.Highlight{Set: scene.SetOf(scene.Item{Path: both, Part: 1, Kind: scene.KindFace}), Fill: red, Hidden: 0.5},
			pickpass.Highlight{Set: scene.SetOf(edge, corner), Outline: red, Width: 2, Hidden: 0.5},
		)), map[image.Point]color.RGBA{
			{60, 15}: {}, {60, 25}: faint, {60, 35}: solid, {30, 35}: faint, // the face behind another of its object, and the wall
			{60, 60}: solid, {60, 61}: solid, {30, 60}: faint, {60, 66}: {}, {80, 90}: solid, {80, 75}: {},
		})
		g.expectColours(sure(g.ReadOutlines(g.view, pickpass.Options{}, pickpass.Highlight{Set: scene.SetOf(edge), Outline: red, Width: 2})),
			map[image.Point]color.RGBA{{60, 60}: solid, {30, 60}: {}})
	}
}

func TestALaterHighlightCoversAnEarlierAndDrawsNothingAgain(t *testing.T) {
	g := newRig(t)
	all := g.add("sheet", sheet(10, 9))
	face := g.one(renderer.At(42, 42)).Item()
	highlights := []pickpass.Highlight{{Set: whole(all), Fill: blue}, {Set: scene.SetOf(face), Fill: red}}
	first := sure(g.ReadOutlines(g.view, pickpass.Options{}, highlights...))
	g.expectColours(first, map[image.Point]color.RGBA{{42, 42}: {R: 255, A: 255}, {47, 47}: {B: 255, A: 255}})

	spy := gputest.Watch(t)
	slices.Reverse(highlights)
	g.expectColours(sure(g.ReadOutlines(g.view, pickpass.Options{}, highlights...)), map[image.Point]color.RGBA{{42, 42}: {B: 255, A: 255}})
	if n := spy.Calls("vkCmdDispatchIndirect"); n > 0 {
		t.Errorf("another selection took %d passes over geometry", n)
	}
	g.check(errors.Join(all.SetName("renamed"), all.SetTransform(mgl64.Translate3D(50, 0, 0))))
	g.expectColours(sure(g.ReadOutlines(g.view, pickpass.Options{}, highlights...)), map[image.Point]color.RGBA{{42, 42}: {}, {70, 42}: {B: 255, A: 255}})
	if spy.Calls("vkCmdDispatchIndirect") == 0 {
		t.Error("an edit drew nothing")
	}
}

func TestAHiddenHighlightShowsThroughAnEarlierOne(t *testing.T) {
	g := newRig(t)
	front := pickpass.Highlight{Set: whole(g.add("front", panel(0, 0, 60, 60, 1))), Fill: blue, Hidden: 0.5}
	back := pickpass.Highlight{Set: whole(g.add("back", panel(20, 20, 80, 80, 5))), Fill: red, Hidden: 0.5}
	g.expectColours(sure(g.ReadOutlines(g.view, pickpass.Options{}, front, back)),
		map[image.Point]color.RGBA{{10, 10}: {B: 255, A: 255}, {40, 40}: {R: 128, A: 128}, {70, 70}: {R: 255, A: 255}})
	g.expectColours(sure(g.ReadOutlines(g.view, pickpass.Options{}, back, front)), map[image.Point]color.RGBA{{40, 40}: {B: 255, A: 255}})
}

// Each highlight is a rectangle: a node, an instance or a face of a large mesh. All are behind a wall, so each pixel must
// have the fill of the last that covers it.
func TestManyHiddenHighlightsCoverEachOtherInOrder(t *testing.T) {
	const count = 600
	g, random := newRig(t), rand.New(rand.NewPCG(*firstSeed, 71))
	g.add("wall", fullPanel(1))
	rects, places, faces := make([]image.Rectangle, count), make([]mgl64.Mat4, count), scene.Part{Shape: scene.Polygons}
	for i := range rects {
		corner := image.Pt(random.IntN(120)-15, random.IntN(120)-15)
		r, z := image.Rectangle{corner, corner.Add(image.Pt(3+random.IntN(9), 3+random.IntN(9)))}, 5+90*random.Float64()
		rects[i] = r
		places[i] = mgl64.Translate3D(float64(r.Min.X), float64(r.Min.Y), z).Mul4(mgl64.Scale3D(float64(r.Dx()), float64(r.Dy()), 1))
		face := panel(float32(r.Min.X), float32(r.Min.Y), float32(r.Max.X), float32(r.Max.Y), float32(z))
		faces.Positions, faces.Corners = append(faces.Positions, face.Positions...), append(faces.Corners, 4)
	}
	square := sure(scene.NewMesh(panel(0, 0, 1, 1, 0)))
	sure(g.scene.Add(scene.Spec{Name: "copies", Mesh: square, Instances: places}))
	mesh := g.add("faces", faces).Paths()[0]

	var highlights []pickpass.Highlight
	last := image.NewRGBA(image.Rect(0, 0, 100, 100))
	for i, r := range rects {
		set, fill := new(scene.Set), color.NRGBA{R: uint8(i), G: uint8(i >> 8), B: 255, A: 255}
		switch i % 3 {
		case 0:
			set = whole(sure(g.scene.Add(scene.Spec{Name: "node", Mesh: square, Transform: places[i]})))
		case 1:
			set.Add(scene.Item{Path: sure(g.scene.Lookup(fmt.Sprint("/copies#", i)))})
		default:
			set.Add(scene.Item{Path: mesh, Kind: scene.KindFace, Index: i})
		}
		highlights = append(highlights, pickpass.Highlight{Set: set, Fill: fill, Hidden: 1})
		draw.Draw(last, r, image.NewUniform(fill), image.Point{}, draw.Src)
	}
	want := map[image.Point]color.RGBA{}
	for i := range 100 * 100 {
		x, y := i%100, i/100
		c := last.RGBAAt(x, y)
		if c == last.RGBAAt(x-1, y) && c == last.RGBAAt(x+1, y) && c == last.RGBAAt(x, y-1) && c == last.RGBAAt(x, y+1) {
			want[image.Pt(x, y)] = c // which smoothing leaves alone
		}
	}
	if len(want) < 2000 {
		t.Errorf("only %d pixels are checked", len(want))
	}
	g.expectColours(sure(g.ReadOutlines(g.view, pickpass.Options{}, highlights...)), want)
}

func TestAMillionFacesAreTinted(t *testing.T) {
	g := newRig(t)
	path, set := g.add("sheet", sheet(1000, 9)).Paths()[0], new(scene.Set)
	for row := range 1000 { // the left half
		set.AddRun(scene.Item{Path: path, Kind: scene.KindFace, Index: 2000 * row}, 1000)
	}
	m := sure(g.ReadOutlines(g.view, pickpass.Options{}, pickpass.Highlight{Set: set, Fill: blue}))
	for y := range 100 {
		g.expectColours(m, map[image.Point]color.RGBA{{y / 3, y}: {B: 255, A: 255}, {48, y}: {B: 255, A: 255}, {51, y}: {}})
	}
}

func TestOutlinesBlendOverTheViewportOfACanvas(t *testing.T) {
	g := newRig(t)
	card, commands := whole(g.add("card", panel(20, 20, 60, 60, 5))), g.commands()
	view := sure(flatCamera.View(scene.Viewport{X: 15, Y: 5, Width: 100, Height: 100}))
	pixels := sure(g.device.NewBuffer(4*120*110, vk.BufferUsageTransferSrcBit|vk.BufferUsageTransferDstBit, gpu.Upload))
	defer pixels.Destroy()
	highlight := pickpass.Highlight{Set: card, Outline: color.NRGBA{200, 100, 0, 255}, Width: 4, Fill: color.NRGBA{A: 128}}
	// Half of white is brighter where it is half the light.
	for format, grey := range map[vk.Format]uint8{vk.FormatR8G8B8A8Unorm: 127, vk.FormatR8G8B8A8Srgb: 187} {
		m := sure(g.device.NewImage(120, 110, format, vk.ImageUsageColorAttachmentBit|vk.ImageUsageTransferSrcBit|vk.ImageUsageTransferDstBit))
		defer m.Destroy()
		for i := range pixels.Words() {
			pixels.Words()[i] = math.MaxUint32
		}
		r := sure(commands.Begin())
		all := []vk.BufferImageCopy{{ImageSubresource: vk.ImageSubresourceLayers{AspectMask: m.Aspect, LayerCount: 1}, ImageExtent: vk.Extent3D{Width: 120, Height: 110, Depth: 1}}}
		r.Transition(m, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.TransferWrite, vk.ImageLayoutTransferDstOptimal)
		r.VK.CmdCopyBufferToImage(r.Cmd, pixels.Handle, m.Handle, vk.ImageLayoutTransferDstOptimal, all)
		r.Transition(m, gpu.TransferWrite, vk.ImageLayoutTransferDstOptimal, gpu.TransferWrite, vk.ImageLayoutTransferSrcOptimal)
		frame, canvas := g.Frame(uintptr(r.Cmd)), pickpass.Canvas{View: uint64(m.View), Format: uint32(format), Layout: uint32(vk.ImageLayoutTransferSrcOptimal), Width: 120, Height: 110}
		g.check(frame.DrawOutlines(canvas, view, pickpass.Options{}, highlight))
		for _, spoil := range []func(*pickpass.Canvas, *pickpass.Highlight){
			func(c *pickpass.Canvas, _ *pickpass.Highlight) { c.Width = 114 },
			func(c *pickpass.Canvas, _ *pickpass.Highlight) { c.Layout = 0 },
			func(c *pickpass.Canvas, _ *pickpass.Highlight) { c.Format = uint32(vk.FormatR32Uint) },
			func(_ *pickpass.Canvas, h *pickpass.Highlight) { h.Width = math.NaN() },
			func(_ *pickpass.Canvas, h *pickpass.Highlight) { h.Hidden = 2 },
		} {
			c, h := canvas, highlight
			if spoil(&c, &h); frame.DrawOutlines(c, view, pickpass.Options{}, h) == nil {
				t.Errorf("%+v on %+v is no error", h, c)
			}
		}
		r.VK.CmdCopyImageToBuffer(r.Cmd, m.Handle, vk.ImageLayoutTransferSrcOptimal, pixels.Handle, all)
		r.Barrier(gpu.TransferWrite, gpu.HostRead)
		g.check(commands.Submit())
		sure(commands.Wait(gpu.Forever))
		frame.Done()
		got := image.NewRGBA(image.Rect(0, 0, 120, 110))
		for i, word := range pixels.Words()[:120*110] {
			got.SetRGBA(i%120, i/120, color.RGBA{uint8(word), uint8(word >> 8), uint8(word >> 16), uint8(word >> 24)})
		}
		g.expectColours(got, map[image.Point]color.RGBA{{29, 40}: {255, 255, 255, 255}, {33, 40}: {200, 100, 0, 255}, {36, 26}: {grey, grey, grey, 255}})
	}
}
