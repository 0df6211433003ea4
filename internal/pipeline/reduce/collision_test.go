package reduce_test

import (
	"image"
	"maps"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
)

// colliding returns IDs to which slotOf in count.comp gives the first of some slots.
func colliding(count, slots int) (ids []uint64) {
	for id := uint32(1); len(ids) < count; id++ {
		hash := id * 0x9e3779b1
		hash = (hash ^ hash>>15) * 0x85ebca6b
		if uint64(hash)*uint64(slots)>>32 == 0 {
			ids = append(ids, uint64(id))
		}
	}
	return ids
}

func TestCountsAreRightWhenEveryIDWantsOneSlot(t *testing.T) {
	const pixels = steptest.Side * steptest.Side
	r, ids := steptest.New(t, gpu.Profile{}), colliding(pixels*3/4, pixels*3/2+1)
	want, got := map[uint64]uint32{}, map[uint64]uint32{}
	owners, free := painted(r, steptest.View, false, func(p image.Point) owner {
		id := ids[(p.Y*steptest.Side+p.X)%len(ids)]
		want[id]++
		return owner{id: id}
	})
	var counts reduce.Counts
	counts.Reduce(&r.Script, r.GPU, &reduce.Count{Owners: owners, Top: 1 << 30, Table: free})
	_, err := counts.Read(r.Run(), func(id uint64, pixels uint32) { got[id] += pixels })
	r.Check(err)
	if !maps.Equal(got, want) {
		t.Errorf("the counts of %d IDs differ from those of the %d that were painted", len(got), len(want))
	}
}
