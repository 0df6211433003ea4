package plan_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/scene"
)

func TestMain(m *testing.M) { steptest.Main(m) }

// A rig takes plans through their steps, as the runner does.
type rig struct {
	*steptest.Rig
	captures plan.Captures
	first    scene.Path // what outlines highlights
	frame    uint64     // that queries are recorded in, or 0
	oldest   uint64     // the oldest query that counts as in flight
}

func newRig(t *testing.T, p gpu.Profile) *rig {
	t.Helper()
	r := &rig{Rig: steptest.New(t, p), oldest: math.MaxUint64}
	t.Cleanup(func() { r.captures.Free(math.MaxUint64) })
	return r
}

// An ask fills in a request.
type ask func(*rig, *plan.Request)

func query(region pick.Region, set ...func(*pick.Query)) ask {
	return func(r *rig, request *plan.Request) {
		q := pick.Query{Region: region}
		for _, change := range set {
			change(&q)
		}
		request.Start(&q, r.Aperture.Lens, r.Aperture.Precision)
	}
}

func (r *rig) start(a ask) *plan.Plan {
	p := &plan.Plan{Captures: &r.captures}
	a(r, &p.Request)
	p.Narrow(r.Stage, r.GPU)
	r.captures.Begin(r.Store.Begin(r.oldest), r.oldest, r.frame)
	return p
}

// encode returns a plan whose script is written, and has not run.
func (r *rig) encode(a ask) (p *plan.Plan) {
	r.Helper()
	r.Reading(func() {
		p = r.start(a)
		r.Check(p.Encode(r.Store))
	})
	return p
}

func (r *rig) runScript(s *script.Script) ([]uint32, error) {
	if err := r.Slot.Submit(s); err != nil {
		return nil, err
	}
	if _, err := r.Slot.Wait(gpu.Forever); err != nil {
		return nil, err
	}
	words, _, err := r.Slot.Read()
	return words, err
}

// run returns a plan that has been answered at once.
func (r *rig) run(a ask) *plan.Plan {
	r.Helper()
	p := r.encode(a)
	if p.Script.Empty() {
		r.Check(p.Read(nil))
		return p
	}
	words, err := r.runScript(&p.Script)
	r.Check(err)
	p.Delivery.Commit()
	r.Check(p.Read(words))
	return p
}

// stream returns a plan that has been answered in parts.
func (r *rig) stream(a ask, halvings int) (p *plan.Plan) {
	r.Helper()
	r.Reading(func() {
		p = r.start(a)
		r.Check(p.Stream(r.Store, halvings, r.runScript))
	})
	return p
}

// passesOf lists the shaders of a script. One that runs several times in a row is named once.
func passesOf(p *plan.Plan) string { return strings.Join(slices.Compact(p.Script.Names()), " ") }
