package renderer_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func seenOf(w renderer.World, tolerance float64, filter renderer.Filter, points ...mgl64.Vec3) ([]bool, error) {
	seen := make([]bool, len(points))
	return seen, w.Sees(points, tolerance, filter, seen)
}

func TestSeesFollowsEachRule(t *testing.T) {
	w := worldOf(
		scene.Part{Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}},
		scene.Part{Shape: scene.Balls, Positions: []mgl32.Vec3{{3, 0, 0}}, Radii: []float32{0.5}},
		scene.Part{Shape: scene.Points, Positions: []mgl32.Vec3{{0, 3, 0}}},
		scene.Part{Positions: []mgl32.Vec3{{-4, -1, 6}, {-2, -1, 6}, {-3, 1, 6}}}) // before the near plane
	blocker := sure(scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{-1, -4, 0}, {1, -4, 0}, {0, -2, 0}}}))
	sure(w.Scene.Add(scene.Spec{Mesh: blocker, Unpickable: true, Blocks: true}))
	camera := scene.Camera{Eye: mgl64.Vec3{0, 0, 10}, Ortho: 10, Near: 5, Far: 20}
	w.View = sure(camera.View(scene.Viewport{Width: 100, Height: 100}))
	keepsBack := renderer.Filter{Clip: []mgl64.Vec4{{0, 0, -1, -0.5}}}

	for name, c := range map[string]struct {
		point     mgl64.Vec3
		tolerance float64
		filter    renderer.Filter
		seen      bool
	}{
		"on a face":               {seen: true},
		"just behind it":          {point: mgl64.Vec3{0, 0, -1e-5}},
		"within the tolerance":    {point: mgl64.Vec3{0, 0, -1}, tolerance: 1.1, seen: true},
		"past the tolerance":      {point: mgl64.Vec3{0, 0, -1}, tolerance: 0.9},
		"in a ball":               {point: mgl64.Vec3{3, 0, -0.4}, seen: true},
		"behind a ball":           {point: mgl64.Vec3{3, 0, -0.6}},
		"behind a bare point":     {point: mgl64.Vec3{0, 3, -1}, seen: true},
		"behind a blocker":        {point: mgl64.Vec3{0, -3, -1}},
		"behind what is too near": {point: mgl64.Vec3{-3, 0, 0}, seen: true},
		"too near":                {point: mgl64.Vec3{0, 0, 6}},
		"too far":                 {point: mgl64.Vec3{4, 4, -11}},
		"off screen":              {point: mgl64.Vec3{5.1, 0, 0}},
		"NaN":                     {point: mgl64.Vec3{0, math.NaN(), 1}},
		"cut away":                {point: mgl64.Vec3{0, 0, 1}, filter: keepsBack},
		"behind what is cut away": {point: mgl64.Vec3{0, 0, -1}, filter: keepsBack, seen: true},
		"past MaxDistance":        {filter: renderer.Filter{MaxDistance: 9}},
		"short of MinDistance":    {filter: renderer.Filter{MinDistance: 11}},
		"behind what is short":    {point: mgl64.Vec3{0, 0, -2}, filter: renderer.Filter{MinDistance: 11}, seen: true},
		"behind what is left out": {point: mgl64.Vec3{0, 0, -1}, filter: renderer.Filter{Only: scene.SetOf()}, seen: true},
	} {
		if seen, err := seenOf(w, c.tolerance, c.filter, c.point); err != nil || seen[0] != c.seen {
			t.Errorf("%s: got %v, %v", name, seen, err)
		}
	}

	for name, err := range map[string]error{
		"no view":         renderer.World{Scene: w.Scene}.Sees(nil, 0, renderer.Filter{}, nil),
		"no room":         w.Sees(make([]mgl64.Vec3, 1), 0, renderer.Filter{}, nil),
		"a NaN tolerance": w.Sees(nil, math.NaN(), renderer.Filter{}, nil),
		"a bad plane":     w.Sees(nil, 0, renderer.Filter{Clip: []mgl64.Vec4{{}}}, nil),
	} {
		if !errors.Is(err, renderer.ErrInvalidQuery) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// crossesTriangle reports whether a segment passes through a triangle, by the signs of volumes.
func crossesTriangle(from, to mgl64.Vec3, c []mgl64.Vec3) bool {
	above := func(a, b, c, d mgl64.Vec3) bool { return b.Sub(a).Cross(c.Sub(a)).Dot(d.Sub(a)) > 0 }
	turn := above(from, to, c[0], c[1])
	inside := turn == above(from, to, c[1], c[2]) && turn == above(from, to, c[2], c[0])
	return inside && above(c[0], c[1], c[2], from) != above(c[0], c[1], c[2], to)
}

// The points lie on the triangles, which the scene has only in float32.
func TestSeesAgreesWithBruteForce(t *testing.T) {
	var counts [2]int
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		d := &dice{Rand: rand.New(rand.NewPCG(seed, 51))}
		part := scene.Part{Origin: d.within(anyOf(d, 0, 1e6))}
		var corners, points []mgl64.Vec3
		for range 300 {
			middle := d.within(3)
			for range 3 {
				corner := middle.Add(d.within(1))
				part.Positions = append(part.Positions, narrow(corner))
				corners = append(corners, corner.Add(part.Origin))
			}
			c := corners[len(corners)-3:]
			points = append(points, c[0].Add(c[1]).Add(c[2]).Mul(1.0/3))
		}
		w := worldOf(part)
		camera := scene.Camera{Eye: part.Origin.Add(d.direction().Mul(9)), Target: part.Origin, Far: 99}
		camera.Ortho = anyOf[float64](d, 0, 5)
		w.View = sure(camera.View(scene.Viewport{Width: 80, Height: 60}))

		for i, got := range sure(seenOf(w, 0, renderer.Filter{}, points...)) {
			at, _ := w.View.Project(points[i])
			from, _ := w.View.Ray(at.Elem())
			want := at[0] >= 0 && at[0] < 80 && at[1] >= 0 && at[1] < 60
			for j := range points {
				want = want && (j == i || !crossesTriangle(from, points[i], corners[3*j:]))
			}
			if got != want {
				t.Errorf("-seed %d, point %d: got %v", seed, i, got)
			}
			counts[slices.Index([]bool{false, true}, got)]++
		}
	}
	if min(counts[0], counts[1]) < max(counts[0], counts[1])/10 {
		t.Errorf("%d points were hidden, and %d seen", counts[0], counts[1])
	}
}
