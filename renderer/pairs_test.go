package renderer_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

const (
	apart    = renderer.RelationApart
	touching = renderer.RelationTouching
	crossing = renderer.RelationCrossing
	inside   = renderer.RelationInside
)

func subtreeOf(n *scene.Node) *scene.Set { return scene.SetOf(scene.Item{Path: n.Paths()[0]}) }

// block is the box between two corners.
func block(x0, y0, z0, x1, y1, z1 float64) solids.Solid {
	return solids.Box(x1-x0, y1-y0, z1-z0).Moved(mgl64.Translate3D((x0+x1)/2, (y0+y1)/2, (z0+z1)/2))
}

// quad is the parallelogram with a corner and two sides.
func quad(corner, u, v mgl64.Vec3) solids.Solid {
	far := corner.Add(u).Add(v)
	return solids.Solid{{corner, corner.Add(u), far}, {corner, far, corner.Add(v)}}
}

// divided cuts each triangle into four, some times over.
func divided(s solids.Solid, times int) solids.Solid {
	for range times {
		var finer solids.Solid
		for _, t := range s {
			ab, bc, ca := t[0].Add(t[1]).Mul(0.5), t[1].Add(t[2]).Mul(0.5), t[2].Add(t[0]).Mul(0.5)
			finer = append(finer, solids.Solid{{t[0], ab, ca}, {ab, t[1], bc}, {ca, bc, t[2]}, {ab, bc, ca}}...)
		}
		s = finer
	}
	return s
}

// twoObjects returns a world of two parts under one transform, and a set for each.
func twoObjects(a, b scene.Part, place mgl64.Mat4) (w renderer.World, first, second *scene.Set) {
	w.Scene = scene.New()
	add := func(p scene.Part) *scene.Set {
		return subtreeOf(sure(w.Scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(p)), Transform: place})))
	}
	return w, add(a), add(b)
}

func checkPairs(t *testing.T, name string, w renderer.World, told reference.Options, q renderer.Query) []renderer.Hit {
	t.Helper()
	result := sure(w.Select(q))
	if err := sure(reference.New(w.Scene, told)).Pairs(q).Check(hitsOf(result), result.Truncated()); err != nil {
		t.Errorf("%s: %v", name, err)
	}
	return hitsOf(result)
}

