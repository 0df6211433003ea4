package pickpass_test

import (
	"errors"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/vk"
)

var bothHalves = []pickpass.Found{{ID: 7, Pixels: 100}, {ID: 9, Pixels: 100}}

func TestBadInputIsNamedAndRecordsNothing(t *testing.T) {
	g := newRig(t, 30, 10, halves)
	cmd, spy := g.draw(), gputest.Watch(t)
	withImage := func(change func(*pickpass.Image)) error {
		ids := g.ids
		change(&ids)
		return errorOf(g.Rect(cmd, ids, g.whole()))
	}
	noFamily := g.host()
	noFamily.QueueFamily = 99
	for says, err := range map[string]error{
		"Instance handle is null": errorOf(pickpass.New(pickpass.Host{})),
		"QueueFamily 99":          errorOf(pickpass.New(noFamily)),
		"command buffer is null":  errorOf(g.Rect(0, g.ids, g.whole())),
		"View is null":            withImage(func(m *pickpass.Image) { m.View = 0 }),
		"Layout is 0":             withImage(func(m *pickpass.Image) { m.Layout = 0 }),
		"image is 0x10":           withImage(func(m *pickpass.Image) { m.Width = 0 }),
		"image is 30x40000":       withImage(func(m *pickpass.Image) { m.Height = 40000 }),
		"radius is -1":            errorOf(g.At(cmd, g.ids, image.Point{}, -1)),
		"radius is NaN":           errorOf(g.At(cmd, g.ids, image.Point{}, math.NaN())),
		"point 1 is":              errorOf(g.Lasso(cmd, g.ids, []mgl64.Vec2{{}, {math.Inf(1), 0}, {}})),
	} {
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, and should say %s", err, says)
		}
	}
	is(t, withImage(func(m *pickpass.Image) { m.View = 0 }), pickpass.ErrInvalidQuery)
	is(t, errorOf(g.At(cmd, g.ids, image.Point{}, -1)), pickpass.ErrInvalidQuery)
	is(t, errorOf(g.Lasso(cmd, g.ids, []mgl64.Vec2{{math.NaN(), 0}})), pickpass.ErrInvalidQuery)
	if n := spy.Calls("vkCmdPipelineBarrier", "vkCmdDispatch"); n != 0 {
		t.Errorf("%d commands were recorded", n)
	}
}

func TestAReducerNeitherSubmitsNorWaits(t *testing.T) {
	g := newRig(t, 30, 10, halves)
	cmd, spy := g.draw(), gputest.Watch(t)
	d := must(g.Rect(cmd, g.ids, g.whole()))
	is(t, errorOf(d.Collect()), pickpass.ErrUnfinished)
	check(g.Close())
	if n := spy.Calls("vkQueueSubmit", "vkWaitForFences", "vkQueueWaitIdle", "vkDeviceWaitIdle", "vkDestroyDevice"); n != 0 {
		t.Errorf("%d calls were the engine's to make", n)
	}
}

func TestAReductionEndsOnceAndNeverWithAnOldAnswer(t *testing.T) {
	g := newRig(t, 30, 10, halves)
	for range 2 {
		d := must(g.Rect(g.draw(), g.ids, g.whole()))
		is(t, errorOf(d.Collect()), pickpass.ErrUnfinished)
		g.submitAndWait()
		finds(t, d, bothHalves, "once it has run")
		d.Abandon()
		if found, err := d.Collect(); err == nil {
			t.Errorf("a second Collect gives %v", found)
		}
	}
	d := must(g.Rect(g.draw(), g.ids, g.whole()))
	d.Abandon()
	if found, err := d.Collect(); err == nil || errors.Is(err, pickpass.ErrUnfinished) {
		t.Errorf("Collect after Abandon gives %v, %v", found, err)
	}
}

func TestEndedReductionsGiveTheirMemoryBack(t *testing.T) {
	g := newRig(t, 30, 10, halves)
	spy := gputest.Watch(t)
	buffersAfter := func(burst int) int {
		cmd, reductions := g.draw(), make([]*pickpass.Reduction, burst)
		for i := range reductions {
			reductions[i] = must(g.Rect(cmd, g.ids, g.whole()))
		}
		for _, d := range reductions {
			d.Abandon()
		}
		return spy.Live()["Buffer"]
	}
	if few, many := buffersAfter(20), buffersAfter(60); many != few {
		t.Errorf("%d buffers are kept after 20 reductions, and %d after 60", few, many)
	}
}

func TestUseAfterCloseIsAnError(t *testing.T) {
	g := newRig(t, 30, 10, halves)
	d := must(g.At(g.draw(), g.ids, image.Point{}, 0))
	g.submitAndWait()
	check(g.Close())
	d.Abandon()
	is(t, errorOf(d.Collect()), pickpass.ErrClosed)
	is(t, errorOf(g.Rect(g.draw(), g.ids, g.whole())), pickpass.ErrClosed)
}

// live takes a reducer from New to Close.
func (g rig) live(cmd uintptr) error {
	r, err := pickpass.New(g.host())
	if err != nil {
		return err
	}
	return errors.Join(errorOf(r.At(cmd, g.ids, image.Point{}, 3)), errorOf(r.Rect(cmd, g.ids, g.whole())), r.Close())
}

func TestEachVulkanCallMayFail(t *testing.T) {
	g := newRig(t, 30, 10, halves)
	spy := gputest.Watch(t)
	for result, want := range map[vk.Result]error{
		vk.ErrorOutOfDeviceMemory: pickpass.ErrOutOfMemory, vk.ErrorDeviceLost: pickpass.ErrDeviceLost,
	} {
		// Spy.FailEach would also strike the engine's calls, which start each frame.
		for n := 1; ; n++ {
			cmd := g.draw()
			spy.FailNth(n, result)
			err, struck := g.live(cmd), spy.Disarm()
			if leaked := spy.Live(); len(leaked) > 0 {
				t.Fatalf("fault %d (%s) leaks %v", n, struck, leaked)
			}
			if struck == "" && n > 1 {
				is(t, err, nil)
				break
			}
			if err != nil || !gputest.Survivable(struck, result) {
				is(t, err, want)
			}
		}
	}
}

func TestAReducerOutlivesALackOfMemoryButNotItsDevice(t *testing.T) {
	g := newRig(t, 30, 10, halves)
	cmd, spy := g.draw(), gputest.Watch(t)
	spy.FailNext("vkCreateBuffer", vk.ErrorOutOfDeviceMemory)
	is(t, errorOf(g.Rect(cmd, g.ids, g.whole())), pickpass.ErrOutOfMemory)
	d := must(g.Rect(cmd, g.ids, g.whole()))
	g.submitAndWait()

	cmd = g.draw()
	spy.FailNext("vkCreateBuffer", vk.ErrorDeviceLost)
	is(t, errorOf(g.Rect(cmd, g.ids, g.whole())), pickpass.ErrDeviceLost)
	finds(t, d, bothHalves, "what ran before the loss")
	is(t, errorOf(g.Rect(cmd, g.ids, g.whole())), pickpass.ErrDeviceLost)
}
