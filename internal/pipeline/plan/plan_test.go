package plan_test

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/scene"
)

func TestMain(m *testing.M) { steptest.Main(m) }

func TestEachQueryHasItsOwnPasses(t *testing.T) {
	const small, large = "cull triangles32 ", "cull triangles32 large sort face merge "
	click := []image.Point{{33, 33}}
	fine, coarse := steptest.Sheet(32, 0, 64, 10), steptest.Sheet(1, 0, 70, 10)
	for name, c := range map[string]struct {
		part scene.Part
		ask  func(*plan.Request)
		want string
	}{
		"a click":          {fine, func(q *plan.Request) { q.Form, q.Points = plan.Spots, click }, "face probe"},
		"a miss":           {steptest.Sheet(1, 0, 9, 10), func(q *plan.Request) { q.Form, q.Points = plan.Spots, click }, ""},
		"a radius in vain": {coarse, func(q *plan.Request) { q.Form, q.Points, q.Radius = plan.Spots, click, 4 }, "face probe"},
		"a snap": {coarse, func(q *plan.Request) {
			q.Form, q.Points, q.Radius, q.Rank, q.Target = plan.Spots, click, 4, geom.BySnap, geom.TargetAny
		}, "face merge thin merge best"},
		"a crowded click": {fine, func(q *plan.Request) { q.Form, q.Points, q.Radius, q.Rank = plan.Spots, click, 20, geom.ByDepth }, small + "best"},
		"small faces":     {fine, func(*plan.Request) {}, small + "count gather"},
		"large faces":     {coarse, func(*plan.Request) {}, large + "count gather"},
		"through":         {coarse, func(q *plan.Request) { q.Through = true }, "cull glance through collect"},
		"a window":        {fine, func(q *plan.Request) { q.Window = true }, small + "count gather cull glance through collect"},
		"subpixel":        {fine, func(q *plan.Request) { q.Subpixel = true }, small + "count gather pyramid cull glance subpixel collect"},
	} {
		r := steptest.New(t, gpu.Profile{Tuning: gpu.CPUTuning, NoInt64Atomics: true})
		r.Add(c.part)
		p := plan.Plan{Request: plan.Request{Aperture: r.Aperture, Filter: r.Filter, Form: plan.Area}}
		c.ask(&p.Request)
		r.Reading(func() {
			p.Narrow(r.Stage, r.GPU)
			r.Store.Begin(math.MaxUint64)
			r.Check(p.Encode(r.Store))
		})
		if got := strings.Join(slices.Compact(p.Script.Names()), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
