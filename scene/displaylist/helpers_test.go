package displaylist_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	list "github.com/vkpick/vkpick/scene/displaylist"
)

// tile is the unit square round the origin.
var tile, _ = scene.NewMesh(scene.Part{
	Positions: []mgl32.Vec3{{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0}}, Indices: []uint32{0, 1, 2, 0, 2, 3},
})

func noError(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// overhead looks down z at 100 by 100 units round (x, 0), with a pixel for each.
func overhead(x float64) scene.View {
	v, _ := scene.Camera{Eye: mgl64.Vec3{x, 0, 100}, Target: mgl64.Vec3{x, 0, 0}, Ortho: 100, Far: 200}.View(scene.Viewport{Width: 100, Height: 100})
	return v
}

// show makes segments 1, 2 and so on, and shows the first.
func show(t testing.TB, segments ...[]list.Element) (*list.Network, *list.Display) {
	t.Helper()
	n := new(list.Network)
	for i, elements := range segments {
		noError(t, n.Segment(i+1).Append(elements...))
	}
	d, err := n.Show(scene.New(), 1)
	noError(t, err)
	return n, d
}

func drawn(t testing.TB, d *list.Display) []scene.Object {
	t.Helper()
	objects, err := d.Scene().AppendObjects(nil)
	noError(t, err)
	return objects
}

// draws checks the scene path and the rows of each object.
func draws(t *testing.T, d *list.Display, want ...string) {
	t.Helper()
	var got []string
	for _, o := range drawn(t, d) {
		got = append(got, fmt.Sprint(o.Path, d.Rows(o.Path)))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("drew %q, want %q", got, want)
	}
}
