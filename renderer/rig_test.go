package renderer_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func TestMain(m *testing.M) { steptest.Main(m) }

// sure unwraps the outcome of a call on input that the test itself made right.
func sure[T any](v T, err error) T {
	succeed(err)
	return v
}

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

// flatCamera makes x and y pixels of flatView, and z the distance.
var (
	flatCamera = scene.Camera{Eye: mgl64.Vec3{50, 50, 0}, Target: mgl64.Vec3{50, 50, 1}, Up: mgl64.Vec3{0, -1, 0}, Ortho: 100, Far: 1000}
	flatPort   = scene.Viewport{Width: 100, Height: 100}
	flatView   = sure(flatCamera.View(flatPort))
)

func pannedView(dx float64) scene.View {
	c := flatCamera
	c.Eye[0], c.Target[0] = c.Eye[0]+dx, c.Target[0]+dx
	return sure(c.View(flatPort))
}

// panel is one face, which looks at the camera of flatView.
func panel(x0, y0, x1, y1, z float32) scene.Part {
	return scene.Part{
		Shape: scene.Polygons, Corners: []uint32{4},
		Positions: []mgl32.Vec3{{x0, y0, z}, {x0, y1, z}, {x1, y1, z}, {x1, y0, z}},
		UVs:       []mgl32.Vec2{{0, 0}, {0, 1}, {1, 1}, {1, 0}},
	}
}

func fullPanel(z float32) scene.Part { return panel(0, 0, 100, 100, z) }

func wire(ends ...mgl32.Vec3) scene.Part { return scene.Part{Shape: scene.Lines, Positions: ends} }

func dots(at ...mgl32.Vec3) scene.Part { return scene.Part{Shape: scene.Points, Positions: at} }

// sheet is a grid of n by n pairs of triangles over all of flatView.
func sheet(n int, z float32) scene.Part {
	var p scene.Part
	for y := range n + 1 {
		for x := range n + 1 {
			p.Positions = append(p.Positions, mgl32.Vec3{100 * float32(x) / float32(n), 100 * float32(y) / float32(n), z})
			if i, row := uint32(y*(n+1)+x), uint32(n+1); x < n && y < n {
				p.Indices = append(p.Indices, i, i+row, i+1, i+1, i+row, i+row+1)
			}
		}
	}
	return p
}

// An option sets a field of a query.
type option func(*renderer.Query)

func through(q *renderer.Query)     { q.Through = true }
func window(q *renderer.Query)      { q.Window = true }
func subpixel(q *renderer.Query)    { q.Subpixel = true }
func byPrimitive(q *renderer.Query) { q.ByPrimitive = true }
func reuse(q *renderer.Query)       { q.Reuse = true }
func plain(*renderer.Query)         {}

func radius(r float64) option       { return func(q *renderer.Query) { q.Radius = r } }
func limit(n int) option            { return func(q *renderer.Query) { q.Limit = n } }
func target(t scene.Target) option  { return func(q *renderer.Query) { q.Target = t } }
func ranked(r renderer.Rank) option { return func(q *renderer.Query) { q.Rank = r } }
func clipped(p mgl64.Vec4) option   { return func(q *renderer.Query) { q.Clip = append(q.Clip, p) } }

func asking(q renderer.Query, options ...option) renderer.Query {
	for _, set := range options {
		set(&q)
	}
	return q
}

// aperture is a pick at a point that the host leaves to the device.
func aperture(x, y float64) renderer.Query {
	return asking(renderer.At(x, y), radius(1), ranked(renderer.RankDepth))
}

// everyWay returns a query of each kind round a point, with options.
func everyWay(x, y float64, options ...option) []renderer.Query {
	at := renderer.At(x, y)
	all := []renderer.Query{
		aperture(x, y), asking(aperture(x, y), reuse),
		at, asking(at, radius(2)), asking(at, through), renderer.Batch([]mgl64.Vec2{{x, y}}),
	}
	for _, region := range []renderer.Query{
		renderer.Rect(x-2, y-2, x+2, y+2), renderer.Circle(x, y, 2), renderer.Lasso([]mgl64.Vec2{{x - 2, y - 2}, {x + 2, y - 2}, {x, y + 2}}),
	} {
		all = append(all, region, asking(region, through), asking(region, subpixel, byPrimitive), asking(region, through, limit(9)))
	}
	for i := range all {
		all[i] = asking(all[i], options...)
	}
	return all
}

// A rig is a scene with a renderer on a validated device.
type rig struct {
	*renderer.Renderer
	t      *testing.T
	device *gpu.Device // the engine's hold on it
	scene  *scene.Scene
	view   scene.View
	told   reference.Options
}

func newRig(t *testing.T) *rig {
	t.Helper()
	return forcedRig(t, gpu.Profile{})
}

// another makes a renderer as an engine would, by lending it the device.
func (g *rig) another() (*renderer.Renderer, error) {
	return renderer.New(g.scene, renderer.Options{Host: new(renderer.Host(g.device.Host()))})
}

// forcedRig has a device that passes for another.
func forcedRig(t *testing.T, profile gpu.Profile) *rig {
	t.Helper()
	return rigWith(t, profile, renderer.Options{})
}

