package idpass_test

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
	"github.com/vkpick/vkpick/scene"
)

func TestMain(m *testing.M) { steptest.Main(m) }

// A way sends some primitives to the compute rasteriser, and the rest to the render pass.
type way struct {
	name      string
	smallArea int
	narrow    bool // without 64-bit atomics
}

var ways = []way{{"render pass", -1, false}, {"compute", 128, false}, {"both", 6, false}, {"both in 32 bits", 6, true}}

// owners returns the number of the primitive at each pixel of the view, plus 1, or 0.
func owners(t *testing.T, w way, fill func(*steptest.Rig)) (numbers []uint64, bits int) {
	t.Helper()
	tuning := gpu.CPUTuning
	tuning.SmallArea = w.smallArea
	r := steptest.New(t, gpu.Profile{Tuning: tuning, NoInt64Atomics: w.narrow})
	fill(r)
	c, pass := r.Walk(cull.Search{Pixels: steptest.View})
	draw := idpass.Pass{Script: &r.Script, Device: r.GPU, View: steptest.View, Format: script.Keyed, TileSize: steptest.View.Size()}
	draw.StartTile(steptest.View, visibility.Layout{})
	draw.Buffer.Clear(&r.Script, script.Range{})
	pass.Canvas = draw.Buffer.Canvas
	pass.Lists.Start(&r.Script, r.GPU, draw.Buffer.Range.End())
	for _, round := range c.Rounds(steptest.View, &tuning) {
		r.Check(c.Cull(pass, round, draw.Draw))
	}
	pairs := r.Take(draw.Buffer.Range.Part(0, 2*steptest.Side*steptest.Side))
	for pair := range slices.Chunk(pairs.Of(r.Run()), 2) {
		numbers = append(numbers, uint64(pair[0]&1)*(pass.Numbering.Top()-uint64(pair[0]>>1)+1))
	}
	return numbers, pass.Numbering.PrimitiveBits
}

// crumpled is a sheet over more than the view, with faces of many sizes. Many of its corners and
// sides are exactly on pixel centres, where only the fill rule decides.
func crumpled() scene.Part {
	random, p := rand.New(rand.NewPCG(3, 4)), steptest.Sheet(18, -4.5, 67.5, 10)
	for i := range p.Positions {
		if i%3 != 0 {
			p.Positions[i] = p.Positions[i].Add(mgl32.Vec3{random.Float32()*1.9 - 0.95, float32(random.IntN(3)-1) * 0.5, random.Float32()})
		}
	}
	return p
}

func expectAlike(t *testing.T, fill func(*steptest.Rig)) []uint64 {
	t.Helper()
	first, _ := owners(t, ways[0], fill)
	for _, w := range ways[1:] {
		got, _ := owners(t, w, fill)
		for i := range got {
			if got[i] != first[i] {
				t.Fatalf("%v is %d in the render pass, and %d in %s", image.Pt(i%steptest.Side, i/steptest.Side), first[i], got[i], w.name)
			}
		}
	}
	return first
}

func TestTheRasterisersAgreeOnEveryPixelAndLeaveNoCrack(t *testing.T) {
	if got := expectAlike(t, func(r *steptest.Rig) { r.Add(crumpled()) }); slices.Contains(got, 0) {
		t.Errorf("pixel %d is in a crack", slices.Index(got, 0))
	}
}

func TestTheRasterisersAgreeOnLinesAndPoints(t *testing.T) {
	got := expectAlike(t, func(r *steptest.Rig) {
		for i, width := range []float64{1, 2, 3} {
			y := float32(20 * i)
			r.Add(scene.Part{Shape: scene.Lines, Material: scene.Material{Width: width}, Positions: []mgl32.Vec3{
				{2, y + 3, 5}, {30, y + 3, 5}, {40.5, y + 2, 5}, {40.5, y + 9, 5}, {3.2, y + 8.3, 5}, {21.7, y + 14.4, 9},
			}})
			r.Add(scene.Part{Shape: scene.Points, Material: scene.Material{Width: width}, Positions: []mgl32.Vec3{{50, y + 5, 5}, {57.5, y + 5.5, 5}}})
		}
	})
	if slices.Sort(got); len(slices.Compact(got)) != 1+3*5 {
		t.Error("some line or point owns no pixel")
	}
}

func TestTheFirstOfEqualDepthsWinsInEveryWay(t *testing.T) {
	for _, w := range ways {
		got, bits := owners(t, w, func(r *steptest.Rig) {
			// Enough copies for several passes of the sort, in an order that is not the hierarchy's.
			places := make([]mgl64.Mat4, 150)
			for i := range places {
				places[i] = mgl64.Translate3D(float64(i*37%11), float64(i*17%7), 0)
			}
			r.Add(steptest.Sheet(7, -20, 70, 10), places...)
			r.Add(steptest.Sheet(40, 0, 64, 10))
		})
		if i := slices.IndexFunc(got, func(n uint64) bool { return (n-1)>>bits != 0 }); i >= 0 {
			t.Errorf("%s: object %d has pixel %d", w.name, (got[i]-1)>>bits, i)
		}
	}
}
