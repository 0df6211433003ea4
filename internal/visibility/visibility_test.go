package visibility_test

import (
	"image"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/residency"
	"github.com/vkpick/vkpick/internal/script"
	"github.com/vkpick/vkpick/internal/visibility"
)

func TestMain(m *testing.M) { steptest.Main(m) }

func TestThePyramidHoldsTheLeastKeyBelowEachCell(t *testing.T) {
	// A row of 18 pixels is padded to 20, and the levels have 5x2, 2x1 and 1x1 cells in rows of 8 and 4.
	const row, height = 20, 6
	r, b := steptest.New(t, gpu.Profile{}), visibility.New(image.Rect(3, 3, 21, 3+height), visibility.Layout{})
	pairs := make([]uint32, 2*row*height)
	for i := range row * height {
		if x, y := i%row, i/row; x < 18 {
			pairs[2*i+1] = uint32(1000 - x - 100*y)
		}
	}
	b.Clear(&r.Script, script.Range{})
	r.Put(b.Range, pairs)
	b.Drawn(0)
	b.UpdatePyramid(&r.Script, false)
	cells := r.Take(b.Range.Part(len(pairs), 21))
	want := []uint32{697, 693, 689, 685, 683, 0, 0, 0, 497, 493, 489, 485, 483, 0, 0, 0, 485, 483, 0, 0, 483}
	if got := cells.Of(r.Run()); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	r.Restart()
	if b.UpdatePyramid(&r.Script, false); !r.Script.Empty() {
		t.Error("the pyramid is made again though nothing was drawn")
	}
}

func TestKeysRankTheClasses(t *testing.T) {
	const farthest, nearest = 0, 63 << 23
	key := func(l visibility.Layout, c residency.Class, depth uint32) uint32 {
		return depth<<l.Key(c)[0] | l.Key(c)[1]
	}
	for c := residency.Class(1); c < residency.Classes; c++ {
		l := visibility.Layout{Layered: c.IsWireframe()}
		covers, winsTies := key(l, c, farthest) > key(l, c-1, nearest), key(l, c, 5) > key(l, c-1, 5)
		if !winsTies || covers != (c.Layer() > (c-1).Layer()) {
			t.Errorf("class %d covers the one before: %t, and wins ties: %t", c, covers, winsTies)
		}
	}
}
