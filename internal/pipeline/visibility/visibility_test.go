package visibility_test

import (
	"image"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

func TestMain(m *testing.M) { steptest.Main(m) }

func TestThePyramidHoldsTheLeastKeyBelowEachCell(t *testing.T) {
	// A row of 258 pixels is padded to 260, and the levels have 65x2, 17x1 and 5x1 cells in rows of 68, 20 and 8.
	const width, row, height = 258, 260, 6
	r, b := steptest.New(t, gpu.Profile{}), visibility.New(image.Rect(3, 3, 3+width, 3+height), visibility.Layout{})
	pairs := make([]uint32, 2*row*height)
	for i := range row * height {
		if x, y := i%row, i/row; x < width {
			pairs[2*i+1] = uint32(1000 - x - 100*y)
		}
	}
	b.Clear(&r.Script, script.Range{})
	r.Put(b.Range, pairs)
	b.Drawn(0)
	b.UpdatePyramid(&r.Script, false)
	var want []uint32
	var padding []bool
	for _, level := range []struct{ side, row, rows int }{{4, 68, 2}, {16, 20, 1}, {64, 8, 1}} {
		for i := range level.row * level.rows {
			x, y, least := i%level.row*level.side, i/level.row*level.side, 0
			padding = append(padding, x >= width)
			if x < width {
				least = 1000 - (min(x+level.side, width) - 1) - 100*(min(y+level.side, height)-1)
			}
			want = append(want, uint32(least))
		}
	}
	cells := r.Take(b.Range.Part(len(pairs), len(want)))
	got := cells.Of(r.Run())
	for i := range got {
		got[i] *= script.Bit(!padding[i]) // which may hold anything
	}
	if !slices.Equal(got, want) {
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
		if c.Arity() == 0 {
			if l.Key(c) != l.Key(c-1) {
				t.Errorf("the ellipsoids of class %d have other keys than the faces beside them", c)
			}
			continue
		}
		covers, winsTies := key(l, c, farthest) > key(l, c-1, nearest), key(l, c, 5) > key(l, c-1, 5)
		if !winsTies || covers != (c.Layer() > (c-1).Layer()) {
			t.Errorf("class %d covers the one before: %t, and wins ties: %t", c, covers, winsTies)
		}
	}
}
