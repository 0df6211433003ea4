package plan_test

import (
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/go-cmp/cmp"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/pipeline/outline"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/scene"
)

var (
	click     = pick.Region{Shape: pick.At, Point: mgl64.Vec3{33, 33}}
	wholeView = rect(0, 0, steptest.Side, steptest.Side)
	circle    = pick.Region{Shape: pick.Circle, Point: mgl64.Vec3{30, 30}, Radius: 25}
)

func rect(x0, y0, x1, y1 float64) pick.Region {
	return pick.Region{Shape: pick.Rect, Point: mgl64.Vec3{x0, y0}, Opposite: mgl64.Vec3{x1, y1}}
}

// batch returns n points that are scattered over the view.
func batch(n int) pick.Region {
	region := pick.Region{Shape: pick.Batch}
	for i := range n {
		region.Points = append(region.Points, mgl64.Vec2{float64(i * 37 % 64), float64(i * 11 % 63)})
	}
	return region
}

func through(q *pick.Query)     { q.Through = true }
func window(q *pick.Query)      { q.Window = true }
func subpixel(q *pick.Query)    { q.Subpixel = true }
func byPrimitive(q *pick.Query) { q.ByPrimitive = true }
func reuse(q *pick.Query)       { q.Reuse = true }
func anyTarget(q *pick.Query)   { q.Target = geom.TargetAny }

func within(radius float64, rank pick.Rank) func(*pick.Query) {
	return func(q *pick.Query) { q.Radius, q.Rank = radius, rank }
}

// onDevice keeps the host from settling the points of a query.
func onDevice(a ask) ask {
	return func(r *rig, request *plan.Request) {
		a(r, request)
		request.Unsettled = true
	}
}

func picture(form plan.Form, highlights ...outline.Highlight) ask {
	return func(r *rig, request *plan.Request) {
		query(pick.Region{})(r, request)
		request.Form = form
		request.Output = plan.Output{ToHost: true, Highlights: highlights}
		request.Reuse = true
	}
}

// outlines highlights the rig's first object.
func outlines(hidden float64) ask {
	return func(r *rig, request *plan.Request) {
		set := (*itemset.Set)(scene.SetOf(scene.Item{Path: r.first}))
		red := color.NRGBA{R: 255, A: 255}
		picture(plan.Outlines, outline.Highlight{Set: set, Outline: red, Fill: red, Width: 2, Hidden: hidden})(r, request)
	}
}

var tunings = map[string]gpu.Tuning{"a CPU": gpu.CPUTuning, "a GPU": gpu.GPUTuning}

func TestEachQueryHasItsOwnPasses(t *testing.T) {
	const (
		small = "cull triangles32 "
		large = "cull triangles32 large sort face "
		count = "count gather"
		tests = "cull glance through collect"
	)
	fine, coarse := steptest.Sheet(64, 0, 64, 10), steptest.Sheet(1, 0, 70, 10)
	medium, aside := steptest.Sheet(1, 20, 45, 10), steptest.Sheet(1, 0, 9, 10)
	snap := func(q *pick.Query) { q.Snap = []pick.Snap{pick.SnapCorner} }
	for name, c := range map[string]struct {
		part  scene.Part
		ask   ask
		want  string
		onGPU string // if that differs
	}{
		"a click":            {part: fine, ask: query(click)},
		"a batch":            {part: coarse, ask: query(batch(100))},
		"an unsettled click": {part: fine, ask: onDevice(query(click)), want: "face probe"},
		"a miss":             {part: aside, ask: query(click)},
		"a radius in vain":   {part: coarse, ask: query(click, within(4, pick.RankCursor))},
		"a click on edges":   {part: coarse, ask: query(click, anyTarget, within(4, pick.RankSnap)), want: "face merge thin merge best"},
		"a crowded click":    {part: fine, ask: query(click, within(20, pick.RankDepth)), want: small + "best"},
		"a few points":       {part: coarse, ask: onDevice(query(batch(20))), want: "face probe"},
		"many points":        {part: coarse, ask: onDevice(query(batch(100))), want: "face probe", onGPU: "mask pyramid levels " + large + "probe"},
		"a snap":             {part: coarse, ask: query(click, snap, within(4, pick.RankDefault))},
		"a ray":              {part: coarse, ask: query(click, through), want: tests},

		"an empty region": {part: aside, ask: query(rect(30, 30, 60, 60))},
		"small faces":     {part: fine, ask: query(wholeView), want: small + count},
		"medium faces":    {part: medium, ask: query(wholeView), want: small + count, onGPU: large + count},
		"large faces":     {part: coarse, ask: query(wholeView), want: large + count},
		"a circle":        {part: fine, ask: query(circle), want: "mask pyramid levels " + small + count},
		"through":         {part: coarse, ask: query(wholeView, through), want: tests},
		"a window":        {part: fine, ask: query(wholeView, window), want: small + count + " " + tests},
		"subpixel":        {part: fine, ask: query(wholeView, subpixel), want: small + count + " pyramid levels cull specks subpixel collect"},

		"IDs":             {part: fine, ask: picture(plan.IDs), want: small + "ids"},
		"no highlights":   {part: fine, ask: picture(plan.Outlines)},
		"outlines":        {part: fine, ask: outlines(0), want: small + "tag spread rgba"},
		"hidden outlines": {part: coarse, ask: outlines(0.5), want: large + "tag cull filter triangles32 large sort face tag spread rgba"},
	} {
		for device, tuning := range tunings {
			r := newRig(t, gpu.Profile{Tuning: tuning, NoInt64Atomics: true})
			r.first = r.Add(c.part).Paths()[0]
			want := c.want
			if tuning == gpu.GPUTuning && c.onGPU != "" {
				want = c.onGPU
			}
			if got := passesOf(r.encode(c.ask)); got != want {
				t.Errorf("%s on %s: got %q, want %q", name, device, got, want)
			}
		}
	}
}

