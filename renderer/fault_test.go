package renderer_test

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

func TestBadQueriesNameTheField(t *testing.T) {
	g := newRig(t)
	g.add("A", fullPanel(1))
	nan, at, box := math.NaN(), aperture(5, 5), renderer.Rect(0, 0, 9, 9)
	for _, c := range []struct {
		field string
		query renderer.Query
	}{
		{"region", renderer.Query{}},
		{"At", aperture(nan, 5)},
		{"Rect", renderer.Rect(0, 0, 5, nan)},
		{"Circle", renderer.Circle(5, 5, -1)},
		{"Circle", renderer.Circle(math.Inf(1), 5, 1)},
		{"Batch", renderer.Batch([]mgl64.Vec2{{1, 1}, {nan, 1}})},
		{"Batch", renderer.Batch(make([]mgl64.Vec2, renderer.MaxBatchPoints+1))},
		{"Lasso", renderer.Lasso([]mgl64.Vec2{{1, 1}, {5, 1}, {1, nan}})},
		{"Lasso", renderer.Lasso(make([]mgl64.Vec2, renderer.MaxLassoPoints+1))},
		{"Through", asking(renderer.Batch([]mgl64.Vec2{{1, 1}}), through)},
		{"Radius", asking(at, radius(-1))},
		{"Radius", asking(at, radius(nan))},
		{"Window", asking(at, window)},
		{"Crease", asking(at, func(q *renderer.Query) { q.Crease = nan })},
		{"Crease", asking(at, func(q *renderer.Query) { q.Crease = 181 })},
		{"Snap", asking(at, snapping(renderer.SnapNone))},
		{"Snap", asking(box, snapping(renderer.SnapEdge), radius(0))},
		{"From", asking(at, snapping(renderer.SnapPerpendicular), func(q *renderer.Query) { q.From[1] = nan })},
		{"Limit", asking(box, limit(-1))},
		{"Rank", asking(at, ranked(99))},
		{"Target", asking(at, target(99))},
		{"Cull", asking(at, func(q *renderer.Query) { q.Cull = 99 })},
		{"Clip", asking(box, clipped(mgl64.Vec4{1, 0, 0, nan}))},
		{"Clip", asking(box, func(q *renderer.Query) { q.Clip = make([]mgl64.Vec4, renderer.MaxClipPlanes+1) })},
		{"MinDistance", asking(at, func(q *renderer.Query) { q.MinDistance = nan })},
		{"MaxDistance", asking(at, func(q *renderer.Query) { q.MinDistance, q.MaxDistance = 5, 2 })},
	} {
		for _, err := range g.errorsOf(g.view, c.query) {
			if !errors.Is(err, renderer.ErrInvalidQuery) || !strings.Contains(err.Error(), c.field) {
				t.Errorf("%v: got %v, want an error that names %s", c.query, err, c.field)
			}
		}
	}
	for _, err := range g.errorsOf(scene.View{}, at) {
		if err == nil || !strings.Contains(strings.ToLower(err.Error()), "view") {
			t.Errorf("the zero View: %v", err)
		}
	}
	g.expect("A", at)
}

// errorsOf asks in each of the four ways.
func (g *rig) errorsOf(v scene.View, q renderer.Query) (errs [4]error) {
	_, _, errs[0] = g.Pick(v, q)
	_, errs[1] = g.Select(v, q)
	_, errs[2] = g.Submit(v, q)
	f := g.record()
	defer f.Abandon()
	_, errs[3] = f.Record(v, q)
	return errs
}

func TestExtremeButValidQueriesAreAnswered(t *testing.T) {
	g := newRig(t)
	g.add("A", panel(40, 40, 60, 60, 1))
	for _, way := range []option{plain, through} {
		g.expect("A", aperture(5, 5), radius(1e12), way)
		g.expect("A", renderer.Circle(5, 5, 1e12), way)
		g.expect("A", renderer.Lasso([]mgl64.Vec2{{-1e9, -1e9}, {1e9, -1e9}, {0, 1e9}}), way)
		g.expect("A", wholeView, limit(math.MaxInt), way)
		g.expect("", aperture(1e15, -1e15), way)
	}
}

