package renderer_test

import (
	"maps"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// expectFlat runs a round of work to warm up, and then more, which must not take more memory.
func (g *rig) expectFlat(rounds int, round func()) {
	const noise = 128 << 10
	round()
	heap, device := liveHeap(), g.DeviceMemory()
	for range rounds - 1 {
		round()
	}
	if grown := liveHeap() - heap; grown > noise || g.DeviceMemory() > device {
		g.t.Errorf("the heap grew by %d bytes, and device memory from %d to %d", grown, device, g.DeviceMemory())
	}
}

func TestASteadyPointPickAllocatesNothing(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(30, 1))
	for _, set := range []option{plain, radius(4), func(q *renderer.Query) { *q = aperture(0, 0) }, reuse, target(scene.TargetAny), clipped(mgl64.Vec4{0, 0, 1, 0})} {
		settings, x := asking(renderer.At(0, 0), set), 0
		pick := func() {
			x = (x + 37) % 100
			q := settings
			q.Region = renderer.At(float64(x), 40).Region
			if _, ok, err := g.Pick(g.view, q); !ok || err != nil {
				t.Fatalf("at x = %d: %t, %v", x, ok, err)
			}
		}
		for range 100 {
			pick()
		}
		if n := testing.AllocsPerRun(100, pick); n != 0 && !gputest.Race {
			t.Errorf("%v: %g allocations a pick", asking(renderer.At(0, 0), set), n)
		}
	}
}

func TestASoakOfPicksAndEditsKeepsMemoryFlat(t *testing.T) {
	g := &rig{t: t, scene: scene.New(), view: flatView}
	g.start(renderer.New(g.scene, renderer.Options{}))
	wall, guest := g.add("wall", sheet(10, 9)), g.add("guest", fullPanel(1))
	g.expectFlat(10, func() {
		for i := range 10000 {
			if i%100 == 0 {
				succeed(guest.Remove())
				guest = g.add("guest", panel(0, 0, 100, 50, 1))
				succeed(wall.SetTransform(mgl64.Translate3D(0, 0, float64(i%7))))
			}
			q, want := renderer.At(float64(i%60), float64(40+i%20)), map[bool]string{true: "guest", false: "wall"}[i%20 < 10]
			q.Reuse = i%21 != 0
			if h, _, err := g.Pick(g.view, q); err != nil || h.Path.Name() != want {
				t.Fatalf("pick %d: %s, %v", i, h.Path, err)
			}
		}
	})
}

func TestCancelledQueriesAndResizesLeakNothing(t *testing.T) {
	spy := gputest.Watch(t)
	g := newRig(t)
	g.add("sheet", sheet(8, 1))
	g.check(g.Close())
	before := spy.Live()
	g.start(g.another())
	var steady map[string]int
	g.expectFlat(6, func() {
		for size := 50; size < 300; size += 70 {
			g.view = sure(flatCamera.View(scene.Viewport{Width: size, Height: size}))
			release := g.holdQueue()
			all := g.promises(g.Submit, everyWay(30, 30)...)
			for _, p := range all[:len(all)/2] {
				p.Cancel()
			}
			release()
			for _, p := range all[len(all)/2:] {
				g.collect(p)
			}
			g.expect("sheet", renderer.Rect(0, 0, 300, 9))
		}
		if steady == nil {
			steady = spy.Live()
		}
	})
	if now := spy.Live(); !maps.Equal(now, steady) {
		t.Errorf("live objects went from %v to %v", steady, now)
	}
	g.check(g.Close())
	if after := spy.Live(); !maps.Equal(after, before) {
		t.Errorf("live objects were %v, and are %v after Close", before, after)
	}
}

func TestForgottenQueriesDoNotPileUp(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(8, 1))
	g.expectFlat(30, func() {
		release := g.holdQueue()
		g.promises(g.Submit, aperture(30, 40), renderer.Rect(10, 10, 30, 30), asking(renderer.At(30, 40), through))
		release()
		g.expect("sheet", aperture(30, 40))
	})
}

func TestRemovedMeshesGiveTheirMemoryBack(t *testing.T) {
	g := forcedRig(t, gpu.Profile{Tuning: gputest.Unnarrowed})
	g.add("wall", fullPanel(9))
	g.expect("wall", renderer.At(50, 40))
	device, heap := g.DeviceMemory(), liveHeap()

	const points, meshes = 1 << 17, 12
	cloud := dots(make([]mgl32.Vec3, points)...)
	for i := range cloud.Positions {
		cloud.Positions[i] = mgl32.Vec3{float32(i%512) + 0.5, float32(i/512) + 0.5, 1}
	}
	for range meshes {
		g.add("cloud", cloud)
	}
	for x := 0.0; x < 512; x += 32 {
		for y := 0.0; y < 256; y += 32 {
			camera := flatCamera
			camera.Eye, camera.Target = mgl64.Vec3{x, y, 0}, mgl64.Vec3{x, y, 1}
			if h, _, err := g.Pick(sure(camera.View(flatPort)), renderer.At(50, 50)); err != nil || h.Index != int(y*512+x) {
				t.Fatalf("at (%g, %g): %s, %v", x, y, elementOf(h), err)
			}
		}
	}
	peak := g.DeviceMemory()
	for _, n := range g.scene.Root().Children()[1:] {
		succeed(n.Remove())
	}
	g.expect("wall", renderer.At(50, 40))
	if now, kept := g.DeviceMemory(), liveHeap()-heap; peak <= device || now-device > (peak-device)/4 || kept > 12*points {
		t.Errorf("device memory went from %d by %d to %d, and the heap keeps %d more", device, peak, now, kept)
	}
}
