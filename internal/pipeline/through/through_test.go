package through_test

import (
	"image"
	"math/bits"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/through"
)

// judged returns how many primitives touch the rig's region and leave it, in how many verdicts.
func judged(r *steptest.Rig, test through.Test) (touch, leave, verdicts int) {
	r.Restart()
	c, pass := r.Walk(cull.Search{Inside: test.Touches, Outside: test.Leaves})
	pass.Purpose, test.Lanes = cull.Through, r.GPU.Tuning.Lanes
	pass.Lists.Start(&r.Script, r.GPU, 0)
	var all through.Verdicts
	all.SetRegion(&r.Script, &r.Aperture.Region, script.RangeWords(r.GPU))
	for _, round := range c.Rounds(image.Rectangle{}, &r.GPU.Tuning) {
		r.Check(c.Cull(pass, round, func(b *cull.Batch) {
			test.GridSide = c.GridSide()
			all.Test(&r.Script, b, &test)
		}))
	}
	pass.Lists.Finish()
	for _, run := range c.Settled {
		if run.Outside {
			leave += int(run.Count)
		} else {
			touch += int(run.Count)
		}
	}
	_, err := all.Read(r.Run(), func(v through.Verdict) {
		touch, leave, verdicts = touch+bits.OnesCount32(v.Touches), leave+bits.OnesCount32(v.Leaves), verdicts+1
	})
	r.Check(err)
	return touch, leave, verdicts
}

func TestVerdictsOnASheet(t *testing.T) {
	steptest.EachProfile(t, func(r *steptest.Rig) {
		r.Add(steptest.Sheet(16, 0, 64, 10))
		// The square holds 8x8 cells of two triangles, and cuts into a ring of cells round those. In two
		// corners of the ring it reaches only one triangle.
		square, view := []spatial.Point{{X: 11, Y: 11}, {X: 45, Y: 11}, {X: 45, Y: 45}, {X: 11, Y: 45}}, r.Aperture.Lens.Viewport()
		for _, set := range []func(){
			func() { r.Aperture.Region.SetLasso(square, view) },
			func() { r.Aperture.Region.SetRect(square[0], square[2], view) },
		} {
			set()
			touch, none, each := judged(r, through.Test{Touches: true})
			_, leave, _ := judged(r, through.Test{Leaves: true})
			if touch != 2*10*10-2 || none != 0 || leave != 2*(16*16-8*8) {
				r.Errorf("outline %d: %d touch, and %d leave, or %d unasked", r.Aperture.Region.Outline, touch, leave, none)
			}
			if _, _, few := judged(r, through.Test{Touches: true, ByObject: true}); few == 0 || few >= each {
				r.Errorf("%d verdicts by object, and %d by primitive", few, each)
			}
		}
	})
}
