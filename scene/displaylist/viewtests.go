package displaylist

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A viewTest is a Prune or Cull that a walk has evaluated, kept so that it can be evaluated again in a new view.
type viewTest struct {
	box       spatial.Affine // maps the cube from -1 to 1 to the extent, in the space of the display's node
	cullSize  float64
	visit     *visit // nil in a free slot
	condition Condition
	outcome   bool
}

// viewTests holds a display's tests under a hierarchy, so that a new view need only visit those along its border.
type viewTests struct {
	slots []viewTest
	free  []int
	tree  spatial.Tree // over the slots that there were when it was built
}

const testsPerLeaf = 4

func (ts *viewTests) len() int { return len(ts.slots) - len(ts.free) }

// put adds or replaces the test of a visit.
func (ts *viewTests) put(t *viewTest) {
	if t.visit.viewTest == 0 {
		t.visit.viewTest = ts.takeSlot() + 1
	}
	slot := uint32(t.visit.viewTest - 1)
	ts.slots[slot] = *t
	if int(slot) < len(ts.tree.Order) {
		leafBox := ts.Box(ts.tree.LeafWith(slot))
		ts.tree.Touch(slot, &leafBox, 0)
	}
}

// takeSlot returns a free slot, or else adds one.
func (ts *viewTests) takeSlot() int {
	if len(ts.free) == 0 {
		ts.slots = append(ts.slots, viewTest{})
		return len(ts.slots) - 1
	}
	last := len(ts.free) - 1
	slot := ts.free[last]
	ts.free = ts.free[:last]
	return slot
}

// drop removes the test of a visit, if it has one.
func (ts *viewTests) drop(v *visit) {
	if v.viewTest > 0 {
		slot := v.viewTest - 1
		ts.slots[slot].visit = nil
		ts.free = append(ts.free, slot)
		v.viewTest = 0
	}
}

// search visits at least the tests whose boxes meets accepts. It must accept any box round one that it accepts.
func (ts *viewTests) search(meets func(*spatial.Box) bool, visit func(*viewTest)) {
	ts.tree.Refit()
	added := len(ts.slots) - len(ts.tree.Order)
	if ts.tree.Degraded() || float64(added) > spatial.Slack(len(ts.slots)) {
		centres := spatial.EmptyBox()
		for slot := range ts.slots {
			x, y, z := ts.Centre(uint32(slot))
			centres.Add(&mgl32.Vec3{x, y, z})
		}
		ts.tree = spatial.Build(len(ts.slots), testsPerLeaf, centres, ts)
	}
	at := func(slot int) {
		if t := &ts.slots[slot]; t.visit != nil {
			visit(t)
		}
	}
	for slot := range ts.tree.Search(meets) {
		at(int(slot))
	}
	for slot := len(ts.tree.Order); slot < len(ts.slots); slot++ {
		at(slot)
	}
}

// Centre implements spatial.Items.
func (ts *viewTests) Centre(slot uint32) (x, y, z float32) {
	box := &ts.slots[slot].box
	return float32(box[0].W), float32(box[1].W), float32(box[2].W)
}

// Box implements spatial.Items. A Cull can change wherever it is in the view, so its box is all of space.
func (ts *viewTests) Box(slots []uint32) spatial.Box {
	const far = 8 * spatial.MaxCoordinate
	all := spatial.EmptyBounds()
	cube := spatial.Bounds{Min: spatial.Vec{-1, -1, -1}, Max: spatial.Vec{1, 1, 1}}
	for _, slot := range slots {
		t := &ts.slots[slot]
		own := cube.Mapped(&t.box)
		if t.condition == Cull || own.Empty() {
			own = spatial.Bounds{Min: cube.Min.Mul(far), Max: cube.Max.Mul(far)}
		}
		all.Join(own)
	}
	return all.Box(spatial.Vec{})
}
