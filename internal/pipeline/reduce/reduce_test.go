package reduce_test

import (
	"image"
	"maps"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

func TestMain(m *testing.M) { steptest.Main(m) }

// An owner is what a pixel holds.
type owner struct {
	id     uint64
	key    uint32
	blocks bool
}

var tile = image.Rect(4, 2, 44, 12)

// painted returns a buffer whose pixels have owners, and where memory is free after it.
func painted(r *steptest.Rig, tile image.Rectangle, wide bool, at func(image.Point) owner) (reduce.Owners, int) {
	b, pixels := visibility.New(tile, visibility.Layout{Wide: wide}), tile.Dx()*tile.Dy()
	words := make([]uint32, 3*pixels)
	for i := range pixels {
		o := at(tile.Min.Add(image.Pt(i%tile.Dx(), i/tile.Dx())))
		value := o.id<<1 | uint64(script.Bit(o.id != 0 && !o.blocks))
		if words[2*i], words[2*i+1] = uint32(value), o.key; wide {
			words[2*i], words[2*pixels+i] = uint32(value>>32), uint32(value)
		}
	}
	r.Put(script.Work(0, len(words)), words)
	return reduce.InBuffer(&b), script.AlignUp(len(words), script.Alignment) + b.Range.Words
}

func TestCountsAreTheSameFromEveryKindOfTable(t *testing.T) {
	r := steptest.New(t, gpu.Profile{})
	for name, shift := range map[string]int{"direct": 0, "hashed": 20, "wide": 40} {
		r.Restart()
		want, got := map[uint64]uint32{}, map[uint64]uint32{}
		owners, free := painted(r, tile, shift > 30, func(p image.Point) owner {
			o := owner{id: uint64(p.X/3*p.Y%11) << shift, blocks: p.Y == 7}
			if o.id != 0 && !o.blocks {
				want[o.id]++
			}
			return o
		})
		var counts reduce.Counts
		counts.Reduce(&r.Script, r.GPU, &reduce.Count{Owners: owners, Top: 11 << shift, Table: free})
		read, err := counts.Read(r.Run(), func(id uint64, pixels uint32) { got[id] += pixels })
		if r.Check(err); !maps.Equal(got, want) || read > 1+3*len(want) {
			t.Errorf("%s: got %v in %d words, want %v", name, got, read, want)
		}
	}
}

func TestTheBestOwnerGoesByTheRank(t *testing.T) {
	const face, line, point = 0, 1, 2
	r := steptest.New(t, gpu.Profile{})
	scene := map[image.Point]owner{
		{20, 6}: {id: 9, key: 99<<2 | face, blocks: true}, {21, 6}: {id: 1, key: 10<<2 | face}, {19, 6}: {id: 2, key: 10<<2 | face},
		{20, 8}: {id: 3, key: 50<<2 | line}, {23, 6}: {id: 4, key: 5<<2 | point}, {24, 6}: {id: 5, key: 90<<2 | point},
	}
	for rank, want := range map[geom.Rank]reduce.Winner{
		geom.ByCursor: {ID: 2, Pixel: image.Pt(19, 6)}, geom.ByDepth: {ID: 3, Pixel: image.Pt(20, 8)}, geom.BySnap: {ID: 4, Pixel: image.Pt(23, 6)},
	} {
		r.Restart()
		owners, _ := painted(r, tile, false, func(p image.Point) owner { return scene[p] })
		var best reduce.Best
		best.Start([]image.Point{{40, 6}, {20, 6}, {-1, -1}}, 3, rank)
		best.Reduce(&r.Script, r.GPU, &owners, steptest.View)
		if got, _ := best.Read(r.Run(), nil); !slices.Equal(got, []reduce.Winner{{}, want, {}}) {
			t.Errorf("rank %d: %v", rank, got)
		}
	}
}

func TestTilesAreEvenAndCoverTheArea(t *testing.T) {
	got := reduce.AppendTiles(nil, image.Rect(1, 0, 102, 50), 100)
	if !slices.Equal(got, []image.Rectangle{image.Rect(1, 0, 52, 50), image.Rect(52, 0, 102, 50)}) {
		t.Error(got)
	}
}
