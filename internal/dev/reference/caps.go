package reference

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// partsOf returns an object's parts, and then one more for each part that the section planes cut.
func (s *search) partsOf(o *object) []*part {
	if !s.Caps || len(s.Clip) == 0 || o.Unclipped || o.ByView || o.Transform.Det() == 0 {
		return o.parts
	}
	if s.cuts[o] == nil {
		key := fmt.Sprint(s.Clip, s.crease())
		if o.cutBy != key {
			o.cutBy, o.cuts = key, o.cut(s.Clip, s.crease())
		}
		s.cuts[o] = slices.Concat(o.parts, o.cuts)
	}
	return s.cuts[o]
}

// cut returns a part for each of the object's that some planes cut.
func (o *object) cut(clip []mgl64.Vec4, crease float64) (cuts []*part) {
	var planes []mgl64.Vec4
	for _, plane := range clip {
		planes = append(planes, o.Transform.Transpose().Mul4x1(plane.Mul(1/plane.Vec3().Len())))
	}
	for _, p := range o.parts {
		if arity(p.drawnAs()) < 3 || p.Buffer != nil {
			continue
		}
		d := drafter{of: p, cut: &part{mesh: o.Mesh, number: p.number, lists: map[listKey]*list{}}}
		d.cut.cut, d.cut.Material = map[scene.Kind][]primitive{}, p.Material
		d.cut.Material.Cutout = nil
		for i, plane := range planes {
			c := p.slice(plane)
			rim, loose := c.trace(c.strokes(plane, p.slack*longestAxis(o.Transform)), slices.Concat(planes[:i], planes[i+1:]))
			d.cut.noise = c.noise
			d.fill(d.add(c, rim, i), c.x.Cross(c.y), i)
			d.add(c, loose, i)
		}
		if len(d.sides) > 0 {
			d.chain(crease, planes)
			cuts = append(cuts, d.cut)
		}
	}
	if cuts != nil {
		named := namedIn(o.Mesh, o.Transform, crease, clip)
		o.number(cuts, named)
		for _, cut := range cuts {
			o.divideLike(cut, named, planes)
		}
	}
	return cuts
}

// A drafter makes the primitives of one part's cut.
type drafter struct {
	of, cut *part
	sides   []cutSide
}

// A cutSide is a straight piece of an outline.
type cutSide struct {
	ends     [2]uint32
	planes   []int
	triangle int // one that it is on, or -1
}

func (d *drafter) vertex(p mgl64.Vec3) uint32 {
	v := slices.IndexFunc(d.cut.exact, func(q mgl64.Vec3) bool { return q.Sub(p).Len() <= d.cut.noise })
	if v < 0 {
		v, d.cut.exact = len(d.cut.exact), append(d.cut.exact, p)
	}
	return uint32(v)
}

// add adds strokes to the outline, with those that are in line joined. It returns the ends of its new sides.
func (d *drafter) add(c *slice, strokes []stroke, plane int) (added [][2]uint32) {
	var sides []cutSide
	for _, k := range strokes {
		ends := [2]uint32{d.vertex(c.point(k.from)), d.vertex(c.point(k.to))}
		if ends[0] != ends[1] && !slices.ContainsFunc(sides, func(s cutSide) bool { return s.ends == ends }) {
			sides = append(sides, cutSide{ends, []int{plane}, k.triangle})
		}
	}
	for v := range uint32(len(d.cut.exact)) {
		both := meetingAt(sides, v)
		if len(both) != 2 {
			continue
		}
		first, second := &sides[both[0]], &sides[both[1]]
		if (segmentOf(d.cut, first.beyond(v), second.beyond(v))).gapTo(d.cut.exact[v]) <= c.noise {
			first.ends[slices.Index(first.ends[:], v)] = second.beyond(v)
			sides = slices.Delete(sides, both[1], both[1]+1)
		}
	}
	for _, next := range sides {
		added = append(added, next.ends)
		reversed := [2]uint32{next.ends[1], next.ends[0]}
		if i := slices.IndexFunc(d.sides, func(s cutSide) bool { return s.ends == next.ends || s.ends == reversed }); i >= 0 {
			d.sides[i].planes = slices.Compact(append(d.sides[i].planes, plane))
		} else {
			d.sides = append(d.sides, next)
		}
	}
	return added
}

func segmentOf(p *part, a, b uint32) polygon { return polygon{{eye: p.exact[a]}, {eye: p.exact[b]}} }

func (s *cutSide) beyond(v uint32) uint32 { return s.ends[0] + s.ends[1] - v }

