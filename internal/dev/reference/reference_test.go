package reference

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// flat is a view in which x and y are pixels, and z is the distance.
var flat = must(scene.Camera{
	Eye: mgl64.Vec3{50, 50, 0}, Target: mgl64.Vec3{50, 50, 1}, Up: mgl64.Vec3{0, -1, 0}, Ortho: 100, Far: 100,
}.View(scene.Viewport{Width: 100, Height: 100}))

// square faces the camera of flat.
func square(lo, hi, z float32) scene.Part {
	return scene.Part{
		Shape: scene.Polygons, Corners: []uint32{4},
		Positions: []mgl32.Vec3{{lo, lo, z}, {lo, hi, z}, {hi, hi, z}, {hi, lo, z}},
		UVs:       []mgl32.Vec2{{0, 0}, {0, 1}, {1, 1}, {1, 0}},
	}
}

// stack makes a scene of three squares, A, B and C, and whatever change makes of them.
func stack(change func(parts []scene.Part, specs []scene.Spec)) *Picker {
	s := scene.New()
	parts := []scene.Part{square(20, 60, 1), square(30, 40, 2), square(55, 90, 3)}
	specs := []scene.Spec{{Name: "A"}, {Name: "B"}, {Name: "C"}}
	if change != nil {
		change(parts, specs)
	}
	for i, spec := range specs {
		spec.Mesh = must(scene.NewMesh(parts[i]))
		must(s.Add(spec))
	}
	return must(New(s, Options{}))
}

func with(q renderer.Query, fields renderer.Query) renderer.Query {
	fields.Region = q.Region
	return fields
}

// names lists the objects of an answer, in lower case where the band leaves them open.
func names(a *Answer) string {
	var all []string
	add := func(o *object, sure bool) {
		all = append(all, map[bool]string{true: o.Path.Name(), false: strings.ToLower(o.Path.Name())}[sure])
	}
	for unit, e := range a.units {
		add(unit.object, e.selected == yes)
	}
	for _, c := range a.candidates {
		add(c.object, a.mustHit)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), "")
}

