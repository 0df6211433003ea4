package scenes

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	list "github.com/vkpick/vkpick/scene/displaylist"
)

// A Network is a square of crates, each of which is a call to the same segment.
type Network struct {
	Scene *scene.Scene
	// Camera looks down on the crates, with one of them in the middle of the view.
	Camera  scene.Camera
	Display *list.Display
}

// NewNetwork makes a network whose root segment has that many calls, and a label for each row.
func NewNetwork(calls int) (*Network, error) {
	const yard, crate = 1, 2
	if calls < 1 || calls > list.DefaultMaxExpanded/5 {
		return nil, fmt.Errorf("a network of %d calls: it may have from 1 to %d", calls, list.DefaultMaxExpanded/5)
	}
	y := &harbourBuilder{}
	y.segment(crate, "crate", y.primitive("box", new(harbourModel).box(harbourTimber, 0, 0, 0, 0.96, 0.5, 0.96)))
	side := squareSide(calls)
	elements := make([]list.Element, 0, 3*calls+side)
	for i := range calls {
		if i%side == 0 {
			elements = append(elements, list.Label(1+i/side))
		}
		place := mgl64.Translate3D(gridOffset(i%side, side), 0, gridOffset(i/side, side))
		elements = append(elements, list.Push(place), list.Call(crate), list.Pop())
	}
	y.segment(yard, "yard", elements...)
	if y.err != nil {
		return nil, y.err
	}
	span, middle := float64(side), mgl64.Vec3{gridOffset((side-1)/2, side), 0.5, gridOffset((side-1)/2, side)}
	eye := middle.Add(mgl64.Vec3{0, 1 + 0.5*span, 0.15 * span})
	n := &Network{Scene: scene.New(), Camera: scene.Camera{Eye: eye, Target: middle}}
	var err error
	n.Display, err = y.network.Show(n.Scene, yard)
	if err != nil {
		return nil, err
	}
	return n, nil
}
