package pickpass_test

import (
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/vk"
)

func finds(t *testing.T, d *pickpass.Reduction, want []pickpass.Found, question string) {
	t.Helper()
	got, err := d.Collect()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
		t.Errorf("%s: %v (-want +got):\n%s", question, err, diff)
	}
}

// count is Rect and Lasso by brute force.
func count(area image.Rectangle, paint painting, inside func(x, y int) bool) (found []pickpass.Found) {
	pixels := map[uint32]int{}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if id := paint(x, y); id != 0 && inside(x, y) {
				pixels[id]++
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(pixels)) {
		found = append(found, pickpass.Found{ID: id, Pixels: pixels[id]})
	}
	return found
}

func everywhere(_, _ int) bool { return true }

// patches has runs of IDs from the whole range, with gaps between them.
func patches(x, y int) uint32 {
	if (x/3+y/5)%4 == 0 {
		return 0
	}
	return -uint32(1 + 123456789*(x/7) + y/4)
}

func TestAtFindsTheNearestIDWithinItsRadius(t *testing.T) {
	dots := map[image.Point]uint32{{0, 0}: 1, {10, 10}: 5, {16, 10}: math.MaxUint32, {39, 29}: 2}
	g := newRig(t, 40, 30, func(x, y int) uint32 { return dots[image.Pt(x, y)] })
	for name, c := range map[string]struct {
		at     image.Point
		radius float64
		want   []image.Point
	}{
		"the first pixel":              {image.Pt(0, 0), 0, []image.Point{{0, 0}}},
		"the last pixel":               {image.Pt(39, 29), 0.9, []image.Point{{39, 29}}},
		"the background":               {image.Pt(11, 10), 0, nil},
		"on the radius":                {image.Pt(7, 6), 5, []image.Point{{10, 10}}},
		"just beyond it":               {image.Pt(7, 6), 4.99, nil},
		"the nearer before the higher": {image.Pt(12, 10), 9, []image.Point{{10, 10}}},
		"the higher of two as near":    {image.Pt(13, 10), 9, []image.Point{{16, 10}}},
		"a huge radius":                {image.Pt(39, 5), 1e15, []image.Point{{16, 10}}},
		"left of the image":            {image.Pt(-1, 0), 5, nil},
		"below the image":              {image.Pt(39, 30), 5, nil},
		"far outside":                  {image.Pt(math.MaxInt, math.MinInt), 5, nil},
	} {
		var want []pickpass.Found
		for _, p := range c.want {
			want = append(want, pickpass.Found{ID: dots[p], Pixels: 1, At: p})
		}
		d := must(g.At(g.draw(), g.ids, c.at, c.radius))
		g.submitAndWait()
		finds(t, d, want, name)
	}
}

func TestRectCountsThePixelsOfEachID(t *testing.T) {
	g := newRig(t, 131, 77, patches)
	rects := []image.Rectangle{
		g.whole(), image.Rect(3, 0, 4, 1), image.Rect(-50, -50, 20, 20), image.Rect(100, 60, 999, 999),
		image.Rect(5, 5, 5, 50), image.Rect(200, 0, 300, 50), {Min: image.Pt(90, 70), Max: image.Pt(17, 9)},
		image.Rect(math.MinInt, math.MinInt, math.MaxInt, math.MaxInt),
	}
	cmd := g.draw()
	var reductions []*pickpass.Reduction
	for _, rect := range rects {
		reductions = append(reductions, must(g.Rect(cmd, g.ids, rect)))
	}
	g.submitAndWait()
	for i, rect := range rects {
		finds(t, reductions[i], count(rect.Canon().Intersect(g.whole()), patches, everywhere), rect.String())
	}
}

func TestEveryPixelOfAnImageWiderThanATileMayHaveItsOwnID(t *testing.T) {
	const width = 4096
	own := func(x, y int) uint32 { return uint32(1+x+y*width) << 12 }
	g := newRig(t, width, 4, own)
	cmd := g.draw()
	all, last := must(g.Rect(cmd, g.ids, g.whole())), must(g.At(cmd, g.ids, image.Pt(width-1, 3), width))
	g.submitAndWait()
	if got := must(all.Collect()); !slices.Equal(got, count(g.whole(), own, everywhere)) {
		t.Errorf("the %d IDs found are not the image's", len(got))
	}
	finds(t, last, []pickpass.Found{{ID: own(width-1, 3), Pixels: 1, At: image.Pt(width-1, 3)}}, "the last pixel")
}

