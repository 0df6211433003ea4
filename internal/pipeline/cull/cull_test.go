package cull_test

import (
	"image"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

func TestMain(m *testing.M) { steptest.Main(m) }

var corner = image.Rect(0, 0, 16, 16)

// listed returns how many primitives the device leaves on a tile whose pixels all have a key.
func listed(r *steptest.Rig, key uint32) int {
	r.Restart()
	c, pass := r.Walk(cull.Search{Pixels: corner})
	b := visibility.New(corner, visibility.Layout{})
	b.Clear(&r.Script, script.Range{})
	r.Script.Fill(b.Range.Part(0, 2*16*16), key)
	b.Drawn(0)
	b.UpdatePyramid(&r.Script, false)
	pass.Canvas = b.Canvas
	pass.Lists.Start(&r.Script, r.GPU, b.Range.End())
	for _, round := range c.Rounds(corner, &r.GPU.Tuning) {
		r.Check(c.Cull(pass, round, func(*cull.Batch) {}))
	}
	pass.Lists.Finish()
	drawn, _ := pass.Lists.Totals(r.Run())
	return drawn
}

func TestTheDeviceDropsWhatIsOutsideOrHidden(t *testing.T) {
	const halfway = (126 - 64) << 23 << 2 // the key of depth 0.5, which is 50 away
	steptest.EachProfile(t, func(r *steptest.Rig) {
		r.Add(steptest.Sheet(64, 0, 64, 20))
		near := listed(r, 0)
		if near < 2*16*16 || near > 2*64*64/4 {
			r.Errorf("%d triangles are left for a sixteenth of %d", near, 2*64*64)
		}
		// One of the three copies is in front of the keys, one behind them, and one beside the tile.
		r.Add(steptest.Sheet(2, 2, 6, 0), mgl64.Translate3D(0, 0, 30), mgl64.Translate3D(0, 0, 70), mgl64.Translate3D(30, 0, 30))
		if open, hidden, none := listed(r, 0), listed(r, halfway), listed(r, ^uint32(0)); open != near+16 || hidden != near+8 || none != 0 {
			r.Errorf("beside the sheet's %d: %d with nothing drawn, %d with a wall, and %d behind a mask", near, open, hidden, none)
		}
	})
}

func TestTheWalkSettlesWhatIsWhollyInside(t *testing.T) {
	r := steptest.New(t, gpu.Profile{})
	r.Add(steptest.Sheet(200, 8, 56, 20))
	c, _ := r.Walk(cull.Search{Inside: true})
	if !slices.Equal(c.Settled, []cull.Run{{Count: 2 * 200 * 200}}) || !c.Empty() || r.Delivery.Bytes != 0 {
		t.Errorf("settled %v, with %d bytes uploaded", c.Settled, r.Delivery.Bytes)
	}
}

func TestNarrowingKeepsWhatMayOwnThePixel(t *testing.T) {
	r := steptest.New(t, gpu.Profile{})
	for _, z := range []float32{30, 10, 20, 10} {
		r.Add(steptest.Sheet(5, 0, 64, z))
	}
	var n cull.HostList
	narrow := func(spot image.Rectangle, budget sight.Budget) (ok bool) {
		r.Reading(func() {
			ok = n.Narrow(&sight.Search{Stage: r.Stage, Aperture: &r.Aperture, Filter: &r.Filter}, []image.Rectangle{spot}, budget)
		})
		return ok
	}
	if !narrow(image.Rect(16, 30, 17, 31), sight.Budget{Steps: 4096, Candidates: 256}) || len(n.Primitives) != 2 {
		t.Fatalf("found %v", n.Primitives)
	}
	for i, record := range n.Records {
		if z := record.ToEye.Point(spatial.Widen(record.Set.Part.Positions[0]))[2]; z != 10 {
			t.Errorf("record %d is %g away", i, z)
		}
	}
	if first, _ := n.Primitive(2); first.Record != 0 {
		t.Errorf("the highest ID is of record %d", first.Record)
	}
	if narrow(steptest.View, sight.Budget{Steps: 4096, Candidates: 20}) || narrow(steptest.View, sight.Budget{Steps: 20, Candidates: 4096}) {
		t.Error("it went on past its budget")
	}
}

func TestNumbersDecodeToPiecesInTheOrderOfTies(t *testing.T) {
	r := steptest.New(t, gpu.Profile{})
	r.Add(steptest.Sheet(1, 0, 9, 5), mgl64.Ident4(), mgl64.Ident4())
	r.Filter.Target = geom.TargetAny // 2 faces, 5 edges and 4 vertices
	_, pass := r.Walk(cull.Search{Pixels: steptest.View})
	var d cull.Decoder
	r.Reading(func() { d.Start(new(r.Stage.Snapshot()), pass.Numbering, r.Filter, nil) })
	for _, c := range []struct {
		ordinal             uint64
		primitive, position uint32
		kind                geom.Kind
	}{{0, 1, 1, geom.Face}, {0, 7, 0, geom.Vertex}, {1, 6, 4, geom.Edge}} {
		record, position, ok := d.Find(pass.Numbering.Number(c.ordinal, c.primitive))
		if !ok || position != c.position || d.Records[record].Kind != c.kind || d.Records[record].Ref.Instance() != int(c.ordinal) {
			t.Errorf("%+v gives position %d of record %d", c, position, record)
		}
	}
	for _, garbage := range []uint64{pass.Numbering.Number(1, 11), pass.Numbering.Number(2, 0)} {
		if _, _, ok := d.Find(garbage); ok {
			t.Errorf("%#x names something", garbage)
		}
	}
}

func TestAWalkThatIsStoppedReachesNothing(t *testing.T) {
	r, stop := steptest.New(t, gpu.Profile{}), make(chan struct{})
	r.Add(steptest.Sheet(5, 0, 64, 10))
	reached := func() [2]bool {
		var n cull.HostList
		search := sight.Search{Stage: r.Stage, Aperture: &r.Aperture, Filter: &r.Filter, Stop: stop}
		r.Reading(func() { n.Gather(&search, image.Pt(30, 30), 4, false) })
		c, _ := r.Walk(cull.Search{Search: search, Pixels: steptest.View})
		return [2]bool{len(n.Primitives) > 0, len(c.All()) > 0}
	}
	before := reached()
	close(stop)
	if after := reached(); before != [2]bool{true, true} || after != [2]bool{} {
		t.Errorf("the narrower and the culler reach something: %v, and then %v", before, after)
	}
}