func TestKnownSolidsHaveTheirRelationsAndDistances(t *testing.T) {
	x, y, z := mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 0, 1}
	cube, slab := block(0, 0, 0, 1, 1, 1), block(-2, -2, -1, 2, 2, 0)
	floor := quad(mgl64.Vec3{-2, -2, 0}, x.Mul(4), y.Mul(4))
	hollow := slices.Concat(block(-2, -2, -2, 2, 2, 2), solids.Box(2, 2, 2).Moved(mgl64.Scale3D(-1, 1, 1)))
	tube := func(from, to float64) solids.Solid { return block(0, 0, from, 1, 1, to)[:8] }
	fold := slices.Concat(quad(mgl64.Vec3{}, y, x.Add(z)), quad(mgl64.Vec3{}, x.Sub(z), y))
	for _, c := range []struct {
		name                string
		a, b                solids.Solid
		tolerance, distance float64
		want                renderer.Relation
	}{
		{"a face over a face", block(0, 0, 0.076, 1, 1, 1), slab, 0, 0.076, apart},
		{"beams whose corners are far apart", block(-2, 0, 0, 2, 0.1, 0.1), block(0, -2, 0.3, 0.1, 2, 1), 0, 0.2, apart},
		{"corner to corner", cube, block(2, 3, 3, 4, 4, 4), 0, 3, apart},
		{"a gap within the tolerance", block(0, 0, 0.01, 1, 1, 1), slab, 0.1, 0.01, apart},
		{"in a cavity", solids.Box(1, 1, 1), hollow, 0, 0.5, apart},
		{"in an open box", block(0.25, 0.25, 0.25, 0.75, 0.75, 0.75), cube[:11], 0, 0.25, apart},
		{"resting", cube, slab, 0, 0, touching},
		{"edge to edge", cube, block(1, 1, 0, 2, 2, 1), 0, 0, touching},
		{"filling a cavity", solids.Box(2, 2, 2), hollow, 0, 0, touching},
		{"a bush in its hole", solids.Washer(1, 0.5, 3, 12), solids.Washer(2, 1, 1, 12), 0, 0, touching},
		{"a tight bush", solids.Washer(1.01, 0.5, 3, 12), solids.Washer(2, 1, 1, 12), 0, 0, crossing},
		{"a tight bush, tolerated", solids.Washer(1.01, 0.5, 3, 12), solids.Washer(2, 1, 1, 12), 0.02, 0, touching},
		{"sunk", block(0, 0, -0.001, 1, 1, 1), slab, 0, 0, crossing},
		{"sunk by the tolerance", block(0, 0, -0.01, 1, 1, 1), slab, 0.01, 0, touching},
		{"sunk by more", block(0, 0, -0.011, 1, 1, 1), slab, 0.01, 0, crossing},
		{"beams sunk crosswise", block(-2, 0, 0, 2, 1, 1), block(0, -2, 0.99, 1, 2, 2), 0.02, 0, touching},
		{"overlapping in line", cube, block(0.5, 0, 0, 1.5, 1, 1), 0, 0, crossing},
		{"thin walls through each other", solids.Washer(1, 0.99, 3, 12), block(-2, -2, 0, 2, 2, 0.01), 0.1, 0, crossing},
		{"round a cavity", solids.Box(3, 3, 3), hollow, 0, 0, crossing},
		{"one shell in and one out", slices.Concat(block(0, 0, -0.6, 1, 1, -0.4), block(0, 0, 1, 1, 1, 2)), slab, 0, 0, crossing},
		{"sharing a shell", slices.Concat(cube, block(2, 0, 0, 3, 1, 1)), slices.Concat(cube, block(0, 2, 0, 1, 3, 1)), 0, 0, crossing},
		{"buried", block(0, 0, -0.6, 1, 1, -0.4), slab, 0, 0, inside},
		{"buried by less than the tolerance", block(0, 0, -0.02, 1, 1, -0.01), slab, 0.1, 0, inside},
		{"flush", block(0, 0, -0.5, 1, 1, 0), slab, 0, 0, inside},
		{"proud by less than the tolerance", block(0, 0, -0.5, 1, 1, 0.01), slab, 0.02, 0, inside},
		{"a copy", cube, cube, 0.6, 0, inside},
		{"in a solid that is inside out", solids.Box(1, 1, 1), solids.Box(2, 2, 2).Moved(mgl64.Scale3D(-1, 1, 1)), 0, 0, inside},
		{"in a solid with T-junctions", block(0, 0, -0.6, 1, 1, -0.4), slices.Concat(divided(slab[:4], 1), slab[4:]), 0, 0, inside},
		{"a sheet in a solid", quad(z.Mul(-0.5), x, y), slab, 0, 0, inside},
		{"a sheet on a solid", quad(mgl64.Vec3{}, x, y), slab, 0, 0, touching},
		{"a sheet on a sheet", quad(mgl64.Vec3{}, x, y), floor, 0, 0, touching},
		{"a tube on a sheet", tube(0, 1), floor, 0, 0, touching},
		{"a tube just through a sheet", tube(-0.05, 1), floor, 0.1, 0, touching},
		{"a tube through a sheet", tube(-1, 1), floor, 0.3, 0, crossing},
		{"triangles smaller than the tolerance", divided(tube(-1, 1), 2), divided(floor, 3), 0.6, 0, crossing},
		{"a fold through a sheet", fold, floor, 0, 0, crossing},
		{"a fold on a sheet", fold, quad(mgl64.Vec3{0, -2, -2}, y.Mul(4), z.Mul(4)), 0, 0, touching},
		{"a sheet's rim in a fold", fold, quad(mgl64.Vec3{0, -2, 0}, x, y.Mul(4)), 0, 0, touching},
	} {
		d := &dice{Rand: rand.New(rand.NewPCG(1, 60))}
		turn := mgl64.HomogRotate3D(1, d.direction())
		for way, placed := range []struct {
			fineness     int
			baked, place mgl64.Mat4
		}{
			{0, mgl64.Ident4(), mgl64.Ident4()},
			{0, turn, mgl64.Translate3D(5e6, -3e6, 100).Mul4(mgl64.Scale3D(-1, 1, 1))},
			{1, mgl64.Translate3D(3, 5, 7).Mul4(turn), mgl64.Ident4()},
			{2, mgl64.Ident4(), turn},
		} {
			part := func(s solids.Solid) scene.Part { return divided(s, placed.fineness).Moved(placed.baked).Soup(d.Rand) }
			w, a, b := twoObjects(part(c.a), part(c.b), placed.place)
			for _, q := range []renderer.Query{renderer.NearestPair(a, b), renderer.Pairs(b, a, c.distance*1.001)} {
				q.Tolerance = c.tolerance
				hit, _, err := w.Pick(q)
				if err != nil || hit.Relation != c.want || math.Abs(hit.Distance-c.distance) > 1e-5 {
					t.Errorf("%s, way %d: %v at %g, %v; want %v", c.name, way, hit.Relation, hit.Distance, err, c.want)
				}
				if placed.fineness == 0 {
					checkPairs(t, fmt.Sprint(c.name, ", way ", way), w, reference.Options{}, q)
				}
			}
		}
	}
}