// addOverlapping adds three squares, each of which hides a part of those behind it. The first is the middle one.
func (r *rig) addOverlapping() {
	r.first = r.Add(steptest.Sheet(30, 10, 50, 20)).Paths()[0]
	r.Add(steptest.Sheet(1, 20, 30, 10))
	r.Add(steptest.Sheet(40, 0, 64, 30))
}

// An outcome is all that a plan has read, in a form that does not depend on the order of work.
type outcome struct {
	Spots   []string
	Pixels  map[int]int // by the count of the primitives of their object
	Touched map[int]int
	Picture plan.Picture
}

func outcomeOf(p *plan.Plan) outcome {
	o := outcome{Pixels: map[int]int{}, Touched: map[int]int{}, Picture: p.Picture}
	o.Picture.Legend, o.Picture.Depths = nil, nil
	records := p.Answer.Records
	for _, s := range p.Answer.Spots {
		if s.Record >= 0 {
			o.Spots = append(o.Spots, fmt.Sprint(records[s.Record].Set.Count, " at ", s.X, s.Y))
		}
	}
	for _, s := range p.Answer.Spans {
		if s.Pixels > 0 {
			o.Pixels[records[s.Record].Set.Count] += int(s.Pixels)
		} else {
			o.Touched[records[s.Record].Set.Count] += int(s.Count)
		}
	}
	return o
}

// These are the numbers of triangles of the squares of addOverlapping.
const nearest, middle, farthest = 2, 1800, 3200

func TestPlansReadWhatIsThere(t *testing.T) {
	for _, profile := range gputest.Profiles {
		profile.Budget = 0
		r := newRig(t, profile.Profile)
		r.addOverlapping()
		expect := func(what string, got, want any) {
			t.Helper()
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", profile.Name, what, diff)
			}
		}
		inSight := map[int]int{nearest: 100, middle: 1500, farthest: 2496}
		expect("objects", outcomeOf(r.run(query(wholeView))).Pixels, inSight)
		expect("primitives", outcomeOf(r.run(query(wholeView, byPrimitive))).Pixels, inSight)
		expect("a corner", outcomeOf(r.run(query(rect(0, 0, 12, 11), reuse))).Pixels, map[int]int{middle: 2, farthest: 130})
		all := map[int]int{nearest: nearest, middle: middle, farthest: farthest}
		expect("through", outcomeOf(r.run(query(wholeView, through, byPrimitive))).Touched, all)
		points := pick.Region{Shape: pick.Batch, Points: []mgl64.Vec2{{25, 26}, {-3, 4}, {60, 2}, {40, 41}}}
		expect("points", outcomeOf(r.run(onDevice(query(points)))).Spots, []string{"2 at 25 26", "3200 at 60 2", "1800 at 40 41"})
	}
}

