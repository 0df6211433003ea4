package renderer_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/query"
)

func worldOf(parts ...scene.Part) renderer.World {
	s := scene.New()
	for i, p := range parts {
		sure(s.Add(scene.Spec{Name: fmt.Sprint("n", i), Mesh: sure(scene.NewMesh(p))}))
	}
	return renderer.World{Scene: s}
}

func with(q renderer.Query, options ...option) renderer.Query {
	return asking(q, options...)
}

// worldQueries returns a query of each kind for one target.
func (d *dice) worldQueries(what scene.Target) (all []renderer.Query) {
	few := func(q *renderer.Query) { q.Limit = anyOf(d, 0, 0, 1+d.IntN(6)) }
	for _, mode := range []option{plain, plain, plain, through, func(q *renderer.Query) { q.Any = true }} {
		for range 4 {
			from := d.within(anyOf(d, 2.0, 9))
			ray := renderer.Ray(d.middle.Add(from), d.within(2).Sub(from))
			all = append(all, asking(ray, d.settings, mode, few, radius(anyOf(d, 0, 0.05, 0.3))))
		}
	}
	unranged := func(q *renderer.Query) { q.MinDistance, q.MaxDistance, q.Locate = 0, 0, d.oneIn(3) }
	for _, fit := range []option{plain, window} {
		var planes []mgl64.Vec4
		for range anyOf(d, 1, 5, 60) {
			normal := d.direction()
			planes = append(planes, normal.Vec4(d.between(2, 3)-normal.Dot(d.middle)))
		}
		size := mgl64.Vec3{1, 1, 1}.Mul(d.between(0.2, 4))
		for _, q := range []renderer.Query{
			renderer.Sphere(d.middle.Add(d.within(2)), d.between(0.2, 5)), renderer.Convex(planes),
			renderer.OrientedBox(size.Mul(-1), size, mgl64.Translate3D(d.middle.Elem()).Mul4(d.placement(2))),
		} {
			all = append(all, asking(q, d.settings, unranged, fit, few))
		}
		reach := func(q *renderer.Query) { q.MaxDistance = anyOf(d, 0, 0.5) }
		all = append(all, asking(renderer.Nearest(d.middle.Add(d.within(4))), d.settings, unranged, reach))
	}
	for i := range all {
		all[i].Target = what
	}
	return all
}

// checkWorld holds some queries to brute force, and returns how many have hits.
func checkWorld(t *testing.T, name string, w renderer.World, told reference.Options, queries []renderer.Query) (hitting int) {
	t.Helper()
	results := make([]*renderer.Result, len(queries))
	for i, q := range queries {
		results[i] = sure(w.Select(q))
	}
	picker := sure(reference.New(w.Scene, told))
	for i, q := range queries {
		if err := picker.InWorld(q).Check(hitsOf(results[i]), results[i].Truncated()); err != nil {
			t.Errorf("%s, query %d: %v", name, i, err)
		}
		want, wanted := results[i].First()
		if got, ok, err := w.Pick(q); err != nil || ok != wanted || got != want {
			t.Errorf("%s, query %d: Pick gives %v, %v, and Select %v", name, i, got, err, want)
		}
		hitting += min(results[i].Len(), 1)
	}
	return hitting
}

func TestRandomWorldQueriesAgreeWithBruteForce(t *testing.T) {
	asked, hitting := 0, 0
	for seed := *firstSeed; seed < *firstSeed+2**seedCount; seed++ {
		d := &dice{Rand: rand.New(rand.NewPCG(seed, 50)), dense: seed%4 == 1, cad: seed%4 == 2, editor: seed%3 == 2, shift: mgl32.Vec2{0.00314, 0.00173}}
		w, told := renderer.World{Scene: scene.New()}, reference.Options{Masks: map[scene.Path]uint64{}}
		d.fill(w.Scene)
		for what := scene.TargetDrawn; what <= scene.TargetAny; what++ {
			w.View = anyOf(d, d.view(), scene.View{})
			told.View = w.View
			queries := d.worldQueries(what)
			asked, hitting = asked+len(queries), hitting+checkWorld(t, fmt.Sprint("-seed ", seed), w, told, queries)
			for range 3 {
				_ = d.edit(told.Masks) // a refused edit changes nothing
			}
		}
	}
	if hitting < asked/3 {
		t.Errorf("only %d of %d queries hit anything", hitting, asked)
	}
}