func TestTheResultThatComesWithAnErrorIsEmpty(t *testing.T) {
	g := newRig(t)
	g.add("wall", fullPanel(1))
	failed, err := g.Select(g.view, renderer.Circle(50, 50, -1))
	if err == nil {
		t.Fatal("a negative radius was taken")
	}
	for _, result := range []*renderer.Result{failed, {}} {
		if _, ok := result.First(); ok || len(hitsOf(result)) > 0 || result.Truncated() || result.Stats() != (renderer.Stats{}) {
			t.Errorf("%+v is not empty", result)
		}
	}
}

func TestUseAfterCloseIsAnError(t *testing.T) {
	g := newRig(t)
	g.add("A", fullPanel(1))
	hover := asking(aperture(50, 40), reuse)
	g.expect("A", hover)
	unfinished := g.record(aperture(50, 40))
	g.check(g.Close())
	g.check(g.Close())
	g.expectEnd(renderer.ErrClosed, unfinished.promises...)
	unfinished.Abandon()
	for _, q := range []renderer.Query{hover, aperture(-1, -1), wholeView} {
		for _, err := range g.errorsOf(g.view, q) {
			if !errors.Is(err, renderer.ErrClosed) {
				t.Errorf("got %v", err)
			}
		}
	}
}

func TestALostDeviceEndsEachPendingQueryWithThatError(t *testing.T) {
	g, spy := newRig(t), gputest.Watch(t)
	g.add("A", fullPanel(1))
	at := aperture(50, 40)
	release := g.holdQueue()
	all := g.promises(g.Submit, at, asking(at, reuse), asking(at, through), wholeView)
	release()
	spy.FailNth(1, vk.ErrorDeviceLost)
	g.expectEnd(renderer.ErrDeviceLost, all...)
	for _, p := range all {
		if _, err := p.Wait(t.Context()); !errors.Is(err, renderer.ErrDeviceLost) {
			t.Errorf("%v: %v", p.answer, err)
		}
	}
	for _, err := range g.errorsOf(g.view, at) {
		if !errors.Is(err, renderer.ErrDeviceLost) {
			t.Errorf("after the loss: %v", err)
		}
	}
	_ = g.Close()
	g.start(g.another()).expect("A", at)
}

// tour asks one query of each pass, and checks the answers that it gets.
func (g *rig) tour(r *renderer.Renderer) error {
	picker := sure(reference.New(g.scene, g.told))
	at, box := aperture(40, 55), asking(renderer.Rect(30, 30, 70, 70), byPrimitive)
	for _, q := range []renderer.Query{at, asking(at, reuse), box, asking(box, through)} {
		result, err := r.Select(g.view, q)
		if err != nil {
			return err
		}
		g.check(picker.Answer(g.view, q).Check(hitsOf(result), result.Truncated()))
	}
	return nil
}

// The faults strike while a renderer is made, and then in queries whose pipelines are compiled already.
// TestEachPipelineMayFail has the rest.
func TestEachVulkanCallMayFail(t *testing.T) {
	device, pipelines := steptest.Device(t, gpu.Profile{})
	spy := gputest.Watch(t)
	g := &rig{t: t, device: device, scene: scene.New(), view: flatView}
	g.start(renderer.NewOn(g.scene, device, pipelines, renderer.Options{})).add("sheet", sheet(7, 1))
	g.check(g.tour(g.Renderer))
	version := g.scene.Version()
	for result, want := range faults {
		starting := spy.FailEach(t, result, func() error {
			r, err := g.another()
			return errors.Join(err, r.Close())
		})
		asking := spy.FailEach(t, result, func() error {
			fresh, err := device.As(gpu.Profile{})
			if err != nil {
				return err
			}
			r := sure(renderer.NewOn(g.scene, fresh, pipelines.Borrow(fresh), renderer.Options{}))
			return errors.Join(g.tour(r), r.Close())
		})
		for _, err := range slices.Concat(starting, asking) {
			if !errors.Is(err, want) {
				t.Errorf("%v is not %v", err, want)
			}
		}
		if len(starting) < 10 || len(asking) < 20 || g.scene.Version() != version {
			t.Errorf("%d and %d faults, and the scene went from version %d to %d", len(starting), len(asking), version, g.scene.Version())
		}
	}
}