func TestAnswersFollowTheRules(t *testing.T) {
	type fields = renderer.Query
	type change = func([]scene.Part, []scene.Spec)
	box, overB := renderer.Rect(10, 10, 70, 70), renderer.At(32, 37)
	hook := renderer.Lasso([]mgl64.Vec2{{10, 10}, {70, 10}, {70, 50}, {45, 45}, {50, 70}, {10, 70}})
	rightHalf := image.NewAlpha(image.Rect(0, 0, 2, 1))
	rightHalf.SetAlpha(1, 0, color.Alpha{A: 255})
	holed := func(p []scene.Part, _ []scene.Spec) {
		p[0].Material.Cutout = must(scene.NewCutout(rightHalf, 0.5, scene.WrapClamp, scene.WrapClamp))
	}
	turned := func(p []scene.Part, _ []scene.Spec) { slices.Reverse(p[0].Positions) }
	speck := func(p []scene.Part, _ []scene.Spec) { p[1] = square(30.1, 30.3, 0.5) }
	for name, c := range map[string]struct {
		change change
		query  renderer.Query
		want   string
	}{
		"visible":              {nil, box, "AC"},
		"through":              {nil, with(box, fields{Through: true}), "ABC"},
		"window":               {nil, with(box, fields{Window: true}), "A"},
		"through window":       {nil, with(box, fields{Through: true, Window: true}), "AB"},
		"concave lasso":        {nil, with(hook, fields{Through: true}), "AB"},
		"concave window":       {nil, with(hook, fields{Through: true, Window: true}), "B"},
		"circle inside a face": {nil, with(renderer.Circle(45, 25, 2), fields{Through: true}), "A"},
		"touching is open":     {nil, with(renderer.Rect(0, 0, 30, 30), fields{Through: true}), "Ab"},
		"point":                {nil, overB, "A"},
		"miss":                 {nil, renderer.At(17, 30), ""},
		"radius":               {nil, with(renderer.At(17, 30), fields{Radius: 3}), "A"},
		"all hits":             {nil, with(overB, fields{Through: true}), "AB"},
		"clip":                 {nil, with(overB, fields{Filter: renderer.Filter{Clip: []mgl64.Vec4{{0, 0, 1, -1.5}}}}), "B"},
		"range":                {nil, with(box, fields{Through: true, Filter: renderer.Filter{MinDistance: 1.5, MaxDistance: 2.5}}), "B"},
		"edge":                 {nil, with(renderer.At(22, 45), fields{Filter: renderer.Filter{Target: scene.TargetEdge}, Radius: 1}), ""},
		"hidden edge":          {nil, with(renderer.Rect(28, 28, 33, 33), fields{Filter: renderer.Filter{Target: scene.TargetEdge}}), ""},
		"visible edge":         {speck, with(renderer.Rect(28, 28, 33, 33), fields{Filter: renderer.Filter{Target: scene.TargetEdge}}), "B"},
		"cutout":               {holed, overB, "B"},
		"cutout through":       {holed, with(renderer.Rect(25, 25, 35, 35), fields{Through: true}), "B"},
		"front":                {nil, with(overB, fields{Filter: renderer.Filter{Cull: renderer.CullBack}}), "A"},
		"back":                 {turned, with(overB, fields{Filter: renderer.Filter{Cull: renderer.CullBack}}), "B"},
		"speck":                {speck, box, "AC"},
		"subpixel":             {speck, with(box, fields{Subpixel: true}), "ABC"},
		"overlay":              {func(_ []scene.Part, s []scene.Spec) { s[1].Overlay = true }, overB, "B"},
		"mask":                 {func(_ []scene.Part, s []scene.Spec) { s[0].Mask = 2 }, with(overB, fields{Filter: renderer.Filter{Mask: 1}}), "B"},
		"blocker":              {func(_ []scene.Part, s []scene.Spec) { s[0].Unpickable, s[0].Blocks = true, true }, overB, ""},
	} {
		if got := names(stack(c.change).Answer(flat, c.query)); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestLensAgreesWithTheView(t *testing.T) {
	for _, ortho := range []float64{0, 7} {
		v := must(scene.Camera{Eye: mgl64.Vec3{3, 4, 5}, Ortho: ortho, Far: 30}.View(scene.Viewport{X: 7, Y: 3, Width: 80, Height: 50, Scale: 2}))
		l := lensOf(v)
		origin, direction := v.Ray(11, 9)
		eye := l.toEye.Mul4x1(origin.Add(direction.Mul(6)).Vec4(1)).Vec3()
		at := l.fromWindow(mgl64.Vec2{11, 9})
		if gap(l.project(eye), at) > 1e-9 || l.unproject(at, eye[2]).Sub(eye).Len() > 1e-9 || math.Abs(l.distance(eye)-6) > 1e-9 {
			t.Errorf("Ortho %g: %v is seen at %v, %g away", ortho, eye, l.project(eye), l.distance(eye))
		}
	}
}

// objectHit is the hit of a region on the ith square.
func objectHit(p *Picker, i, pixels int) renderer.Hit {
	o := p.objects[i]
	return renderer.Hit{Path: o.Path, Mesh: o.Mesh, Mask: o.mask, Pixels: pixels}
}

// faceHit is the hit at the centre of pixel (32, 37) on the ith square.
func faceHit(p *Picker, i int) renderer.Hit {
	h, l := objectHit(p, i, 0), new(search).list(p.objects[i].parts[0], scene.KindFace)
	lo, hi := l.position(0), l.position(2)
	h.Kind, h.Located, h.Normal = scene.KindFace, true, mgl64.Vec3{0, 0, -1}
	h.Position, h.Distance = mgl64.Vec3{32.5, 37.5, lo[2]}, lo[2]
	h.UV, h.HasUV = h.Position.Sub(lo).Vec2().Mul(1/(hi[0]-lo[0])), true
	for _, t := range l.primitives {
		corners := mgl64.Mat3FromCols(l.position(t.vertices[0]), l.position(t.vertices[1]), l.position(t.vertices[2]))
		if w := corners.Inv().Mul3x1(h.Position); slices.Min(w[:]) > 0 {
			h.Vertices, h.Barycentric = [3]int{int(t.vertices[0]), int(t.vertices[1]), int(t.vertices[2])}, w
		}
	}
	return h
}

func TestCheckSaysWhatIsWrongWithAHit(t *testing.T) {
	p := stack(nil)
	a := p.Answer(flat, renderer.At(32, 37))
	if err := a.Check([]renderer.Hit{faceHit(p, 0)}, false); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(h *renderer.Hit){
		"not the best":      func(h *renderer.Hit) { *h = faceHit(p, 1) },
		"is not there":      func(h *renderer.Hit) { h.Path = scene.Path{} },
		"key 7":             func(h *renderer.Hit) { h.Key = 7 },
		"no edge":           func(h *renderer.Hit) { h.Kind = scene.KindEdge },
		"no primitive":      func(h *renderer.Hit) { h.Index = 1 },
		"not located":       func(h *renderer.Hit) { h.Located = false },
		"the position":      func(h *renderer.Hit) { h.Position[0] += 1e-5 },
		"weights":           func(h *renderer.Hit) { h.Barycentric[0] = math.NaN() },
		"the UV":            func(h *renderer.Hit) { h.UV[1] += 0.01 },
		"the normal is [-0": func(h *renderer.Hit) { h.Normal = h.Normal.Mul(-1) },
		"Back true":         func(h *renderer.Hit) { h.Back = true },
		"the distance":      func(h *renderer.Hit) { h.Distance += 1e-5 },
		"the offset":        func(h *renderer.Hit) { h.Offset = 0.5 },
	} {
		h := faceHit(p, 0)
		spoil(&h)
		if err := a.Check([]renderer.Hit{h}, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCheckSaysWhatIsWrongWithAList(t *testing.T) {
	type hits = []renderer.Hit
	p := stack(nil)
	box, all := renderer.Rect(10, 10, 70, 70), with(renderer.At(32, 37), renderer.Query{Through: true})
	first := with(all, renderer.Query{Through: true, Limit: 1})
	a, b, c := objectHit(p, 0, 1600), objectHit(p, 1, 0), objectHit(p, 2, 200)
	near, far, second := faceHit(p, 0), faceHit(p, 1), faceHit(p, 0)
	second.Point = 1
	aside := near
	aside.Offset = 1
	placed := objectHit(p, 0, 0)
	placed.Located, placed.Position, placed.Distance = true, mgl64.Vec3{20, 25, 1}, 1
	adrift := placed
	adrift.Position[0] = 19.999
	corner := with(renderer.Rect(0, 0, 25, 25), renderer.Query{Through: true})
	for i, c := range []struct {
		query     renderer.Query
		hits      hits
		truncated bool
		want      string
	}{
		{box, hits{c, a}, false, ""},
		{box, hits{a}, false, "/C is missing"},
		{box, hits{a, b, c}, false, "/B must not"},
		{box, hits{a, a, c}, false, "twice"},
		{box, hits{objectHit(p, 0, 1601), c}, false, "1601 pixels"},
		{box, hits{a, c}, true, "nothing more"},
		{corner, hits{placed}, false, ""},
		{corner, hits{adrift}, false, "not on it"},
		{renderer.At(32, 37), nil, false, "missing"},
		{renderer.At(32, 36), hits{aside}, false, "is seen at"},
		{all, hits{near, far}, false, ""},
		{all, hits{far, near}, false, "out of order"},
		{first, hits{near}, true, ""},
		{first, hits{near}, false, "missing"},
		{first, hits{far}, true, "ranks before"},
		{first, hits{near, far}, false, "pass the limit"},
		{renderer.Batch([]mgl64.Vec2{{5, 5}, {32, 37}}), hits{second}, false, ""},
		{renderer.Batch([]mgl64.Vec2{{5, 5}, {32, 37}}), hits{near}, false, "point 0"},
	} {
		err := p.Answer(flat, c.query).Check(c.hits, c.truncated)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
	}
}

func TestPrimitivesCostNoAllocation(t *testing.T) {
	cost := func(triangles int) float64 {
		s, part := scene.New(), scene.Part{}
		for range triangles {
			part.Positions = append(part.Positions, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{0, 200, 1}, mgl32.Vec3{200, 0, 1})
		}
		must(s.Add(scene.Spec{Mesh: must(scene.NewMesh(part))}))
		p, q := must(New(s, Options{})), with(renderer.Rect(10, 10, 20, 20), renderer.Query{Through: true, Limit: 1})
		return testing.AllocsPerRun(3, func() { p.Answer(flat, q) })
	}
	if few, many := cost(10), cost(1000); many > few {
		t.Errorf("%g allocations for 10 triangles, and %g for 1,000", few, many)
	}
}
