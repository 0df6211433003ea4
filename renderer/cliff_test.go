package renderer_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/displaylist"
)

// The benchmarks here show that no shape of scene makes a query slow. Each reports the ratio of two
// costs that take turns, and fails if that is past the bound that docs/performance.md gives it.

const (
	yardSide   = 317 // crates each way, which makes 100,000
	yardCrates = 100_000

	fewestReadings = 5 // so that one slow moment cannot fail a benchmark
)

var (
	fullHD = scene.Viewport{Width: 1920, Height: 1080}
	crate  = scene.Part{Shape: scene.Hexahedra, Positions: []mgl32.Vec3{{}, {0.8}, {0.8, 0.8}, {0, 0.8}, {0, 0, 1}, {0.8, 0, 1}, {0.8, 0.8, 1}, {0, 0.8, 1}}}
)

// A yard is a scene with a renderer and a view.
type yard struct {
	*renderer.Renderer
	scene  *scene.Scene
	view   scene.View
	nodes  []*scene.Node
	random *rand.Rand
}

func overYard(shift float64, port scene.Viewport) scene.View {
	middle := mgl64.Vec3{yardSide/2 + shift, yardSide / 2, 0}
	return sure(scene.Camera{Eye: middle.Add(mgl64.Vec3{0, -60, 200}), Target: middle}.View(port))
}

func newYard(b *testing.B, parts ...scene.Part) *yard {
	y := &yard{scene: scene.New(), view: overYard(0, fullHD), random: rand.New(rand.NewPCG(1, 2))}
	y.Renderer = sure(renderer.New(y.scene, renderer.Options{}))
	b.Cleanup(func() { succeed(y.Close()) })
	if len(parts) > 0 {
		y.add(sure(scene.NewMesh(parts...)), mgl64.Vec3{})
	}
	return y
}

func (y *yard) add(mesh *scene.Mesh, at mgl64.Vec3) {
	y.nodes = append(y.nodes, sure(y.scene.Add(scene.Spec{Name: fmt.Sprint(len(y.nodes)), Mesh: mesh, Transform: mgl64.Translate3D(at.Elem())})))
}

func placeOf(i int) mgl64.Vec3 { return mgl64.Vec3{float64(i % yardSide), float64(i / yardSide)} }

func (y *yard) withCrates() *yard {
	mesh := sure(scene.NewMesh(crate))
	for i := range yardCrates {
		y.add(mesh, placeOf(i))
	}
	y.click()
	return y
}

func (y *yard) anywhere() mgl64.Vec2 {
	port := y.view.Viewport()
	return mgl64.Vec2{float64(y.random.IntN(port.Width)), float64(y.random.IntN(port.Height))}
}

func (y *yard) pick(q renderer.Query) {
	_, _, err := y.Pick(y.view, q)
	succeed(err)
}

func (y *yard) click() { y.pick(renderer.At(y.anywhere().Elem())) }

// aperture is the least pick that goes through the device, as in the bench command.
func (y *yard) aperture() {
	y.pick(asking(renderer.At(y.anywhere().Elem()), radius(4), ranked(renderer.RankDepth)))
}

// snap looks for a vertex, edge or face near the middle of the view.
func (y *yard) snap() {
	q := renderer.At(954+12*y.random.Float64(), 534+12*y.random.Float64())
	q.Radius, q.Rank, q.Target = 8, renderer.RankSnap, scene.TargetAny
	y.pick(q)
}

// snapExactly is snap by Query.Snap, which the host answers.
func (y *yard) snapExactly() {
	q := renderer.At(954+12*y.random.Float64(), 534+12*y.random.Float64())
	q.Radius, q.Snap = 8, []renderer.Snap{renderer.SnapCorner, renderer.SnapEdge, renderer.SnapFace}
	y.pick(q)
}

