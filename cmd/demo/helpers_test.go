package main

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

const (
	cards = "testdata/cards.obj"
	// asDemo makes the test binary be the demo.
	asDemo = "VKPICK_TEST_AS_DEMO"
	// testTimeout bounds each wait. It is only ever reached by a test that fails.
	testTimeout = 2 * time.Minute
)

// The middles of the cards in front.
var left, right = mgl64.Vec3{-2, 0, 0}, mgl64.Vec3{2, 0, 0}

func TestMain(m *testing.M) {
	if os.Getenv(asDemo) != "" {
		main()
	}
	m.Run()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func validated(args ...string) []string {
	if gputest.Validating() {
		return append(args, "-validate")
	}
	return args
}

func waitFor(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(testTimeout); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func loadCards(t *testing.T) *viewer.Model {
	t.Helper()
	file, err := load.File(cards, load.Options{})
	check(t, err)
	model, err := viewer.NewModel(cards, file.Scene)
	check(t, err)
	return model
}

// A locator says where the demo shows points of a model.
type locator struct{ *viewer.Viewer }

func locate(t *testing.T, model *viewer.Model, width, height int) locator {
	t.Helper()
	v, err := viewer.New(model, scene.Viewport{Width: width, Height: height}, io.Discard)
	check(t, err)
	return locator{v}
}

func (l locator) pixel(p mgl64.Vec3) image.Point {
	at, _ := l.View.Project(p)
	return image.Pt(int(at.X()), int(at.Y()))
}

func (l locator) step(verb string, p mgl64.Vec3) string {
	return fmt.Sprintf("%s:%d,%d ", verb, l.pixel(p).X, l.pixel(p).Y)
}

// warmth is how much more red than blue a colour has. A selection is warm, and a hover cold.
func warmth(c color.Color) int {
	r, _, b, _ := c.RGBA()
	return int(r>>8) - int(b>>8)
}
