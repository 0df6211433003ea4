package geom

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/spatial"
)

func appendFan(out, ring []uint32) []uint32 {
	for i := 2; i < len(ring); i++ {
		out = append(out, ring[0], ring[i-1], ring[i])
	}
	return out
}

// An earClipper triangulates polygons, and keeps its memory from one to the next.
type earClipper struct {
	corners []corner
	// reflex lists the corners that can spoil an ear, sorted along each axis.
	reflex [2][]int32
}

type corner struct {
	at         [2]float64
	prev, next int32
	clipped    bool
}

// triangulate appends len(ring)-2 triangles that cover a polygon, which may be concave, or
// reach its holes by doubled edges. One that crosses itself gets as many, covering it loosely.
func (e *earClipper) triangulate(out, ring []uint32, positions []mgl32.Vec3) []uint32 {
	if len(ring) == 3 || e.flatten(ring, positions) {
		return appendFan(out, ring)
	}
	at, misses := int32(0), 0
	for left := len(ring); left > 2; {
		c := &e.corners[at]
		// A whole round without an ear means that the outline crosses itself.
		if misses >= left {
			var rest []uint32
			for range left {
				rest, at = append(rest, ring[at]), e.corners[at].next
			}
			return appendFan(out, rest)
		}
		if !e.isEar(at) {
			at, misses = c.next, misses+1
			continue
		}
		out = append(out, ring[c.prev], ring[at], ring[c.next])
		e.corners[c.prev].next, e.corners[c.next].prev, c.clipped = c.next, c.prev, true
		// Skipping a corner keeps ears small, and so quick to test.
		at, misses, left = e.corners[c.next].next, 0, left-1
	}
	return out
}

// flatten lays the ring in a plane, anticlockwise, and reports whether it is convex.
func (e *earClipper) flatten(ring []uint32, positions []mgl32.Vec3) bool {
	origin := spatial.Widen(positions[ring[0]])
	var normal, last spatial.Vec
	for _, v := range ring[1:] {
		p := spatial.Widen(positions[v]).Sub(origin)
		normal, last = normal.Add(last.Cross(p)), p
	}
	up := 0
	for axis := range normal {
		if math.Abs(normal[axis]) > math.Abs(normal[up]) {
			up = axis
		}
	}
	u, v := (up+1)%3, (up+2)%3
	if normal[up] < 0 {
		u, v = v, u
	}
	n := int32(len(ring))
	e.corners, e.reflex[0] = e.corners[:0], e.reflex[0][:0]
	for i := range n {
		p := spatial.Widen(positions[ring[i]])
		e.corners = append(e.corners, corner{at: [2]float64{p[u], p[v]}, prev: (i + n - 1) % n, next: (i + 1) % n})
	}
	for i, c := range e.corners {
		if turn(e.corners[c.prev].at, c.at, e.corners[c.next].at) <= 0 {
			e.reflex[0] = append(e.reflex[0], int32(i))
		}
	}
	e.reflex[1] = append(e.reflex[1][:0], e.reflex[0]...)
	for axis, list := range e.reflex {
		slices.SortFunc(list, func(a, b int32) int { return cmp.Compare(e.corners[a].at[axis], e.corners[b].at[axis]) })
	}
	return len(e.reflex[0]) == 0
}

// turn is positive if a, b, c run anticlockwise.
func turn(a, b, c [2]float64) float64 {
	return float64((b[0]-a[0])*(c[1]-a[1])) - float64((b[1]-a[1])*(c[0]-a[0]))
}

func (e *earClipper) isEar(i int32) bool {
	tip := &e.corners[i]
	a, b, c := e.corners[tip.prev].at, tip.at, e.corners[tip.next].at
	if t := turn(a, b, c); t <= 0 {
		return t == 0 // clipping a straight corner or a spike changes no area
	}
	x, y := e.within(0, a, b, c), e.within(1, a, b, c)
	if len(y) < len(x) {
		x = y
	}
	for _, j := range x {
		other := &e.corners[j]
		if p := other.at; !other.clipped && p != a && p != b && p != c &&
			turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 {
			return false
		}
	}
	return true
}

// within returns the reflex corners in a triangle's extent along one axis.
func (e *earClipper) within(axis int, a, b, c [2]float64) []int32 {
	list := e.reflex[axis]
	find := func(x float64) int {
		i, _ := slices.BinarySearchFunc(list, x, func(j int32, x float64) int { return cmp.Compare(e.corners[j].at[axis], x) })
		return i
	}
	return list[find(min(a[axis], b[axis], c[axis])):find(math.Nextafter(max(a[axis], b[axis], c[axis]), math.Inf(1)))]
}