type cell = [3]int

// polycube grows a solid of unit cubes from one of them.
func (d *dice) polycube(count int) (cells []cell, surface solids.Solid) {
	cells = []cell{{d.IntN(3), d.IntN(3), d.IntN(2)}}
	for len(cells) < count {
		next := anyOf(d, cells...)
		next[d.IntN(3)] += anyOf(d, -1, 1)
		if !slices.Contains(cells, next) {
			cells = append(cells, next)
		}
	}
	for _, c := range cells {
		middle := mgl64.Vec3{float64(c[0]), float64(c[1]), float64(c[2])}
		for _, t := range solids.Box(1, 1, 1).Moved(mgl64.Translate3D(middle.Elem())) {
			beyond := middle.Add(t[1].Sub(t[0]).Cross(t[2].Sub(t[0])))
			if !slices.Contains(cells, cell{int(beyond[0]), int(beyond[1]), int(beyond[2])}) {
				surface = append(surface, t)
			}
		}
	}
	return cells, surface
}

// relationOfCells returns the relation and the distance of two polycubes.
func relationOfCells(a, b []cell) (renderer.Relation, float64) {
	shared, distance := 0, math.Inf(1)
	for _, p := range a {
		for _, q := range b {
			var gap mgl64.Vec3
			for i := range gap {
				gap[i] = float64(max(p[i]-q[i]-1, q[i]-p[i]-1, 0))
			}
			distance = min(distance, gap.Len())
			if p == q {
				shared++
			}
		}
	}
	switch {
	case shared == min(len(a), len(b)):
		return inside, 0
	case shared > 0:
		return crossing, 0
	case distance == 0:
		return touching, 0
	}
	return apart, distance
}

// No triangle of a polycube passes through one of another, so all rests on the rules for faces that lie together.
func TestPolycubesRelateAsTheirCellsDo(t *testing.T) {
	seen := map[renderer.Relation]int{}
	for seed := *firstSeed; seed < *firstSeed+60**seedCount; seed++ {
		d := &dice{Rand: rand.New(rand.NewPCG(seed, 61))}
		aCells, aSurface := d.polycube(1 + d.IntN(3))
		bCells, bSurface := d.polycube(1 + d.IntN(12))
		baked, tolerance := anyOf(d, mgl64.Ident4(), mgl64.HomogRotate3D(1, d.direction())), anyOf(d, 0, 0.1)
		shaken := baked.Mul4(mgl64.Translate3D(d.within(tolerance / 4).Elem()))
		w, a, b := twoObjects(divided(aSurface, d.IntN(2)).Moved(shaken).Soup(d.Rand), bSurface.Moved(baked).Soup(d.Rand), mgl64.Ident4())
		q := renderer.NearestPair(a, b)
		q.Tolerance = tolerance
		hit := checkPairs(t, fmt.Sprint("-seed ", seed), w, reference.Options{}, q)[0]
		want, distance := relationOfCells(aCells, bCells)
		shakenLoose := tolerance > 0 && want == touching && hit.Relation == apart
		if hit.Relation != want && !shakenLoose || math.Abs(hit.Distance-distance) > tolerance/2+1e-5 {
			t.Errorf("-seed %d: %v and %v are %v at %g, want %v at %g", seed, aCells, bCells, hit.Relation, hit.Distance, want, distance)
		}
		seen[hit.Relation]++
	}
	if len(seen) < 4 {
		t.Errorf("the relations were only %v", seen)
	}
}

