package viewer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// The middles of the cards in front. /pair/behind is hidden by /pair/left.
var left, right = mgl64.Vec3{-2, 0, 0}, mgl64.Vec3{2, 0, 0}

// A rig is a viewer of three square cards, and a renderer that answers it.
type rig struct {
	*testing.T
	*viewer.Viewer
	picker *renderer.Renderer
	out    strings.Builder
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRig(t *testing.T) *rig {
	card := must(scene.NewMesh(scene.Part{
		Shape: scene.Polygons, Corners: []uint32{4}, Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
	}))
	s := scene.New()
	pair := must(s.Add(scene.Spec{Name: "pair", Transform: mgl64.Translate3D(left.Elem())}))
	must(pair.Add(scene.Spec{Name: "left", Mesh: card}))
	must(pair.Add(scene.Spec{Name: "behind", Mesh: card, Transform: mgl64.Translate3D(0, 0, -0.2).Mul4(mgl64.Scale3D(0.6, 0.6, 1))}))
	must(s.Add(scene.Spec{Name: "right", Mesh: card, Transform: mgl64.Translate3D(right.Elem())}))
	return rigOf(t, must(viewer.NewModel("cards", s)))
}

func rigOf(t *testing.T, m *viewer.Model) *rig {
	r := &rig{T: t, picker: must(renderer.New(m.Scene, renderer.Options{Validate: gputest.Validate(t)}))}
	r.Viewer = must(viewer.New(m, scene.Viewport{Width: 400, Height: 300}, &r.out))
	t.Cleanup(func() {
		if err := r.picker.Close(); err != nil {
			t.Error(err)
		}
	})
	return r
}

// do plays a script, in which each %v is where a point is shown. It returns the lines printed.
func (r *rig) do(script string, points ...mgl64.Vec3) string {
	r.out.Reset()
	for _, p := range points {
		script = strings.Replace(script, "%v", fmt.Sprintf("%g,%g", r.at(p).X(), r.at(p).Y()), 1)
	}
	for _, event := range must(viewer.ParseScript(script)) {
		r.Post(event)
	}
	for r.HasQuestions() {
		for _, q := range r.Questions() {
			result, err := r.picker.Select(q.View, q.Query)
			q.Answer(result, 0, err)
		}
	}
	return strings.ReplaceAll(strings.TrimSpace(r.out.String()), "\n", "; ")
}

func (r *rig) at(p mgl64.Vec3) mgl64.Vec2 {
	at, _ := r.View.Project(p)
	return at
}

func (r *rig) selected() string {
	var names []string
	for e := range r.Selection.All() {
		names = append(names, e.String())
	}
	slices.Sort(names)
	return strings.Join(names, "; ")
}

func (r *rig) want(what, got, want string) {
	r.Helper()
	if got != want {
		r.Errorf("%s: got %q, want %q", what, got, want)
	}
}
