package load_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene/load"
)

// unplacedAsset has three triangles with indices, and five points without. Vertices 1 and 4 have no place.
func unplacedAsset() string {
	nan, inf := float32(math.NaN()), float32(math.Inf(-1))
	return new(asset).floats("VEC3", 0, 0, 0, nan, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, inf).indices(0, 1, 2, 3, 2, 0, 4, 3, 2).
		floats("VEC2", 0, 0, 1, 1, 2, 2, 3, 3, 4, 4).
		glb(oneNode, `"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":2},"indices":1},{"attributes":{"POSITION":0},"mode":0}]}]`)
}

func TestGLTFElementsWithoutAPlaceAreLeftOut(t *testing.T) {
	m := mustOpen(t, "a.glb", unplacedAsset())
	equal(t, "outline", outline(t, m), []string{"/[0] key 0 part 0: 1[3 2 0]", "/[0] key 0 part 1: 0[0] 2[2] 3[3]"})
	equal(t, "corners", corners(t, m)[:3], [][3]float64{{0, 1, 0}, {1, 0, 0}, {0, 0, 0}})
	equal(t, "UVs", firstPart(t, m).UVs, []mgl32.Vec2{{3, 3}, {2, 2}, {0, 0}})
	checkWarnings(t, m, "a.glb", "NaN or infinite is left out (4 of this kind)")
}

func TestGLTFWarnsOfExtensionsThatItDoesNotApply(t *testing.T) {
	for members, want := range map[string][]string{
		`"extensionsUsed":["KHR_materials_sheen","KHR_lights_punctual","KHR_node_selectability"]`: nil,
		`"extensionsUsed":7`: nil,
		`"extensionsUsed":["MSFT_lod","EXT_feature_metadata"],"extensionsRequired":["MSFT_lod"]`: {`"EXT_feature_metadata", "MSFT_lod" (2 of this kind)`},
		`"extensions":{"CESIUM_RTC":{"center":[1,2,3]}}`:                                         {`not applied: "CESIUM_RTC"`},
	} {
		m := mustOpen(t, "a.glb", triangle().glb(oneMesh, oneNode, members))
		equal(t, members, corners(t, m), triangleCorners)
		checkWarnings(t, m, "a.glb", want...)
	}
}

func TestGLTFSelectabilityHoldsForTheSubtree(t *testing.T) {
	const selectable = `"extensions":{"KHR_node_selectability":{"selectable":%v}}`
	m := mustOpen(t, "a.glb", triangle().glb(oneMesh, fmt.Sprintf(`"nodes":[{"mesh":0,"children":[1],`+selectable+`},{"children":[2]},
		{"mesh":0,`+selectable+`},{"mesh":0,`+selectable+`},{"mesh":0,`+selectable+`}]`, false, true, true, 0)))
	var unpickable []bool
	for _, o := range objects(t, m) {
		unpickable = append(unpickable, o.Path.Node().Spec().Unpickable)
	}
	equal(t, "unpickable", unpickable, []bool{true, true, false, false})
	checkWarnings(t, m, "a.glb", "node 4: its KHR_node_selectability is ignored")
}

func TestGLTFTransmissionIsTranslucent(t *testing.T) {
	for factor, want := range map[string]bool{`"transmissionFactor":0.9`: true, `"transmissionFactor":0`: false, ``: false} {
		m := mustOpen(t, "a.glb", texturedAsset(`{"extensions":{"KHR_materials_transmission":{`+factor+`}}}`, ""))
		equal(t, factor, firstPart(t, m).Material.Translucent, want)
	}
}

func TestAlphaCutoffCutsOnlyWhatIsBlended(t *testing.T) {
	const texture = `"baseColorTexture":{"index":0}`
	for _, c := range []struct {
		mode, pbr, attributes string
		cutoff                float64
		kept                  [3]bool
	}{
		{"BLEND", texture, "", 0, [3]bool{true, true, true}},
		{"BLEND", texture, "", 0.1, [3]bool{false, true, true}},
		{"BLEND", texture + `,"baseColorFactor":[1,1,1,0.12]`, "", 0.1, [3]bool{false, false, true}},
		{"BLEND", `"baseColorFactor":[1,1,1,0.05]`, "", 0.1, [3]bool{}},
		{"BLEND", "", `,"COLOR_0":3`, 0.7, [3]bool{false, false, true}},
		{"MASK", texture, "", 0.9, [3]bool{false, true, true}},
		{"OPAQUE", texture, "", 0.9, [3]bool{true, true, true}},
	} {
		material := fmt.Sprintf(`{"alphaMode":%q,"pbrMetallicRoughness":{%s}}`, c.mode, c.pbr)
		m, err := open("a.glb", texturedAsset(material, c.attributes), load.Options{AlphaCutoff: c.cutoff})
		if err != nil {
			t.Fatal(err)
		}
		p, kept := firstPart(t, m), [3]bool{}
		for i, uv := range p.UVs {
			kept[i] = p.Material.Cutout.Keeps(float64(uv[0]), float64(uv[1]))
		}
		equal(t, material, kept, c.kept)
	}
	for _, cutoff := range []float64{-1, 2, math.NaN()} {
		_, err := open("a.obj", objHead, load.Options{AlphaCutoff: cutoff})
		checkMessage(t, fmt.Sprint(err), "a.obj", "AlphaCutoff")
	}
}

func TestGLTFExtrasComeFromTheNearestNodeAbove(t *testing.T) {
	m := mustOpen(t, "a.glb", triangle().glb(oneMesh, `"nodes":[
		{"name":"door","children":[1,2],"extras":{"guid": "2O2Fr$t4", "note":"NaN \u001b[2J`+"\u009b\u202e"+`", "size":[NaN, -Infinity, 9007199254740993]}},
		{"mesh":0,"name":NaN,"extras":{}},{"mesh":0,"name":"knob","extras":"brass"},{"mesh":0,"name":"floor"}]`))
	var got []string
	for _, o := range objects(t, m) {
		extras, of := m.Extras(o.Path)
		got = append(got, fmt.Sprintf("%v %v %s", o.Path, of, extras))
	}
	equal(t, "extras", got, []string{
		`/door/[0] /door {"guid":"2O2Fr$t4","note":"NaN \u001b[2J\u009b\u202e","size":[null,null,9007199254740993]}`,
		`/door/knob /door/knob "brass"`, "/floor  ",
	})
	checkWarnings(t, m, "a.glb", "line 3: a bare NaN is not JSON (3 of this kind)")
}
