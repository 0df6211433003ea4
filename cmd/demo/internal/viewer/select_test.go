package viewer_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/scene"
)

func TestClicksStepBehindAndRoundAgain(t *testing.T) {
	r := newRig(t)
	r.want("three clicks", r.do("click:%v click:%v click:%v", left, left, left), "/pair/left; /pair/behind; /pair/left")
	r.want("a click elsewhere on the card", r.do("click:%v", left.Add(mgl64.Vec3{0.3, 0, 0})), "/pair/left")
	r.do("click:1,1")
	r.want("a miss", r.selected(), "")
}

func TestShiftAddsAndCtrlRemoves(t *testing.T) {
	r := newRig(t)
	r.do("click:%v shift+click:%v shift+click:1,1", left, right)
	r.want("shift", r.selected(), "/pair/left; /right")
	r.want("ctrl, twice", r.do("ctrl+click:%v ctrl+click:%v", left, left), "removed /pair/left")
	r.want("what stays", r.selected(), "/right")
}

func TestUpGoesFromElementToObjectToGroup(t *testing.T) {
	r := newRig(t)
	r.want("steps", r.do("2 click:%v u u u", left), "/pair/left face 0; /pair/left; /pair; /pair")
	for _, o := range must(r.Model.Scene.AppendObjects(nil)) {
		if got, want := r.Selection.Covers(scene.Item{Path: o.Path}), o.Path.Name() != "right"; got != want {
			t.Errorf("%v is held: %v, want %v", o.Path, got, want)
		}
	}
	r.want("ctrl on a member", r.do("1 ctrl+click:%v", left), "removed /pair/left")
}

func TestDirectionChoosesWindowOrCrossing(t *testing.T) {
	r := newRig(t)
	x := r.at(right).X() // each region holds the pair, and half of the right card
	for _, c := range []struct{ script, want string }{
		{"drag:1,1,%[1]g,299", "/pair/left"},
		{"drag:%[1]g,299,1,1", "/pair/left; /right"},
		{"t drag:1,1,%[1]g,299", "/pair/behind; /pair/left"},
		{"l drag:1,1,%[1]g,1,%[1]g,299,0,299", "/pair/behind; /pair/left"},
		{"t drag:%[1]g,1,1,1,1,299,%[1]g,299", "/pair/left; /right"},
	} {
		r.do(fmt.Sprintf(c.script, x))
		r.want(c.script, r.selected(), c.want)
	}
}

func TestAShakyClickIsNoDrag(t *testing.T) {
	r := newRig(t)
	r.want("three pixels to the right", r.do("drag:%v,%v", right, right.Add(mgl64.Vec3{0.03, 0, 0})), "/right")
}

func TestTargetsReachNearbyEdgesAndVertices(t *testing.T) {
	r := newRig(t)
	r.want("edge", r.do("3 click:%v", mgl64.Vec3{2, -0.95, 0}), "/right edge 0")
	r.want("vertex", r.do("4 click:%v", mgl64.Vec3{2.95, 0.95, 0}), "/right vertex 2")
}

func TestRulerSnapsToMidpoints(t *testing.T) {
	r := newRig(t)
	r.want("a side to its corner", r.do("m click:%v click:%v", mgl64.Vec3{2.03, -0.97, 0}, mgl64.Vec3{2.97, 0.97, 0}), "distance 2.23607 (x 1, y 2, z 0)")
}

func TestModesPickFeaturesUntilTrianglesAreAskedFor(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		keys   string
		crease float64
	}{{"2", scene.DefaultCrease}, {"5", 0}} {
		if r.do(c.keys+" hover:%v", right); r.Hover == nil || r.Hover.Kind != scene.KindFace || r.Hover.Crease != c.crease {
			t.Errorf("after %s the hover is %+v", c.keys, r.Hover)
		}
	}
}

func TestRulerSnapsToCorners(t *testing.T) {
	r := newRig(t)
	r.want("a diagonal", r.do("m click:%v click:1,1 click:%v", mgl64.Vec3{1.05, -0.95, 0}, mgl64.Vec3{2.95, 0.95, 0}), "distance 2.82843 (x 2, y 2, z 0)")
	if r.do("click:%v", left); len(r.Ruler) != 1 || r.selected() != "" {
		t.Errorf("after a third click the ruler is %v, and the selection %q", r.Ruler, r.selected())
	}
}

