package spatial

import (
	"math"
	"slices"
	"sort"

	"github.com/vkpick/vkpick/internal/model/parallel"
)

// leastRadius, in pixels, gives an area to a stroke of radius 0, so that it meets whatever its line crosses.
const leastRadius = 1.0 / 512

// SetStroke makes r all that is within a radius of an open polyline. It keeps the slice, and may change it.
func (r *Region) SetStroke(points []Point, radius float64, viewport Rect) {
	radius = max(radius, leastRadius)
	bounds := BoundsOf(points).Grown(radius).Cut(viewport)
	// Cropping moves the far parts of the line onto a rectangle that is still out of reach of the view.
	points = straightened(viewport.Grown(radius+4).crop(points, false))
	if len(points) == 1 {
		r.SetDisc(points[0], radius, viewport)
		return
	}
	r.Outline, r.Bounds, r.viewport = Stroke, bounds, viewport
	r.Points, r.Radius, r.Rim = points, radius, nil
	if len(points) == 0 {
		r.Bounds = Rect{}
	}
	if r.Empty() {
		return
	}
	r.strips = r.strips[:0].appendTree(points)
	r.buildStrokeGrid()
}

// straightened drops the points that add nothing to a polyline, of which a mouse on whole pixels gives many.
func straightened(points []Point) []Point {
	kept := points[:0]
	for _, c := range slices.Compact(points) {
		if n := len(kept); n >= 2 {
			a, b := kept[n-2], kept[n-1]
			if onward := (b.X-a.X)*(c.X-b.X)+(b.Y-a.Y)*(c.Y-b.Y) > 0; onward && collinear([]Point{a, b, c}) {
				kept = kept[:n-1]
			}
		}
		kept = append(kept, c)
	}
	return kept
}

// buildStrokeGrid judges each cell by how far its centre is from the line.
func (r *Region) buildStrokeGrid() {
	g := &r.grid
	g.start(r.Bounds, cellSize(r.Bounds))
	toCorner := g.size / math.Sqrt2
	inside, reached := newMask(nil, g.area()), newMask(nil, g.area())
	r.strips.draw(&inside, g.origin, g.size, r.Radius-toCorner)
	r.strips.draw(&reached, g.origin, g.size, r.Radius+toCorner)
	inside.fill()
	reached.fill()
	g.sum(func(x, y int) Side { return sideOf(reached.has(x, y), !inside.has(x, y)) })
}

// touchesStroke reports whether a convex polygon shares a point with the stroke. As the stroke is connected, it either
// reaches a side of the polygon, or lies wholly inside or outside it.
func (r *Region) touchesStroke(polygon []Point) bool {
	var room [4]interval
	for i, a := range polygon {
		l, whole := lineThrough(a, polygon[(i+1)%len(polygon)])
		if left := r.strips.subtract(append(room[:0], whole), &l, r.Radius); len(left) != 1 || left[0] != whole {
			return true
		}
	}
	return encloses(polygon, r.Points[0])
}

// A strip stands for some consecutive segments of a polyline: their chord, and how far they stray from it. So what is
// within r of them holds all that is within r - stray of the chord, and lies within r + stray of it.
type strip struct {
	from, to Point
	normal   Point // of length 1, or zero
	stray    float64
	segments int
}

// strips are a strip tree (Ballard, 1981), in preorder. A tree of n segments has 2n - 1 strips.
type strips []strip

func (t strips) appendTree(points []Point) strips {
	s := strip{from: points[0], to: points[len(points)-1], segments: len(points) - 1}
	s.normal = normalOf(s.from, s.to)
	for _, p := range points[1:s.segments] {
		_, gap := nearestOnSegment(s.from, s.to, p)
		s.stray = max(s.stray, gap)
	}
	t = append(t, s)
	if s.segments == 1 {
		return t
	}
	half := s.segments / 2
	return t.appendTree(points[:half+1]).appendTree(points[half:])
}

// normalOf returns the direction from a to b turned by a right angle, or zero if they are the same.
func normalOf(a, b Point) Point {
	length := math.Hypot(b.X-a.X, b.Y-a.Y)
	if length == 0 {
		return Point{}
	}
	return Point{(b.Y - a.Y) / length, (a.X - b.X) / length}
}

// A line has an origin, and a direction of length 1.
type line struct{ origin, direction Point }

// An interval is a range of distances along a line. It is empty if low is beyond high.
type interval struct{ low, high float64 }

// lineThrough returns the line from a to b, and the interval between them, which is never quite a point.
func lineThrough(a, b Point) (line, interval) {
	const shortest = 1e-9
	length := math.Hypot(b.X-a.X, b.Y-a.Y)
	if length < shortest {
		return line{a, Point{X: 1}}, interval{0, shortest}
	}
	return line{a, Point{(b.X - a.X) / length, (b.Y - a.Y) / length}}, interval{0, length}
}

func (l *line) at(distance float64) Point { return l.origin.moved(l.direction, distance) }