func TestARayAlongASharedEdgeOrCornerHitsOnce(t *testing.T) {
	d := &dice{Rand: rand.New(rand.NewPCG(1, 51))}
	w, grid := worldOf(), sheet(8, 0)
	n := sure(w.Scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(grid))}))
	for _, place := range []mgl64.Mat4{
		mgl64.Ident4(), d.placement(5), mgl64.Translate3D(5e6, -3e6, 100).Mul4(d.placement(5)), d.placement(1).Mul4(mgl64.Scale3D(1, 2, 0)),
	} {
		succeed(n.SetTransform(place))
		for i := range 15 * 15 {
			to := mgl64.TransformCoordinate(mgl64.Vec3{float64(1+i%15) * 6.25, float64(1+i/15) * 6.25}, place)
			for _, direction := range []mgl64.Vec3{{0, 0, 1}, {0, 0, -1}, {1, 1, 1}, d.direction()} {
				q := with(renderer.Ray(to.Sub(direction.Mul(8)), direction), through, byPrimitive)
				if hits := sure(w.Select(q)).Len(); hits != 1 {
					t.Fatalf("under %v, a ray along %v to %v hits %d triangles", place, direction, to, hits)
				}
			}
		}
	}
}

func TestARayAlongTheSeamOfTwoObjectsHitsOne(t *testing.T) {
	w, tile := worldOf(), sure(scene.NewMesh(panel(0, 0, 1, 1, 0)))
	for _, scale := range []mgl64.Vec3{{1, 1, 1}, {-1, 1, 1}, {1, -1, 1}, {-1, -1, 1}} {
		sure(w.Scene.Add(scene.Spec{Mesh: tile, Transform: mgl64.Scale3D(scale.Elem())}))
	}
	for _, at := range []mgl64.Vec3{{0, 0, 3}, {0.5, 0, 3}, {0, -0.5, 3}} {
		if hits := sure(w.Select(with(renderer.Ray(at, mgl64.Vec3{0, 0, -1e-300}), through))).Len(); hits != 1 {
			t.Errorf("a ray from %v hits %d tiles", at, hits)
		}
	}
}

func TestManyRaysGiveWhatEachDoes(t *testing.T) {
	d, w := &dice{Rand: rand.New(rand.NewPCG(2, 52)), dense: true}, worldOf()
	d.fill(w.Scene)
	var origins, directions []mgl64.Vec3
	for range 700 {
		origins, directions = append(origins, d.middle.Add(d.within(4))), append(directions, d.direction())
	}
	for _, mode := range [][]option{{radius(0.1)}, {through, byPrimitive, limit(2)}} {
		var want []renderer.Hit
		for i := range origins {
			for hit := range sure(w.Select(with(renderer.Ray(origins[i], directions[i]), mode...))).Hits() {
				hit.Point = i
				want = append(want, hit)
			}
		}
		if got := hitsOf(sure(w.Select(with(renderer.Rays(origins, directions), mode...)))); len(want) < 200 || !slices.Equal(got, want) {
			t.Errorf("together they have %d hits, and one by one %d, or they differ", len(got), len(want))
		}
	}
}

func TestARayAllocatesNothing(t *testing.T) {
	w := worldOf(sheet(30, 5), wire(mgl32.Vec3{0, 41, 2}, mgl32.Vec3{100, 41, 2}))
	sure(w.Scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(sheet(2, 9))), Instances: []mgl64.Mat4{{}, mgl64.Translate3D(0, 0, -5)}}))
	ray := renderer.Ray(mgl64.Vec3{31, 40, 0}, mgl64.Vec3{0, 0, 1})
	for _, q := range []renderer.Query{ray, with(ray, radius(2), target(scene.TargetAny)), with(ray, clipped(mgl64.Vec4{0, 0, 1, -4.5}))} {
		if n := testing.AllocsPerRun(100, func() {
			if _, ok, err := w.Pick(q); !ok || err != nil {
				t.Fatal(ok, err)
			}
		}); n != 0 {
			t.Errorf("it allocates %g times", n)
		}
	}
}

