package renderer_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// These tests give single threads the most work that they can get: see script.MaxIterations.

// pixelView is flatView at another size.
func pixelView(width, height int) scene.View {
	x, y, camera := float64(width)/2, float64(height)/2, flatCamera
	camera.Eye, camera.Target, camera.Ortho = mgl64.Vec3{x, y, 0}, mgl64.Vec3{x, y, 1}, float64(height)
	return sure(camera.View(scene.Viewport{Width: width, Height: height}))
}

func TestTheWidestOutlinesSpreadFromEveryPixelOfARow(t *testing.T) {
	const left, row, reach = 80, 80, pickpass.MaxWidth - 2
	g := newRig(t)
	var highlights []pickpass.Highlight
	for i := range 16 {
		x := float32(left + i)
		speck := g.add("speck", panel(x, row, x+1, row+1, 5))
		highlights = append(highlights, pickpass.Highlight{Set: whole(speck), Outline: red, Width: pickpass.MaxWidth})
	}
	highlights[15].Outline = blue
	solidRed, solidBlue := color.RGBA{R: 255, A: 255}, color.RGBA{B: 255, A: 255}
	got := sure(g.ReadOutlines(pixelView(180, 160), pickpass.Options{}, highlights...))
	g.expectColours(got, map[image.Point]color.RGBA{
		{left - reach, row}: solidRed, {left + 15 + reach, row}: solidBlue,
		{left + 15, row - reach}: solidBlue, {left + 15, row + reach}: solidBlue, {left, row + reach + 6}: {},
	})
}

// roundedBy returns planes that cut the square from 40 to 60 to a polygon with that many sides.
func roundedBy(planes int) option {
	return func(q *renderer.Query) {
		for i := range planes {
			sin, cos := math.Sincos(2 * math.Pi * (float64(i) + 0.3) / float64(planes))
			q.Clip = append(q.Clip, mgl64.Vec4{cos, sin, 0, 9 - 50*(cos+sin)})
		}
	}
}

func TestTheLongestLassoIsTestedAgainstEveryPartOfACutTriangle(t *testing.T) {
	g := newRig(t)
	g.add("cut", scene.Part{Positions: []mgl32.Vec3{{10, 30, 5}, {90, 30, 5}, {50, 95, 5}}})
	// Each star winds round the cut triangle without touching it. The view crops the larger one, which gives it
	// more points.
	for _, size := range []float64{45, 4000} {
		var star []mgl64.Vec2
		for i := range renderer.MaxLassoPoints - 3 {
			sin, cos := math.Sincos(float64(i) * 2 * math.Acos(20/size))
			star = append(star, mgl64.Vec2{50 + size*cos, 50 + size*sin})
		}
		// It ends with a thin spike, which reaches just into one side of what the planes leave.
		for side := range 4 {
			sin, cos := math.Sincos(float64(side) * math.Pi / 2)
			last, tip := star[len(star)-1], mgl64.Vec2{50 + 8.5*cos, 50 + 8.5*sin}
			base := mgl64.Vec2{50 + 15*cos, 50 + 15*sin}
			lasso := renderer.Lasso(append(star[:len(star):len(star)], base, tip, last))
			g.expect("cut", lasso, through, roundedBy(renderer.MaxClipPlanes))
		}
		g.run(renderer.Lasso(star), through, roundedBy(6))
		g.run(renderer.Lasso(star[1:]), through, roundedBy(6))
	}
}

func TestSubpixelFollowsSliversAcrossTheLargestView(t *testing.T) {
	const height = scene.MaxViewportSize
	g := newRig(t)
	g.view = pixelView(8, height)
	g.add("wall", panel(0, 0, 8, height-20, 1))
	g.add("peeps out", scene.Part{Positions: []mgl32.Vec3{{2.1, 1, 900}, {2.2, height - 1, 900}, {2.3, 1, 900}}})
	g.add("hidden", scene.Part{Positions: []mgl32.Vec3{{5.1, 1, 900}, {5.3, 1, 900}, {5.2, height - 40, 900}}})
	result := sure(g.Select(g.view, asking(renderer.Rect(0, 0, 8, height), subpixel)))
	if got := namesOf(result); got != "peeps out wall" {
		t.Errorf("got %q", got)
	}
}
