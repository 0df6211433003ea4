package renderer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

const (
	mib       = 1 << 20
	localHeap = vk.MemoryPropertyDeviceLocalBit
	hostHeap  = vk.MemoryPropertyHostVisibleBit | vk.MemoryPropertyHostCoherentBit
)

// addBulk adds about 12 MiB of geometry, as one large mesh and many small ones in front of it.
func (g *rig) addBulk() {
	g.add("large", sheet(450, 9))
	for i := range 100 {
		place := mgl64.Translate3D(float64(i%10*10), float64(i/10*10), 0).Mul4(mgl64.Scale3D(0.07, 0.07, 1))
		succeed(g.add(fmt.Sprint("small", i), sheet(30, float32(1+i%5))).SetTransform(place))
	}
	g.view = sure(flatCamera.View(scene.Viewport{Width: 400, Height: 400}))
}

var bulkQueries = []renderer.Query{
	renderer.Rect(0, 0, 400, 400), asking(renderer.Circle(200, 200, 190), byPrimitive),
	asking(renderer.Circle(200, 200, 150), through, byPrimitive), asking(renderer.Rect(0, 0, 300, 300), window), renderer.At(70, 90),
}

// summary is a result as text, too large for the reference to judge.
func summary(r *renderer.Result) string {
	var b strings.Builder
	for h := range r.Hits() {
		fmt.Fprintln(&b, h.Key, h.Path.Name(), h.Index, h.Pixels)
	}
	return b.String()
}

// answerAlike wants the answers to bulkQueries that a renderer with room to spare gives.
func (g *rig) answerAlike(want []string) {
	g.t.Helper()
	for i, q := range bulkQueries {
		result, err := g.Select(g.view, q)
		if g.check(err); summary(result) != want[i] {
			g.t.Errorf("%v: %d hits, which are not the %d of a roomy device", q, result.Len(), strings.Count(want[i], "\n"))
		}
	}
}

func roomyAnswers(t *testing.T) (all []string) {
	g := forcedRig(t, gpu.Profile{Tuning: gpu.GPUTuning})
	g.addBulk()
	for _, q := range bulkQueries {
		all = append(all, summary(sure(g.Select(g.view, q))))
	}
	g.check(g.Close())
	return all
}

func TestAnswersAreTheSameOnMachinesThatAreShortOfMemory(t *testing.T) {
	device, pipelines := steptest.Device(t, gpu.Profile{})
	want, spy := roomyAnswers(t), gputest.Watch(t)
	discrete := func(local gputest.Heap, largest uint64) gputest.Machine {
		return gputest.Machine{Type: vk.PhysicalDeviceTypeDiscreteGPU, Heaps: []gputest.Heap{local, {Size: 1024 * mib, Flags: hostHeap}}, LargestAllocation: largest}
	}
	integrated := func(heaps ...gputest.Heap) gputest.Machine {
		return gputest.Machine{Type: vk.PhysicalDeviceTypeIntegratedGPU, Heaps: heaps}
	}
	roomy := gputest.Heap{Size: 1024 * mib, Flags: localHeap}
	for name, c := range map[string]struct {
		machine gputest.Machine
		budget  int64
		ok      func(gputest.Usage) bool
	}{
		"a budget, unified": {integrated(gputest.Heap{Size: 1024 * mib, Flags: localHeap | hostHeap}), 4 * mib, func(u gputest.Usage) bool { return u.Peaks[0] <= 4*mib }},
		"a budget, staged":  {discrete(roomy, 0), 5 * mib, func(u gputest.Usage) bool { return u.Total <= 5*mib }},
		"a small heap that is local and visible": {
			integrated(gputest.Heap{Size: 2 * mib, Flags: localHeap | hostHeap}, gputest.Heap{Size: 1024 * mib, Flags: hostHeap}), 0,
			func(u gputest.Usage) bool { return u.Peaks[1] > 12*mib },
		},
		"a heap that the engine has filled": {
			discrete(gputest.Heap{Size: 1024 * mib, Flags: localHeap, Free: 3 * mib}, 0), 0, func(u gputest.Usage) bool { return u.Peaks[0] > 0 && u.Peaks[1] > 12*mib },
		},
		"small allocations": {discrete(roomy, 2*mib), 0, func(u gputest.Usage) bool { return u.Largest <= 2*mib }},
	} {
		t.Run(name, func(t *testing.T) {
			usage := spy.Imitate(c.machine)
			g := &rig{t: t, device: sure(device.As(gpu.Profile{})), scene: scene.New()}
			g.start(renderer.NewOn(g.scene, g.device, pipelines.Borrow(g.device), renderer.Options{MaxDeviceMemory: c.budget}))
			g.addBulk()
			if g.answerAlike(want); !c.ok(usage()) {
				t.Errorf("%+v", usage())
			}
		})
	}
}