func encloses(outline []mgl64.Vec2) func(x, y int) bool {
	return func(x, y int) (inside bool) {
		cx, cy := float64(x)+0.5, float64(y)+0.5
		for i, a := range outline {
			b := outline[(i+1)%len(outline)]
			if a[1] > cy != (b[1] > cy) && cx < a[0]+(cy-a[1])/(b[1]-a[1])*(b[0]-a[0]) {
				inside = !inside
			}
		}
		return inside
	}
}

func TestLassoFollowsTheEvenOddRule(t *testing.T) {
	g := newRig(t, 131, 77, patches)
	g.ids.Layout = uint32(vk.ImageLayoutGeneral)
	random := rand.New(rand.NewPCG(1, 2))
	for corners := range 12 {
		outline := make([]mgl64.Vec2, corners)
		for i := range outline {
			outline[i] = mgl64.Vec2{170*random.Float64() - 20, 120*random.Float64() - 20}
		}
		d := must(g.Lasso(g.draw(), g.ids, outline))
		g.submitAndWait()
		finds(t, d, count(g.whole(), patches, encloses(outline)), "a random lasso")
	}
}

func TestAStrokeAndABitmapCountTheSamePixels(t *testing.T) {
	g := newRig(t, 131, 77, patches)
	random := rand.New(rand.NewPCG(3, 4))
	for points := range 12 {
		line, radius := make([]mgl64.Vec2, points*points), 20*random.Float64()/float64(points+1)
		for i := range line {
			line[i] = mgl64.Vec2{170*random.Float64() - 20, 120*random.Float64() - 20}
		}
		mask := image.NewGray(g.whole())
		for i := range mask.Pix {
			centre := mgl64.Vec2{float64(i%mask.Stride) + 0.5, float64(i/mask.Stride) + 0.5}
			for j, b := range line {
				along := line[max(j-1, 0)].Sub(b)
				share := mgl64.Clamp(centre.Sub(b).Dot(along)/max(along.LenSqr(), 1e-9), 0, 1)
				if b.Add(along.Mul(share)).Sub(centre).Len() <= radius {
					mask.Pix[i] = 1
				}
			}
		}
		cmd := g.draw()
		stroke, bitmap := must(g.Stroke(cmd, g.ids, line, radius)), must(g.Bitmap(cmd, g.ids, mask))
		g.submitAndWait()
		want := count(g.whole(), patches, func(x, y int) bool { return mask.GrayAt(x, y).Y != 0 })
		finds(t, stroke, want, "a random stroke")
		finds(t, bitmap, want, "its bitmap")
	}
}

func TestConcurrentReductionsGetTheirOwnAnswers(t *testing.T) {
	g := newRig(t, 1, 1, halves)
	var group sync.WaitGroup
	for id := uint32(1); id <= 4; id++ {
		group.Go(func() {
			e := newEngine(g.device, 8, 8, func(_, _ int) uint32 { return id })
			defer e.close()
			for range 5 {
				d := must(g.Rect(e.draw(), e.ids, image.Rect(0, 0, 8, 8)))
				e.submitAndWait()
				finds(t, d, []pickpass.Found{{ID: id, Pixels: 64}}, "a goroutine's image")
			}
		})
	}
	group.Wait()
}

// BenchmarkCountingPackedIDs compares IDs whose low 16 bits are all zero with IDs that count up.
func BenchmarkCountingPackedIDs(b *testing.B) {
	device := must(gpu.Open(gpu.Options{}))
	defer device.Close()
	var spent [2]time.Duration
	var rigs [2]rig
	for i := range rigs {
		e := newEngine(device, 128, 128, func(x, y int) uint32 { return uint32(1+x+128*y) << (16 * i) })
		rigs[i] = rig{e, must(pickpass.New(e.host()))}
		defer e.close()
		defer func() { check(rigs[i].Close()) }()
	}
	for b.Loop() {
		for i, g := range rigs {
			start, d := time.Now(), must(g.Rect(g.draw(), g.ids, g.whole()))
			g.submitAndWait()
			must(d.Collect())
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
}
