package renderer_test

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func maskOf(width, height int, blots ...image.Rectangle) *image.Gray {
	mask := image.NewGray(image.Rect(0, 0, width, height))
	for _, blot := range blots {
		draw.Draw(mask, blot, image.White, image.Point{}, draw.Src)
	}
	return mask
}

func TestAWindowNeedsTheWholeOfAStrokeAndNoHoleInIt(t *testing.T) {
	g := forcedRig(t, gputest.Cramped) // where a rim takes several pages
	g.add("tile", panel(32, 32, 68, 68, 5))
	var coil []mgl64.Vec2
	for i := range 900 {
		sin, cos := math.Sincos(float64(i) / 100)
		coil = append(coil, mgl64.Vec2{50 + 15*cos, 50 + 15*sin})
	}
	zigzag := []mgl64.Vec2{{20, 40}, {80, 40}, {80, 60}, {20, 60}}
	for _, visibility := range []option{plain, through} {
		g.expect("tile", renderer.Stroke(coil, 15.3), visibility, window)
		g.expect("", renderer.Stroke(coil, 14.7), visibility, window) // the hole is between pixel centres
		g.expect("tile", renderer.Stroke(zigzag, 10.3), visibility, window)
		g.expect("", renderer.Stroke(zigzag, 9.7), visibility, window)
	}
}

func TestOddStrokes(t *testing.T) {
	g := newRig(t)
	g.add("left", panel(10, 10, 40, 90, 5))
	g.add("right", panel(60, 10, 90, 90, 5))
	g.expect("", renderer.Stroke(nil, 50), through)
	g.expect("left", renderer.Stroke([]mgl64.Vec2{{45, 50}, {45, 50}}, 6), through)
	g.expect("left right", renderer.Stroke([]mgl64.Vec2{{20, 50.2}, {80, 50.2}}, 0), through)
	g.expect("left", renderer.Stroke([]mgl64.Vec2{{20, 50}, {20, -1e9}, {1e9, 50}, {105, 50}}, 8), through)
	g.expect("left right", renderer.Stroke([]mgl64.Vec2{{-1e15, 0}, {1e15, 9}}, 1e12), through, window)
	g.expect("left", renderer.Stroke([]mgl64.Vec2{{-2000, 50}, {-950, 50}}, 1000), through, window)
}

func TestTheLongestStrokeIsTestedAgainstEveryPartOfACutTriangle(t *testing.T) {
	g := newRig(t)
	g.add("cut", scene.Part{Positions: []mgl32.Vec3{{10, 30, 5}, {90, 30, 5}, {50, 95, 5}}})
	var star []mgl64.Vec2 // which winds round the cut triangle, and which the view crops to more points
	for i := range renderer.MaxLassoPoints - 2 {
		sin, cos := math.Sincos(float64(i) * 2 * math.Acos(20.0/4000))
		star = append(star, mgl64.Vec2{50 + 4000*cos, 50 + 4000*sin})
	}
	g.expect("", renderer.Stroke(star, 2), through, roundedBy(renderer.MaxClipPlanes))
	for _, side := range []float64{-1, 1} {
		spike := slices.Concat(star, []mgl64.Vec2{{50 + side*15, 50}, {50 + side*10.5, 50}})
		g.expect("cut", renderer.Stroke(spike, 2), through, roundedBy(renderer.MaxClipPlanes))
	}
}

func TestABitmapHoldsWhatLinesUpWithItsPixels(t *testing.T) {
	g := newRig(t)
	g.add("inside", panel(20, 20, 40, 40, 5))
	g.add("beside", panel(40, 20, 60, 40, 5))
	mask := renderer.Bitmap(maskOf(100, 100, image.Rect(20, 20, 40, 40), image.Rect(0, 0, 1, 1), image.Rect(99, 99, 100, 100)))
	for _, q := range []renderer.Query{mask, asking(mask, window), asking(mask, through), asking(mask, through, window)} {
		g.expect("inside", q)
	}
	g.expect("", renderer.Bitmap(maskOf(100, 100)), through)
}

func TestOnePixelOfTheTallestBitmapCounts(t *testing.T) {
	const height = scene.MaxViewportSize
	g := newRig(t)
	g.view = pixelView(40, height)
	g.add("pole", scene.Part{Positions: []mgl32.Vec3{{10.5, 1, 5}, {14.5, 1, 5}, {12.5, height - 1, 5}}})
	beside := []image.Rectangle{image.Rect(0, 0, 8, height), image.Rect(30, 0, 40, height)}
	g.expect("", renderer.Bitmap(maskOf(40, height, beside...)), through)
	g.expect("pole", renderer.Bitmap(maskOf(40, height, append(beside, image.Rect(12, height-9, 13, height-8))...)), through)
	holed := maskOf(40, height, image.Rect(0, 0, 20, height))
	g.expect("pole", renderer.Bitmap(holed), through, window)
	holed.SetGray(12, height-9, color.Gray{})
	g.expect("", renderer.Bitmap(holed), through, window)
}

