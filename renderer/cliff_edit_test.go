package renderer_test

import (
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// cratesUnder returns a new scene with named crates, all below one node that has a transform.
func cratesUnder(transform mgl64.Mat4, count int) *scene.Scene {
	s, mesh := scene.New(), sure(scene.NewMesh(crate))
	top := sure(s.Add(scene.Spec{Transform: transform}))
	for i := range count {
		sure(top.Add(scene.Spec{Name: strconv.Itoa(i), Mesh: mesh, Transform: mgl64.Translate3D(placeOf(i).Elem())}))
	}
	return s
}

// BenchmarkCliffOfAMillionNodes compares building them with building 100,000, and their memory with 600 bytes each.
func BenchmarkCliffOfAMillionNodes(b *testing.B) {
	build := func(count int) func() float64 {
		return func() float64 {
			debug.FreeOSMemory() // or the small scene would get the large one's pages for nothing
			return timed(func() { cratesUnder(mgl64.Ident4(), count) })
		}
	}
	b.Run("time", func(b *testing.B) { report(b, 12, build(1_000_000), build(100_000)) })
	for name, transform := range map[string]mgl64.Mat4{"flat": mgl64.Ident4(), "moved": mgl64.Translate3D(1, 2, 3)} {
		b.Run("memory-"+name, func(b *testing.B) {
			for b.Loop() {
				empty := liveHeap()
				s := cratesUnder(transform, 1_000_000)
				each := float64(liveHeap()-empty) / 1e6
				runtime.KeepAlive(s)
				b.ReportMetric(each, "B/node")
				reportRatio(b, each/600, 1)
			}
		})
	}
}

// BenchmarkCliffOfSetTransforms compares moving 10,000 nodes in one call with moving them one by one.
func BenchmarkCliffOfSetTransforms(b *testing.B) {
	y := newYard(b).withCrates()
	nodes, transforms := make([]*scene.Node, yardCrates/10), make([]mgl64.Mat4, yardCrates/10)
	moving := func(move func()) func() float64 {
		return func() float64 {
			for i := range nodes {
				at := placeOf(10 * i)
				nodes[i], transforms[i] = y.nodes[10*i], mgl64.Translate3D(at[0], at[1], y.random.Float64())
			}
			defer y.click()
			return timed(move)
		}
	}
	report(b, 1.5, moving(func() { succeed(y.scene.SetTransforms(nodes, transforms)) }), moving(func() {
		for i, n := range nodes {
			succeed(n.SetTransform(transforms[i]))
		}
	}))
}

// BenchmarkCliffOfAMoveBeforeEachClick compares a click after one of 100,000 crates has moved with a click alone.
func BenchmarkCliffOfAMoveBeforeEachClick(b *testing.B) {
	row := func(name string, y *yard, move func(i int, to mgl64.Mat4) error) {
		b.Run(name, func(b *testing.B) {
			report(b, 4, usual(99, func() {
				i := y.random.IntN(yardCrates)
				at := placeOf(i)
				succeed(move(i, mgl64.Translate3D(at[0], at[1], y.random.Float64())))
				y.click()
			}), usual(99, y.click))
		})
	}
	nodes := newYard(b).withCrates()
	row("node", nodes, func(i int, to mgl64.Mat4) error { return nodes.nodes[i].SetTransform(to) })
	instances, places := newYard(b), make([]mgl64.Mat4, yardCrates)
	for i := range places {
		places[i] = mgl64.Translate3D(placeOf(i).Elem())
	}
	row("instance", instances, sure(instances.scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(crate)), Instances: places})).SetInstance)
}

// BenchmarkCliffOfCeaselessEdits compares the time of many picks with and without an editor.
func BenchmarkCliffOfCeaselessEdits(b *testing.B) {
	y := newYard(b).withCrates()
	row := func(name string, count int, options ...option) {
		picks := func() float64 {
			return timed(func() {
				for range count {
					y.pick(asking(renderer.At(y.anywhere().Elem()), options...))
				}
			})
		}
		b.Run(name, func(b *testing.B) {
			var rates []float64
			report(b, 4, func() float64 {
				reading, edits := y.whileEditing(picks)
				rates = append(rates, float64(edits)/reading*1e6)
				return reading
			}, picks)
			b.ReportMetric(median(rates), "edits/ms")
		})
	}
	row("click", 10_000)
	row("radius", 1000, radius(4)) // the host settles those that are on a crate
	row("aperture", 200, radius(4), ranked(renderer.RankDepth))
}

// whileEditing takes a reading while another goroutine moves one crate after another.
func (y *yard) whileEditing(read func() float64) (reading float64, edits int) {
	var stop atomic.Bool
	var editor sync.WaitGroup
	editor.Go(func() {
		for ; !stop.Load(); edits++ {
			at := placeOf(edits % yardCrates)
			succeed(y.nodes[edits%yardCrates].SetTransform(mgl64.Translate3D(at[0], at[1], float64(edits%7)/7)))
		}
	})
	reading = read()
	stop.Store(true)
	editor.Wait()
	return reading, edits
}
