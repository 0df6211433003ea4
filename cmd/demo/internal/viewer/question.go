package viewer

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// How far a pick reaches from the cursor, in window units.
const (
	thinRadius = 4
	snapRadius = 10
)

// A Cost is the time that a pick took.
type Cost struct {
	Host, Device time.Duration
	// Reused says that the answer came from IDs that the renderer had kept.
	Reused bool
	// OnHost says that the device had no part in it.
	OnHost bool
}

// A Question is a query whose answer the viewer wants.
type Question struct {
	View  scene.View
	Query renderer.Query

	viewer *Viewer
	use    func(*renderer.Result)
	hover  bool
}

// Questions acts on the queued events, up to the first that needs an answer, and returns what it
// wants to know. Answer each before calling it again: that keeps a key from overtaking a click.
func (v *Viewer) Questions() (questions []*Question) {
	for v.follow(); len(v.events) > 0 && v.asked == nil && !v.pointer.Waiting(); v.follow() {
		v.events[0].apply(v)
		v.events = v.events[1:]
	}
	for _, ask := range v.pointer.Questions() {
		q := v.pointQuery(ask.At)
		q.Through = ask.Through && q.Snap == nil
		q.Reuse = ask.Hover
		answer := func(r *renderer.Result) { ask.Answer(r.Hits()) }
		questions = append(questions, &Question{View: v.View, Query: q, viewer: v, use: answer, hover: ask.Hover})
	}
	if v.previewStale {
		preview := func(r *renderer.Result) { v.Preview = r.Set() }
		questions = append(questions, &Question{View: v.View, Query: v.previewQuery(), viewer: v, use: preview})
	}
	if gap := v.gapQuestion(); gap != nil {
		questions = append(questions, gap)
	}
	if v.asked != nil {
		questions = append(questions, v.asked)
	}
	v.asked = nil
	v.previewStale = false
	v.askAgain = len(questions) > 0
	return questions
}

// Answer gives the viewer the outcome of the query, and the time that the host spent on it.
func (q *Question) Answer(result *renderer.Result, host time.Duration, err error) {
	v := q.viewer
	if stats := result.Stats(); err != nil {
		v.Fail(err)
	} else if !q.hover || result.Len() > 0 {
		device := stats.Upload + stats.DeviceCull + stats.Draw + stats.Reduce + stats.Through
		v.Cost = Cost{host, device, stats.Reused, stats.OnHost}
		v.changed = true
	}
	q.use(result)
	v.follow()
}

func (v *Viewer) ask(q renderer.Query, use func(*renderer.Result)) {
	v.asked = &Question{View: v.View, Query: q, viewer: v, use: use}
}

// configure makes a query find what the modes ask for, among what the demo draws.
func (v *Viewer) configure(q renderer.Query) renderer.Query {
	q.Target = v.Target
	q.ByPrimitive = v.Target != scene.TargetDrawn || v.takesPoints()
	q.ByFeatureID = v.takesFeatureIDs()
	q.ByGroup = v.takesGroups()
	q.Mask = modelMask
	q.Clip = v.Section.Planes()
	q.Caps = true
	if !v.Triangles {
		q.Crease = scene.DefaultCrease
	}
	// The beam is light: it has no edge or corner to see.
	q.SkipTranslucent = v.Model.Harbour != nil && (q.ByPrimitive || v.Measuring)
	return q
}

// pointQuery serves both hover and click, so that a click takes what is highlighted.
func (v *Viewer) pointQuery(at mgl64.Vec2) renderer.Query {
	q := v.configure(renderer.At(at.Elem()))
	q.Mask |= gizmoMask
	switch {
	case v.Measuring && !v.Triangles:
		q.Snap = firstSnaps
		q.Radius = snapRadius
		if len(v.Ruler) == 1 {
			q.Snap = secondSnaps
			q.From = v.Ruler[0]
		}
	case v.Measuring:
		q.Target = scene.TargetAny
		q.Rank = renderer.RankSnap
		q.Radius = snapRadius
	case v.Target == scene.TargetEdge || v.Target == scene.TargetVertex:
		q.Radius = snapRadius
	case v.Model.Thin:
		q.Radius = thinRadius
	}
	return q
}