// someOf returns a set of some subtrees, objects and drawn elements of a world.
func (d *dice) someOf(w renderer.World) *scene.Set {
	set, objects := new(scene.Set), sure(w.Scene.AppendObjects(nil))
	for i := 0; i < 5 && len(objects) > 0; i++ {
		path := anyOf(d, objects...).Path
		if parent, ok := path.Parent(); ok && len(objects) < 40 && d.oneIn(3) {
			path = parent
		}
		set.Add(scene.Item{Path: path})
	}
	if d.oneIn(2) {
		set.AddAll(sure(w.Select(with(renderer.Sphere(d.middle.Add(d.within(2)), 1), byPrimitive, limit(20)))).Set())
	}
	return set
}

func TestRandomPairsAgreeWithBruteForce(t *testing.T) {
	seen := map[renderer.Relation]int{}
	for seed := *firstSeed; seed < *firstSeed+2**seedCount; seed++ {
		d := &dice{Rand: rand.New(rand.NewPCG(seed, 62)), cad: seed%2 == 0, editor: seed%3 == 2}
		w, told := renderer.World{Scene: scene.New()}, reference.Options{Masks: map[scene.Path]uint64{}}
		d.fill(w.Scene)
		for range 4 {
			w.View = anyOf(d, d.view(), scene.View{})
			told.View = w.View
			a, b := d.someOf(w), d.someOf(w)
			q := anyOf(d, renderer.NearestPair(a, b), renderer.Pairs(a, b, 0), renderer.Pairs(a, b, d.between(0, 2)))
			q.Limit, q.Tolerance = anyOf(d, 0, 0, 1+d.IntN(6)), anyOf(d, 0, 0.02)
			q.Mask, q.SkipTranslucent = anyOf[uint64](d, 0, 0, 1), d.oneIn(4)
			q.ByGroup = d.oneIn(3)
			d.sets(&q)
			for _, hit := range checkPairs(t, fmt.Sprint("-seed ", seed), w, told, q) {
				seen[hit.Relation]++
			}
			_ = d.edit(told.Masks) // a refused edit changes nothing
		}
	}
	if seen[apart] == 0 || seen[crossing] == 0 {
		t.Errorf("the relations were only %v", seen)
	}
}

func TestPairsOfLargeMeshesAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	slab := divided(block(-2, -2, -1, 2, 2, 0), 6).Part()
	for bottom, want := range map[float64]renderer.Relation{0.25: apart, 0: touching, -0.25: crossing, -0.75: inside} {
		w, a, b := twoObjects(block(0, 0, bottom, 1, 1, bottom+0.5).Part(), slab, mgl64.Ident4())
		var hits [2]renderer.Hit
		for i, cores := range []int{1, 7} {
			runtime.GOMAXPROCS(cores)
			hits[i], _ = sure(w.Select(renderer.NearestPair(b, a))).First()
		}
		if hits[0] != hits[1] || hits[0].Relation != want || hits[0].Distance != max(bottom, 0) {
			t.Errorf("a block at %g gives %+v, and then %+v", bottom, hits[0], hits[1])
		}
	}
}

// crowdOfCubes returns a world of unit cubes, scattered within a reach of the origin along each axis, and their set.
func crowdOfCubes(count int, reach float64) (renderer.World, *scene.Set) {
	d := &dice{Rand: rand.New(rand.NewPCG(1, 2))}
	spec := scene.Spec{Name: "cubes", Mesh: sure(scene.NewMesh(solids.Box(1, 1, 1).Soup(d.Rand)))}
	for range count {
		spec.Instances = append(spec.Instances, mgl64.Translate3D(d.within(reach).Elem()))
	}
	w := renderer.World{Scene: scene.New()}
	return w, subtreeOf(sure(w.Scene.Add(spec)))
}

