package viewer_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// captureRig shows a wall of two splats. A floater, with the number 12, wholly hides the one with the number 11.
func captureRig(t *testing.T) *rig {
	s := scene.New()
	must(s.Add(scene.Spec{Name: "capture", Mesh: must(scene.NewMesh(scene.Part{
		Shape: scene.Splats, Positions: []mgl32.Vec3{{2, 0, 0}, {-2, 0, 0}, {-2, 0, 0.1}}, Numbers: []uint32{10, 11, 12},
		Scales:     []mgl32.Vec3{{0.1, 0.1, 0}, {0.05, 0.05, 0}, {0.2, 0.2, 0}},
		FeatureIDs: []scene.FeatureIDSet{{Label: "class", IDs: []uint32{5, 6, 5}}},
	}))}))
	return rigOf(t, must(viewer.FileModel("capture", &load.Model{Scene: s, Up: mgl64.Vec3{0, 1, 0}, FeatureLabels: []string{"class"}})))
}

func TestALassoOrABrushTakesTheFrontOfACaptureToHideIt(t *testing.T) {
	r := captureRig(t)
	r.want("the summary", r.Model.Summary, "1 object, 3 splats")
	corners := []mgl64.Vec3{{-1, -1, 0}, {-3, -1, 0}, {-3, 1, 0}, {-1, 1, 0}}
	r.want("a lasso", r.do("l drag:%v,%v,%v,%v", corners...), "/capture point 12")
	r.want("the next layer", r.do("v b click:%v", left), "/capture point 11")
	r.want("all but one hidden", r.do("v b click:%v click:%v", left, right), "/capture point 10")
	r.want("all hidden", r.do("v click:%v", right), "")
	r.want("undone twice", r.do("z z click:%v click:%v", left, right), "/capture point 11; /capture point 10")
	r.want("undone", r.do("z click:%v", left), "/capture point 12")
	r.want("the whole cloud", r.do("8 click:%v v click:%v z", right, left), "/capture")
	r.want("a class", r.do("6 click:%v v 6 8 click:%v click:%v", right, right, left), `/capture feature ID 5 of "class"; /capture point 11`)
	r.want("the notice", r.Notice, "")
}

func TestAModelStandsOnEachAxisInTurn(t *testing.T) {
	r := newRig(t)
	for _, up := range []mgl64.Vec3{{0, -1, 0}, {0, 0, 1}, {0, 1, 0}} {
		r.do("y orbit:100,100,170,110")
		middle := r.Model.Focus.Min.Add(r.Model.Focus.Max).Mul(0.5)
		rise := r.at(middle.Add(up)).Sub(r.at(middle))
		r.want(fmt.Sprint(up, " on screen"), fmt.Sprintf("%.2f", rise.Normalize().Y()), "-1.00")
	}
}