func timed(do func()) float64 {
	start := time.Now()
	do()
	return float64(time.Since(start))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// report takes readings of a cost and its unit in turn, after one of each that warms them up.
func report(b *testing.B, bound float64, cost, unit func() float64) {
	cost()
	unit()
	var costs, units []float64
	read := func() {
		costs = append(costs, cost())
		units = append(units, unit())
	}
	for b.Loop() {
		read()
	}
	for len(costs) < fewestReadings {
		read()
	}
	b.ReportMetric(median(costs), "ns/op")
	reportRatio(b, median(costs)/median(units), bound)
}

// reportRatio fails the benchmark if a ratio is past its bound.
func reportRatio(b *testing.B, ratio, bound float64) {
	b.ReportMetric(ratio, "ratio")
	b.ReportMetric(bound, "bound")
	if !(ratio <= bound) {
		b.Errorf("the ratio is %.3g, and may be %g", ratio, bound)
	}
}

// usual returns a reading that is the median time of some calls.
func usual(calls int, do func()) func() float64 {
	return func() float64 {
		times := make([]float64, calls)
		for i := range times {
			times[i] = timed(do)
		}
		return median(times)
	}
}

// drive returns a step in which every tenth crate moves on in a direction of its own.
func (y *yard) drive() (step func()) {
	frame, headings := 0.0, make([]mgl64.Vec3, yardCrates/10)
	for i := range headings {
		headings[i][0], headings[i][1] = math.Sincos(7 * y.random.Float64())
	}
	return func() {
		frame++
		driven := 120 * math.Sin(frame/240)
		for i, heading := range headings {
			at := placeOf(10 * i).Add(heading.Mul(driven))
			succeed(y.nodes[10*i].SetTransform(mgl64.Translate3D(at.Elem())))
		}
		y.click()
	}
}

// ball returns about a million triangles round a centre.
func ball(centre mgl64.Vec3, radius float64) scene.Part {
	p := sheet(707, 0)
	for i, v := range p.Positions {
		p.Positions[i] = narrow(centre.Add(mgl64.SphericalToCartesian(radius, math.Pi*float64(v[0])/100, math.Pi*float64(v[1])/50)))
	}
	return p
}

// layers adds a thousand meshes, one below another, and looks straight down at them.
func (y *yard) layers(mesh func() *scene.Mesh) *yard {
	for i := range 1000 {
		y.add(mesh(), mgl64.Vec3{0, 0, -0.02 * float64(i)})
	}
	y.view = sure(scene.Camera{Eye: mgl64.Vec3{50, 50, 150}, Target: mgl64.Vec3{50, 50, 0}}.View(fullHD))
	return y
}

// BenchmarkCliffsInClicks has a plain click on 100,000 still objects as its unit.
func BenchmarkCliffsInClicks(b *testing.B) {
	unit := usual(9, newYard(b).withCrates().aperture)
	row := func(name string, bound float64, calls int, setUp func(*testing.B) func()) {
		b.Run(name, func(b *testing.B) { report(b, bound, usual(calls, setUp(b)), unit) })
	}
	row("after-driving", 3, 9, func(b *testing.B) func() {
		y := newYard(b).withCrates()
		step := y.drive()
		for range 300 {
			step()
		}
		return y.aperture
	})
	row("many-parts", 3, 9, func(b *testing.B) func() {
		parts := make([]scene.Part, yardCrates)
		for i := range parts {
			parts[i], parts[i].Origin = crate, placeOf(i)
		}
		return newYard(b, parts...).aperture
	})
	row("one-far-away", 3, 9, func(b *testing.B) func() {
		y := newYard(b)
		y.add(sure(scene.NewMesh(crate)), mgl64.Vec3{1e10, 1e10, 1e10})
		return y.withCrates().aperture
	})
	row("one-wide-point", 3, 9, func(b *testing.B) func() {
		wide := dots(mgl32.Vec3{0, 0, 2})
		wide.Material.Width = 100
		return newYard(b, wide).withCrates().aperture
	})
	row("moving-10000", 30, 3, func(b *testing.B) func() { return newYard(b).withCrates().drive() })
	row("long-lines", 200, 3, func(b *testing.B) func() {
		random, ends := rand.New(rand.NewPCG(3, 4)), make([]mgl32.Vec3, 200_000)
		for i := range ends {
			ends[i] = mgl32.Vec3{yardSide * random.Float32(), yardSide * random.Float32(), 20 * random.Float32()}
		}
		return newYard(b, wire(ends...)).aperture
	})
	row("snap-on-a-speck", 200, 3, func(b *testing.B) func() {
		return newYard(b, ball(mgl64.Vec3{yardSide / 2, yardSide / 2, 0}, 1.04)).snap // which is 13 pixels wide
	})
	for _, cells := range []int{1, 20, 100} {
		for _, c := range []struct {
			name string
			eye  mgl64.Vec3
		}{{"above", mgl64.Vec3{50, 50, 150}}, {"aslant", mgl64.Vec3{20, -40, 120}}} {
			sheets := func(b *testing.B) *yard {
				mesh := sure(scene.NewMesh(sheet(cells, 0)))
				y := newYard(b).layers(func() *scene.Mesh { return mesh })
				y.view = sure(scene.Camera{Eye: c.eye, Target: mgl64.Vec3{50, 50, 0}}.View(fullHD))
				return y
			}
			name := fmt.Sprintf("on-sheets-of-%d-from-%s", 2*cells*cells, c.name)
			row("snap-"+name, 20, 3, func(b *testing.B) func() { return sheets(b).snap })
			row("exact-snap-"+name, 20, 3, func(b *testing.B) func() { return sheets(b).snapExactly })
		}
	}
}

func BenchmarkCliffOfCutouts(b *testing.B) {
	holes, random := image.NewAlpha(image.Rect(0, 0, 64, 64)), rand.New(rand.NewPCG(5, 6))
	for i := range holes.Pix {
		holes.Pix[i] = uint8(random.IntN(256))
	}
	cutout := sure(scene.NewCutout(holes, 0.5, scene.WrapRepeat, scene.WrapRepeat))
	rect := func(y *yard) func() float64 {
		return usual(1, func() { sure(y.Select(y.view, renderer.Rect(704, 284, 1216, 796))) })
	}
	opaque := newYard(b).layers(func() *scene.Mesh { return sure(scene.NewMesh(fullPanel(0))) })
	holed := newYard(b).layers(func() *scene.Mesh {
		p, shift := fullPanel(0), mgl32.Vec2{random.Float32(), random.Float32()}
		for i, uv := range p.UVs {
			p.UVs[i], p.Material.Cutout = uv.Add(shift), cutout
		}
		return sure(scene.NewMesh(p))
	})
	report(b, 5, rect(holed), rect(opaque))
}

// BenchmarkCliffOfHiddenHighlights compares 4,000 crates that each have a highlight with one highlight of them all.
func BenchmarkCliffOfHiddenHighlights(b *testing.B) {
	y := newYard(b).withCrates()
	one := pickpass.Highlight{Set: new(scene.Set), Outline: red, Width: 2, Hidden: 0.4}
	many := make([]pickpass.Highlight, 4000)
	for i := range many {
		node := y.nodes[i*yardCrates/len(many)]
		one.Set.Add(scene.Item{Path: node.Paths()[0]})
		many[i] = one
		many[i].Set = whole(node)
	}
	outline := func(highlights ...pickpass.Highlight) func() float64 {
		return usual(1, func() { sure(y.ReadOutlines(y.view, pickpass.Options{}, highlights...)) })
	}
	report(b, 3, outline(many...), outline(one))
}

func BenchmarkCliffOfReuseUnderAMovingCamera(b *testing.B) {
	y := newYard(b).withCrates()
	hover := func(reuse bool) func() float64 {
		return usual(9, func() {
			q := renderer.At(y.anywhere().Elem())
			y.view, q.Reuse = overYard(y.random.Float64(), fullHD), reuse
			y.pick(q)
		})
	}
	report(b, 1.5, hover(true), hover(false))
}

func BenchmarkCliffOfBatchesAmongSlivers(b *testing.B) {
	random, slivers := rand.New(rand.NewPCG(7, 8)), scene.Part{}
	for range 6000 {
		a, c := mgl32.Vec3{yardSide * random.Float32(), 0, 9 * random.Float32()}, mgl32.Vec3{yardSide * random.Float32(), yardSide, 9 * random.Float32()}
		slivers.Positions = append(slivers.Positions, a, a.Add(mgl32.Vec3{0.05}), c)
	}
	y := newYard(b, slivers)
	y.view = overYard(0, scene.Viewport{Width: 3840, Height: 2160})
	batch := func(count int) func() float64 {
		points := make([]mgl64.Vec2, count)
		for i := range points {
			points[i] = y.anywhere()
		}
		return usual(1, func() { sure(y.Select(y.view, renderer.Batch(points))) })
	}
	for _, count := range []int{4000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) { report(b, 1.5, batch(count), batch(300_000)) })
	}
}

