package renderer_test

import (
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

func TestTheBudgetGrowsOnceOthersFreeTheHeap(t *testing.T) {
	const heap = 1024 * mib
	busy := uint64(heap - mib)
	gputest.Watch(t).Imitate(gputest.Machine{
		Type: vk.PhysicalDeviceTypeIntegratedGPU, Heaps: []gputest.Heap{{Size: heap, Flags: localHeap | hostHeap}},
		Busy: func() uint64 { return busy },
	})
	g := &rig{t: t, device: gputest.Open(t), scene: scene.New(), view: flatView}
	g.start(renderer.NewOn(g.scene, g.device, nil, renderer.Options{}))
	g.addBulk()
	want := sure(g.Select(g.view, bulkQueries[0])).Len()
	if g.device.Budget() != gpu.MinBudget {
		t.Fatalf("on a busy heap the budget is %d", g.device.Budget())
	}
	cramped := g.device.Limits.TexelCount

	busy = 0
	f := g.record()
	pending := sure(f.Record(g.view, bulkQueries[0])) // which fits no frame in the least budget
	g.finish(f)
	if n := sure(pending.Poll()).Len(); n != want {
		t.Errorf("%d hits in the frame, and %d before", n, want)
	}
	if n := sure(g.Select(g.view, bulkQueries[0])).Len(); n != want || g.device.Limits.TexelCount <= cramped {
		t.Errorf("%d hits of %d, in views of %d texels", n, want, g.device.Limits.TexelCount)
	}
	if g.device.Budget() > heap/4*3 {
		t.Errorf("the budget has grown to %d", g.device.Budget())
	}
}