func TestWhatTouchesAVolumeIsInIt(t *testing.T) {
	w := worldOf()
	sure(w.Scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(panel(0, 0, 1, 1, 0))), Transform: mgl64.Translate3D(0.1, 0.2, 0.3)}))
	for name, q := range map[string]renderer.Query{
		"its own flat box": with(renderer.Box(mgl64.Vec3{1.1, 1.2, 0.3}, mgl64.Vec3{0.1, 0.2, 0.3}), window),
		"a box beside it":  renderer.Box(mgl64.Vec3{1.1, 0, 0}, mgl64.Vec3{2, 2, 2}),
		"a tangent sphere": renderer.Sphere(mgl64.Vec3{0.5, 0.5, 1}, 0.7),
		"a half space":     renderer.Convex([]mgl64.Vec4{{0, 0, -10, 3}}),
	} {
		if sure(w.Select(q)).Len() != 1 {
			t.Errorf("%s does not have the panel", name)
		}
	}
}

func TestAVolumeInsideASolidHasNothing(t *testing.T) {
	w := worldOf(solids.Box(4, 4, 4).Soup(rand.New(rand.NewPCG(1, 1))))
	middle := sure(w.Scene.Bounds()).Min.Add(mgl64.Vec3{2, 2, 2})
	if hits := sure(w.Select(renderer.Sphere(middle, 1.9))).Len(); hits != 0 {
		t.Errorf("it has %d hits", hits)
	}
	if hit, ok, _ := w.Pick(renderer.Nearest(middle.Add(mgl64.Vec3{0.5}))); !ok || math.Abs(hit.Distance-1.5) > 1e-12 {
		t.Errorf("the nearest point is %+v", hit)
	}
}

func TestACloudComesBackAsRanges(t *testing.T) {
	d := &dice{Rand: rand.New(rand.NewPCG(3, 53))}
	cloud, _ := d.scattered(scene.Points, 200_000, 1, 0)
	w, q := worldOf(cloud), with(renderer.Box(mgl64.Vec3{-1, -9, -9}, mgl64.Vec3{9, 9, 9}), byPrimitive)
	var got, want []int
	for i, p := range cloud.Positions {
		if p[0] >= -1 {
			want = append(want, i)
		}
	}
	for e := range sure(w.Select(q)).Elements() {
		got = append(got, e.Indices...)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("it has %d points, and should have %d", len(got), len(want))
	}
	if n := testing.AllocsPerRun(1, func() { sure(w.Select(q)) }); n > 100 {
		t.Errorf("it allocates %g times", n)
	}
}

func TestAPartInTheEnginesBufferIsNeverMissedInSilence(t *testing.T) {
	lent := scene.Part{Buffer: &scene.VertexBuffer{Handle: 1, Stride: 12, Count: 3, Min: mgl32.Vec3{0, 0, 4}, Max: mgl32.Vec3{10, 10, 6}}}
	w, up := worldOf(lent, fullPanel(2), fullPanel(8)), mgl64.Vec3{0, 0, 1}
	for name, c := range map[string]struct {
		q      renderer.Query
		unseen bool
	}{
		"a ray through it":          {renderer.Ray(mgl64.Vec3{5, 5, 3}, up), true},
		"a ray beside it":           {renderer.Ray(mgl64.Vec3{50, 5, 3}, up), false},
		"a ray stopped before it":   {renderer.Ray(mgl64.Vec3{5, 5, 0}, up), false},
		"a ray that nothing stops":  {with(renderer.Ray(mgl64.Vec3{5, 5, 0}, up), through), true},
		"rays":                      {renderer.Rays([]mgl64.Vec3{{5, 5, 3}, {6, 5, 3}}, []mgl64.Vec3{up, up}), true},
		"a sphere round it":         {renderer.Sphere(mgl64.Vec3{5, 5, 5}, 20), true},
		"a sphere beside it":        {renderer.Sphere(mgl64.Vec3{50, 5, 5}, 4), false},
		"a point near it":           {renderer.Nearest(mgl64.Vec3{5, 5, 3.5}), true},
		"a point nearer to another": {renderer.Nearest(mgl64.Vec3{5, 5, 2.5}), false},
	} {
		unseen := fmt.Sprint(sure(w.Select(c.q)).Unseen())
		_, ok, err := w.Pick(c.q)
		built := w.Build(c.q, new(query.Builder[renderer.Hit]))
		if !ok || (unseen == "[/n0]") != c.unseen || errors.Is(err, renderer.ErrUnseen) != c.unseen || errors.Is(built, renderer.ErrUnseen) != c.unseen {
			t.Errorf("%s: a hit %t, unseen %s, and the errors %v and %v", name, ok, unseen, err, built)
		}
	}
}