func TestATightBudgetEvictsWhatNoQueryInFlightReads(t *testing.T) {
	g := rigWith(t, gputest.Discrete, renderer.Options{MaxDeviceMemory: 6 * mib})
	g.addBulk()
	corner := asking(renderer.Rect(0, 0, 12, 12), byPrimitive)
	open := g.record(corner)
	if _, err := open.Record(g.view, bulkQueries[0]); !errors.Is(err, renderer.ErrOutOfMemory) {
		t.Errorf("a query that cannot fit a frame: %v", err)
	}
	submitted := g.promises(g.Submit, corner)
	g.check(g.Prepare(t.Context(), renderer.PrepareOptions{}))
	if n := sure(sure(g.Submit(g.view, bulkQueries[0])).Wait(t.Context())).Len(); n != 101 || g.DeviceMemory() > 6*mib {
		t.Errorf("%d objects, in %d bytes", n, g.DeviceMemory())
	}
	g.finish(open)
	g.collect(submitted[0])
}

func TestABudgetThatIsTooSmallIsRefused(t *testing.T) {
	for _, bytes := range []int64{-1, 1, 4*mib - 1} {
		_, err := renderer.New(scene.New(), renderer.Options{MaxDeviceMemory: bytes})
		if err == nil || !strings.Contains(err.Error(), "at least 4 MiB") {
			t.Errorf("%d bytes: %v", bytes, err)
		}
	}
}

func TestAWarmDragAllocatesNothing(t *testing.T) {
	g, spy := forcedRig(t, gputest.Discrete), gputest.Watch(t)
	g.add("sheet", sheet(10, 1))
	g.view = sure(flatCamera.View(scene.Viewport{Width: 800, Height: 800}))
	drag := func() int {
		before := spy.Calls("vkAllocateMemory", "vkCreateImage", "vkCreateBuffer")
		for step := range 12 {
			sure(g.Select(g.view, asking(renderer.Rect(0, 0, float64(4+66*step), float64(4+50*step)), byPrimitive)))
			sure(g.Select(g.view, renderer.At(5, 5)))
		}
		return spy.Calls("vkAllocateMemory", "vkCreateImage", "vkCreateBuffer") - before
	}
	if first, second := drag(), drag(); first == 0 || second != 0 {
		t.Errorf("%d allocations, and then %d", first, second)
	}
}

func TestALongQueryIsCutIntoSubmissions(t *testing.T) {
	tuning := gpu.GPUTuning
	tuning.BatchSize = 256
	g, spy := forcedRig(t, gpu.Profile{Tuning: tuning}), gputest.Watch(t)
	g.add("sheet", sheet(150, 1)) // 1,400 clusters at least
	if g.expect("sheet", wholeView); spy.Calls("vkQueueSubmit") < 3 || spy.Calls("vkWaitForFences") != 1 {
		t.Errorf("%d submissions, and %d waits", spy.Calls("vkQueueSubmit"), spy.Calls("vkWaitForFences"))
	}
}

func TestEveryWriteHasABarrierBeforeItsReader(t *testing.T) {
	g, log := forcedRig(t, gputest.Discrete), gputest.Watch(t).LogCommands()
	g.add("sheet", sheet(9, 2), panel(10, 10, 90, 90, 1))
	for _, q := range everyWay(50, 45, target(scene.TargetAny)) {
		g.run(q)
		commands := log.Take()
		if err := gputest.CheckBarriers(commands); err != nil {
			t.Errorf("%v: %v", q, err)
		}
		if i := slices.IndexFunc(commands, func(c gputest.Command) bool { return c.From.Stages != 0 && c.Buffers == nil }); i >= 0 {
			t.Errorf("%v: the barrier that is command %d names no buffer", q, i)
		}
		// The check must notice the loss of any barrier that follows a write.
		for i := 1; i < len(commands); i++ {
			alone := commands[i].From.Stages != 0 && commands[i-1].Writes.Stages != 0 && (i+1 == len(commands) || commands[i+1].From.Stages == 0)
			if alone && commands[i-1].Name != "vkCmdCopyBuffer" && gputest.CheckBarriers(slices.Delete(slices.Clone(commands), i, i+1)) == nil {
				t.Errorf("%v: nothing is amiss without the barrier after %s, command %d", q, commands[i-1].Name, i-1)
			}
		}
	}
}
