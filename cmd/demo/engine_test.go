package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func cardsEngine(t *testing.T, device *gpu.Device, budget int) *engine {
	t.Helper()
	return engineOf(t, device, loadCards(t), budget)
}

func engineOf(t *testing.T, device *gpu.Device, model *viewer.Model, budget int) *engine {
	t.Helper()
	s := setup{device: device}
	first, err := s.newContent(t.Context(), model, nil)
	check(t, err)
	e, err := newEngine(s, first, scene.Viewport{Width: 200, Height: 150, Scale: 1}, quality{samples: 1, budget: budget}, io.Discard)
	check(t, err)
	t.Cleanup(e.close)
	return e
}

func pixelsOf(t *testing.T, e *engine) []byte {
	t.Helper()
	picture, err := e.snapshot()
	check(t, err)
	return picture.Pix
}

func TestAHeavySceneFillsInToTheSamePicture(t *testing.T) {
	// The device's memory is taken as a discrete GPU's, so that the upload is staged.
	device := gputest.OpenWith(t, gpu.Options{Profile: gpu.Profile{NoUnified: true}})
	sliced := cardsEngine(t, device, 2)
	check(t, sliced.frame(sliced.paint, func() {}))
	if sliced.painter.Finished() {
		t.Error("six triangles were drawn within a budget of two")
	}
	if !bytes.Equal(pixelsOf(t, sliced), pixelsOf(t, cardsEngine(t, device, 100))) {
		t.Error("the picture differs from the one drawn at once")
	}
}

func TestAHoverDoesNotWaitForTheFrame(t *testing.T) {
	e := cardsEngine(t, gputest.Open(t), 100)
	at, _ := e.viewer.View.Project(left)
	e.viewer.Post(viewer.Move(at))
	check(t, e.frame(func(*gpu.Recorder, *renderer.Frame) error {
		if !e.viewer.Cost.OnHost || e.viewer.Hover.Path.String() != "/left" {
			t.Errorf("while recording, the hover is %v, at the cost %+v", e.viewer.Hover, e.viewer.Cost)
		}
		return nil
	}, func() {}))
}

func drop(t *testing.T, o *opener, name, text string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	o.open(path)
}

func finish(t *testing.T, o *opener) {
	t.Helper()
	waitFor(t, "the file to load", func() bool {
		o.poll()
		return !o.busy()
	})
}

func TestDroppedFiles(t *testing.T) {
	const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
	e := cardsEngine(t, gputest.Open(t), 100)
	o, v := &opener{engine: e, loader: newCommand(t.Output(), t.Output()).loader, notef: t.Logf}, e.viewer
	defer o.close()

	drop(t, o, "bad.obj", "v 0 0 0\nf 1 2 9\n")
	finish(t, o)
	if v.Model.Name != "cards.obj" || !strings.Contains(v.Notice, "bad.obj") {
		t.Errorf("after a bad file the model is %s, and the notice %q", v.Model.Name, v.Notice)
	}
	before := pixelsOf(t, e)

	drop(t, o, "good.obj", triangle)
	drop(t, o, "eager.obj", triangle)
	if e.overlay.Loading != "good.obj" || !strings.Contains(v.Notice, "still loading") {
		t.Errorf("loading %q, with the notice %q", e.overlay.Loading, v.Notice)
	}
	finish(t, o)
	if v.Model.Name != "good.obj" || v.Notice != "" || bytes.Equal(before, pixelsOf(t, e)) {
		t.Errorf("after a good file the model is %s, and the notice %q", v.Model.Name, v.Notice)
	}
	v.Post(viewer.Move{90, 90})
	if pixelsOf(t, e); v.Hover == nil || v.Hover.Path.Node().Scene() != v.Model.Scene {
		t.Errorf("the hover is %v, want the new model's triangle", v.Hover)
	}

	// The validation layer reports anything that this leaves on the device.
	drop(t, o, "abandoned.obj", triangle)
}