func TestABitmapMayBeAnyImageAsLargeAsTheViewport(t *testing.T) {
	g := newRig(t)
	g.add("wall", fullPanel(5))
	area := image.Rect(-7, 30, 93, 130)
	for _, mask := range []draw.Image{
		image.NewGray(area), image.NewAlpha(area), image.NewGray16(area), image.NewRGBA(area), image.NewNRGBA(area),
		image.NewPaletted(area, color.Palette{color.Black, color.White}),
		image.NewGray(area.Inset(-9)).SubImage(area).(draw.Image), struct{ draw.Image }{image.NewRGBA(area)},
	} {
		draw.Draw(mask, image.Rect(20, 40, 70, 43), image.White, image.Point{}, draw.Src)
		if hit := g.one(renderer.Bitmap(mask)); hit.Pixels != 150 {
			t.Errorf("%T has %d pixels", mask, hit.Pixels)
		}
	}
	for _, mask := range []image.Image{nil, (*image.Gray)(nil), maskOf(100, 99), image.White} {
		if _, err := g.Select(g.view, renderer.Bitmap(mask)); !errors.Is(err, renderer.ErrInvalidQuery) {
			t.Errorf("%T: %v", mask, err)
		}
	}
}

func TestABitmapLargerThanABindingIsStreamedWithTheScene(t *testing.T) {
	g := rigWith(t, gpu.Profile{}, renderer.Options{MaxDeviceMemory: 4 << 20})
	g.view = sure(flatCamera.View(fullHD))
	g.add("sheet", sheet(500, 5))
	mask := maskOf(fullHD.Width, fullHD.Height, image.Rect(0, 0, 1920, 540))
	for i := len(mask.Pix) / 2; i < len(mask.Pix); i += 97 { // specks, so that the device must test the lower half
		mask.Pix[i] = 255
	}
	q := asking(renderer.Bitmap(mask), through, window, byPrimitive)
	if got := sure(g.Select(g.view, q)).Len(); got != 500*500 {
		t.Errorf("the upper half has %d triangles", got)
	}
}

// BenchmarkCliffOfPaintedRegions compares a long stroke and a noisy mask with a lasso round the same line, on a
// million triangles. The stroke has twice the lasso's outline, and the mask's specks reach all of the view.
func BenchmarkCliffOfPaintedRegions(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	rimAt := func(angle float64) float64 { return 400 + 90*math.Sin(7*angle) }
	line := make([]mgl64.Vec2, 4000) // on whole pixels, as a mouse gives them
	for i := range line {
		angle := 2 * math.Pi * float64(i) / float64(len(line))
		line[i] = mgl64.Vec2{math.Round(960 + rimAt(angle)*math.Cos(angle)), math.Round(540 + rimAt(angle)*math.Sin(angle))}
	}
	mask := maskOf(fullHD.Width, fullHD.Height) // its rim is ragged, and one pixel in 100 is wrong
	for i := range mask.Pix {
		x, y := float64(i%mask.Stride-960), float64(i/mask.Stride-540)
		if inside := math.Hypot(x, y)+4*random.NormFloat64() < rimAt(math.Atan2(y, x)); inside != (random.IntN(100) == 0) {
			mask.Pix[i] = 255
		}
	}
	y := newYard(b, sheet(707, 0))
	y.view = sure(scene.Camera{Eye: mgl64.Vec3{50, 50, 65}, Target: mgl64.Vec3{50, 50}}.View(fullHD))
	reading := func(q renderer.Query) func() float64 { return usual(1, func() { sure(y.Select(y.view, q)) }) }
	for _, region := range []renderer.Query{renderer.Stroke(line, 30), renderer.Bitmap(mask)} {
		for _, c := range []struct {
			name    string
			options []option
		}{{"visible", nil}, {"through", []option{through, byPrimitive}}, {"window", []option{through, window, byPrimitive}}} {
			b.Run(region.Region.Shape.String()+"-"+c.name, func(b *testing.B) {
				report(b, 4, reading(asking(region, c.options...)), reading(asking(renderer.Lasso(line), c.options...)))
			})
		}
	}
}
