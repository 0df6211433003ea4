package renderer_test

import (
	"testing"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// generatedYard returns a yard with one of bench's scenes.
func generatedYard(b *testing.B, name string) *yard {
	y, blueprint := newYard(b), sure(scenes.ParseRecipe(name)).Blueprint()
	succeed(blueprint.Build(y.scene))
	y.view = sure(blueprint.Camera.View(fullHD))
	return y
}

// clicksThatHit returns a reading of the time of 200 clicks that hit something.
func (y *yard) clicksThatHit() func() float64 {
	var clicks []renderer.Query
	for len(clicks) < 200 {
		q := renderer.At(y.anywhere().Elem())
		if sure(y.Select(y.view, q)).Len() > 0 {
			clicks = append(clicks, q)
		}
	}
	return func() float64 {
		return timed(func() {
			for _, q := range clicks {
				y.pick(q)
			}
		})
	}
}

// BenchmarkBallsAndSplats compares a click with one on triangles, and a region with one on the same points, bare.
func BenchmarkBallsAndSplats(b *testing.B) {
	wholeView := func(y *yard) func() float64 {
		return func() float64 { return timed(func() { sure(y.Select(y.view, renderer.Rect(0, 0, 1920, 1080))) }) }
	}
	for _, name := range []string{"balls-5m", "splats-1m"} {
		b.Run(name+"/click", func(b *testing.B) {
			report(b, 30, generatedYard(b, name).clicksThatHit(), generatedYard(b, "scan-4m").clicksThatHit())
		})
		b.Run(name+"/region", func(b *testing.B) {
			sized := generatedYard(b, name)
			centres := sure(sized.scene.AppendObjects(nil))[0].Mesh.Parts()[0].Positions
			bare := newYard(b, scene.Part{Shape: scene.Points, Positions: centres})
			bare.view = sized.view
			report(b, 3, wholeView(sized), wholeView(bare))
		})
	}
}