func pairNames(r *renderer.Result) (names []string) {
	for h := range r.Hits() {
		names = append(names, fmt.Sprint(h.Path, h.Relation, h.Other.Path))
	}
	return names
}

func TestALimitKeepsTheFirstOfPairsThatTie(t *testing.T) {
	w, cubes := crowdOfCubes(300, 5)
	all := pairNames(sure(w.Select(renderer.Pairs(cubes, cubes, 0))))
	for _, most := range []int{1, 2, 7, 60} {
		got := pairNames(sure(w.Select(asking(renderer.Pairs(cubes, cubes, 0), limit(most)))))
		if !slices.Equal(got, all[:most]) {
			t.Errorf("got %q, want %q", got, all[:most])
		}
	}
}

// Each cube crosses every other, so a search that visits all 10¹⁰ pairs does not end.
func TestTheNearestPairOfACrowdNeedsFewOfItsClashes(t *testing.T) {
	w, cubes := crowdOfCubes(100_000, 0.4)
	got := pairNames(sure(w.Select(renderer.NearestPair(cubes, cubes))))
	if want := []string{"/cubes#0 crossing /cubes#1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A file holds translations in float32, which rounds them by far more than it does a small part's own coordinates.
func TestPartsTouchThoughTheirTranslationsAreRounded(t *testing.T) {
	const side = 0.1
	w, cube := renderer.World{Scene: scene.New()}, solids.Box(side, side, side).Soup(rand.New(rand.NewPCG(1, 2)))
	spec := scene.Spec{Name: "row", Mesh: sure(scene.NewMesh(cube))}
	for i := range 50 {
		spec.Instances = append(spec.Instances, mgl64.Translate3D(float64(float32(10+side*float64(i))), 0, 0))
	}
	row := subtreeOf(sure(w.Scene.Add(spec)))
	hits := hitsOf(sure(w.Select(renderer.Pairs(row, row, 0))))
	if len(hits) != 2*49 || slices.ContainsFunc(hits, func(h renderer.Hit) bool { return h.Relation != touching }) {
		t.Errorf("want each cube to touch its neighbours, and got %d hits", len(hits))
	}
}

func TestPairsFollowPoses(t *testing.T) {
	grows := block(0, 0, 0, 1, 1, 1).Part()
	offsets := make([]mgl32.Vec3, len(grows.Positions))
	for i, p := range grows.Positions {
		offsets[i][2] = p[2]
	}
	grows.Morphs = [][]mgl32.Vec3{offsets}
	w, a, b := twoObjects(grows, block(0, 0, 2, 1, 1, 5).Part(), mgl64.Ident4())
	for weight, want := range map[float64]renderer.Relation{0.5: apart, 1: touching, 2: crossing} {
		succeed(w.Scene.Root().Children()[0].SetMorphWeights([]float64{weight}))
		if hit, _, err := w.Pick(renderer.NearestPair(a, b)); hit.Relation != want || hit.Distance != max(1-weight, 0) {
			t.Errorf("at a weight of %g they are %v at %g, %v", weight, hit.Relation, hit.Distance, err)
		}
	}
}

func TestTheFacesOfOneObjectHaveADistance(t *testing.T) {
	w := worldOf(solids.Washer(2, 1, 0.5, 16).Part())
	face := func(from, direction mgl64.Vec3) *scene.Set {
		q := with(renderer.Ray(from, direction), target(scene.TargetFace))
		q.Crease = 30
		hit, _ := sure(w.Select(q)).First()
		return scene.SetOf(hit.Item())
	}
	top, bottom := face(mgl64.Vec3{1.5, 0, 2}, mgl64.Vec3{0, 0, -1}), face(mgl64.Vec3{1.5, 0, -2}, mgl64.Vec3{0, 0, 1})
	if hit, _, err := w.Pick(renderer.NearestPair(top, bottom)); math.Abs(hit.Distance-0.5) > 1e-12 {
		t.Errorf("the washer is %g thick, %v", hit.Distance, err)
	}
	if _, found, _ := w.Pick(renderer.NearestPair(top, subtreeOf(w.Scene.Root()))); found {
		t.Error("an object pairs with its own face")
	}
}

func TestPairsOfGroupsGiveTheirWorstMembers(t *testing.T) {
	g := newRig(t)
	group := func(name string, members ...solids.Solid) {
		n := sure(g.scene.Add(scene.Spec{Name: name, Identity: name}))
		for i, s := range members {
			sure(n.Add(scene.Spec{Name: fmt.Sprint(i), Mesh: sure(scene.NewMesh(s.Part()))}))
		}
	}
	group("duct", block(0, 0, 0, 1, 1, 1), block(1, 0, 0, 2, 1, 1.5))
	group("beam", block(0, 0, 1, 0.5, 1, 2), block(0.5, 0, 1, 2, 1, 2))
	q := renderer.Pairs(subtreeOf(g.scene.Root()), subtreeOf(g.scene.Root()), 1)
	q.ByGroup = true
	hits := checkPairs(t, "groups", renderer.World{Scene: g.scene}, reference.Options{}, q)
	if len(hits) != 2 || fmt.Sprint(hits[0].Path, hits[0].Other.Member, hits[0].Relation) != "/duct /beam/1 crossing" {
		t.Fatalf("the hits are %+v", hits)
	}
	submitted := sure(sure(g.Submit(g.view, q)).Poll())
	if !slices.Equal(hitsOf(submitted), hits) || !slices.Equal(hitsOf(sure(g.Select(scene.View{}, q))), hits) {
		t.Error("a renderer gives other hits")
	}
}

func TestPairsRefuseWhatTheyCannotMeasure(t *testing.T) {
	cube := solids.Box(1, 1, 1).Part()
	w, a, b := twoObjects(cube, cube, mgl64.Ident4())
	if n := sure(w.Select(renderer.Pairs(a, nil, 1))).Len(); n != 0 {
		t.Errorf("a nil set is in %d pairs", n)
	}
	_, foreign, _ := twoObjects(cube, cube, mgl64.Ident4())
	for _, q := range []renderer.Query{
		renderer.Pairs(a, foreign, 0), renderer.Pairs(a, b, -1), renderer.Pairs(a, b, math.NaN()),
		with(renderer.Pairs(a, b, 0), byPrimitive), {Region: renderer.Region{Shape: renderer.ShapePairs}},
		with(renderer.NearestPair(a, b), func(q *renderer.Query) { q.Tolerance = -1 }),
	} {
		if _, err := w.Select(q); !errors.Is(err, renderer.ErrInvalidQuery) {
			t.Errorf("%v: %v", q, err)
		}
	}
	lent := scene.Part{Buffer: &scene.VertexBuffer{Handle: 1, Stride: 12, Count: 3, Max: mgl32.Vec3{1, 1, 1}}}
	w, a, b = twoObjects(cube, lent, mgl64.Ident4())
	if _, _, err := w.Pick(renderer.Pairs(a, b, 0)); !errors.Is(err, renderer.ErrUnseen) {
		t.Errorf("with a part in the engine's buffer: %v", err)
	}
}

// BenchmarkPairs measures between a block and a slab of ever more triangles. The time should follow the triangles that
// are near the block, and so grow no faster than the slab.
func BenchmarkPairs(b *testing.B) {
	for _, fineness := range []int{4, 7} {
		slab := divided(block(-2, -2, -1, 2, 2, 0), fineness)
		for _, bottom := range []float64{0.25, 0, -0.25, -0.75} {
			w, first, second := twoObjects(block(0, 0, bottom, 1, 1, bottom+0.5).Part(), slab.Part(), mgl64.Ident4())
			q := renderer.NearestPair(first, second)
			hit, _ := sure(w.Select(q)).First()
			b.Run(fmt.Sprintf("%v/%d", hit.Relation, len(slab)), func(b *testing.B) {
				for b.Loop() {
					sure(w.Select(q))
				}
			})
		}
	}
}