// BenchmarkCliffOfReplacedNodes compares the heap of a scene before and after 400,000 of its nodes
// have been replaced, with no query between.
func BenchmarkCliffOfReplacedNodes(b *testing.B) {
	for b.Loop() {
		y, mesh, empty := newYard(b), sure(scene.NewMesh(crate)), liveHeap()
		for i := range 20_000 {
			y.add(mesh, placeOf(i))
		}
		y.click()
		before := liveHeap() - empty
		for i := range 400_000 {
			node := &y.nodes[i%len(y.nodes)]
			succeed((*node).Remove())
			*node = sure(y.scene.Add(scene.Spec{Name: fmt.Sprint(i), Mesh: mesh}))
		}
		reportRatio(b, float64(liveHeap()-empty)/float64(before), 2)
	}
}

func BenchmarkCliffsOfPaths(b *testing.B) {
	often := func(do func(i int)) func() float64 {
		return usual(1, func() {
			for i := range 1000 {
				do(i)
			}
		})
	}
	lookup := func(siblings int) func() float64 {
		s, texts := scene.New(), make([]string, siblings)
		for i := range texts {
			texts[i] = sure(s.Add(scene.Spec{Name: fmt.Sprint("part", i/2)})).Paths()[0].String()
		}
		return often(func(i int) { sure(s.Lookup(texts[i*siblings/1000])) })
	}
	bounds := func(instances int) func() float64 {
		s := scene.New()
		sure(s.Add(scene.Spec{Name: "crates", Mesh: sure(scene.NewMesh(crate)), Instances: make([]mgl64.Mat4, instances)}))
		path := sure(s.Lookup("/crates#999"))
		return often(func(int) { sure(path.Bounds()) })
	}
	b.Run("Lookup", func(b *testing.B) { report(b, 5, lookup(100_000), lookup(1000)) })
	b.Run("Bounds", func(b *testing.B) { report(b, 5, bounds(1_000_000), bounds(1000)) })
}