// turned returns a vector in the line's coordinates: x along it, and y across it.
func (l *line) turned(x, y float64) Point {
	return Point{x*l.direction.X + y*l.direction.Y, y*l.direction.X - x*l.direction.Y}
}

func (p Point) moved(direction Point, distance float64) Point {
	return Point{p.X + direction.X*distance, p.Y + direction.Y*distance}
}

// A capsule is a strip's chord in the coordinates of a line.
type capsule struct{ a, b, normal Point }

func (s *strip) seenFrom(l *line) capsule {
	a := l.turned(s.from.X-l.origin.X, s.from.Y-l.origin.Y)
	b := l.turned(s.to.X-l.origin.X, s.to.Y-l.origin.Y)
	return capsule{a, b, l.turned(s.normal.X, s.normal.Y)}
}

// misses reports whether the capsule of a radius is clearly to one side of an interval of the line, or beyond its ends.
func (c *capsule) misses(part interval, radius float64) bool {
	a, b, low, high := c.a, c.b, part.low-radius, part.high+radius
	beside := a.Y > radius && b.Y > radius || a.Y < -radius && b.Y < -radius
	return beside || a.X > high && b.X > high || a.X < low && b.X < low
}

// covers returns the part of the line that is within a radius of the chord. That shape is convex, so the part reaches
// from the first to the last place where the line meets one of its round ends or straight sides.
func (c *capsule) covers(radius float64) interval {
	part := interval{math.Inf(1), math.Inf(-1)}
	if radius < 0 {
		return part
	}
	part.reachEnd(c.a, radius)
	part.reachEnd(c.b, radius)
	part.reachSide(c.a.moved(c.normal, radius), c.b.moved(c.normal, radius))
	part.reachSide(c.a.moved(c.normal, -radius), c.b.moved(c.normal, -radius))
	return part
}

func (v *interval) reachEnd(centre Point, radius float64) {
	if square := radius*radius - centre.Y*centre.Y; square >= 0 {
		half := math.Sqrt(square)
		v.low, v.high = min(v.low, centre.X-half), max(v.high, centre.X+half)
	}
}

func (v *interval) reachSide(from, to Point) {
	if (from.Y < 0) != (to.Y < 0) {
		x := crossing(from, to, 0)
		v.low, v.high = min(v.low, x), max(v.high, x)
	}
}

// subtract takes from some sorted intervals of a line all that is within a radius of the polyline. It looks into a
// strip only if that may reach what is left.
func (t strips) subtract(left []interval, l *line, radius float64) []interval {
	for i := 0; i < len(t) && len(left) > 0; {
		s := &t[i]
		c, after := s.seenFrom(l), i+2*s.segments-1
		switch outer := radius + s.stray; {
		case c.misses(interval{left[0].low, left[len(left)-1].high}, outer):
			i = after
		case s.stray == 0:
			left = without(left, c.covers(radius))
			i = after
		case !overlaps(left, c.covers(outer)):
			i = after
		default:
			left = without(left, c.covers(radius-s.stray))
			i++
		}
	}
	return left
}

// firstBeyond returns the first of some sorted intervals that reaches beyond a place.
func firstBeyond(all []interval, place float64) int {
	return sort.Search(len(all), func(i int) bool { return all[i].high > place })
}

func overlaps(all []interval, other interval) bool {
	first := firstBeyond(all, other.low)
	return first < len(all) && all[first].low < other.high
}

// without takes an interval out of some sorted ones.
func without(all []interval, taken interval) []interval {
	first := firstBeyond(all, taken.low)
	end := first
	for end < len(all) && all[end].low < taken.high {
		end++
	}
	if first == end {
		return all
	}
	ends := make([]interval, 0, 2)
	if all[first].low < taken.low {
		ends = append(ends, interval{all[first].low, taken.low})
	}
	if all[end-1].high > taken.high {
		ends = append(ends, interval{taken.high, all[end-1].high})
	}
	return slices.Replace(all, first, end, ends...)
}

// draw toggles a mask so that it has the cells whose centres are within a radius of the polyline. The cells are size
// wide, and start at origin.
func (t strips) draw(m *mask, origin Point, size, radius float64) {
	const grain = 64
	parallel.Ranges(m.height, grain, func(lo, hi int) { t.drawRows(m, lo, hi, origin, size, radius) })
}

func (t strips) drawRows(m *mask, first, end int, origin Point, size, radius float64) {
	var outside []interval
	for y := first; y < end; y++ {
		row := line{Point{origin.X + size/2, origin.Y + (float64(y)+0.5)*size}, Point{X: 1}}
		outside = t.subtract(append(outside[:0], interval{-size, float64(m.width) * size}), &row, radius)
		m.toggle(0, y)
		for _, gap := range outside {
			m.toggle(math.Floor(gap.low/size)+1, y)
			m.toggle(max(math.Ceil(gap.high/size), math.Floor(gap.low/size)+1), y)
		}
	}
}