func meetingAt(sides []cutSide, v uint32) (found []int) {
	for i := range sides {
		if slices.Contains(sides[i].ends[:], v) {
			found = append(found, i)
		}
	}
	return found
}

// fill triangulates what is on the left of some sides, by gift wrapping: each side of the front takes the vertex that
// sees it at the widest angle.
func (d *drafter) fill(front [][2]uint32, normal mgl64.Vec3, plane int) {
	at := d.cut.exact
	left := func(a, b, c uint32) float64 { return at[b].Sub(at[a]).Cross(at[c].Sub(at[a])).Dot(normal) }
	blocked := func(a, b uint32) bool {
		return slices.ContainsFunc(front, func(e [2]uint32) bool {
			shares := slices.Contains(e[:], a) || slices.Contains(e[:], b)
			const inLine = -1e-24
			return !shares && max(left(a, b, e[0])*left(a, b, e[1]), left(e[0], e[1], a)*left(e[0], e[1], b)) < inLine
		})
	}
	for len(front) > 0 {
		a, b := front[0][0], front[0][1]
		front = front[1:]
		apex, widest := a, 0.0
		for _, e := range front {
			c := e[0]
			wide := angle(at[a].Sub(at[c]), at[b].Sub(at[c]))
			if wide > widest && left(a, b, c) > 1e-14 && !blocked(a, c) && !blocked(b, c) {
				apex, widest = c, wide
			}
		}
		if apex == a {
			continue
		}
		d.cut.cut[scene.KindCap] = append(d.cut.cut[scene.KindCap], primitive{index: plane, vertices: [3]uint32{a, b, apex}})
		for _, e := range [][2]uint32{{b, apex}, {apex, a}} {
			if i := slices.Index(front, e); i >= 0 {
				front = slices.Delete(front, i, i+1)
			} else {
				front = append(front, [2]uint32{e[1], e[0]})
			}
		}
	}
}

// cylinders returns, for each side, the curved face that its plane cuts in an ellipse, or -1.
func (d *drafter) cylinders(crease float64, planes []mgl64.Vec4) []int {
	found := slices.Repeat([]int{-1}, len(d.sides))
	if crease == 0 || d.of.drawnAs() != scene.KindFace {
		return found
	}
	s := d.of.skin(crease)
	faces := s.faces()
	for i, side := range d.sides {
		if side.triangle < 0 || len(side.planes) > 1 {
			continue
		}
		if axis := s.axisOf(faces, side.triangle); math.Abs(axis.Dot(planes[side.planes[0]].Vec3().Normalize())) > 0.02 {
			found[i] = faces[side.triangle]
		}
	}
	return found
}

// axisOf returns the direction that a triangle's face is curved round, or zero if the face is flat, rough or given.
func (s *skin) axisOf(faces []int, triangle int) (axis mgl64.Vec3) {
	var normals []mgl64.Vec3
	for t, face := range faces {
		if face == faces[triangle] {
			normals = append(normals, s.normal(t).Normalize())
			if across := normals[0].Cross(s.normal(t).Normalize()); across.Len() > max(axis.Len(), 0.01) {
				axis = across
			}
		}
	}
	rough := slices.ContainsFunc(normals, func(n mgl64.Vec3) bool { return math.Abs(n.Dot(axis)) > 1e-4 })
	if rough || len(normals) < 6 || axis.Len() == 0 {
		return mgl64.Vec3{}
	}
	return axis.Normalize()
}

// chain links the sides into edges, and lists the corners between those.
func (d *drafter) chain(crease float64, planes []mgl64.Vec4) {
	at, cylinders, through := d.cut.exact, d.cylinders(crease, planes), map[uint32][]int{}
	for v := range uint32(len(at)) {
		both := meetingAt(d.sides, v)
		if len(both) == 0 {
			continue
		}
		i, j := both[0], both[len(both)-1]
		in, out := at[v].Sub(at[d.sides[i].beyond(v)]), at[d.sides[j].beyond(v)].Sub(at[v])
		smooth := cylinders[i] >= 0 || !sharp(angle(in, out), mgl64.DegToRad(crease))
		if len(both) == 2 && slices.Equal(d.sides[i].planes, d.sides[j].planes) && cylinders[i] == cylinders[j] && smooth {
			through[v] = both
		} else {
			d.cut.cut[scene.KindVertex] = append(d.cut.cut[scene.KindVertex], primitive{index: int(v), vertices: [3]uint32{v}})
		}
	}
	sides := make([]side, len(d.sides))
	for i := range sides {
		sides[i] = d.sides[i].ends
	}
	d.cut.cut[scene.KindEdge] = walkEdges(sides, through, func(on side) uint32 { return on[0] })
}

