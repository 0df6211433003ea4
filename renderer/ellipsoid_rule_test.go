package renderer_test

import (
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// ballAt is a ball on the line of sight through the middle of pixel (50, 50) of flatView.
func ballAt(z, r float32) scene.Part {
	return scene.Part{Shape: scene.Balls, Positions: []mgl32.Vec3{{50.5, 50.5, z}}, Radii: []float32{r}}
}

// splatAt is a splat on that line.
func splatAt(z float32, deviations mgl32.Vec3, opacity float32) scene.Part {
	p := scene.Part{Shape: scene.Splats, Positions: []mgl32.Vec3{{50.5, 50.5, z}}}
	p.Scales, p.Opacities = []mgl32.Vec3{deviations}, []float32{opacity}
	return p
}

func TestABallIsHitOnItsSurface(t *testing.T) {
	g := newRig(t)
	g.add("ball", ballAt(100, 25))
	g.add("wall", fullPanel(85))

	hit := g.one(renderer.At(57, 50))
	g.expectAt(hit, mgl64.Vec3{57.5, 50.5, 76}, 1e-9)
	if want := (mgl64.Vec3{7, 0, -24}).Mul(1.0 / 25); hit.Kind != scene.KindPoint || hit.Normal.Sub(want).Len() > 1e-9 {
		t.Errorf("got a %s with the normal %v, want a point with %v", hit.Kind, hit.Normal, want)
	}
	g.expectAt(g.one(renderer.Rect(57, 50, 58, 51), locate), mgl64.Vec3{50.5, 50.5, 100}, 1e-9)
	g.expect("ball", renderer.Circle(50.5, 50.5, 19)) // it comes out of the wall at 20
	g.expect("wall", renderer.Rect(71, 0, 100, 100))
	g.expectOutline(whole(g.scene.Root().Children()[0]), 2, 0.5)

	behindTheWall := clipped(mgl64.Vec4{0, 0, 1, -90})
	g.expectAt(g.one(renderer.At(57, 50), behindTheWall), mgl64.Vec3{57.5, 50.5, 124}, 1e-9)
	g.expect("ball", aperture(57, 50), behindTheWall)
}

func locate(q *renderer.Query) { q.Locate = true }

func TestASplatReachesAsFarAsItsOpacityMeetsTheCutoff(t *testing.T) {
	g := newRig(t)
	for _, c := range []struct {
		opacity       float32
		cutoff, reach float64
	}{
		{1, 0, 19.48}, {0.5, 0, 15.52}, {0.5, 0.4, 6.68}, {1, 0.001, 30}, {0.14, 0, 0},
	} {
		g.empty()
		splat := splatAt(100, mgl32.Vec3{10, 5, 2}, c.opacity)
		splat.Material.AlphaCutoff = c.cutoff
		g.add("splat", splat)
		pixels := 0
		for hit := range g.run(renderer.Rect(0, 0, 100, 100)).Hits() {
			pixels = hit.Pixels
		}
		if area := math.Pi * c.reach * c.reach / 2; math.Abs(float64(pixels)-area) > c.reach {
			t.Errorf("%+v: %d pixels, want about %.0f", c, pixels, area)
		}
		g.expect("", renderer.At(51+c.reach, 50))
	}
}

func TestASplatIsHitWhereItIsDensest(t *testing.T) {
	g := newRig(t)
	for _, thickness := range []float32{0.001, 0} {
		g.empty()
		disc := splatAt(100, mgl32.Vec3{10, 10, thickness}, 1)
		disc.Rotations = []mgl32.Quat{mgl32.QuatRotate(math.Pi/4, mgl32.Vec3{0, 1, 0})}
		g.add("disc", disc)
		g.add("wall", fullPanel(100))
		g.expectAt(g.one(renderer.At(60, 50)), mgl64.Vec3{60.5, 50.5, 90}, 1e-4)
		g.expect("disc", renderer.Rect(52, 48, 60, 52))
		g.expect("wall", renderer.Rect(30, 40, 50, 60))
	}
}

func TestAClearSplatTakesNoClickButGoesWithAThroughRegion(t *testing.T) {
	g := newRig(t)
	g.add("floater", splatAt(10, mgl32.Vec3{20, 20, 20}, 0.05))
	g.add("solid", splatAt(100, mgl32.Vec3{10, 10, 10}, 0.9))
	g.add("behind", ballAt(200, 3))
	for _, q := range []renderer.Query{renderer.At(50, 50), aperture(50, 50), renderer.Circle(50, 50, 30)} {
		g.expect("solid", q)
	}
	g.expect("behind solid", renderer.At(52, 50), through)
	g.expect("behind floater solid", renderer.Circle(50.5, 50.5, 1), through, window)
	g.expect("", renderer.Rect(52, 0, 100, 100), through)

	front := g.run(renderer.Circle(50, 50, 30), byPrimitive).Set()
	g.expect("behind", renderer.Circle(50, 50, 30), func(q *renderer.Query) { q.Except = front })
}

func TestBadSizesAreRefused(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(*scene.Part){
		"either Radii or Scales":     func(p *scene.Part) { p.Radii = []float32{1} },
		"2 Scales for 1 positions":   func(p *scene.Part) { p.Scales = make([]mgl32.Vec3, 2) },
		"Scales[0] is [1 -1 1]":      func(p *scene.Part) { p.Scales[0][1] = -1 },
		"Opacities[0] is NaN":        func(p *scene.Part) { p.Opacities[0] = nan },
		"finite and not zero":        func(p *scene.Part) { p.Rotations = make([]mgl32.Quat, 1) },
		"AlphaCutoff is 2":           func(p *scene.Part) { p.Material.AlphaCutoff = 2 },
		"the splats reach beyond":    func(p *scene.Part) { p.Scales[0][0] = 1e30 },
		"only splats have Opacities": func(p *scene.Part) { p.Shape = scene.Balls },
		"only balls and splats have": func(p *scene.Part) { p.Shape, p.Opacities = scene.Points, nil },
	} {
		p := splatAt(1, mgl32.Vec3{1, 1, 1}, 1)
		spoil(&p)
		if _, err := scene.NewMesh(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
