package scene_test

import (
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func TestAPinholeProjectsAsItsMatricesSay(t *testing.T) {
	pose := mgl64.Translate3D(1, -2, 9).Mul4(mgl64.HomogRotate3D(0.7, mgl64.Vec3{1, 2, 2}.Normalize()))
	c := scene.Pinhole{Fx: 500, Fy: 450, Cx: 300, Cy: 260.25, Skew: 3, WorldToCamera: pose}
	view, err := c.View(scene.Viewport{Width: 640, Height: 480})
	if err != nil {
		t.Fatal(err)
	}
	for _, world := range []mgl64.Vec3{{}, {1, 2, 3}, {-4, 0.5, 1}} {
		x, y, z := mgl64.TransformCoordinate(world, pose).Elem()
		want := mgl64.Vec2{(c.Fx*x+c.Skew*y)/z + c.Cx + 0.5, c.Fy*y/z + c.Cy + 0.5}
		if got, ahead := view.Project(world); !ahead || got.Sub(want).Len() > 1e-9 {
			t.Errorf("%v falls on %v, want %v", world, got, want)
		}
	}
}

func TestAWrongPinholeSaysWhatIsWrong(t *testing.T) {
	moved := mgl64.Translate3D(1, 2, 3)
	for want, c := range map[string]scene.Pinhole{
		"NaN":              {Fx: 1, Fy: 1, Cx: math.NaN(), WorldToCamera: moved},
		"must be positive": {Fx: 1, Fy: -1, WorldToCamera: moved},
		"all zeros":        {Fx: 1, Fy: 1},
		"transposed":       {Fx: 1, Fy: 1, WorldToCamera: moved.Transpose()},
		"singular":         {Fx: 1, Fy: 1, WorldToCamera: mgl64.Scale3D(1, 0, 1)},
	} {
		if _, err := c.View(scene.Viewport{Width: 4, Height: 4}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