// number gives the edges and corners of some cuts the numbers that hits have. No rule fixes those, so each takes the
// number of the one that package scene has in its place. One that has no such twin gets a number that no hit has.
func (o *object) number(cuts []*part, named []*scene.Feature) {
	const unknown = 1 << 30
	for _, cut := range cuts {
		for _, kind := range []scene.Kind{scene.KindEdge, scene.KindVertex} {
			own, numbers := cut.cut[kind], map[int]int{}
			for _, f := range named {
				if f.Kind != kind || f.Part != cut.number || len(own) == 0 {
					continue
				}
				place := o.inMesh(f.Points[0].Add(f.Points[arity(kind)-1]).Mul(0.5))
				off := func(p primitive) float64 {
					return segmentOf(cut, p.vertices[0], p.vertices[arity(kind)-1]).gapTo(place)
				}
				twin := slices.MinFunc(own, func(a, b primitive) int { return cmp.Compare(off(a), off(b)) })
				numbers[twin.index] = unknown + f.Index
			}
			for i := range own {
				own[i].index = numbers[own[i].index] ^ unknown
			}
		}
	}
}

func (o *object) inMesh(p mgl64.Vec3) mgl64.Vec3 {
	return o.Transform.Mat3().Inv().Mul3x1(p.Sub(o.Transform.Col(3).Vec3()))
}

// divideLike divides the caps of a cut into the triangles that package scene has, if those cover just the same area.
// No rule fixes the triangles, and yet Subpixel, Limit and a range of distances go by them.
func (o *object) divideLike(cut *part, named []*scene.Feature, planes []mgl64.Vec4) {
	like := drafter{cut: &part{exact: slices.Clip(cut.exact), noise: cut.noise / 64}}
	var triangles []primitive
	for _, f := range named {
		if f.Kind != scene.KindCap || f.Part != cut.number {
			continue
		}
		for corners := range slices.Chunk(f.Points, 3) {
			next, plane := primitive{index: f.Index}, planes[f.Index]
			for i, p := range corners {
				p = o.inMesh(p)
				off := mgl64.Clamp(plane.Dot(p.Vec4(1))/plane.Vec3().Len(), -2*cut.noise, 2*cut.noise)
				next.vertices[i] = like.vertex(p.Sub(plane.Vec3().Normalize().Mul(off)))
			}
			triangles = append(triangles, next)
		}
	}
	own := cut.cut[scene.KindCap]
	cut.exact = like.cut.exact
	ownArea, covered := cut.covers(triangles, own)
	area, covers := cut.covers(own, triangles)
	if covered && covers && area.Sub(ownArea).Len() <= 1e-4*ownArea.Len()+cut.noise {
		cut.cut[scene.KindCap] = triangles
	}
}

// covers reports whether some triangles of a cut hold the middle of each of some others. It returns the sum of the
// others' normals, each as long as twice the area.
func (p *part) covers(triangles, others []primitive) (area mgl64.Vec3, all bool) {
	for _, other := range others {
		a, b, c := p.exact[other.vertices[0]], p.exact[other.vertices[1]], p.exact[other.vertices[2]]
		area = area.Add(b.Sub(a).Cross(c.Sub(a)))
		if !slices.ContainsFunc(triangles, func(t primitive) bool {
			whole := polygon{{eye: p.exact[t.vertices[0]]}, {eye: p.exact[t.vertices[1]]}, {eye: p.exact[t.vertices[2]]}}
			return t.index == other.index && whole.gapTo(a.Add(b).Add(c).Mul(1.0/3)) <= 2*p.noise
		}) {
			return area, false
		}
	}
	return area, true
}

// namedIn returns the features that package scene has in the cut of a mesh. It uses a scene that no edit reaches.
func namedIn(m *scene.Mesh, place mgl64.Mat4, crease float64, clip []mgl64.Vec4) (all []*scene.Feature) {
	path := mustSucceed(scene.New().Add(scene.Spec{Mesh: m, Transform: place})).Paths()[0]
	for item := range mustSucceed(path.Features(crease, clip...)).All() {
		if item.Cut {
			all = append(all, mustSucceed(item.Feature(clip...)))
		}
	}
	return all
}

// mustSucceed is for calls that cannot fail, as their mesh is in a scene and their query is valid.
func mustSucceed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