func TestSectionMovesAndTurnsOff(t *testing.T) {
	r := newRig(t)
	near := mgl64.Vec3{1.1, 0, 0}
	r.want("cut at x = 0", r.do("x click:%v", near), "")
	r.want("drawn back", r.do(", , , , , , , , , , , , , , , , , , , , click:%v click:%v", near, mgl64.Vec3{2.9, 0, 0}), "/right")
	r.want("beyond it", r.selected(), "")
	if r.do("x x x"); r.Section.On() {
		t.Errorf("the plane is still %+v", r.Section)
	}
}

func TestHoverFollowsTheCursorAndThenRests(t *testing.T) {
	r := newRig(t)
	r.do("hover:%v", right)
	r.want("hover", r.Hover.Path.String(), "/right")
	r.Post(viewer.Leave{})
	if r.do(""); r.Hover != nil || !r.Changed() {
		t.Errorf("after leaving, the hover is %v", r.Hover)
	}
	r.Shown()
	if r.do("hover:1,1 hover:2,2"); r.Changed() || r.Moving() {
		t.Error("a move over nothing asks for a new picture")
	}
}

func TestEscapeQuitsAndCapitalsCount(t *testing.T) {
	r := newRig(t)
	r.Post(viewer.Key('T'))
	r.Post(viewer.Key('§'))
	r.Post(viewer.Escape)
	if r.do(""); !r.Quit || r.Modes != (viewer.Modes{Through: true}) {
		t.Errorf("quit: %v, modes: %+v", r.Quit, r.Modes)
	}
}

func TestBadScripts(t *testing.T) {
	for _, script := range []string{"q", "click", "click:1", "click:1,NaN", "hover:1,2,3", "drag:1,2", "drag:1,2,3,4,5", "zoom:", "spin:1,2"} {
		if _, err := viewer.ParseScript("1 " + script); err == nil {
			t.Errorf("%q is accepted", script)
		}
	}
}

func TestAScriptMayBeInAnyLetterCase(t *testing.T) {
	const script = "shift+click:1,2 ctrl+drag:1,2,3,4 zoom:2"
	got, err := viewer.ParseScript(strings.ToUpper(script))
	if want := must(viewer.ParseScript(script)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestAModelWithIdentitiesSelectsByGroup(t *testing.T) {
	r := newRig(t)
	if err := must(r.Model.Scene.Lookup("/pair")).Node().SetIdentity("a pair"); err != nil {
		t.Fatal(err)
	}
	if err := r.Show(must(viewer.NewModel("cards", r.Model.Scene))); err != nil {
		t.Fatal(err)
	}
	r.want("two clicks", r.do("click:%v click:%v", left, left), "/pair; /pair")
	r.want("what is in no group", r.do("click:%v", right), "/right")
	r.want("a crossing", r.do("drag:%v,1,1", left), "/pair")
	r.want("a face", r.do("2 click:%v", left), "/pair/left face 0")
	r.want("by member", r.do("1 7 click:%v", left), "/pair/left")
}

func TestTheBrushTakesWhatItPassesOver(t *testing.T) {
	r := newRig(t)
	beside := right.Add(mgl64.Vec3{-1.1, 0, 0})
	r.want("a dab beside a card", r.do("b click:%v", beside), "/right")
	r.want("a smaller dab", r.do("[ [ [ [ [ [ [ [ [ [ click:%v", beside), "")
	r.do("drag:%v,%v", left, right)
	r.want("a stroke to the right", r.selected(), "/pair/left; /right")
	r.want("a stroke round a card", r.do("drag:200,1,399,1,399,299,200,299"), "")
	r.do("t drag:%v,1,1", left)
	r.want("through", r.selected(), "/pair/behind; /pair/left")
}

func TestTheGapBetweenTwoSelectedThingsFollowsThem(t *testing.T) {
	r := newRig(t)
	r.want("two cards", r.do("d click:%v shift+click:%v", left, right), "/pair/left; /right; apart, distance 2 (x 2, y 0, z 0)")
	if err := must(r.Model.Scene.Lookup("/right")).SetTransform(mgl64.Translate3D(3, 0, 4)); err != nil {
		t.Fatal(err)
	}
	if printed := r.do("hover:1,1"); printed != "" || r.Gap.Distance != 5 {
		t.Errorf("after a move the gap is %g, and %q is printed", r.Gap.Distance, printed)
	}
	if r.do("click:1,1"); r.Gap != nil {
		t.Error("the gap outlasts the selection")
	}
}
