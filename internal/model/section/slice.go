package section

import (
	"cmp"
	"iter"
	"slices"

	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A Slice collects the segments in which one plane crosses the triangles of a mesh.
//
// Each segment has a class, such as a feature ID. Loops of different classes get caps of their own.
type Slice struct {
	bodies       *Bodies
	common       func(a, b uint32) uint32
	plane        spatial.Row
	origin, x, y spatial.Vec // x cross y points at what is removed
	strokes      []stroke
}

// NewSlice returns an empty slice of a plane. Common returns the class of a loop that has segments of two classes.
func NewSlice(of *Bodies, plane spatial.Row, common func(a, b uint32) uint32) *Slice {
	normal := plane.Normal()
	s := &Slice{bodies: of, common: common, plane: plane}
	s.origin = of.Origin.Sub(normal.Mul(plane.At(of.Origin) / normal.LenSqr()))
	// The axes are askew to the model's, so that the sweep seldom meets two points at once. They decide the numbers of
	// an outline's edges and vertices, which saved selections hold.
	const cos, sin = 0.8910065241883679, 0.4539904997395468
	x, y := spatial.Basis(spatial.Unit(normal).Mul(-1))
	s.x, s.y = x.Mul(cos).Add(y.Mul(sin)), y.Mul(cos).Sub(x.Mul(sin))
	return s
}

// A Crossed is a triangle that has corners on both sides of a plane, and has not collapsed.
type Crossed struct {
	Part     int
	Triangle uint32
	Corners  [3]spatial.Vec
	// Heights are those of the corners over the plane. A corner at 0 is kept.
	Heights spatial.Vec
}

// Ends returns the segment in which the plane crosses the triangle. Seen from what is removed, the back of the
// triangle is on its left.
func (t *Crossed) Ends() (from, to spatial.Vec) {
	from, to, _ = t.cross()
	return from, to
}

// cross is Ends, with the barycentric weights of the segment's middle.
func (t *Crossed) cross() (from, to, middle spatial.Vec) {
	for i := range t.Corners {
		kept, removed, end := i, (i+1)%3, &to
		if t.Heights[kept] < 0 { // both triangles of an edge must find the very same point
			kept, removed, end = removed, kept, &from
		}
		if u, v := t.Heights[kept], t.Heights[removed]; u >= 0 && v < 0 {
			a, b, share := t.Corners[kept], t.Corners[removed], u/(u-v)
			*end = a.Add(b.Sub(a).Mul(share))
			middle[kept] += (1 - share) / 2
			middle[removed] += share / 2
		}
	}
	return from, to, middle
}

func (s *Slice) flatten(p spatial.Vec) spatial.Point {
	p = p.Sub(s.origin)
	return spatial.Point{X: p.Dot(s.x), Y: p.Dot(s.y)}
}

// Add adds a triangle. Classify returns the class of the point that has some barycentric weights.
func (s *Slice) Add(t *Crossed, classify func(weights spatial.Vec) uint32) {
	from, to, middle := t.cross()
	cut := segment{s.flatten(from), s.flatten(to)}
	shell, flipped := s.bodies.shellOf(t.Part, t.Triangle)
	if flipped {
		cut = cut.reversed()
	}
	s.strokes = append(s.strokes, stroke{segment: cut, shell: shell, class: classify(middle)})
}

// A Cut is the caps and the outline that one part owns in one plane.
type Cut struct {
	Points  []spatial.Vec
	Classes []uint32 // of each point
	// Triangles fill the loops. Their fronts look at what is removed.
	Triangles []uint32
	// Outline holds polylines without collinear vertices. A closed polyline ends with its first point.
	Outline [][]uint32
}

// A figure is segments of one class that one part owns: loops with their holes, or loose segments.
type figure struct {
	part, class uint32
	closed      bool
	segments    []segment
}

// Finish yields each part that has a cut, in order, with what the other planes leave of that.
func (s *Slice) Finish(others []spatial.Row) iter.Seq2[int, Cut] {
	return func(yield func(int, Cut) bool) {
		var figures []figure
		for body := range runs(s.strokes, func(k *stroke) uint64 { return uint64(s.bodies.shells[k.shell].body) }) {
			figures = s.appendFigures(figures, body)
		}
		for own := range runs(figures, func(f *figure) uint64 { return uint64(f.part) }) {
			part := int(own[0].part)
			cut := s.cutOf(own, others, s.bodies.parts[part].Noise)
			if len(cut.Outline) > 0 && !yield(part, cut) {
				return
			}
		}
	}
}

// appendFigures appends what the strokes of one body draw.
func (s *Slice) appendFigures(figures []figure, strokes []stroke) []figure {
	loops, loose := s.link(strokes)
	holes, shells := nest(loops), s.bodies.shells
	// A hole must stay in one figure with what is round it.
	for alike := range runs(loops, func(l *loop) uint64 { return uint64(shells[l.solid].part)<<32 | uint64(l.class) }) {
		for i, l := range alike {
			if last := len(figures) - 1; holes && i > 0 {
				figures[last].segments = append(figures[last].segments, l.segments...)
			} else {
				figures = append(figures, figure{shells[l.solid].part, l.class, true, l.segments})
			}
		}
	}
	for alike := range runs(loose, func(k *stroke) uint64 { return uint64(shells[k.shell].part)<<32 | uint64(k.class) }) {
		figures = append(figures, figure{shells[alike[0].shell].part, alike[0].class, false, segmentsOf(alike)})
	}
	return figures
}

// kept returns the half of the slice's plane that another plane keeps.
func (s *Slice) kept(plane spatial.Row, tolerance float64) halfPlane {
	normal, own := plane.Normal(), s.plane.Normal()
	if normal.Cross(own).Len() <= 1e-12*normal.Len()*own.Len() {
		return halfPlane{at: plane.At(s.origin) + tolerance*normal.Len()}
	}
	return halfPlane{plane.At(s.origin), normal.Dot(s.x), normal.Dot(s.y)}
}

// cutOf trims and fills the figures of one part.
func (s *Slice) cutOf(figures []figure, others []spatial.Row, tolerance float64) (c Cut) {
	for _, plane := range others {
		kept := s.kept(plane, tolerance)
		for i, f := range figures {
			figures[i].segments = kept.trim(f.segments, f.closed)
		}
	}
	var caps, lines drawing
	for alike := range runs(figures, func(f *figure) uint64 { return uint64(f.class) }) {
		var shapes [][]segment
		var loose []segment
		for _, f := range alike {
			if f.closed {
				shapes = append(shapes, f.segments)
			} else {
				loose = append(loose, f.segments...)
			}
		}
		caps.add(fill(shapes, tolerance), alike[0].class)
		lines.add(unfilled(loose, tolerance), alike[0].class)
	}
	caps.sort(func(ends [2]uint32) uint32 { return max(ends[0], ends[1]) })
	lines.sort(func(ends [2]uint32) uint32 { return ends[0] })
	caps.append(lines.filling)

	c.Points = make([]spatial.Vec, len(caps.points))
	for i, p := range caps.points {
		c.Points[i] = s.origin.Add(s.x.Mul(p.X).Add(s.y.Mul(p.Y)))
	}
	caps.classes = append(caps.classes, lines.classes...)
	c.Classes, c.Triangles = caps.classes, caps.triangles
	c.Outline = polylines(caps.outline, c.Points, tolerance)
	return c
}

// unfilled returns loose segments as an outline alone. Each side rises, and is listed once.
func unfilled(segments []segment, tolerance float64) filling {
	points, ends := weld(len(segments), func(i int) segment { return segments[i] }, tolerance)
	for i := range ends {
		slices.Sort(ends[i][:])
	}
	slices.SortFunc(ends, func(a, b [2]uint32) int { return slices.Compare(a[:], b[:]) })
	ends = slices.DeleteFunc(slices.Compact(ends), func(e [2]uint32) bool { return e[0] == e[1] })
	return filling{points: points, outline: ends}
}

func polylines(sides [][2]uint32, points []spatial.Vec, tolerance float64) [][]uint32 {
	segments := make([]feature.Segment, len(sides))
	for i, ends := range sides {
		segments[i].Ends = ends
	}
	at := func(v uint32) spatial.Vec { return points[v] }
	chains, _ := feature.Chains(segments, at, 180, 0)
	lines := make([][]uint32, len(chains))
	for i, chain := range chains {
		lines[i] = feature.Straighten(chain.Vertices, at, tolerance)
	}
	return lines
}

// A drawing gathers the fillings of several classes.
type drawing struct {
	filling
	classes []uint32 // of each point
}

func (d *drawing) add(f filling, class uint32) {
	d.append(f)
	d.classes = append(d.classes, slices.Repeat([]uint32{class}, len(f.points))...)
}

func (f *filling) append(more filling) {
	first := uint32(len(f.points))
	if first == 0 {
		*f = more
		return
	}
	more.renumber(func(v uint32) uint32 { return first + v })
	f.points = append(f.points, more.points...)
	f.triangles = append(f.triangles, more.triangles...)
	f.outline = append(f.outline, more.outline...)
}

func (f *filling) renumber(to func(uint32) uint32) {
	for i, v := range f.triangles {
		f.triangles[i] = to(v)
	}
	for i, ends := range f.outline {
		f.outline[i] = [2]uint32{to(ends[0]), to(ends[1])}
	}
}

// sort numbers the points as one sweep over all the classes would, and orders the outline by one end of each side.
// So feature IDs do not change the numbers of edges and vertices.
func (d *drawing) sort(end func([2]uint32) uint32) {
	if len(d.classes) == 0 || d.classes[0] == d.classes[len(d.classes)-1] {
		return
	}
	points, classes := slices.Clone(d.points), slices.Clone(d.classes)
	order, numbers := topology.NewGroups(len(points)), make([]uint32, len(points))
	slices.SortStableFunc(order, func(a, b uint32) int { return comparePoints(points[a], points[b]) })
	for i, v := range order {
		d.points[i], d.classes[i], numbers[v] = points[v], classes[v], uint32(i)
	}
	d.renumber(func(v uint32) uint32 { return numbers[v] })
	slices.SortStableFunc(d.outline, func(a, b [2]uint32) int { return cmp.Compare(end(a), end(b)) })
}
