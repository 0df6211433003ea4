package geom

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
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
	// reflex lists the corners that can spoil an ear. The tree is over them, if they are many.
	reflex []int32
	tree   spatial.Tree
	queue  []int32 // the corners to try
	// recent is the range of reflex that holds the corner that spoilt the last ear, and its neighbours. Along a narrow
	// band, one of those spoils the next ear too.
	recent [2]int
}

// reflexPerLeaf is how many reflex corners are simply tried one by one.
const reflexPerLeaf = 16

type corner struct {
	at         [2]float64
	prev, next int32
	clipped    bool
	place      int // index of its latest entry in the queue
}

// triangulate appends len(ring)-2 triangles that cover a polygon, which may be concave, or reach its holes by
// doubled edges. A polygon that crosses itself gets as many triangles, which cover it loosely.
func (e *earClipper) triangulate(out, ring []uint32, positions []mgl32.Vec3) []uint32 {
	if len(ring) == 3 || e.flatten(ring, positions) {
		return appendFan(out, ring)
	}
	start, left := int32(0), len(ring)
	// A whole round without an ear means that the outline crosses itself.
	for before := left + 1; left > 2 && left < before; {
		before, e.queue = left, e.queue[:0]
		for range left {
			e.enqueue(start)
			start = e.corners[start].next
		}
		// Clipping an ear changes only its neighbours. They wait their turn, which keeps ears small.
		for i := 0; i < len(e.queue) && left > 2; i++ {
			at := e.queue[i]
			if c := &e.corners[at]; c.place == i && e.isEar(at) {
				out = append(out, ring[c.prev], ring[at], ring[c.next])
				e.corners[c.prev].next, e.corners[c.next].prev, c.clipped = c.next, c.prev, true
				e.enqueue(c.prev)
				e.enqueue(c.next)
				start, left = c.next, left-1
			}
		}
	}
	for at := e.corners[start].next; left > 2; at, left = e.corners[at].next, left-1 {
		out = append(out, ring[start], ring[at], ring[e.corners[at].next])
	}
	return out
}

func (e *earClipper) enqueue(at int32) {
	e.corners[at].place = len(e.queue)
	e.queue = append(e.queue, at)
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
	e.corners = e.corners[:0]
	e.reflex = e.reflex[:0]
	e.tree = spatial.Tree{}
	e.recent = [2]int{}
	for i := range n {
		p := spatial.Widen(positions[ring[i]])
		e.corners = append(e.corners, corner{at: [2]float64{p[u], p[v]}, prev: (i + n - 1) % n, next: (i + 1) % n})
	}
	bounds := spatial.EmptyBox()
	for i, c := range e.corners {
		if turn(e.corners[c.prev].at, c.at, e.corners[c.next].at) <= 0 {
			e.reflex = append(e.reflex, int32(i))
			bounds.Add(&mgl32.Vec3{float32(c.at[0]), float32(c.at[1])})
		}
	}
	if len(e.reflex) > reflexPerLeaf {
		e.tree = spatial.Build(len(e.reflex), reflexPerLeaf, bounds, &reflexCorners{e.corners, e.reflex})
	}
	return len(e.reflex) == 0
}

// reflexCorners are the spatial.Items of an earClipper's tree.
type reflexCorners struct {
	corners []corner
	reflex  []int32
}

func (r *reflexCorners) Centre(item uint32) (x, y, z float32) {
	at := r.corners[r.reflex[item]].at
	return float32(at[0]), float32(at[1]), 0
}

func (r *reflexCorners) Box(items []uint32) spatial.Box {
	box := spatial.EmptyBox()
	for _, item := range items {
		x, y, z := r.Centre(item)
		box.Add(&mgl32.Vec3{x, y, z})
	}
	return box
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
	ear := triangle{a, b, c}
	if len(e.tree.Nodes) > 0 {
		return !e.spoiltByRecent(&ear) && !e.spoiltBelow(e.tree.Root(), &ear)
	}
	return !slices.ContainsFunc(e.reflex, func(i int32) bool { return e.spoils(i, &ear) })
}

// A triangle runs anticlockwise.
type triangle [3][2]float64

func (e *earClipper) spoils(i int32, t *triangle) bool {
	p := e.corners[i].at
	if e.corners[i].clipped || p == t[0] || p == t[1] || p == t[2] {
		return false
	}
	return turn(t[0], t[1], p) >= 0 && turn(t[1], t[2], p) >= 0 && turn(t[2], t[0], p) >= 0
}

// tryReflex reports whether the corner at an index of reflex spoils an ear, and if so keeps it as recent.
func (e *earClipper) tryReflex(index int, t *triangle) bool {
	if !e.spoils(e.reflex[index], t) {
		return false
	}
	e.recent = [2]int{max(index-1, 0), min(index+2, len(e.reflex))}
	return true
}

func (e *earClipper) spoiltByRecent(t *triangle) bool {
	for i := e.recent[0]; i < e.recent[1]; i++ {
		if e.tryReflex(i, t) {
			return true
		}
	}
	e.recent = [2]int{}
	return false
}

func (e *earClipper) spoiltBelow(s spatial.Subtree, t *triangle) bool {
	switch {
	case !t.meets(&e.tree.Nodes[s.Node].Box):
		return false
	case e.tree.IsLeaf(s):
		return slices.ContainsFunc(e.tree.Items(s), func(item uint32) bool { return e.tryReflex(int(item), t) })
	}
	left, right := e.tree.Children(s)
	return e.spoiltBelow(left, t) || e.spoiltBelow(right, t)
}

func (t *triangle) meets(box *spatial.Box) bool {
	low, high := [2]float64{float64(box.Min[0]), float64(box.Min[1])}, [2]float64{float64(box.Max[0]), float64(box.Max[1])}
	for i := range low {
		a, b, c := t[0][i], t[1][i], t[2][i]
		if a < low[i] && b < low[i] && c < low[i] || a > high[i] && b > high[i] && c > high[i] {
			return false
		}
	}
	for i, a := range t {
		b, inmost := t[(i+1)%3], low // the box's corner that is farthest to the left of this side
		if b[1] < a[1] {
			inmost[0] = high[0]
		}
		if b[0] > a[0] {
			inmost[1] = high[1]
		}
		if turn(a, b, inmost) < 0 {
			return false
		}
	}
	return true
}
