package renderer_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// tiledWall fills flatView with a 256² texture, repeated tiles times each way. The texture has 16 IDs, in 4 by 4
// blocks or at random.
func tiledWall(tiles float32, wrap scene.Wrap, noisy bool) scene.Part {
	random, ids := rand.New(rand.NewPCG(1, 2)), make([]uint32, 256*256)
	for i := range ids {
		ids[i] = uint32(i%256/64 + i/256/64*4)
		if noisy {
			ids[i] = random.Uint32N(16)
		}
	}
	wall := fullPanel(9)
	wall.UVs = []mgl32.Vec2{{0, 0}, {0, tiles}, {tiles, tiles}, {tiles, 0}}
	wall.FeatureIDs = []scene.FeatureIDSet{{Texture: sure(scene.NewFeatureIDTexture(ids, 256, wrap, wrap)), UVs: wall.UVs}}
	return wall
}

func TestATiledTextureHasItsFeatureIDsAtAnyTiling(t *testing.T) {
	g, all := newRig(t), []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	world, middle := renderer.World{Scene: g.scene}, mgl64.Vec3{50, 50, 9}
	for _, tiles := range []float32{63, 66, 1e4, 1e15} {
		for _, wrap := range []scene.Wrap{scene.WrapRepeat, scene.WrapMirror} {
			g.empty()
			g.add("wall", tiledWall(tiles, wrap, wrap == scene.WrapMirror))
			g.add("screen", panel(-5, -5, 105, 90, 5))
			whole, small := renderer.Rect(0, 0, 100, 100), renderer.Rect(40, 40, 46, 46)
			for name, c := range map[string]struct {
				q    renderer.Query
				want []int
			}{
				"through":           {with(whole, through), all},
				"ranked":            {with(whole, through, limit(99)), all},
				"a small circle":    {with(renderer.Circle(30, 60, 4), through), all},
				"a whole window":    {with(whole, through, window), all},
				"a small window":    {with(small, through, window), nil},
				"partly hidden":     {with(whole, subpixel), all},
				"wholly hidden":     {with(small, subpixel), nil},
				"a ball":            {with(renderer.Sphere(middle, 3.9), limit(99)), all},
				"a window of space": {with(renderer.Sphere(middle, 3.9), window), nil},
			} {
				result, err := g.Select(g.view, with(c.q, byFeatureID))
				if name == "a ball" || name == "a window of space" {
					result, err = world.Select(with(c.q, byFeatureID))
				}
				if got := idsOf(result); err != nil || !slices.Equal(got, c.want) {
					t.Errorf("%g tiles, wrap %d, %s: the IDs are %v, want %v: %v", tiles, wrap, name, got, c.want, err)
				}
			}
		}
	}
}

func TestAWindowDropsOnlyTheFeatureIDsThatItCutsFromTheTiles(t *testing.T) {
	g := newRig(t)
	for _, c := range []struct {
		wrap scene.Wrap
		want []int
	}{
		{scene.WrapRepeat, []int{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}},
		{scene.WrapMirror, []int{1, 2, 3, 5, 6, 7, 9, 10, 11, 13, 14, 15}},
		{scene.WrapClamp, []int{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}},
	} {
		g.empty()
		g.add("wall", tiledWall(200, c.wrap, false))
		// A tile is half a pixel wide, and the window cuts a fifth off the last ones.
		q := with(renderer.Rect(0, 0, 99.9, 100), through, window, byFeatureID)
		if got := idsOf(sure(g.Select(g.view, q))); !slices.Equal(got, c.want) {
			t.Errorf("wrap %d: the IDs are %v, want %v", c.wrap, got, c.want)
		}
	}
}

func TestATiledTexturesFeatureIDsAreAllInItsSets(t *testing.T) {
	w := worldOf(tiledWall(1000, scene.WrapRepeat, false))
	for id := range 17 {
		var set scene.Set
		set.Add(scene.Item{Path: w.Scene.Root().Children()[0].Paths()[0], Kind: scene.KindFeatureID, Index: id})
		if box := sure(set.Bounds()); box.Empty() != (id == 16) {
			t.Errorf("ID %d has the bounds %v", id, box)
		}
	}
}

func TestATiledCutoutKeepsItsHoles(t *testing.T) {
	g := newRig(t)
	for _, solid := range []bool{false, true} {
		picture := image.NewAlpha(image.Rect(0, 0, 256, 256))
		if solid {
			picture.SetAlpha(0, 0, color.Alpha{A: 255})
		}
		wall := tiledWall(1000, scene.WrapRepeat, false)
		wall.Material.Cutout = sure(scene.NewCutout(picture, 0.5, scene.WrapRepeat, scene.WrapRepeat))
		g.empty()
		g.add("wall", wall)
		if hits := sure(g.Select(g.view, with(renderer.Rect(0, 0, 100, 100), through))).Len(); (hits == 1) != solid {
			t.Errorf("with a solid texel %t, a rectangle has %d hits", solid, hits)
		}
		// The solid texel of the nearest tile starts at (50, 50).
		hit, ok, _ := renderer.World{Scene: g.scene}.Pick(renderer.Nearest(mgl64.Vec3{49.97, 49.96, 9}))
		if ok != solid || ok && math.Abs(hit.Distance-0.05) > 1e-9 {
			t.Errorf("with a solid texel %t, the nearest point is %g away (%t)", solid, hit.Distance, ok)
		}
	}
}

func BenchmarkTiledOverPlainFeatureIDs(b *testing.B) {
	selecting := func(tiles float32, noisy bool) func() float64 {
		w := worldOf(tiledWall(tiles, scene.WrapRepeat, noisy))
		q := with(renderer.Sphere(mgl64.Vec3{50, 50, 0}, 200), byFeatureID, limit(99))
		return usual(5, func() { sure(w.Select(q)) })
	}
	for _, noisy := range []bool{false, true} {
		for _, tiles := range []float32{63, 1e6} {
			b.Run(fmt.Sprint("noisy=", noisy, "/tiles=", tiles), func(b *testing.B) {
				report(b, 10, selecting(tiles, noisy), selecting(1, noisy))
			})
		}
	}
}
