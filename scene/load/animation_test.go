package load_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

const walkClip = `{"name":"walk","samplers":[{"input":5,"output":6}],"channels":[{"sampler":0,"target":{"node":2,"path":"translation"}}]}`

// animatedAsset has a triangle whose last corner follows node 2 by its fifth joint, and whose morph target lifts it by 2.
func animatedAsset(nodes, clips string) string {
	nan := float32(math.NaN())
	return triangle().floats("VEC3", 0, 0, 2, 0, 0, 2, 0, 0, 2).
		accessor("VEC4", 5121, 3, "\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00", "").
		floats("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0).floats("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0).
		floats("SCALAR", 0, 2).floats("VEC3", 0, 0, 0, 0, 8, 0).floats("SCALAR", 0, nan).
		accessor("SCALAR", 5121, 2, "\x00\xff", `,"normalized":true`).floats("VEC3", 1, 1, 1, 1, 1, 1).
		glb(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3,"JOINTS_1":2,"WEIGHTS_1":4},"targets":[{"POSITION":1}]}]}]`,
			`"skins":[{"joints":[1,2]}]`, nodes, `"animations":[`+clips+`]`)
}

const skeleton = `"nodes":[{"mesh":0,"skin":0},{"children":[2]},{}]`

func play(t *testing.T, rig *scene.Rig, clip *scene.Clip, seconds float64) {
	t.Helper()
	if err := rig.Play(clip, seconds); err != nil || clip == nil {
		t.Fatal(clip, err)
	}
}

func TestGLTFClipsMoveJointsAndWeights(t *testing.T) {
	m := mustOpen(t, "a.glb", animatedAsset(skeleton, walkClip+`,
		{"samplers":[{"input":5,"output":8,"interpolation":"STEP"}],"channels":[{"sampler":0,"target":{"node":0,"path":"weights"}}]}`))
	checkWarnings(t, m, "a.glb")
	equal(t, "duration", m.Clip("walk").Duration(), 2)
	play(t, m.Rig, m.Clip("walk"), 0.5)
	equal(t, "walking", corners(t, m), [][3]float64{{0, 0, 0}, {1, 0, 0}, {0, 3, 0}})
	play(t, m.Rig, m.Clips[1], 7)
	equal(t, "morphed", corners(t, m), [][3]float64{{0, 0, 2}, {1, 0, 2}, {0, 1, 2}})
}

func TestADamagedClipIsAWarningAndKeepsItsPlace(t *testing.T) {
	channel := `"channels":[{"sampler":0,"target":{"node":2,"path":"scale"}}]`
	for says, clip := range map[string]string{
		"NaN":                   `{"samplers":[{"input":7,"output":6}],` + channel + `}`,
		"no accessor 99":        `{"samplers":[{"input":5,"output":99}],` + channel + `}`,
		"no sampler 0":          `{` + channel + `}`,
		"do not make 6 values":  `{"samplers":[{"input":5,"output":6,"interpolation":"CUBICSPLINE"}],` + channel + `}`,
		"unknown interpolation": `{"samplers":[{"input":5,"output":6,"interpolation":"CATMULL"}],` + channel + `}`,
		"no node 9":             `{"channels":[{"target":{"node":9,"path":"scale"}}]}`,
		"animation 0":           `{"channels":7}`,
	} {
		m := mustOpen(t, "a.glb", animatedAsset(skeleton, clip+","+walkClip))
		if checkWarnings(t, m, "a.glb", says); len(m.Clips) != 2 || m.Clips[0] != nil || m.Clip("walk") != m.Clips[1] {
			t.Errorf("%s: the clips are %v", says, m.Clips)
		}
	}
}

func TestASkinnedNodesOwnTransformDoesNotMatter(t *testing.T) {
	for _, own := range []string{`"scale":[0,0,0]`, `"scale":[1,-1,1]`, `"translation":[5e6,0,0]`, `"scale":[1e-20,1e-20,1e-20]`} {
		m := mustOpen(t, "a.glb", animatedAsset(`"nodes":[{"mesh":0,"skin":0,`+own+`},{"children":[2],"translation":[0,0,1]},{}]`, walkClip))
		checkWarnings(t, m, "a.glb")
		if equal(t, own, corners(t, m), [][3]float64{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}}); objects(t, m)[0].Transform.Det() < 0 {
			t.Errorf("%s turns the faces over", own)
		}
	}
}

func TestJointsOutsideTheSceneStillPlaceTheSkin(t *testing.T) {
	m := mustOpen(t, "a.glb", animatedAsset(`"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0,"skin":0,"scale":[2,2,2]},{"children":[2]},{"translation":[0,0,1]}]`, walkClip))
	checkWarnings(t, m, "a.glb", "no animation moves it")
	equal(t, "corners", corners(t, m), [][3]float64{{0, 0, 0}, {1, 0, 0}, {0, 1, 1}})
}

func TestANodeThatGrowsFromNothingKeepsItsRotation(t *testing.T) {
	m := mustOpen(t, "a.glb", animatedAsset(`"nodes":[{"mesh":0,"scale":[0,0,0],"rotation":[0,0,1,0]},{},{}]`,
		`{"samplers":[{"input":5,"output":9}],"channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}]}`))
	play(t, m.Rig, m.Clips[0], 0)
	equal(t, "corners", corners(t, m), [][3]float64{{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}})
}

func TestCopiesShareTheMeshAndMoveApart(t *testing.T) {
	m := mustOpen(t, "a.glb", animatedAsset(skeleton, walkClip))
	play(t, m.Rig, m.Clips[0], 0.5)
	aside, _ := m.Scene.Add(scene.Spec{Transform: mgl64.Translate3D(10, 0, 0)})
	other, err := m.Copy(aside)
	if err != nil {
		t.Fatal(err)
	}
	play(t, other.Rig, other.Clips[0], 2)
	equal(t, "corners", corners(t, m), [][3]float64{{0, 0, 0}, {1, 0, 0}, {0, 3, 0}, {10, 0, 0}, {11, 0, 0}, {10, 9, 0}})
	if both := objects(t, m); both[0].Mesh.Rest() != both[1].Mesh.Rest() {
		t.Error("each has a mesh of its own")
	}
	if err := other.Rig.Play(nil, 0); err != nil {
		t.Fatal(err)
	}
	equal(t, "the copy at rest", corners(t, m)[5], [3]float64{10, 1, 0})
}