// BenchmarkCliffOfMovingAVertex compares a snap with a click, each after one vertex of a million
// triangles has moved.
func BenchmarkCliffOfMovingAVertex(b *testing.B) {
	after := func(pick func(*yard)) func() float64 {
		part := ball(mgl64.Vec3{yardSide / 2, yardSide / 2, 0}, 80)
		y := newYard(b, part)
		return usual(1, func() {
			part.Positions[y.random.IntN(len(part.Positions))][2] += 0.01
			succeed(y.nodes[0].SetMesh(sure(y.nodes[0].Spec().Mesh.WithPositions(0, part.Positions))))
			pick(y)
		})
	}
	report(b, 3, after((*yard).snap), after((*yard).aperture))
}

// BenchmarkCliffOfASpiral compares making a polygon of 20,000 corners with one of 2,000.
func BenchmarkCliffOfASpiral(b *testing.B) {
	spiral := func(corners int) func() float64 {
		p := scene.Part{Shape: scene.Polygons, Corners: []uint32{uint32(corners)}, Positions: make([]mgl32.Vec3, corners)}
		for i := range corners / 2 {
			angle := float64(i) / 10
			ray := mgl64.Vec3{math.Cos(angle), math.Sin(angle)}
			p.Positions[i], p.Positions[corners-1-i] = narrow(ray.Mul(13+angle)), narrow(ray.Mul(10+angle))
		}
		return usual(1, func() { sure(scene.NewMesh(p)) })
	}
	report(b, 15, spiral(20_000), spiral(2000))
}

