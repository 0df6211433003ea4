package renderer_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A throng is enough small objects to fill the trees of masks and of pivots, and to have edits refit and rebuild them.
type throng struct {
	*dice
	*rig
	pivots bool // some objects follow the view
	labels bool // nearly all face the eye and keep their size
	speck  *scene.Mesh
}

var throngMasks = []uint64{1, 1, 1, 1, 1, 1, 2, 1 << 62, 1 << 63}

func (c throng) add() {
	spec := scene.Spec{Name: fmt.Sprint("n", len(c.nodes)), Mesh: c.speck, Transform: c.placement(3)}
	spec.Mask, spec.Blocks = anyOf(c.dice, throngMasks...), c.oneIn(9)
	if c.pivots {
		spec.FacesEye, spec.ScreenSized = !c.oneIn(3), c.oneIn(3)
	}
	if c.labels && !c.oneIn(20) {
		spec.FacesEye, spec.ScreenSized = true, true
	}
	if spec.ScreenSized {
		spec.Transform = spec.Transform.Mul4(mgl64.Scale3D(9, 9, 9))
	}
	for len(c.nodes)%30 == 0 && len(spec.Instances) < 30 {
		spec.Instances = append(spec.Instances, c.placement(2))
	}
	parent := c.top
	if len(c.nodes) > 0 && c.oneIn(3) && !c.labels {
		parent = anyOf(c.dice, c.nodes...)
		spec.Transform = c.placement(0.5)
	}
	if n, err := parent.Add(spec); err == nil { // the parent may have been removed
		c.nodes = append(c.nodes, n)
	}
}

func (c throng) change() error {
	n := anyOf(c.dice, anyOf(c.dice, c.nodes...), c.nodes[30*c.IntN(len(c.nodes)/30)])
	if len(n.Paths()) == 0 {
		c.add()
		return nil
	}
	path, spec := n.Paths()[0], n.Spec()
	if count := len(spec.Instances); count > 0 && !c.oneIn(8) {
		i, mask := c.IntN(count), anyOf(c.dice, throngMasks...)
		if c.oneIn(2) {
			return n.SetInstance(i, c.placement(2))
		}
		path = sure(n.Scene().Lookup(fmt.Sprint(path, "#", i)))
		c.told.Masks[path] = mask
		return path.SetMask(mask)
	}
	switch c.IntN(8) {
	case 0:
		if len(spec.Instances) == 0 {
			return n.Remove()
		}
	case 1:
		return n.SetMask(anyOf(c.dice, throngMasks...))
	case 2:
		return n.SetFacesEye(c.pivots && !spec.FacesEye)
	case 3:
		return path.SetHidden(c.oneIn(3))
	case 4:
		c.add()
	}
	return n.SetTransform(c.placement(3))
}

func (c throng) questions() (all []renderer.Query) {
	for _, mask := range []uint64{0, 2, 1 << 62, 1 << 63} {
		at, from := c.middle.Add(c.within(2)), c.within(9)
		masked := func(q *renderer.Query) { q.Mask, q.Cull, q.Locate = mask, renderer.CullNone, true }
		all = append(all, with(renderer.Nearest(at), masked), with(renderer.Sphere(at, 2.5), masked),
			with(renderer.Ray(at.Add(from), from.Mul(-1)), masked), with(renderer.Ray(at, from), masked, through))
	}
	return all
}

func TestEditsToAThrongKeepItsTreesTrue(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+3; seed++ {
		c := throng{dice: &dice{Rand: rand.New(rand.NewPCG(seed, 55))}, rig: newRig(t), pivots: seed%3 > 0, labels: seed%3 == 2}
		c.speck = sure(scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{0.1, 0.2, 0.1}, {0.8, 0.3, 0}, {0.2, 0.7, -0.1}}}))
		c.middle = c.within(anyOf(c.dice, 0, 6e6))
		c.top = sure(c.scene.Add(scene.Spec{Name: "top", Transform: mgl64.Translate3D(c.middle.Elem())}))
		for len(c.nodes) < 120 {
			c.add()
		}
		hitting := 0
		for round := range 12 {
			c.rig.view = c.dice.view()
			port := c.rig.view.Viewport()
			c.run(renderer.Rect(0, 0, float64(port.Width), float64(port.Height)/2), func(q *renderer.Query) {
				q.Through, q.Mask = round%2 == 0, anyOf[uint64](c.dice, 0, 2)
			})
			w := renderer.World{Scene: c.scene, View: anyOf(c.dice, c.rig.view, c.rig.view, scene.View{})}
			told := reference.Options{View: w.View, Masks: c.told.Masks}
			hitting += checkWorld(t, fmt.Sprint("-seed ", seed, ", round ", round), w, told, c.questions())
			for range anyOf(c.dice, 1, 10, 60) {
				c.check(c.change())
			}
		}
		if hitting < 12*6 {
			t.Errorf("only %d queries hit anything", hitting)
		}
	}
}
