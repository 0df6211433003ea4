package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// pointerClip returns an animation of animatedAsset that takes 2 seconds, and has one channel.
func pointerClip(pointer string, output int) string {
	return fmt.Sprintf(`{"samplers":[{"input":5,"output":%d}],"channels":[{"sampler":0,
		"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":%q}}}}]}`, output, pointer)
}

// Accessors of animatedAsset.
const (
	rising  = 6 // from (0, 0, 0) to (0, 8, 0)
	offToOn = 8 // bytes
	ones    = 9
)

func TestPointersAnimateNodes(t *testing.T) {
	for clip, want := range map[string][3]float64{
		pointerClip("/nodes/0/translation", rising): {0, 5, 0},
		pointerClip("/nodes/0/scale", rising):       {0, 4, 0},
		pointerClip("/nodes/0/weights", offToOn):    {0, 1, 1},
		pointerClip("/nodes/0/weights/0", offToOn):  {0, 1, 1},
	} {
		m := mustOpen(t, "a.glb", animatedAsset(`"nodes":[{"mesh":0},{},{}]`, clip))
		checkWarnings(t, m, "a.glb")
		play(t, m.Rig, m.Clips[0], 1)
		equal(t, clip, corners(t, m)[2], want)
	}
}

func TestAPointerToWhatIsNotThereDamagesItsClip(t *testing.T) {
	for pointer, says := range map[string]string{
		"/nodes/7/weights": "no node 7", "/nodes/0/weights/1": "no morph target 1", "/nodes/0/scale": "must be VEC3",
	} {
		checkWarnings(t, mustOpen(t, "a.glb", animatedAsset(skeleton, pointerClip(pointer, offToOn))), "a.glb", says)
	}
}

func TestAChannelThatIsLeftOutStillCountsForTheDuration(t *testing.T) {
	for _, pointer := range []string{"/materials/0/emissiveFactor", "/nodes/x/scale", "/nodes/0/scale/0", "scale"} {
		m := mustOpen(t, "a.glb", animatedAsset(skeleton, pointerClip(pointer, rising)))
		checkWarnings(t, m, "a.glb", pointer)
		equal(t, pointer, m.Clips[0].Duration(), 2)
	}
	m := mustOpen(t, "a.glb", animatedAsset(`"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0},{},{}]`, walkClip))
	equal(t, "a node of another scene", m.Clips[0].Duration(), 2)
}

func TestAMirroredNodeBlendsFromItsOwnScale(t *testing.T) {
	clips := pointerClip("/nodes/0/scale", ones) + "," + pointerClip("/nodes/0/translation", rising)
	m := mustOpen(t, "a.glb", animatedAsset(`"nodes":[{"mesh":0,"scale":[1,-3,1]},{},{}]`, clips))
	for weight, y := range map[float64]float64{0: -3, 0.5: -1, 1: 1} {
		err := m.Rig.Blend(scene.Layer{Clip: m.Clips[0], Weight: weight}, scene.Layer{Clip: m.Clips[1], Weight: 1})
		equal(t, "error", err, nil)
		equal(t, fmt.Sprint(weight), corners(t, m), [][3]float64{{0, 0, 0}, {1, 0, 0}, {0, y, 0}})
	}
}

// flagged returns a node's extensions, given as words: "invisible", "selectable", "unselectable" or "default".
func flagged(words string) string {
	var members []string
	for word := range strings.FieldsSeq(words) {
		members = append(members, map[string]string{
			"invisible":    `"KHR_node_visibility":{"visible":false}`,
			"selectable":   `"KHR_node_selectability":{"selectable":true}`,
			"unselectable": `"KHR_node_selectability":{"selectable":false}`,
			"default":      `"KHR_node_selectability":{}`,
		}[word])
	}
	return `"extensions":{` + strings.Join(members, ",") + `}`
}

// openFlagged opens a group, node 0, with a triangle as its child.
func openFlagged(t *testing.T, group, child, clips string) *load.Model {
	nodes := `"nodes":[{"children":[1],` + flagged(group) + `},{"mesh":0,` + flagged(child) + `},{}]`
	return mustOpen(t, "a.glb", animatedAsset(nodes, clips))
}

// fate says whether the triangle of openFlagged is "drawn", "hit", both or neither.
func fate(t *testing.T, m *load.Model) string {
	t.Helper()
	var words []string
	if len(objects(t, m)) > 0 {
		words = append(words, "drawn")
	}
	_, hit, err := renderer.World{Scene: m.Scene}.Pick(renderer.Ray(mgl64.Vec3{0.2, 0.2, 5}, mgl64.Vec3{0, 0, -1}))
	equal(t, "error", err, nil)
	if hit {
		words = append(words, "hit")
	}
	return strings.Join(words, " ")
}

func TestAnInvisibleNodeThatIsCalledSelectableIsAHitProxy(t *testing.T) {
	for flags, want := range map[[2]string]string{
		{"", "selectable"}:                       "drawn hit",
		{"", "invisible"}:                        "",
		{"", "invisible selectable"}:             "hit",
		{"", "invisible default"}:                "hit",
		{"invisible", "selectable"}:              "hit",
		{"selectable", "invisible"}:              "hit",
		{"invisible selectable", ""}:             "hit",
		{"unselectable", "invisible selectable"}: "",
		{"invisible selectable", "unselectable"}: "",
	} {
		m := openFlagged(t, flags[0], flags[1], "")
		equal(t, fmt.Sprintf("%q", flags), fate(t, m), want)
		copied, err := m.Copy(scene.New().Root())
		equal(t, "error", err, nil)
		equal(t, fmt.Sprintf("a copy of %q", flags), fate(t, copied), want)
		equal(t, "error", m.Scene.Root().SetStatus(scene.HideSubtree), nil)
		equal(t, fmt.Sprintf("%q, hidden by the program", flags), fate(t, m), "")
	}
}

func TestClipsSwitchVisibilityAndSelectability(t *testing.T) {
	show := pointerClip("/nodes/0/extensions/KHR_node_visibility/visible", offToOn)
	enable := pointerClip("/nodes/0/extensions/KHR_node_selectability/selectable", offToOn)
	for _, c := range []struct{ group, child, clip, off, on, rest string }{
		{"invisible", "", show, "", "drawn hit", ""},
		{"", "selectable", show, "hit", "drawn hit", "drawn hit"},
		{"", "invisible", show, "", "", ""},
		{"unselectable", "", enable, "drawn", "drawn hit", "drawn"},
		{"selectable", "invisible", enable, "", "hit", "hit"},
		{"selectable", "unselectable", enable, "drawn", "drawn", "drawn"},
	} {
		m := openFlagged(t, c.group, c.child, c.clip)
		name := c.group + " above " + c.child
		play(t, m.Rig, m.Clips[0], 1.9)
		equal(t, name+", off", fate(t, m), c.off)
		play(t, m.Rig, m.Clips[0], 2)
		equal(t, name+", on", fate(t, m), c.on)
		equal(t, "error", m.Rig.Blend(), nil)
		equal(t, name+", at rest", fate(t, m), c.rest)
	}
}
