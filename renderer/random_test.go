package renderer_test

import (
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"maps"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// dice makes random scenes about ten units across, with views of them and queries.
type dice struct {
	*rand.Rand
	middle mgl64.Vec3 // of the scene, in the world
	top    *scene.Node
	nodes  []*scene.Node
	meshes []*scene.Mesh
	dense  bool              // meshes may have thousands of primitives, or a hundred instances
	editor bool              // nodes may be gizmos, be withdrawn or isolated, and regions may reuse IDs
	cad    bool              // most meshes are machined parts, and queries may ask for features, caps and snaps
	groups bool              // nodes may be groups, and queries go by group
	round  bool              // half of the parts are balls or splats
	coarse bool              // the driver's band is wide, so views are magnified, lest most small primitives lie in it
	shift  mgl32.Vec2        // of UVs, to keep edges off the borders of texels where no band allows for that
	lend   func(*scene.Part) // if set, moves positions to the device
}

func (d *dice) between(lo, hi float64) float64 { return lo + (hi-lo)*d.Float64() }

func (d *dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func anyOf[T any](d *dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d *dice) within(reach float64) mgl64.Vec3 {
	return mgl64.Vec3{d.between(-1, 1), d.between(-1, 1), d.between(-1, 1)}.Mul(reach)
}

func (d *dice) direction() mgl64.Vec3 { return d.within(1).Normalize() }

func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

func (d *dice) placement(reach float64) mgl64.Mat4 {
	size := mgl64.Vec3{1, 1, 1}.Add(d.within(0.4))
	if d.oneIn(4) {
		size[d.IntN(3)] *= -1
	}
	return mgl64.Translate3D(d.within(reach).Elem()).Mul4(mgl64.HomogRotate3D(d.between(0, 7), d.direction())).Mul4(mgl64.Scale3D(size.Elem()))
}

// scattered makes elements of a size, each with corners of its own.
func (d *dice) scattered(shape scene.Shape, elements, corners int, size float64) (scene.Part, int) {
	p := scene.Part{Shape: shape}
	for range elements {
		at := d.within(2)
		for range corners {
			p.Positions = append(p.Positions, narrow(at.Add(d.within(size))))
		}
	}
	return p, elements
}

func (d *dice) terrain() (scene.Part, int) {
	side, size := 2+d.IntN(7), float32(1)
	if d.dense && d.oneIn(2) {
		side, size = 20+d.IntN(15), 4 // any smaller, its edges would be mostly in the band of a coarse driver
	}
	p := sheet(side, 0)
	for i, v := range p.Positions {
		p.Positions[i] = mgl32.Vec3{v[0]/25 - 2, v[1]/25 - 2, float32(d.between(-1, 1) / float64(side+2))}.Mul(size)
	}
	return p, len(p.Indices) / 3
}

func (d *dice) stars() (scene.Part, int) {
	p := scene.Part{Shape: scene.Polygons}
	for range 1 + d.IntN(3) {
		corners, m := 3+d.IntN(6), d.placement(1.5)
		for i := range corners {
			y, x := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
			p.Positions = append(p.Positions, narrow(mgl64.TransformCoordinate(mgl64.Vec3{x, y}.Mul(d.between(0.4, 1.6)), m)))
		}
		p.Corners = append(p.Corners, uint32(corners))
	}
	return p, len(p.Corners)
}

// bricks makes a row of cells that share their sides.
func (d *dice) bricks() (scene.Part, int) {
	p, count := scene.Part{Shape: scene.Hexahedra}, 1+d.IntN(3)
	for level := range count + 1 {
		for _, c := range []mgl64.Vec3{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
			p.Positions = append(p.Positions, narrow(c.Add(mgl64.Vec3{2: float64(level)}).Add(d.within(0.1))))
		}
	}
	for i := range uint32(8 * count) {
		p.Indices = append(p.Indices, i/8*4+i%8)
	}
	return p, count
}

func (d *dice) machined() (scene.Part, int) {
	size := d.between(0.8, 2)
	s := anyOf(d, solids.Box(2*size, 2, 1), solids.Washer(size, size/2, 1, 14+d.IntN(8)), solids.RoundedSlab(2*size, 2, 0.8, 0.5, 4))
	if d.oneIn(5) { // the last triangle is of a flat end, so the curved faces stay whole
		s = s[:len(s)-1]
	}
	p := s.Soup(d.Rand)
	return p, len(p.Positions) / 3
}

func (d *dice) geometry() (p scene.Part, elements int) {
	if d.round && d.oneIn(2) {
		return d.ellipsoids()
	}
	if d.cad && !d.oneIn(4) {
		return d.machined()
	}
	switch d.IntN(10) {
	case 0:
		return d.scattered(scene.Triangles, 1+d.IntN(8), 3, 1.5)
	case 1:
		return d.scattered(scene.Triangles, 10+d.IntN(60), 3, 0.07)
	case 2:
		return d.scattered(scene.Lines, 1+d.IntN(30), 2, anyOf(d, 0.03, 1, 2))
	case 3:
		return d.scattered(scene.Points, 1+d.IntN(100), 1, 0)
	case 4:
		return d.scattered(scene.Tetrahedra, 1+d.IntN(3), 4, 1)
	case 5:
		return d.bricks()
	case 6:
		return d.stars()
	}
	return d.terrain()
}

func (d *dice) numbers(count int) []uint32 {
	numbers := make([]uint32, count)
	for i := range numbers {
		numbers[i] = 1000 + d.Uint32N(uint32(count))
	}
	return numbers
}

func (d *dice) cutout() *scene.Cutout {
	img := image.NewAlpha(image.Rect(0, 0, 1+d.IntN(5), 2+d.IntN(4)))
	for i := range img.Pix {
		img.Pix[i] = uint8(d.IntN(256))
	}
	return sure(scene.NewCutout(img, 0.4, scene.Wrap(d.IntN(3)), scene.Wrap(d.IntN(3))))
}

func (d *dice) part() scene.Part {
	p, elements := d.geometry()
	faces := p.Shape == scene.Triangles || p.Shape == scene.Polygons
	p.Material = scene.Material{OneSided: d.oneIn(4), Translucent: d.oneIn(6), Width: anyOf(d, 0, 0, 0, 1, 2.5, 5)}
	if p.Shape == scene.Splats {
		p.Material.AlphaCutoff = anyOf(d, 0, 0.5, 0.005)
	}
	if d.oneIn(5) {
		p.Numbers, p.VertexNumbers = d.numbers(elements), d.numbers(len(p.Positions))
	}
	if d.oneIn(5) {
		p.Origin = d.within(1)
	}
	if faces && d.oneIn(8) {
		for range elements {
			p.Normals = append(p.Normals, narrow(d.direction()))
		}
	}
	if faces && d.oneIn(3) {
		for _, v := range p.Positions {
			p.UVs = append(p.UVs, v.Vec2().Mul(0.43).Add(mgl32.Vec2{0.11, 0.07}).Add(d.shift))
		}
		p.Material.Cutout = anyOf(d, nil, d.cutout())
	}
	if d.lend != nil && p.Normals == nil && !d.oneIn(3) {
		d.lend(&p)
	}
	if faces && p.UVs == nil && p.Buffer == nil && elements%2 == 0 {
		for corner := range cmp.Or(len(p.Indices), len(p.Positions)) {
			p.CornerUVs = append(p.CornerUVs, mgl32.Vec2{float32(corner%7) / 7, float32(corner%5) / 5})
		}
	}
	return p
}

func (d *dice) mesh() *scene.Mesh {
	if len(d.meshes) > 0 && d.oneIn(5) {
		return anyOf(d, d.meshes...)
	}
	parts := []scene.Part{d.part()}
	for d.oneIn(3) {
		parts = append(parts, d.part())
	}
	if d.dense && d.oneIn(4) { // enough for a hierarchy of their own
		for range 12 {
			small, _ := d.scattered(anyOf(d, scene.Triangles, scene.Triangles, scene.Lines), 1, 6, 0.6)
			small.Origin = d.within(1)
			parts = append(parts, small)
		}
	}
	d.meshes = append(d.meshes, sure(scene.NewMesh(parts...)))
	return d.meshes[len(d.meshes)-1]
}

func (d *dice) instances() (all []mgl64.Mat4) {
	for range 2 + d.IntN(3) {
		all = append(all, d.placement(2.5))
	}
	return all
}

func (d *dice) grow() error {
	spec := scene.Spec{
		Name: fmt.Sprint("n", len(d.nodes)), Mesh: d.mesh(), Transform: d.placement(2), Key: d.Uint64(),
		Mask: anyOf[uint64](d, 0, 0, 1, 2, 1<<40), Unpickable: d.oneIn(10), Blocks: d.oneIn(4), Overlay: d.oneIn(12),
	}
	if d.oneIn(4) {
		spec.Instances = d.instances()
	}
	if d.editor {
		spec.Unclipped, spec.ScreenSized, spec.FacesEye = d.oneIn(3), d.oneIn(5), d.oneIn(4)
	}
	if spec.ScreenSized {
		spec.Transform = spec.Transform.Mul4(mgl64.Scale3D(4, 4, 4))
	}
	parent := d.top
	if len(d.nodes) > 0 && d.oneIn(4) {
		parent = anyOf(d, d.nodes...)
	}
	n, err := parent.Add(spec)
	if err == nil {
		d.nodes = append(d.nodes, n)
	}
	return err
}

// addCrowd adds many small copies of a few primitives: as instances, and as nodes of their own.
func (d *dice) addCrowd() {
	part, _ := d.scattered(anyOf(d, scene.Triangles, scene.Triangles, scene.Lines), 2, 6, 1.5)
	spec, small := scene.Spec{Name: "crowd", Mesh: sure(scene.NewMesh(part))}, mgl64.Scale3D(0.15, 0.15, 0.15)
	for i := range 40 {
		sure(d.top.Add(scene.Spec{Name: fmt.Sprint("one", i), Mesh: spec.Mesh, Transform: d.placement(3).Mul4(small)}))
	}
	for range 50 + d.IntN(50) {
		spec.Instances = append(spec.Instances, d.placement(3).Mul4(small))
	}
	d.nodes = append(d.nodes, sure(d.top.Add(spec)))
}

// fill makes a scene. Some are far from the origin, and some have a face and lines that reach
// far beyond the view and behind the eye.
func (d *dice) fill(s *scene.Scene) {
	succeed(s.Isolate(nil))
	d.middle = d.within(anyOf(d, 0, 0, 6e6))
	d.top = sure(s.Add(scene.Spec{Name: "top", Transform: mgl64.Translate3D(d.middle.Elem())}))
	for range 4 + d.IntN(5) {
		succeed(d.grow())
	}
	if d.dense {
		d.addCrowd()
	}
	if d.groups {
		d.addGroups()
	}
	succeed(sure(d.top.Add(scene.Spec{Name: "again", Transform: d.placement(3)})).Attach(d.nodes[0]))
	if d.oneIn(2) {
		ground := sure(scene.NewMesh(panel(-90, -90, 90, 90, 3), wire(mgl32.Vec3{-90, 1, 2}, mgl32.Vec3{90, -1, 2})))
		sure(d.top.Add(scene.Spec{Name: "ground", Mesh: ground, Transform: d.placement(1)}))
	}
}

// edit changes one thing. It may fail, on a node that has been removed or a link that would loop.
func (d *dice) edit(masks map[scene.Path]uint64) error {
	n := anyOf(d, d.nodes...)
	paths, spec := n.Paths(), n.Spec()
	if len(paths) == 0 || spec.Mesh.Parts()[0].Buffer != nil {
		return d.grow()
	}
	path := anyOf(d, paths...)
	if len(spec.Instances) > 0 && d.oneIn(2) {
		path = sure(n.Scene().Lookup(fmt.Sprint(path, "#", d.IntN(len(spec.Instances)))))
	}
	if d.groups && d.oneIn(3) {
		return n.SetIdentity(anyOf(d, "", "new"))
	}
	if d.editor && d.oneIn(2) {
		return anyOf(d,
			n.Withdraw, anyOf(d, d.nodes...).Restore,
			func() error { return n.SetUnclipped(!spec.Unclipped) },
			func() error { return n.SetFacesEye(!spec.FacesEye) },
			func() error { return path.SetTransform(mgl64.Translate3D(d.middle.Elem()).Mul4(d.placement(2))) },
			func() error { return n.Scene().Isolate(anyOf(d, nil, scene.SetOf(scene.Item{Path: path}))) },
		)()
	}
	return anyOf(d,
		d.grow, n.Remove,
		func() error { return n.SetTransform(d.placement(2)) },
		func() error { return n.SetMesh(d.mesh()) },
		func() error { return n.SetStatus(scene.Status(d.IntN(4))) },
		func() error {
			maps.DeleteFunc(masks, func(p scene.Path, _ uint64) bool { // as the scene forgets them
				_, instanced := p.Instance()
				return instanced && p.Node() == n
			})
			return n.SetInstances(d.instances())
		},
		func() error { return n.SetInstance(1, d.placement(2)) },
		func() error { return n.SetOverlay(!spec.Overlay) },
		func() error { return n.Attach(anyOf(d, d.nodes...)) },
		func() error { return path.SetHidden(d.oneIn(2)) },
		func() error {
			masks[path] = anyOf[uint64](d, 1, 2)
			return path.SetMask(masks[path])
		},
		func() error {
			var moved []mgl32.Vec3
			for _, v := range spec.Mesh.Parts()[0].Positions {
				to := v.Mul(1.2).Add(mgl32.Vec3{0.3, v[0] / 4, 0})
				if d.cad { // turned, as the reference does not know the faces of an oval
					to[0] -= v[1] / 4
				}
				moved = append(moved, to)
			}
			return n.SetMesh(sure(spec.Mesh.WithPositions(0, moved)))
		},
	)()
}

// coarseZoom magnifies the scene for a driver with a wide band, on top of its larger viewport. The share of hits that
// the reference cannot judge is about the band's width over a primitive's, and SwiftShader's band is 16 times the usual.
const coarseZoom = 2

func (d *dice) view() scene.View {
	port := scene.Viewport{Width: 40 + d.IntN(60), Height: 40 + d.IntN(40), Scale: anyOf(d, 0, 0, 1.5, 2)}
	if d.coarse {
		port.Width, port.Height = 2*port.Width, 2*port.Height
	}
	if d.oneIn(3) {
		port.X, port.Y = d.IntN(50), d.IntN(50)
	}
	if d.dense && d.oneIn(6) { // wider than any device's tile, and than a viewport of the render pass
		port.Width, port.Height = 4200, 6
	}
	distance, aspect := anyOf(d, 2.5, 8, 10, 14), min(float64(port.Width)/float64(port.Height), 3)
	look := mgl64.LookAtV(d.middle.Add(d.direction().Mul(distance)), d.middle.Add(d.within(0.5)), d.direction())
	near, far := anyOf(d, 0.05, 0.5, distance-1), anyOf(d, distance+2, 60, 60)
	lens := mgl64.Perspective(d.between(0.6, 1.3), aspect, near, far)
	projection := anyOf(d, lens, lens, endless(lens, near),
		mgl64.Frustum(-0.2*near, 0.7*near, -0.5*near, 0.3*near, near, far),
		mgl64.Ortho(-4*aspect, 4*aspect, -4, 4, near, far), mgl64.Ortho(4, -5, -3, 4, -far, far))
	if port.Height < 10 { // a strip of the picture, as all of it would be too flat to judge
		projection = mgl64.Scale3D(1, 16, 1).Mul4(projection)
	}
	if d.coarse {
		projection = mgl64.Scale3D(coarseZoom, coarseZoom, 1).Mul4(projection)
	}
	convention := scene.Convention(d.IntN(5))
	return sure(scene.NewView(look, inConvention(projection, convention), convention, port))
}

// spot returns a point of the window, most often near the middle of the viewport.
func (d *dice) spot(v scene.View) mgl64.Vec2 {
	port, reach := v.Viewport(), anyOf(d, 0.25, 0.25, 0.4, 0.6)
	x, y := float64(port.Width)*(0.5+d.between(-reach, reach)), float64(port.Height)*(0.5+d.between(-reach, reach))
	return mgl64.Vec2{x + float64(port.X), y + float64(port.Y)}.Mul(1 / cmp.Or(port.Scale, 1))
}

func (d *dice) spots(v scene.View, count int) (all []mgl64.Vec2) {
	for range count {
		all = append(all, d.spot(v))
	}
	return all
}

// painted returns a stroke, or a bitmap of rectangles with specks and holes.
func (d *dice) painted(v scene.View) renderer.Query {
	if d.oneIn(2) {
		return renderer.Stroke(d.spots(v, 1+d.IntN(9)), anyOf(d, d.between(0, 2), d.between(2, 18), d.between(2, 18)))
	}
	port := v.Viewport()
	mask := image.NewGray(image.Rect(0, 0, port.Width, port.Height))
	for range 1 + d.IntN(4) {
		blot := image.Rect(d.IntN(port.Width), d.IntN(port.Height), d.IntN(port.Width), d.IntN(port.Height))
		draw.Draw(mask, blot, image.White, image.Point{}, draw.Src)
	}
	for range anyOf(d, 0, 10, len(mask.Pix)/20) {
		mask.Pix[d.IntN(len(mask.Pix))] ^= 255
	}
	return renderer.Bitmap(mask)
}

// settings sets a few of the fields that any query may have.
func (d *dice) settings(q *renderer.Query) {
	q.ByPrimitive, q.SkipTranslucent = !d.oneIn(3), d.oneIn(5)
	q.Cull = anyOf(d, renderer.CullMaterial, renderer.CullMaterial, renderer.CullNone, renderer.CullBack)
	q.Mask = anyOf[uint64](d, 0, 0, 0, 1, 2|1<<40)
	d.sets(q)
	if d.cad {
		q.Crease, q.Caps = anyOf[float64](d, 0, 30, 30, 10, 100), !d.oneIn(4)
	}
	for (d.oneIn(4) || d.cad && d.oneIn(2)) && len(q.Clip) < renderer.MaxClipPlanes {
		normal := d.direction().Mul(d.between(0.1, 10))
		q.Clip = append(q.Clip, normal.Vec4(-normal.Dot(d.middle.Add(d.within(1)))+normal.Len()))
	}
	if d.oneIn(6) {
		q.MinDistance, q.MaxDistance = anyOf(d, 0, d.between(2, 9)), anyOf(d, 0, d.between(9, 14))
	}
}

// queries returns every combination of region, visibility and window for one target.
func (d *dice) queries(v scene.View, what scene.Target) []renderer.Query {
	var all []renderer.Query
	near := func(q *renderer.Query) {
		q.Radius, q.Rank = anyOf(d, 0, 0, 1, 3, d.between(0, 9)), renderer.Rank(d.IntN(4))
	}
	few := func(q *renderer.Query) { q.Limit = anyOf(d, 0, 0, 0, 1+d.IntN(6)) }
	at := func() renderer.Query { return asking(renderer.At(d.spot(v).Elem()), near) }
	all = append(all, at(), at(), asking(at(), reuse), asking(at(), through, few), asking(at(), through, few),
		asking(renderer.Batch(d.spots(v, 1+d.IntN(20))), near))
	for i := 0; d.cad && i < 8; i++ {
		all = append(all, asking(at(), func(q *renderer.Query) {
			q.Radius, q.From = d.between(0, 12), d.middle.Add(d.within(3))
			for _, n := range d.Perm(int(renderer.SnapFace))[:1+d.IntN(3)] {
				q.Snap = append(q.Snap, renderer.SnapCorner+renderer.Snap(n))
			}
		}))
	}
	for _, visibility := range []option{plain, subpixel, through} {
		for _, fit := range []option{plain, window} {
			a, b, c := d.spot(v), d.spot(v), d.spot(v)
			for _, region := range []renderer.Query{
				renderer.Rect(a[0], a[1], b[0], b[1]), renderer.Circle(c[0], c[1], d.between(0.3, 18)), renderer.Lasso(d.spots(v, 3+d.IntN(6))),
				d.painted(v),
			} {
				all = append(all, asking(region, visibility, fit, few))
			}
		}
	}
	for i := range all {
		settings := d.settings
		if d.editor && i%4 != 0 {
			last := all[i-1]
			settings = func(q *renderer.Query) {
				q.Cull, q.Mask, q.Clip, q.SkipTranslucent = last.Cull, last.Mask, last.Clip, last.SkipTranslucent
				q.Crease, q.Caps = last.Crease, last.Caps
				if !d.oneIn(6) { // and otherwise only the sets tell its view from the last
					q.Only, q.Except = last.Only, last.Except
				}
				q.ByPrimitive, q.Locate, q.Reuse = d.oneIn(2), d.oneIn(3), true
			}
		}
		all[i] = asking(all[i], settings, target(what))
		if d.groups {
			byGroup(&all[i])
		}
	}
	return all
}
