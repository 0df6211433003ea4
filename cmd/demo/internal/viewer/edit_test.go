package viewer_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/interact"
)

func TestTheGizmoMovesTheSelectionAndUndoPutsItBack(t *testing.T) {
	r := newRig(t)
	r.do("click:%v g", right)
	handles, _ := r.Handles()
	onArrow := mgl64.TransformCoordinate(mgl64.Vec3{60, 0, 0}, must(handles[1].Path.TransformIn(r.View)))
	r.want("a click on the gizmo", r.do("click:%v", onArrow), "")
	r.do("drag:%v,%v", onArrow, onArrow.Add(mgl64.Vec3{0, 0.5, 0}))
	card := must(r.Model.Scene.Lookup("/right"))
	if at := must(card.Transform()).Col(3); at.X() != 2 || math.Abs(at.Y()-0.5) > 0.01 || at.Z() != 0 {
		t.Errorf("the card is at %v", at)
	}
	r.do("z drag:399,299,1,1")
	r.want("a region round all, gizmo included", r.selected(), "/pair/left; /right")
	r.want("undone", fmt.Sprint(must(card.Transform()).Col(3)), "[2 0 0 1]")
}

func TestHidingAndIsolating(t *testing.T) {
	r := newRig(t)
	r.want("hidden, and undone", r.do("click:%v v click:%v z click:%v", left, left, left), "/pair/left; /pair/behind; /pair/left")
	r.want("isolated", r.do("u o click:%v click:%v o click:%v", right, left, right), "/pair; /pair/left; /right")
	r.want("nothing isolated", r.do("click:1,1 o click:%v o click:%v", left, right), "/right")
	r.do("z")
	r.want("the notice", r.Notice, "there is nothing to undo")
}

func TestARegionIsPreviewedFromKeptIDs(t *testing.T) {
	r := newRig(t)
	r.Post(viewer.Move{399, 299})
	r.Post(viewer.Press{Button: interact.Left})
	for i, x := range []float64{r.at(right).X(), 1} {
		r.Post(viewer.Move{x, 1})
		if r.do(""); r.Preview.Len() != i+1 || r.Cost.Reused != (i > 0) || r.selected() != "" {
			t.Errorf("step %d previews %d objects, at %+v", i, r.Preview.Len(), r.Cost)
		}
	}
}