var faults = map[vk.Result]error{vk.ErrorOutOfDeviceMemory: renderer.ErrOutOfMemory, vk.ErrorDeviceLost: renderer.ErrDeviceLost}

// Each pipeline that the queries need fails in each way, and is then compiled once, for the turns that follow.
func TestEachPipelineMayFail(t *testing.T) {
	spy := gputest.Watch(t)
	device, pipelines := steptest.Device(t, gpu.Profile{})
	g := &rig{t: t, device: device, scene: scene.New(), view: flatView}
	g.start(renderer.NewOn(g.scene, device, pipelines, renderer.Options{})).add("sheet", sheet(7, 1))
	strike := func(n int, result vk.Result) (struck bool) {
		fresh, before := sure(device.As(gpu.Profile{})), spy.Live()
		r := sure(renderer.NewOn(g.scene, fresh, pipelines.Borrow(fresh), renderer.Options{}))
		spy.FailNthPipeline(n, result)
		err := errors.Join(g.tour(r), r.Close())
		if struck = spy.Disarm() != ""; struck && !errors.Is(err, faults[result]) || !struck && err != nil {
			t.Errorf("struck %t by %v, and the error is %v", struck, result, err)
		}
		if before["Pipeline"] += n - 1; !maps.Equal(before, spy.Live()) {
			t.Errorf("live objects are %v, want %v", spy.Live(), before)
		}
		return struck
	}
	compiled := 0
	for more := strike(1, vk.ErrorOutOfDeviceMemory); more; more = strike(2, vk.ErrorOutOfDeviceMemory) {
		strike(1, vk.ErrorDeviceLost)
		compiled++
	}
	if compiled < 5 {
		t.Errorf("only %d pipelines", compiled)
	}
}

func TestARendererRecoversFromRunningOutOfMemory(t *testing.T) {
	g, spy := forcedRig(t, gpu.Profile{NoUnified: true}), gputest.Watch(t)
	for n := 1; ; n++ {
		g.empty()
		g.add("sheet", sheet(3+n%5, 1))
		spy.FailNth(n, vk.ErrorOutOfDeviceMemory)
		err := g.tour(g.Renderer)
		struck := spy.Disarm()
		if struck == "" {
			g.check(err)
			return
		}
		if !errors.Is(err, renderer.ErrOutOfMemory) && (err != nil || !gputest.Survivable(struck, vk.ErrorOutOfDeviceMemory)) {
			t.Errorf("%s failed, and the error is %v", struck, err)
		}
		g.check(g.tour(g.Renderer))
	}
}

func TestARendererOpensADeviceOfItsOwn(t *testing.T) {
	spy := gputest.Watch(t)
	devices, err := renderer.Devices()
	if err != nil || len(devices) == 0 {
		t.Fatalf("%v, %v", devices, err)
	}
	g := &rig{t: t, scene: scene.New(), view: flatView}
	g.start(renderer.New(g.scene, renderer.Options{Device: devices[0].Name, Validate: gputest.Validate(t), Timestamps: true}))
	g.add("sheet", sheet(20, 1))
	if stats := g.run(wholeView, target(scene.TargetAny)).Stats(); stats.Drawn == 0 || stats.BytesUploaded == 0 || stats.BytesRead == 0 || stats.Draw <= 0 {
		t.Errorf("%+v", stats)
	}
	g.check(g.Close())
	if live := spy.Live(); len(live) != 0 {
		t.Errorf("left alive: %v", live)
	}
	if _, err := renderer.New(g.scene, renderer.Options{Device: "no such device"}); err == nil || !strings.Contains(err.Error(), devices[0].Name) {
		t.Errorf("asking for a device that is not there: %v", err)
	}
	if _, err := renderer.New(nil, renderer.Options{}); err == nil {
		t.Error("made a renderer without a scene")
	}
}