// BenchmarkStalls compares how long a large query holds its caller, or an edit on another
// goroutine, with how long it runs.
func BenchmarkStalls(b *testing.B) {
	y, crates := newYard(b, ball(mgl64.Vec3{yardSide / 2, yardSide / 2, 0}, 60)).withCrates(), make([]mgl64.Mat4, 1_000_000)
	for i := range crates {
		crates[i] = mgl64.Translate3D(float64(i%1000)/3, float64(i/1000)/3, 1).Mul4(mgl64.Scale3D(0.3, 0.3, 0.3))
	}
	sure(y.scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(crate)), Instances: crates}))
	for _, way := range []struct {
		name string
		set  option
	}{{"visible", plain}, {"through", through}} {
		q := renderer.Circle(960, 540, 600)
		way.set(&q)
		whole := usual(1, func() { sure(y.Select(y.view, q)) })
		b.Run(way.name+"/Submit", func(b *testing.B) {
			report(b, 0.05, func() float64 {
				var pending *renderer.Pending
				defer func() { sure(pending.Wait(b.Context())) }()
				return timed(func() { pending = sure(y.Submit(y.view, q)) })
			}, whole)
		})
		b.Run(way.name+"/edit", func(b *testing.B) {
			report(b, 0.05, func() (longest float64) {
				var over atomic.Bool
				go func() {
					whole()
					over.Store(true)
				}()
				for ; !over.Load(); time.Sleep(100 * time.Microsecond) {
					longest = max(longest, timed(func() { succeed(y.nodes[1].SetKey(1)) }))
				}
				return longest
			}, whole)
		})
	}
}

// BenchmarkCliffsOfSegments compares a change and a click in a display of 100,000 calls with the same
// in one of 1,000.
func BenchmarkCliffsOfSegments(b *testing.B) {
	mesh, extent := sure(scene.NewMesh(crate)), displaylist.Extent(scene.Box{Max: mgl64.Vec3{1, 1, 1}})
	show := func(calls int) (edit, pan func()) {
		y, n := newYard(b), new(displaylist.Network)
		succeed(n.Segment(2).Append(displaylist.Primitive("crate", mesh)))
		var all []displaylist.Element
		for i := range calls {
			at := mgl64.Translate3D(placeOf(i * (yardCrates / calls)).Elem())
			all = append(all, displaylist.Push(at), extent, displaylist.CondExecute(displaylist.Prune, false, 2), displaylist.Pop())
		}
		succeed(n.Segment(1).Append(all...))
		d, shift := sure(n.Show(y.scene, 1)), 0.0
		pick := func() {
			_, _, err := y.PickSegment(overYard(shift, fullHD), d, renderer.SegmentQuery{Min: mgl64.Vec2{950, 530}, Max: mgl64.Vec2{970, 550}})
			succeed(err)
		}
		return func() {
				i := y.random.IntN(calls)
				raised := placeOf(i * (yardCrates / calls)).Add(mgl64.Vec3{2: y.random.Float64()})
				succeed(n.Segment(1).Replace(1+4*i, displaylist.Push(mgl64.Translate3D(raised.Elem()))))
				pick()
			}, func() {
				shift += 0.05
				pick()
			}
	}
	edit, pan := show(yardCrates)
	smallEdit, smallPan := show(1000)
	b.Run("edit", func(b *testing.B) { report(b, 5, usual(5, edit), usual(5, smallEdit)) })
	b.Run("pan", func(b *testing.B) { report(b, 15, usual(5, pan), usual(5, smallPan)) })
}
