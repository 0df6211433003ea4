package reference

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// The reference cuts each part alone, in the mesh's space. It expects no fins or doubled triangles, and no feature IDs
// that divide a cap.

// A stroke is a directed segment in a plane.
type stroke struct {
	from, to mgl64.Vec2
	triangle int // that it is on, or -1
}

func (k stroke) at(share float64) mgl64.Vec2 { return k.from.Add(k.to.Sub(k.from).Mul(share)) }

// left returns how far a point is to the left of the stroke's line, times the stroke's length.
func (k stroke) left(p mgl64.Vec2) float64 { return cross(k.to.Sub(k.from), p.Sub(k.from)) }

// crossing returns how far along the stroke another one crosses or touches it, if one does.
func (k stroke) crossing(other stroke, tolerance float64) (share float64, ok bool) {
	u, v := other.left(k.from), other.left(k.to)
	share = u / (u - v)
	at := k.at(share)
	inside := share > 0 && share < 1 && min(gap(at, k.from), gap(at, k.to)) > tolerance
	apart := math.Abs(u-v) > tolerance*gap(other.from, other.to) // so they are not in line
	return share, inside && apart && gap(at, onSegment(at, other.from, other.to)) <= tolerance
}

// A slice is one plane's cut of one part. Seen with x to the right and y up, what is removed is nearer.
type slice struct {
	*part
	origin, x, y mgl64.Vec3
	noise        float64
}

func (c *slice) point(p mgl64.Vec2) mgl64.Vec3 { return c.origin.Add(c.x.Mul(p[0])).Add(c.y.Mul(p[1])) }

func (p *part) slice(plane mgl64.Vec4) *slice {
	normal := plane.Vec3().Normalize()
	c := &slice{part: p, x: normal.Cross(mgl64.Vec3{0.36, 0.48, 0.81}).Normalize()}
	c.y, c.origin = c.x.Cross(normal), p.Origin.Sub(normal.Mul(plane.Dot(p.Origin.Vec4(1))/plane.Vec3().Len()))
	for _, v := range p.Positions {
		c.noise = max(c.noise, float64(max(v[0], v[1], v[2], -v[0], -v[1], -v[2]))/(1<<20))
	}
	return c
}

// woundAlike returns the part's triangles, each wound as the first of its surface is.
func (p *part) woundAlike() []primitive {
	if p.wound != nil {
		return p.wound
	}
	s := p.skin(0)
	rises := func(t int, on side) (n int) {
		v := s.triangles[t].vertices
		for i := range v {
			if p.position(v[i]) == p.position(on[0]) && p.position(v[(i+1)%3]) == p.position(on[1]) {
				n = 1
			}
		}
		return n
	}
	var pairs [][2]int // of triangles that are wound alike, where 2t is triangle t as it is, and 2t+1 reversed
	for on, both := range s.at {
		if t, u := both[0], both[len(both)-1]; len(both) == 2 {
			unlike := 1 ^ rises(t, on) ^ rises(u, on)
			pairs = append(pairs, [2]int{2 * t, 2*u + unlike}, [2]int{2*t + 1, 2*u + 1 - unlike})
		}
	}
	groups := numberGroups(2*len(s.triangles), pairs)
	for t := range s.triangles {
		if groups[2*t] > groups[2*t+1] {
			slices.Reverse(s.triangles[t].vertices[:])
		}
	}
	p.wound = s.triangles
	return p.wound
}

// strokes returns where the plane crosses triangles. A corner within the slack of it is on it, and is kept.
func (c *slice) strokes(plane mgl64.Vec4, slack float64) (all []stroke) {
	for t, triangle := range c.woundAlike() {
		k, ends := stroke{triangle: t}, 0
		for i, v := range triangle.vertices {
			a, b, end := c.position(v).Add(c.Origin), c.position(triangle.vertices[(i+1)%3]).Add(c.Origin), &k.to
			if plane.Dot(a.Vec4(1)) < -slack {
				a, b, end = b, a, &k.from
			}
			above, below := plane.Dot(a.Vec4(1)), -plane.Dot(b.Vec4(1))
			if above < -slack || below <= slack {
				continue
			}
			if above > slack {
				a = a.Add(b.Sub(a).Mul(above / (above + below)))
			}
			*end = mgl64.Vec2{a.Sub(c.origin).Dot(c.x), a.Sub(c.origin).Dot(c.y)}
			ends++
		}
		if ends == 2 && k.from != k.to {
			all = append(all, k)
		}
	}
	return all
}

