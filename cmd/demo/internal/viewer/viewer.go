package viewer

import (
	"io"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// Modes are what the keys switch.
type Modes struct {
	// Target is TargetDrawn for whole objects.
	Target scene.Target
	// Triangles, Members and Points pick those in place of features, groups and clouds.
	Triangles, FeatureIDs, Members, Points, Through bool
	Lasso, Brush, Measuring, ShowsGap, Moves        bool
	FalseColour, Paused, Bare, Help                 bool

	brushSteps int // by which the brush is larger than at first
}

// A Viewer is the state of the demo. Others only read its fields.
type Viewer struct {
	Modes
	Model   *Model
	View    scene.View
	Time    float64 // of the harbour or the clip, in seconds
	Section Section
	// Cursor is in window coordinates.
	Cursor mgl64.Vec2
	// Hover is what is under the cursor, and Picked what the last click selected. Either may be nil.
	Hover, Picked *renderer.Hit
	Selection     interact.Selection
	// Selected describes the selection, or is empty.
	Selected string
	// Region is the rectangle, lasso or stroke that is being dragged, and Preview what it would select. Either may be nil.
	Region  *interact.Region
	Preview *scene.Set
	// Isolated says that only what was selected is shown.
	Isolated bool
	// Ruler holds the ends of a measurement, so far.
	Ruler []mgl64.Vec3
	// Gap is the nearest pair of the two things that are selected, or nil.
	Gap *renderer.Hit
	// Cost is that of the latest pick.
	Cost Cost
	// Notice is a fault to show until the next click or key.
	Notice string
	Quit   bool

	out      io.Writer
	camera   scene.Camera
	viewport scene.Viewport
	events   []Event
	asked    *Question
	pointer  *interact.Pointer[renderer.Hit]
	gizmo    gizmo
	gap      gapState
	undos    []func() error
	pickedAt mgl64.Vec2

	askAgain, previewStale, changed bool
}

// New returns a viewer of a model, which prints what is selected to out.
func New(m *Model, viewport scene.Viewport, out io.Writer) (*Viewer, error) {
	v := &Viewer{out: out, viewport: viewport}
	v.startPointer()
	return v, v.Show(m)
}

// Show replaces the model, and keeps the modes, except that Points is on just for a cloud.
func (v *Viewer) Show(m *Model) error {
	camera := withDepthRange(m.home(v.viewport))
	view, err := camera.View(v.viewport)
	if err != nil {
		return err
	}
	v.pointer.Cancel()
	v.pointer.Forget()
	v.gizmo.release(v.pointer)
	*v = Viewer{
		Modes: v.Modes, Model: m, View: view, Cursor: v.Cursor,
		out: v.out, camera: camera, viewport: v.viewport, events: v.events, pointer: v.pointer,
	}
	v.Points = m.cloud
	v.touch()
	return nil
}

// Post queues an event. [Viewer.Questions] acts on it.
func (v *Viewer) Post(e Event) { v.events = append(v.events, e) }

// Fail shows a fault.
func (v *Viewer) Fail(err error) { v.Notice, v.changed = err.Error(), true }

// HasQuestions reports whether [Viewer.Questions] has anything to do.
func (v *Viewer) HasQuestions() bool { return len(v.events) > 0 || v.askAgain || v.asked != nil }

// Changed reports whether there is anything new to show since [Viewer.Shown].
func (v *Viewer) Changed() bool { return v.changed }

// Shown says that the state has been drawn.
func (v *Viewer) Shown() { v.changed = false }

// touch notes a change that may have put something else under the cursor.
func (v *Viewer) touch() {
	v.changed, v.askAgain = true, true
	v.pointer.Refresh()
}
