package scene_test

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// must is for steps that only set a test up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func succeeds(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func fails(t *testing.T, err error, says ...string) {
	t.Helper()
	for _, want := range says {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should say %s", err, want)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func near(t *testing.T, got, want mgl64.Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() < 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func squarePart() scene.Part {
	return scene.Part{Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, Indices: []uint32{0, 1, 2, 0, 2, 3}}
}

var square = must(scene.NewMesh(squarePart()))

// shows checks the paths of the objects that are drawn.
func shows(t *testing.T, s *scene.Scene, want string) []scene.Object {
	t.Helper()
	objects, err := s.AppendObjects(nil)
	var paths []string
	for _, o := range objects {
		paths = append(paths, o.Path.String())
	}
	if got := strings.Join(paths, " "); err != nil || got != want {
		t.Fatalf("the scene shows %q, %v; want %q", got, err, want)
	}
	return objects
}

func origin(m mgl64.Mat4) mgl64.Vec3 { return m.Col(3).Vec3() }
