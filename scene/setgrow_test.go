package scene_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/scene"
)

// quads returns a flat grid of side by side squares, row by row.
func quads(side uint32) scene.Part {
	p := scene.Part{Shape: scene.Polygons}
	for v := range (side + 1) * (side + 1) {
		x, y := v%(side+1), v/(side+1)
		p.Positions = append(p.Positions, mgl32.Vec3{float32(x), float32(y)})
		if x < side && y < side {
			p.Indices, p.Corners = append(p.Indices, v, v+1, v+side+2, v+side+1), append(p.Corners, 4)
		}
	}
	return p
}

func TestASetGrowsAndShrinks(t *testing.T) {
	chain := scene.Part{Shape: scene.Lines, Positions: []mgl32.Vec3{{0}, {1}, {1}, {2}, {2}, {3}, {3}, {4}, {4}, {5}}}
	box := solids.Box(1, 2, 3).Part()
	for name, c := range map[string]struct {
		part  scene.Part
		start scene.Item
		sizes []int // after each step of growing
	}{
		"polygons":      {quads(7), scene.Item{Kind: scene.KindFace, Index: 24}, []int{5, 13, 25}},
		"vertices":      {quads(8), scene.Item{Kind: scene.KindVertex, Index: 40}, []int{5, 13, 25}},
		"edges":         {quads(8), scene.Item{Kind: scene.KindEdge, Index: 76}, []int{7}},
		"lines":         {chain, scene.Item{Kind: scene.KindLine, Index: 2}, []int{3}},
		"cracked":       {cracked(solids.Washer(2, 1, 1, 24).Part()), scene.Item{Kind: scene.KindFace}, []int{4, 10}},
		"feature faces": {box, scene.Item{Kind: scene.KindFace, Crease: 30}, []int{5}},
		"feature edges": {box, scene.Item{Kind: scene.KindEdge, Crease: 30}, []int{5}},
		"corners":       {box, scene.Item{Kind: scene.KindVertex, Crease: 30}, []int{4, 7}},
	} {
		c.start.Path = lone(c.part)
		set := scene.SetOf(c.start)
		var steps [][]scene.Item
		for _, size := range c.sizes {
			steps = append(steps, slices.Collect(set.All()))
			succeeds(t, set.Grow())
			if set.Len() != size {
				t.Fatalf("%s grew to %d, want %d", name, set.Len(), size)
			}
		}
		for _, want := range slices.Backward(steps) {
			succeeds(t, set.Shrink())
			if got := slices.Collect(set.All()); !slices.Equal(got, want) {
				t.Fatalf("%s shrank to %v, want %v", name, got, want)
			}
		}
		succeeds(t, set.Shrink())
		holds(t, set, "[]")
	}
}

func TestGrowingAgreesWithComparingAllTriangles(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	part := solids.RoundedSlab(4, 3, 1, 0.5, 6).Soup(random)
	path, triangles := lone(part), slices.Collect(slices.Chunk(part.Positions, 3))
	set, want := new(scene.Set), map[int]bool{}
	for _, i := range random.Perm(len(triangles))[:10] {
		set.Add(scene.Item{Path: path, Kind: scene.KindFace, Index: i})
		for j, other := range triangles {
			apart := slices.DeleteFunc(slices.Clone(other), func(p mgl32.Vec3) bool { return slices.Contains(triangles[i], p) })
			want[j] = want[j] || len(apart) <= 1
		}
	}
	succeeds(t, set.Grow())
	for i := range triangles {
		if set.Has(scene.Item{Path: path, Kind: scene.KindFace, Index: i}) != want[i] {
			t.Errorf("triangle %d should be in the set: %t", i, want[i])
		}
	}
}

func TestAWholeSurfaceAndAnObjectNeitherGrowNorShrink(t *testing.T) {
	s := door()
	set := scene.SetOf(object(s, "/door/left"), element(s, "/door/right", scene.KindFace, 0), element(s, "/door/right", scene.KindFace, 1))
	succeeds(t, set.Grow(), set.Shrink(), set.Shrink(), (*scene.Set)(nil).Grow(), (*scene.Set)(nil).Shrink())
	holds(t, set, "[/door/left /door/right face 0 /door/right face 1]")
}