// A trail is connected strokes.
type trail struct {
	strokes         []stroke
	starts, ends    []mgl64.Vec2 // where it is open
	length, bridged float64
}

// trails groups strokes that share ends.
func trails(strokes []stroke) (all []*trail) {
	var pairs [][2]int
	last, surplus := map[mgl64.Vec2]int{}, map[mgl64.Vec2]int{}
	for i, k := range strokes {
		for _, p := range []mgl64.Vec2{k.from, k.to} {
			if j, known := last[p]; known {
				pairs = append(pairs, [2]int{i, j})
			}
			last[p] = i
		}
		surplus[k.from]--
		surplus[k.to]++
	}
	for i, n := range numberGroups(len(strokes), pairs) {
		if n == len(all) {
			all = append(all, new(trail))
		}
		t, k := all[n], strokes[i]
		t.strokes = append(t.strokes, k)
		t.length += gap(k.from, k.to)
		if surplus[k.from] < 0 {
			t.starts = append(t.starts, k.from)
		}
		if surplus[k.to] > 0 {
			t.ends = append(t.ends, k.to)
		}
	}
	return all
}

// bridge spans the narrowest gap that leaves the gaps of a trail within a 32nd of its length. It reports whether there
// was one. A trail that it joins to another is left empty.
func bridge(all []*trail) bool {
	var from, to *trail
	var end, start int
	least := infinity
	for _, a := range all {
		for _, b := range all {
			spare := a.length/32 - a.bridged
			if a != b {
				spare += b.length/32 - b.bridged
			}
			for i := range len(a.ends) * len(b.starts) {
				if width := gap(a.ends[i%len(a.ends)], b.starts[i/len(a.ends)]); width < least && width <= spare {
					least, from, to, end, start = width, a, b, i%len(a.ends), i/len(a.ends)
				}
			}
		}
	}
	if from == nil {
		return false
	}
	from.strokes = append(from.strokes, stroke{from.ends[end], to.starts[start], -1})
	from.ends = slices.Delete(from.ends, end, end+1)
	to.starts = slices.Delete(to.starts, start, start+1)
	from.bridged += least
	if from != to {
		*from = trail{
			append(from.strokes, to.strokes...), append(from.starts, to.starts...), append(from.ends, to.ends...),
			from.length + to.length, from.bridged + to.bridged,
		}
		*to = trail{}
	}
	return true
}

func (t *trail) area() (sum float64) {
	for _, k := range t.strokes {
		sum += k.left(t.strokes[0].from) / 2
	}
	return sum
}

// winding returns how often a closed trail runs anticlockwise round a point.
func (t *trail) winding(p mgl64.Vec2) int {
	sum := 0.0
	for _, k := range t.strokes {
		sum += math.Atan2(k.left(p), k.from.Sub(p).Dot(k.to.Sub(p)))
	}
	return int(math.Round(sum / (2 * math.Pi)))
}

// loops links strokes into loops, and returns those that are in none.
func (c *slice) loops(strokes []stroke) (loops []*trail, loose []stroke) {
	all := trails(strokes)
	for bridge(all) {
		all = slices.DeleteFunc(all, func(t *trail) bool { return t.strokes == nil })
	}
	for _, t := range all {
		if len(t.ends) == 0 && math.Abs(t.area()) > c.noise*t.length/4 {
			loops = append(loops, t)
		} else {
			loose = append(loose, slices.DeleteFunc(t.strokes, func(k stroke) bool { return k.triangle < 0 })...)
		}
	}
	return loops, loose
}

