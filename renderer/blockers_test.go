package renderer_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// idsOf lists the feature IDs of the hits, sorted.
func idsOf(r *renderer.Result) (ids []int) {
	for h := range r.Hits() {
		ids = append(ids, h.FeatureID.ID)
	}
	slices.Sort(ids)
	return ids
}

func TestWhatBlocksHidesTheFeatureIDsOfADividedTriangle(t *testing.T) {
	g, wall := newRig(t), fullPanel(9)
	stripes := sure(scene.NewFeatureIDTexture([]uint32{0, 1, 2, 3}, 4, scene.WrapClamp, scene.WrapClamp))
	wall.FeatureIDs = []scene.FeatureIDSet{{Texture: stripes, UVs: wall.UVs}}
	glass := panel(20, -5, 55, 105, 5)
	glass.Material.Translucent = true
	screen, aside := sure(scene.NewMesh(panel(20, -5, 55, 105, 5))), mgl64.Translate3D(500, 0, 0)
	for name, c := range map[string]struct {
		spec scene.Spec
		want []int
	}{
		"unpickable":     {scene.Spec{Mesh: screen, Unpickable: true, Blocks: true}, []int{0, 2, 3}},
		"masked":         {scene.Spec{Mesh: screen, Mask: 2, Blocks: true}, []int{0, 2, 3}},
		"an instance":    {scene.Spec{Mesh: screen, Mask: 2, Blocks: true, Instances: []mgl64.Mat4{aside, {}}}, []int{0, 2, 3}},
		"no instances":   {scene.Spec{Mesh: screen, Mask: 2, Blocks: true, Instances: []mgl64.Mat4{}}, []int{0, 1, 2, 3}},
		"without Blocks": {scene.Spec{Mesh: screen, Unpickable: true}, []int{0, 1, 2, 3}},
		"translucent":    {scene.Spec{Mesh: sure(scene.NewMesh(glass)), Mask: 2, Blocks: true}, []int{0, 1, 2, 3}},
	} {
		g.empty()
		g.add("wall", wall)
		sure(g.scene.Add(c.spec))
		for _, mode := range []option{plain, subpixel, reuse, reuse} {
			q := with(renderer.Rect(0, 0, 100, 100), byFeatureID, mode)
			q.Mask, q.SkipTranslucent = 1, true
			if got := idsOf(sure(g.Select(g.view, q))); !slices.Equal(got, c.want) {
				t.Errorf("%s: the IDs are %v, want %v", name, got, c.want)
			}
		}
	}
}
