package renderer_test

import (
	"bytes"
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// impatient is a device whose submissions may cost about as much as filling two million pixels.
func impatient() gpu.Profile {
	tuning := gputest.Unnarrowed
	tuning.BatchSize = 4096
	return gpu.Profile{Tuning: tuning}
}

// expectSplit runs some work on an ordinary device and on an impatient one. It wants the same outcome of both, from
// one submission and from several.
func expectSplit(t *testing.T, work func(*rig) []byte) {
	t.Helper()
	const several = 5
	ordinary, hasty := forcedRig(t, gpu.Profile{Tuning: gputest.Unnarrowed}), forcedRig(t, impatient())
	spy := gputest.Watch(t)
	want := work(ordinary)
	whole := spy.Calls("vkQueueSubmit")
	got := work(hasty)
	if split := spy.Calls("vkQueueSubmit") - whole; whole != 1 || split < several {
		t.Errorf("%d submissions on an ordinary device, and %d on an impatient one", whole, split)
	}
	if len(want) == 0 || !bytes.Equal(got, want) {
		t.Errorf("outcomes of %d and %d bytes, which should be alike and not empty", len(got), len(want))
	}
}

func (g *rig) summarise(q renderer.Query, options ...option) []byte {
	return []byte(summary(sure(g.Select(g.view, withOptions(q, options...)))))
}

func TestManyWideSearchesAreCutIntoSubmissions(t *testing.T) {
	var points []mgl64.Vec2
	for i := range 400 {
		points = append(points, mgl64.Vec2{float64(5 * (i % 20)), float64(5 * (i / 20))})
	}
	expectSplit(t, func(g *rig) []byte {
		g.add("left", panel(10, 10, 30, 30, 1))
		g.add("right", panel(60, 40, 90, 80, 2))
		return g.summarise(renderer.Batch(points), radius(40))
	})
}

func TestWideOutlinesAreCutIntoSubmissions(t *testing.T) {
	expectSplit(t, func(g *rig) []byte {
		var highlights []pickpass.Highlight
		for i := range 40 {
			at := image.Pt(i*37%290, i*53%190)
			x, y := float32(at.X), float32(at.Y)
			speck := whole(g.add("speck", panel(x, y, x+2, y+2, 5)))
			colour := red
			colour.G = uint8(6 * i)
			highlights = append(highlights, pickpass.Highlight{Set: speck, Outline: colour, Width: 12})
		}
		return sure(g.ReadOutlines(pixelView(300, 200), pickpass.Options{}, highlights...)).Pix
	})
}

func TestALassoOfManyCrossingsIsCutIntoSubmissions(t *testing.T) {
	var star []mgl64.Vec2
	for i := range 2000 {
		sin, cos := math.Sincos(2.5 * float64(i))
		star = append(star, mgl64.Vec2{50 + 45*cos, 50 + 45*sin})
	}
	expectSplit(t, func(g *rig) []byte {
		g.add("sheet", sheet(60, 5))
		return g.summarise(renderer.Lasso(star), through, byPrimitive)
	})
}

func TestWidePointsAreCutIntoSubmissions(t *testing.T) {
	cloud := scene.Part{Shape: scene.Points, Material: scene.Material{Width: 80}}
	for i := range 4000 {
		cloud.Positions = append(cloud.Positions, mgl32.Vec3{float32(i * 37 % 100), float32(i / 40), float32(5 + i%7)})
	}
	expectSplit(t, func(g *rig) []byte {
		g.add("cloud", cloud)
		return g.summarise(renderer.Rect(0, 0, 100, 100), byPrimitive)
	})
}

// Each blade crosses all the others, so occluders hide little of it.
func TestFacesThatOccludersFailToHideAreCutIntoSubmissions(t *testing.T) {
	expectSplit(t, func(g *rig) []byte {
		g.view = pixelView(600, 600)
		for i := range 60 {
			sin, cos := math.Sincos(float64(i))
			blade := panel(0, 0, 600, 600, 0)
			for k, p := range blade.Positions {
				blade.Positions[k][2] = 5 + (float32(cos)*(p[0]-300)+float32(sin)*(p[1]-300))/200
			}
			g.add("blade", blade)
		}
		return g.summarise(renderer.Rect(0, 0, 600, 600))
	})
}

func TestOneListOfManyLayersIsDrawnInSeveralSubmissions(t *testing.T) {
	const layers = 600
	var barriers []int
	expectSplit(t, func(g *rig) []byte {
		for i := range layers { // each ties with a third of the others, and none is a twin
			x, y := float32(90-i/7), float32(i*53%43)
			g.add("layer", panel(x, y, x+200, y+200, float32(1+i%3)))
		}
		result := sure(g.Select(g.view, wholeView))
		barriers = append(barriers, result.Stats().Barriers)
		return []byte(summary(result))
	})
	if barriers[1] > 2*barriers[0] {
		t.Errorf("%d barriers on an ordinary device, and %d on an impatient one", barriers[0], barriers[1])
	}
}