// solidAt returns a test for the points that some loops enclose. A loop within another counts as that one does, so a
// hole cancels it. Any other loop encloses its inside, whichever way it runs.
func (c *slice) solidAt(loops []*trail) func(mgl64.Vec2) bool {
	slices.SortFunc(loops, func(a, b *trail) int { return cmp.Compare(math.Abs(b.area()), math.Abs(a.area())) })
	senses, boxes := make([]int, len(loops)), c.surfaceBoxes(loops)
	for i, inner := range loops {
		senses[i] = cmp.Compare(inner.area(), 0)
		for j, outer := range loops[:i] {
			within := joined(boxes[j], boxes[i].Min, boxes[i].Max) == boxes[j]
			if within && !slices.ContainsFunc(inner.strokes, func(k stroke) bool { return outer.winding(k.at(0.5)) == 0 }) {
				senses[i] = senses[j]
			}
		}
	}
	return func(p mgl64.Vec2) bool {
		sum := 0
		for i, loop := range loops {
			sum += senses[i] * loop.winding(p)
		}
		return sum != 0
	}
}

func joined(box scene.Box, points ...mgl64.Vec3) scene.Box {
	for _, p := range points {
		for axis, x := range p {
			box.Min[axis], box.Max[axis] = min(box.Min[axis], x), max(box.Max[axis], x)
		}
	}
	return box
}

// surfaceBoxes returns the bounds of the connected surface that each loop is on.
func (c *slice) surfaceBoxes(loops []*trail) []scene.Box {
	boxes := make([]scene.Box, len(loops))
	if len(loops) < 2 {
		return boxes
	}
	s := c.skin(0)
	surfaces := s.groups(func(int, int, float64) bool { return true })
	for i, loop := range loops {
		on := loop.strokes[0].triangle
		boxes[i] = scene.Box{Min: c.position(s.triangles[on].vertices[0]), Max: c.position(s.triangles[on].vertices[0])}
		for t, triangle := range s.triangles {
			if v := triangle.vertices; surfaces[t] == surfaces[on] {
				boxes[i] = joined(boxes[i], c.position(v[0]), c.position(v[1]), c.position(v[2]))
			}
		}
	}
	return boxes
}

// trace returns the outline of the caps, which has them on its left, and the rest of the outline.
func (c *slice) trace(strokes []stroke, others []mgl64.Vec4) (rim, loose []stroke) {
	loops, unlinked := c.loops(strokes)
	var borders, all []stroke // where the other planes meet this one
	reach := 1.0
	for _, k := range strokes {
		reach = max(reach, 2*k.from.Len(), 2*k.to.Len())
	}
	for _, plane := range others {
		if slope := (mgl64.Vec2{plane.Vec3().Dot(c.x), plane.Vec3().Dot(c.y)}); slope.Len() > 1e-12 {
			foot, along := slope.Mul(-plane.Dot(c.origin.Vec4(1))/slope.LenSqr()), mgl64.Vec2{-slope[1], slope[0]}
			along = along.Mul(reach / along.Len())
			borders = append(borders, stroke{foot.Sub(along), foot.Add(along), -1})
		}
	}
	kept := func(p mgl64.Vec2) bool {
		return !slices.ContainsFunc(others, func(plane mgl64.Vec4) bool { return plane.Dot(c.point(p).Vec4(1)) < -1e-12 })
	}
	for _, k := range c.divided(unlinked, borders) {
		if kept(k.at(0.5)) {
			loose = append(loose, k)
		}
	}
	solid := c.solidAt(loops)
	for _, loop := range loops {
		all = append(all, loop.strokes...)
	}
	all = append(all, borders...)
	for _, k := range c.divided(all, all) {
		way := k.to.Sub(k.from).Normalize()
		step := mgl64.Vec2{-way[1], way[0]}.Mul(c.noise / 8)
		left, right := k.at(0.5).Add(step), k.at(0.5).Sub(step)
		switch onLeft, onRight := kept(left) && solid(left), kept(right) && solid(right); {
		case onLeft && !onRight:
			rim = append(rim, k)
		case onRight && !onLeft:
			rim = append(rim, stroke{k.to, k.from, k.triangle})
		}
	}
	return rim, loose
}

// divided returns strokes in pieces that some others do not cross.
func (c *slice) divided(strokes, by []stroke) (pieces []stroke) {
	for _, k := range strokes {
		shares := []float64{0, 1}
		for _, other := range by {
			if share, ok := k.crossing(other, c.noise/8); ok {
				shares = append(shares, share)
			}
		}
		slices.Sort(shares)
		for i, share := range shares[1:] {
			if from, to := k.at(shares[i]), k.at(share); gap(from, to) > c.noise/8 {
				pieces = append(pieces, stroke{from, to, k.triangle})
			}
		}
	}
	return pieces
}