func TestAStreamAnswersAsOneScriptDoesAtEverySize(t *testing.T) {
	profile := gputest.Discrete
	profile.Limits.TexelCount = 1 << 15
	r := newRig(t, profile)
	r.addOverlapping()
	tries := plan.StreamTries(r.GPU)
	if tries != 3 {
		t.Fatalf("%d tries", tries)
	}
	for name, a := range map[string]ask{
		"a click":  onDevice(query(click)),
		"points":   query(batch(300), within(2, pick.RankDepth)),
		"a circle": query(circle, byPrimitive, reuse),
		"a window": query(circle, window),
		"through":  query(circle, through, byPrimitive),
		"IDs":      picture(plan.IDs),
		"outlines": outlines(0.5),
	} {
		want := outcomeOf(r.run(a))
		for halvings := range tries {
			r.Reading(func() {
				r.Store.Begin(r.oldest)
				r.Store.EvictAll()
			})
			p := r.stream(a, halvings)
			if diff := cmp.Diff(want, outcomeOf(p)); diff != "" || p.Script.Part < 2 {
				t.Errorf("%s, %d halvings, in %d parts (-at once +streamed):\n%.999s", name, halvings, p.Script.Part, diff)
			}
		}
	}
}

func TestAStreamEndsWithThePartThatFails(t *testing.T) {
	r := newRig(t, gpu.Profile{})
	r.addOverlapping()
	failure := errors.New("no more")
	for _, a := range []ask{query(circle, window), outlines(0.5)} {
		for last := range r.stream(a, 0).Script.Part {
			parts := 0
			run := func(s *script.Script) ([]uint32, error) {
				parts++
				if parts > last {
					return nil, failure
				}
				return r.runScript(s)
			}
			r.Reading(func() {
				if err := r.start(a).Stream(r.Store, 0, run); !errors.Is(err, failure) || parts != last+1 {
					t.Errorf("part %d failed, and %d ran: %v", last, parts, err)
				}
			})
		}
	}
}

func TestAnAnswerThatNamesWhatWasNotDrawnIsRefused(t *testing.T) {
	r := newRig(t, gpu.Profile{})
	r.addOverlapping()
	for _, a := range []ask{onDevice(query(click)), query(wholeView), query(circle, through)} {
		p := r.encode(a)
		garbage := slices.Repeat([]uint32{1 << 29}, p.Script.AnswerWords())
		if err := p.Read(garbage); !errors.Is(err, script.ErrGarbage) {
			t.Errorf("%s: %v", passesOf(p), err)
		}
	}
}

func draws(p *plan.Plan) bool { return strings.Contains(passesOf(p), "triangles") }

func TestOneCaptureServesRegionsIDsAndOutlines(t *testing.T) {
	for device, tuning := range tunings {
		r := newRig(t, gpu.Profile{Tuning: tuning})
		r.addOverlapping()
		if first := r.run(outlines(0)); !draws(first) || first.Stats.Reused {
			t.Errorf("%s: the first query has the passes %q, and %+v", device, passesOf(first), first.Stats)
		}
		for want, a := range map[string]ask{
			"count gather": query(circle, reuse), "ids": picture(plan.IDs), "tag spread rgba": outlines(0),
		} {
			if p := r.run(a); passesOf(p) != want || !p.Stats.Reused {
				t.Errorf("%s: got %q and %+v, want %q", device, passesOf(p), p.Stats, want)
			}
		}
		nearOnly := func(q *pick.Query) { q.MaxDistance = 25 }
		for _, a := range []ask{query(circle), query(circle, reuse, subpixel), query(circle, reuse, nearOnly)} {
			if p := r.run(a); !draws(p) || p.Stats.Reused {
				t.Errorf("%s: a query that the capture cannot serve has the passes %q", device, passesOf(p))
			}
		}
	}
}

func TestACaptureThatHasNotRunServesOnlyItsOwnFrame(t *testing.T) {
	r := newRig(t, gpu.Profile{})
	r.addOverlapping()
	region := query(circle, reuse)
	r.frame, r.oldest = 7, 1
	r.encode(region).RecordedInFrame()
	if draws(r.encode(region)) {
		t.Error("the same frame draws the view again")
	}
	for _, r.frame = range []uint64{8, 0} {
		if !draws(r.encode(region)) {
			t.Errorf("frame %d reads what another may never draw", r.frame)
		}
	}
}

func TestAPaneKeepsOneCaptureUnlessQueriesInFlightReadMore(t *testing.T) {
	r := newRig(t, gpu.Profile{Budget: gpu.MinBudget / 2}) // in which each capture is an allocation of its own
	r.addOverlapping()
	distance := 40.0
	drawAnother := func() uint64 {
		distance++
		r.run(func(r *rig, request *plan.Request) {
			picture(plan.IDs)(r, request)
			request.Far = distance
		})
		return r.GPU.Allocated()
	}
	one := drawAnother()
	if again := drawAnother(); again != one {
		t.Errorf("%d bytes, and %d for the next view of the pane", one, again)
	}
	r.oldest = 1
	if two := drawAnother(); two <= one {
		t.Errorf("%d bytes, and %d while the first capture may be read", one, two)
	}
}
