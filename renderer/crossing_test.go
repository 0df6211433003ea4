package renderer_test

import (
	"math"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// gridLines is n lines, half each way, over the 8 pixels round the middle of flatView. The grid is turned by an angle,
// and one half lies gap behind the other.
func gridLines(n int, angle float64, gap float32) scene.Part {
	grid, turn := wire(), mgl32.Rotate2D(float32(angle))
	at := func(x, y, z float32) mgl32.Vec3 { return turn.Mul2x1(mgl32.Vec2{x, y}).Add(mgl32.Vec2{50, 50}).Vec3(z) }
	for i := range n / 2 {
		across := 16*(float32(i)+0.3)/float32(n) - 4
		grid.Positions = append(grid.Positions, at(across, -9, 9), at(across, 9, 9), at(-9, across, 9+gap), at(9, across, 9+gap))
	}
	return grid
}

// starLines is n lines through one point near the middle of flatView.
func starLines(n int) scene.Part {
	star, hub := wire(), mgl32.Vec3{52, 51, 9}
	for i := range n {
		y, x := math.Sincos(math.Pi * float64(i) / float64(n))
		arm := mgl32.Vec3{9 * float32(x), 9 * float32(y)}
		star.Positions = append(star.Positions, hub.Sub(arm), hub.Add(arm))
	}
	return star
}

// lid hides the middle of flatView, with triangles that are too small for culling to go by.
func lid() scene.Part {
	p := sheet(8, 5)
	for i, v := range p.Positions {
		p.Positions[i] = mgl32.Vec3{48 + v[0]/21, 48 + v[1]/22, v[2]}
	}
	return p
}

func TestAnIntersectionSnapTakesTheNearestVisibleCrossing(t *testing.T) {
	g := newRig(t)
	for _, parts := range [][]scene.Part{{gridLines(40, 0, 0)}, {gridLines(40, 0.5, 0), lid()}, {starLines(20)}, {gridLines(600, 0.5, 0), lid()}} {
		g.empty()
		g.add("lines", parts...)
		for _, at := range []mgl64.Vec2{{50, 50}, {49, 51}, {52, 49}} {
			g.one(renderer.At(at.Elem()), snapping(renderer.SnapIntersection))
		}
	}
	g.empty()
	g.add("skew", gridLines(40, 0.5, 1))
	g.expect("", renderer.At(50, 50), snapping(renderer.SnapIntersection))
}

func TestAnIntersectionSnapTakesTheMemoryOfAnEdgeSnap(t *testing.T) {
	g := newRig(t)
	g.add("grid", gridLines(600, 0, 0))
	allocated := func(to renderer.Snap) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if sure(g.Select(g.view, with(renderer.At(50, 50), snapping(to)))).Len() != 1 {
			t.Errorf("no %v was found", to)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	allocated(renderer.SnapEdge)
	if crossing, edge := allocated(renderer.SnapIntersection), allocated(renderer.SnapEdge); crossing > 8*edge {
		t.Errorf("an intersection takes %d bytes, and an edge %d", crossing, edge)
	}
}

func BenchmarkIntersectionOverEdgeSnap(b *testing.B) {
	for _, c := range []struct {
		name  string
		bound float64
		parts []scene.Part
	}{
		{"2,000 grid lines", 3, []scene.Part{gridLines(2000, 0, 0)}},
		{"6,000 grid lines", 3, []scene.Part{gridLines(6000, 0.5, 0)}},
		{"6,000 partly hidden", 3, []scene.Part{gridLines(6000, 0.5, 0), lid()}},
		{"2,000 that never meet", 10, []scene.Part{gridLines(2000, 0.5, 1)}},
		{"2,000 through one point", 10, []scene.Part{starLines(2000)}},
	} {
		b.Run(c.name, func(b *testing.B) {
			y := newYard(b, c.parts...)
			y.view = flatView
			snap := func(to renderer.Snap) func() float64 {
				return usual(3, func() { y.pick(with(renderer.At(50, 50), snapping(to))) })
			}
			report(b, c.bound, snap(renderer.SnapIntersection), snap(renderer.SnapEdge))
		})
	}
}