func rigWith(t *testing.T, profile gpu.Profile, opts renderer.Options) *rig {
	t.Helper()
	device, pipelines := steptest.Device(t, profile)
	g := &rig{t: t, device: sure(device.As(gpu.Profile{})), scene: scene.New(), view: flatView}
	return g.start(renderer.NewOn(g.scene, device, pipelines, opts))
}

func (g *rig) start(r *renderer.Renderer, err error) *rig {
	g.t.Helper()
	g.check(err)
	g.Renderer = r
	g.told = reference.Options{SubPixelBits: r.Device().SubPixelBits, Masks: map[scene.Path]uint64{}, Buffers: map[uint64][]mgl32.Vec3{}}
	g.t.Cleanup(func() { _ = r.Close() })
	return g
}

func (g *rig) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *rig) add(name string, parts ...scene.Part) *scene.Node {
	return sure(g.scene.Add(scene.Spec{Name: name, Mesh: sure(scene.NewMesh(parts...))}))
}

func (g *rig) empty() {
	for _, n := range g.scene.Root().Children() {
		_ = n.Remove() // one that was linked twice has gone already
	}
}

// hitsOf returns the hits of a result, whose Len and Elements must agree with them.
func hitsOf(r *renderer.Result) []renderer.Hit {
	hits, n := slices.Collect(r.Hits()), 0
	for e := range r.Elements() {
		if e.Kind == scene.KindObject {
			e.Indices = append(e.Indices, 0)
		}
		for _, index := range e.Indices {
			h := hits[n]
			if h.Member != (scene.Path{}) { // Elements names its group alone
				h.Part, h.Kind, h.Index = 0, scene.KindObject, 0
			}
			if h.Path != e.Path || h.Key != e.Key || h.Mesh != e.Mesh || h.Part != e.Part || h.Kind != e.Kind || h.Index != index {
				panic(fmt.Sprintf("hit %d is %s, but Elements has %s part %d %s %d", n, elementOf(h), e.Path, e.Part, e.Kind, index))
			}
			n++
		}
	}
	for _, h := range hits {
		if sum := h.Position.Len() + h.Normal.Len() + h.Barycentric.Len() + h.UV.Len() + h.Distance + h.Offset; math.IsNaN(sum) || math.IsInf(sum, 0) {
			panic(fmt.Sprintf("a hit is not finite: %+v", h))
		}
	}
	for _, h := range hits {
		var blend mgl64.Vec3
		for i, corner := range h.Corners {
			blend = blend.Add(corner.Mul(h.Barycentric[i]))
		}
		if h.Located && h.Kind != scene.KindObject && h.Snap != renderer.SnapCentre && blend.Sub(h.Position).Len() > 1e-9*(1+h.Corners[0].Len()+h.Corners[1].Len()+h.Corners[2].Len()) {
			panic(fmt.Sprintf("the corners and weights give %v for %+v", blend, h))
		}
	}
	if n != len(hits) || n != r.Len() {
		panic(fmt.Sprintf("%d hits, %d elements, and a Len of %d", len(hits), n, r.Len()))
	}
	return hits
}

// run returns the result of a query, which must agree with the reference.
func (g *rig) run(q renderer.Query, options ...option) *renderer.Result {
	g.t.Helper()
	q = asking(q, options...)
	result, err := g.Select(g.view, q)
	if err != nil {
		g.t.Fatalf("%v: %v", q, err)
	}
	g.told.View = g.view
	if err := sure(reference.New(g.scene, g.told)).Answer(g.view, q).Check(hitsOf(result), result.Truncated()); err != nil {
		g.t.Error(err)
	}
	return result
}

// one returns the only hit of a query.
func (g *rig) one(q renderer.Query, options ...option) renderer.Hit {
	g.t.Helper()
	hits := hitsOf(g.run(q, options...))
	if len(hits) != 1 {
		g.t.Fatalf("%v: %d hits, want 1", asking(q, options...), len(hits))
	}
	return hits[0]
}

// namesOf lists the names of the objects that were hit, sorted and each once.
func namesOf(r *renderer.Result) string {
	var names []string
	for h := range r.Hits() {
		names = append(names, h.Path.Name())
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func (g *rig) expect(want string, q renderer.Query, options ...option) {
	g.t.Helper()
	if got := namesOf(g.run(q, options...)); got != want {
		g.t.Errorf("%v: got %q, want %q", asking(q, options...), got, want)
	}
}

// expectAround asks in every way round a point, and wants one answer of visible queries and
// another of through ones.
func (g *rig) expectAround(x, y float64, visible, all string, options ...option) {
	g.t.Helper()
	for _, q := range everyWay(x, y, options...) {
		g.expect(map[bool]string{false: visible, true: all}[q.Through], q)
	}
}

func (g *rig) expectAt(h renderer.Hit, want mgl64.Vec3, tolerance float64) {
	g.t.Helper()
	if !h.Located || !(h.Position.Sub(want).Len() <= tolerance) {
		g.t.Errorf("%s is hit at %v, want %v", h.Path, h.Position, want)
	}
}

func elementOf(h renderer.Hit) string {
	return fmt.Sprintf("%s part %d %s %d", h.Path, h.Part, h.Kind, h.Index)
}
