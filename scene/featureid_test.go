package scene_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func TestWrongFeatureIDsAndCornerUVsAreRefused(t *testing.T) {
	texture, four, uvs := must(scene.NewFeatureIDTexture([]uint32{1}, 1, 0, 0)), make([]uint32, 4), make([]mgl32.Vec2, 4)
	for want, sets := range map[string][]scene.FeatureIDSet{
		"FeatureIDs 0: 3 IDs for 4 vertices": {{IDs: four[:3]}},
		"choose one":                         {{IDs: four, Texture: texture, UVs: uvs}},
		"no Texture":                         {{IDs: four, UVs: uvs}},
		"0 UVs for 4":                        {{Texture: texture}},
		"NewFeatureIDTexture":                {{Texture: new(scene.FeatureIDTexture), UVs: uvs}},
		"UV 3":                               {{Texture: texture, UVs: []mgl32.Vec2{3: {float32(math.NaN())}}}},
		`have the Label "a"`:                 {{Label: "a", IDs: four}, {Label: "a", IDs: four}},
	} {
		p := squarePart()
		p.FeatureIDs = sets
		fails(t, errorOf(scene.NewMesh(p)), want)
	}
	p := squarePart()
	p.CornerUVs = uvs
	fails(t, errorOf(scene.NewMesh(p)), "4 CornerUVs for 6 corners")
	p.UVs, p.CornerUVs = uvs, make([]mgl32.Vec2, 6)
	fails(t, errorOf(scene.NewMesh(p)), "do not go with UVs")
	fails(t, errorOf(scene.NewFeatureIDTexture(four, 3, 0, 0)), "whole rows of 3")
	fails(t, errorOf(scene.New().Add(scene.Spec{FeatureIDs: []scene.FeatureIDSet{{Texture: texture}}})), "give that to a part")
}

func TestANodesFeatureIDsStayWithItsInstances(t *testing.T) {
	ids, two, three := []uint32{7, 8}, make([]mgl64.Mat4, 2), make([]mgl64.Mat4, 3)
	n := must(scene.New().Add(scene.Spec{Mesh: square, Instances: two, FeatureIDs: []scene.FeatureIDSet{{IDs: ids}}}))
	ids[0] = 0
	succeeds(t, n.MoveInstances(three))
	fails(t, n.SetFeatureIDs(scene.FeatureIDSet{IDs: ids}), "2 IDs for 3 objects")
	if got := n.Spec().FeatureIDs[0].IDs; !slices.Equal(got, []uint32{7, 8, scene.NoFeatureID}) {
		t.Errorf("after a move: %v", got)
	}
	if succeeds(t, n.SetInstances(two)); n.Spec().FeatureIDs != nil {
		t.Errorf("new instances have %v", n.Spec().FeatureIDs)
	}
}
