package renderer_test

import (
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func TestSmallBackFacesAreNotDrawn(t *testing.T) {
	g, front := newRig(t), sheet(20, 2)
	back := sheet(20, 1)
	for i := 0; i < len(back.Indices); i += 3 {
		back.Indices[i], back.Indices[i+1] = back.Indices[i+1], back.Indices[i]
	}
	g.add("front", front)
	g.add("back", back)
	got := g.run(wholeView, func(q *renderer.Query) { q.Cull = renderer.CullBack })
	if drawn := got.Stats().Drawn; namesOf(got) != "front" || drawn != len(front.Indices)/3 {
		t.Errorf("found %q, and drew %d triangles", namesOf(got), drawn)
	}
}

func TestOccludersStartFromNothingWhateverWasDrawnBefore(t *testing.T) {
	g, _ := occlusionRigs(t, gpu.CPUTuning)
	spy := gputest.Watch(t)
	before := g.add("before", fullPanel(1))
	g.expect("before", wholeView)
	g.check(before.Remove())
	g.add("corners", panel(0, 0, 45, 45, 5), panel(55, 55, 100, 100, 5))
	copies := spy.Calls("vkCmdCopyBufferToImage") - spy.Calls("vkCmdCopyImageToBuffer")
	if hit := g.one(wholeView); hit.Pixels != 2*45*45 {
		t.Errorf("two squares of 45 own %d pixels", hit.Pixels)
	}
	if spy.Calls("vkCmdCopyBufferToImage")-spy.Calls("vkCmdCopyImageToBuffer") != copies-1 {
		t.Error("the empty visibility buffer was copied into the occluders' render pass")
	}
}

func TestARegionDrawsOnlyWhereTheSceneIs(t *testing.T) {
	const side = 2000
	g := newRig(t)
	g.add("speck", panel(40, 40, 45, 45, 1))
	view := sure(flatCamera.View(scene.Viewport{Width: side, Height: side}))
	hit := hitsOf(sure(g.Select(view, renderer.Rect(0, 0, side, side))))[0]
	if held := g.DeviceMemory(); hit.Pixels != 100*100 || held > 4*side*side { // less than an ID for each pixel
		t.Errorf("%d pixels were found with %d bytes", hit.Pixels, held)
	}
}
