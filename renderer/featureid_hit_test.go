package renderer_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func TestALabelChoosesTheFeatureIDsOfAHit(t *testing.T) {
	g, wall := newRig(t), panel(0, 0, 40, 40, 5)
	wall.FeatureIDs = []scene.FeatureIDSet{{Label: "walls", Key: 2, IDs: []uint32{4, 4, 4, 4}}, {Label: "corners", IDs: []uint32{0, 1, 2, scene.NoFeatureID}}}
	node := sure(g.scene.Add(scene.Spec{
		Mesh: sure(scene.NewMesh(wall)), Instances: []mgl64.Mat4{mgl64.Ident4(), mgl64.Translate3D(50, 0, 0)},
		FeatureIDs: []scene.FeatureIDSet{{Label: "houses", Key: 1, IDs: []uint32{70, 80}}},
	}))
	idsOf := func(q renderer.Query, label string) (ids []scene.FeatureID) {
		q.FeatureLabel = label
		for h := range sure(g.Select(g.view, q)).Hits() {
			if h.HasFeatureID {
				ids = append(ids, h.FeatureID)
			}
		}
		return ids
	}
	house, walls := scene.FeatureID{ID: 80, Label: "houses", Key: 1}, scene.FeatureID{ID: 4, Label: "walls", Key: 2}
	click, region := withOptions(renderer.At(52, 37), reuse), renderer.Rect(45, 0, 100, 100)
	for i, c := range []struct {
		q     renderer.Query
		label string
		want  []scene.FeatureID
	}{
		{click, "", []scene.FeatureID{house}}, {click, "walls", []scene.FeatureID{walls}}, {click, "corners", []scene.FeatureID{{ID: 1, Label: "corners"}}},
		{click, "roofs", nil}, {renderer.At(88, 2), "corners", nil},
		{region, "", []scene.FeatureID{house}}, {region, "walls", []scene.FeatureID{walls}}, {region, "corners", nil},
		{withOptions(region, byFeatureID), "", []scene.FeatureID{house}}, {withOptions(region, byPrimitive), "walls", []scene.FeatureID{walls}},
		{withOptions(renderer.Rect(0, 0, 100, 100), byFeatureID, limit(1)), "", []scene.FeatureID{{ID: 70, Label: "houses", Key: 1}}},
	} {
		if got := idsOf(c.q, c.label); !slices.Equal(got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, got, c.want)
		}
	}
	picked := sure(g.Select(g.view, withOptions(click, byFeatureID))).Set()
	if tint := sure(g.ReadOutlines(g.view, pickpass.Options{}, pickpass.Highlight{Set: picked, Fill: red})); tint.RGBAAt(70, 20).R != 255 || tint.RGBAAt(20, 20).A != 0 {
		t.Errorf("the instances are tinted %v and %v", tint.RGBAAt(20, 20), tint.RGBAAt(70, 20))
	}
	before := sure(g.Select(g.view, region))
	g.check(node.SetFeatureIDs())
	if h, _ := before.First(); h.FeatureID != house || !slices.Equal(idsOf(click, ""), []scene.FeatureID{walls}) {
		t.Errorf("after an edit, an earlier hit has %v and a new one %v", h.FeatureID, idsOf(click, ""))
	}
	if _, err := g.Select(g.view, withOptions(click, byFeatureID, byPrimitive)); !errors.Is(err, renderer.ErrInvalidQuery) {
		t.Errorf("two granularities: %v", err)
	}
}

func TestFeatureIDsOfPointsLinesCapsAndSpecks(t *testing.T) {
	g := newRig(t)
	numbered := func(p scene.Part, ids ...uint32) scene.Part {
		p.FeatureIDs = []scene.FeatureIDSet{{IDs: ids}}
		return p
	}
	// Only the middle one of its three texels has a pixel's centre.
	sliver := panel(60, 60, 61, 70, 5)
	sliver.FeatureIDs = []scene.FeatureIDSet{{Texture: sure(scene.NewFeatureIDTexture([]uint32{30, 31, 32}, 3, 0, 0)), UVs: sliver.UVs}}
	block := crate
	block.Positions = nil
	for _, p := range crate.Positions {
		block.Positions = append(block.Positions, p.Mul(10).Add(mgl32.Vec3{80, 80, -3}))
	}
	g.add("things", numbered(dots(mgl32.Vec3{10.5, 10.5, 5}, mgl32.Vec3{12.5, 10.5, 5}, mgl32.Vec3{14.5, 10.5, 5}), 1, 1, 2),
		numbered(wire(mgl32.Vec3{10, 30.5, 5}, mgl32.Vec3{50, 30.5, 5}), 10, 11), sliver)
	g.add("block", numbered(block, slices.Repeat([]uint32{40}, 8)...))
	capped := func(q *renderer.Query) { q.Clip, q.Caps = []mgl64.Vec4{{0, 0, 1, -2}}, true }
	for i, c := range []struct {
		q    renderer.Query
		want []int
	}{
		{renderer.Rect(0, 0, 20, 20), []int{1, 2}}, {withOptions(renderer.Rect(11, 0, 20, 20), window), []int{2}},
		{renderer.Rect(0, 25, 28, 35), []int{10}}, {renderer.Rect(0, 25, 33, 35), []int{10, 11}}, {withOptions(renderer.Rect(0, 25, 33, 35), window, through), []int{10}},
		{renderer.Rect(55, 55, 75, 75), []int{31}}, {withOptions(renderer.Rect(55, 55, 75, 75), subpixel), []int{30, 31, 32}},
		{withOptions(renderer.Rect(82, 82, 85, 85), capped), []int{40}},
	} {
		var got []int
		for h := range sure(g.Select(g.view, withOptions(c.q, byFeatureID))).Hits() {
			got = append(got, h.Item().Index)
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, got, c.want)
		}
	}
}

