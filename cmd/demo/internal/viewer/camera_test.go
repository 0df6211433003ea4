package viewer_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
)

// centre is the middle of the cards' bounds, and middle that of the window.
var centre, middle = mgl64.Vec3{0, 0, -0.1}, mgl64.Vec2{200, 150}

func (r *rig) shows(what string, p mgl64.Vec3, want mgl64.Vec2) {
	r.Helper()
	if got := r.at(p); !(got.Sub(want).Len() < 0.01) {
		r.Errorf("%s: %v is at %v, want %v", what, p, got, want)
	}
}

func (r *rig) eye() mgl64.Vec3 {
	eye, _ := r.View.Ray(0, 0)
	return eye
}

func TestOrbitKeepsTheTargetAndItsDistance(t *testing.T) {
	r := newRig(t)
	for _, script := range []string{"orbit:100,100,160,110", "orbit:0,0,0,9000"} {
		before := r.eye()
		r.do(script)
		r.shows(script, centre, middle)
		if after := r.eye(); after.Sub(before).Len() < 1 || math.Abs(after.Sub(centre).Len()-before.Sub(centre).Len()) > 1e-6 {
			t.Errorf("%s: the eye went from %v to %v", script, before, after)
		}
	}
}

func TestPanFollowsTheCursor(t *testing.T) {
	r := newRig(t)
	r.do("pan:10,10,40,30 shift+orbit:10,10,20,10")
	r.shows("pan", centre, middle.Add(mgl64.Vec2{40, 20}))
}

func TestZoomKeepsWhatIsUnderTheCursor(t *testing.T) {
	r := newRig(t)
	at, distance := r.at(right), r.eye().Sub(right).Len()
	r.do("hover:%v", right)
	r.do("zoom:4")
	r.shows("zoom", right, at)
	if share := r.eye().Sub(right).Len() / distance; share < 0.4 || share > 0.6 {
		t.Errorf("four notches leave %g of the distance, want about half", share)
	}
	r.do("zoom:1e9")
	r.shows("endless zoom", right, at)
}

func TestFrameCentresTheSelectionOrGoesHome(t *testing.T) {
	r := newRig(t)
	home := r.at(right)
	r.do("click:%v f", right)
	r.shows("an object", right, middle)
	r.do("4 click:%v f", mgl64.Vec3{3, 1, 0})
	r.shows("a vertex", mgl64.Vec3{3, 1, 0}, middle)
	r.do("click:1,1 f")
	r.shows("nothing", right, home)
}

func TestResizeKeepsTheCentreAndIgnoresAnEmptyWindow(t *testing.T) {
	r := newRig(t)
	r.Post(viewer.Resize{Width: 1200, Height: 600, Scale: 2})
	r.Post(viewer.Resize{})
	r.do("")
	r.shows("in window units", centre, mgl64.Vec2{300, 150})
	r.want("a click", r.do("click:%v", right), "/right")
}