func TestAWorldFeedsABuilder(t *testing.T) {
	w := worldOf(fullPanel(2), fullPanel(5), fullPanel(8))
	for _, q := range []renderer.Query{with(renderer.Ray(mgl64.Vec3{30, 40}, mgl64.Vec3{0, 0, 1}), through), renderer.Sphere(mgl64.Vec3{30, 40}, 20)} {
		b := query.NewBuilder[renderer.Hit](query.Filter{Distance: &query.Range{Start: 3, End: 9}, Nearest: true})
		succeed(w.Build(q, b))
		if results := sure(b.Results()); len(results) != 1 || results[0].Path.String() != "/n1" || math.Abs(results[0].Range.Start-5) > 1e-12 {
			t.Errorf("the results are %v", results)
		}
	}
}

func TestBadWorldQueriesNameTheirFault(t *testing.T) {
	w, one, nan := worldOf(fullPanel(1)), mgl64.Vec3{1, 1, 1}, mgl64.Vec3{math.NaN()}
	for says, q := range map[string]renderer.Query{
		"needs a view":                     renderer.At(1, 1),
		"direction of no length":           renderer.Ray(one, mgl64.Vec3{}),
		"Nearest has a":                    renderer.Nearest(nan),
		"1 origins and 0":                  renderer.Rays([]mgl64.Vec3{one}, nil),
		"1 ranges for 0 rays":              {Region: renderer.Region{Shape: renderer.ShapeRays, Ranges: []mgl64.Vec2{{0, 1}}}},
		"Ranges does not go with Nearest":  {Region: renderer.Region{Shape: renderer.ShapeNearest, Ranges: []mgl64.Vec2{{0, 1}}}},
		"negative radius":                  renderer.Sphere(one, -1),
		"at least one plane":               renderer.Convex(nil),
		"must be finite and":               renderer.Convex([]mgl64.Vec4{{0, 0, 0, 1}}),
		"flattens space":                   renderer.OrientedBox(one, one, mgl64.Scale3D(1, 0, 1)),
		"Window does not go with Ray":      with(renderer.Ray(one, one), window),
		"Radius does not go with Box":      with(renderer.Box(one, one), radius(1)),
		"Through does not go with Nearest": with(renderer.Nearest(one), through),
		"Target is unknown":                with(renderer.Ray(one, one), target(99)),
	} {
		if _, ok, err := w.Pick(q); ok || !errors.Is(err, renderer.ErrInvalidQuery) || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, and should say %s", err, says)
		}
	}
	if _, err := (renderer.World{}).Select(renderer.Nearest(one)); err == nil {
		t.Error("a World without a scene has answered")
	}
}

func TestGoroutinesCastRaysBesideEdits(t *testing.T) {
	w := worldOf(sheet(20, 0))
	n := w.Scene.Root().Children()[0]
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			for range 300 {
				if hit, ok, err := w.Pick(renderer.Ray(mgl64.Vec3{31, 42, -1}, mgl64.Vec3{0, 0, 1})); !ok || math.Abs(math.Remainder(hit.Distance, 1)) > 1e-9 {
					t.Errorf("a ray gives %v, %t, %v", hit.Distance, ok, err)
				}
			}
		})
	}
	for z := range 300 {
		succeed(n.SetTransform(mgl64.Translate3D(0, 0, float64(z))))
	}
	wg.Wait()
}

func TestAMoveBeforeARayAllocatesNothing(t *testing.T) {
	w := worldOf(sheet(4, 5), sheet(4, 6))
	node := w.Scene.Root().Children()[0]
	copies := sure(node.Add(scene.Spec{Mesh: node.Spec().Mesh, Instances: make([]mgl64.Mat4, 9)}))
	cast := func() {
		if _, ok, err := w.Pick(renderer.Ray(mgl64.Vec3{31, 40, 0}, mgl64.Vec3{0, 0, 1})); !ok || err != nil {
			t.Fatal(ok, err)
		}
	}
	z := 0.0
	moved := testing.AllocsPerRun(100, func() {
		z += 0.001
		succeed(node.SetTransform(mgl64.Translate3D(0, 0, z)))
		succeed(copies.SetInstance(3, mgl64.Translate3D(0, 0, -z)))
		cast()
	})
	if n := moved - testing.AllocsPerRun(100, cast); n > 0 {
		t.Errorf("the moves allocate %g times", n)
	}
}