// BenchmarkFeatureIDs selects the whole view by feature ID, in a tilted sheet of a million triangles and 10,000
// IDs, and in one quad whose texture has as many. The unit is a visible selection by primitive.
func BenchmarkFeatureIDs(b *testing.B) {
	const side, texels = 707, 1000
	mesh, quad, ids := sheet(side, 0), fullPanel(0), make([]uint32, texels*texels)
	flat := scene.Part{FeatureIDs: make([]scene.FeatureIDSet, 1)}
	for i, v := range mesh.Indices {
		cell := i / 6
		flat.Positions = append(flat.Positions, mesh.Positions[v])
		flat.FeatureIDs[0].IDs = append(flat.FeatureIDs[0].IDs, uint32(cell/side*100/side*100+cell%side*100/side))
	}
	for i := range ids {
		ids[i] = uint32(i/texels/10*100 + i%texels/10)
	}
	quad.FeatureIDs = []scene.FeatureIDSet{{Texture: sure(scene.NewFeatureIDTexture(ids, texels, 0, 0)), UVs: quad.UVs}}
	for name, part := range map[string]scene.Part{"vertices": flat, "texture": quad} {
		y := newYard(b, part)
		y.view = sure(scene.Camera{Eye: mgl64.Vec3{50, 10, 110}, Target: mgl64.Vec3{50, 50, 0}}.View(fullHD))
		unit := usual(1, func() { sure(y.Select(y.view, withOptions(renderer.Rect(0, 0, 1920, 1080), byPrimitive))) })
		for mode, set := range map[string]option{"visible": plain, "through": through} {
			cost := usual(1, func() { sure(y.Select(y.view, withOptions(renderer.Rect(0, 0, 1920, 1080), set, byFeatureID))) })
			b.Run(name+"/"+mode, func(b *testing.B) { report(b, 10, cost, unit) })
		}
	}
}

func TestCornerUVsReachHits(t *testing.T) {
	nan := float32(math.NaN())
	s := scene.New()
	sure(s.Add(scene.Spec{Mesh: sure(scene.NewMesh(scene.Part{
		Shape: scene.Polygons, Corners: []uint32{3, 4, 3}, Indices: []uint32{0, 1, 2, 1, 3, 4, 2, 3, 5, 4},
		Positions: []mgl32.Vec3{{-1, 0, 0}, {0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {2, 0, 0}},
		CornerUVs: []mgl32.Vec2{{-1, 0}, {0, 0}, {0, 1}, {10, 20}, {12, 20}, {12, 24}, {10, 24}, {nan}, {}, {}},
	}))}))
	for _, c := range []struct {
		x, y   float64
		target scene.Target
		want   mgl64.Vec2 // or zero for none
	}{
		{-0.25, 0.5, scene.TargetFace, mgl64.Vec2{-0.25, 0.5}}, {0.25, 0.5, scene.TargetFace, mgl64.Vec2{10.5, 22}}, {0.75, 0.5, scene.TargetFace, mgl64.Vec2{11.5, 22}},
		{1.25, 0.25, scene.TargetFace, mgl64.Vec2{}}, {0.5, -0.1, scene.TargetEdge, mgl64.Vec2{11, 20}}, {0.1, 0.5, scene.TargetEdge, mgl64.Vec2{0, 0.5}},
		{1, 1.1, scene.TargetVertex, mgl64.Vec2{12, 24}},
	} {
		h, ok, err := renderer.World{Scene: s}.Pick(withOptions(renderer.Nearest(mgl64.Vec3{c.x, c.y, 1}), target(c.target)))
		if !ok || err != nil || h.HasUV != (c.want != mgl64.Vec2{}) || h.UV.Sub(c.want).Len() > 1e-9 {
			t.Errorf("at %g, %g: %v, %v, %v", c.x, c.y, h.UV, h.HasUV, err)
		}
	}
}
