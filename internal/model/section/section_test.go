package section_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/internal/model/section"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

const noise = 1e-5

var level = spatial.Row{Z: -1, W: 0.25}

func bodiesOf(parts ...solids.Solid) *section.Bodies {
	var all []section.Part
	for _, s := range parts {
		var positions []mgl32.Vec3
		for _, triangle := range s {
			for _, p := range triangle {
				positions = append(positions, mgl32.Vec3{float32(p[0]), float32(p[1]), float32(p[2])})
			}
		}
		surface := topology.NewSurface(positions, topology.NewGroups(len(positions)), noise)
		all = append(all, section.Part{Shells: section.NewShells(surface), Noise: noise})
	}
	return section.NewBodies(all, spatial.Vec{})
}

// cutParts returns the cut that each part owns.
func cutParts(parts []solids.Solid, plane spatial.Row, trims ...spatial.Row) []section.Cut {
	slice, cuts := section.NewSlice(bodiesOf(parts...), plane, nil), make([]section.Cut, len(parts))
	for part, s := range parts {
		for i, corners := range s {
			heights := spatial.Vec{plane.At(corners[0]), plane.At(corners[1]), plane.At(corners[2])}
			if slices.Min(heights[:]) < 0 && slices.Max(heights[:]) >= 0 {
				t := section.Crossed{Part: part, Triangle: uint32(i), Corners: corners, Heights: heights}
				slice.Add(&t, func(spatial.Vec) uint32 { return 0 })
			}
		}
	}
	for part, cut := range slice.Finish(trims) {
		cuts[part] = cut
	}
	return cuts
}

func cut(s solids.Solid, plane spatial.Row, trims ...spatial.Row) *section.Cut {
	return &cutParts([]solids.Solid{s}, plane, trims...)[0]
}

// flipped returns a solid with its first n triangles wound the other way.
func flipped(s solids.Solid, n int) solids.Solid {
	s = slices.Clone(s)
	for i := range n {
		slices.Reverse(s[i][:])
	}
	return s
}

func insideOut(s solids.Solid) solids.Solid { return flipped(s, len(s)) }

// withTJunction splits the first triangle at the middle of a side, and leaves its neighbour whole.
func withTJunction(s solids.Solid) solids.Solid {
	a, b, c := s[0][0], s[0][1], s[0][2]
	middle := b.Add(c).Mul(0.5)
	return append(solids.Solid{{a, b, middle}, {a, middle, c}}, s[1:]...)
}

// cracked shrinks each triangle about its middle, by a share of its size.
func cracked(s solids.Solid, share float64) solids.Solid {
	s = slices.Clone(s)
	for i, t := range s {
		middle := t[0].Add(t[1]).Add(t[2]).Mul(1.0 / 3)
		for j, p := range t {
			s[i][j] = p.Add(middle.Sub(p).Mul(share))
		}
	}
	return s
}

// cubeAt returns a cube of side 2. Its first eight triangles are the walls at -y, +x, +y and -x.
func cubeAt(x, y float64) solids.Solid { return solids.Box(2, 2, 2).Moved(mgl64.Translate3D(x, y, 0)) }

// measure returns the area of a cut's caps, which must look at what the plane removes, and the length of its outline.
func measure(t *testing.T, c *section.Cut, plane spatial.Row) (area, length float64) {
	t.Helper()
	for corners := range slices.Chunk(c.Triangles, 3) {
		a := c.Points[corners[0]]
		normal := c.Points[corners[1]].Sub(a).Cross(c.Points[corners[2]].Sub(a))
		if normal.Dot(plane.Normal()) > 1e-12 || math.Abs(plane.At(a)) > 1e-12 {
			t.Errorf("a triangle at %v has the normal %v", a, normal)
		}
		area += normal.Len() / 2
	}
	for _, line := range c.Outline {
		for i, to := range line[1:] {
			length += c.Points[to].Sub(c.Points[line[i]]).Len()
		}
	}
	return area, length
}

func TestACapFillsEveryLoop(t *testing.T) {
	cube, large, washer := cubeAt(0, 0), solids.Box(4, 4, 4), solids.Washer(2, 1, 2, 4)
	hollow, annex := slices.Concat(large, insideOut(cube)), slices.Delete(cubeAt(2, 0), 6, 8)
	fin := solids.Solid{{{1, 1, -1}, {1, 1, 1}, {1, 3, 1}}, {{1, 1, -1}, {1, 3, 1}, {1, 3, -1}}}
	// Three cubes and a sheet enclose the square from (1, -1) to (3, 1).
	yard := slices.Concat(cube, cubeAt(2, 2), cubeAt(2, -2), cubeAt(2, 0)[2:4])
	for name, c := range map[string]struct {
		triangles    solids.Solid
		plane        spatial.Row
		trims        []spatial.Row
		area, length float64
		sides        int
	}{
		"a cube":          {cube, level, nil, 4, 8, 4},
		"its hexagon":     {cube, spatial.Row{X: 1, Y: 1, Z: 1}, nil, 3 * math.Sqrt(3), 6 * math.Sqrt2, 6},
		"through edges":   {cube, spatial.Row{X: 1, Y: 1}, nil, 4 * math.Sqrt2, 4 + 4*math.Sqrt2, 4},
		"flipped faces":   {flipped(washer, 4), level, nil, 6, 12 * math.Sqrt2, 8},
		"a square washer": {washer, level, nil, 6, 12 * math.Sqrt2, 8},
		"a cavity":        {hollow, level, nil, 12, 24, 8},
		"an overlap":      {slices.Concat(cube, cubeAt(1, 1)), level, nil, 7, 12, 8},
		"trimmed":         {cube, level, []spatial.Row{{X: 1, W: 0.5}}, 3, 7, 4},
		"trimmed away":    {cube, level, []spatial.Row{{Z: 1, W: -0.5}}, 0, 0, 0},

		"an open tube":               {cube[:8], level, nil, 4, 8, 4},
		"a tube in a tube":           {slices.Concat(large[:8], insideOut(cube[:8])), level, nil, 12, 24, 8},
		"a cavity with a hole":       {hollow[:len(hollow)-1], level, nil, 12, 24, 8},
		"a hollow inside out":        {insideOut(hollow), level, nil, 12, 24, 8},
		"an overlap, one inside out": {slices.Concat(cube, insideOut(cubeAt(1, 1))), level, nil, 7, 12, 8},
		"a T-junction":               {withTJunction(cube), level, nil, 4, 8, 4},
		"a doubled wall":             {slices.Concat(cube, cube[:1]), level, nil, 4, 8, 4},
		"a doubled wall of a cavity": {slices.Concat(hollow, hollow[12:14]), level, nil, 12, 24, 8},
		"two sides":                  {slices.Concat(cube, insideOut(cube)), level, nil, 4, 8, 4},
		"a tube with two sides":      {slices.Concat(cube[:8], insideOut(cube[:8])), level, nil, 4, 8, 4},
		"an inner wall":              {slices.Concat(cube, annex), level, nil, 8, 12, 4},
		"an inner wall, last":        {slices.Concat(cube[:2], cube[4:], annex, cube[2:4]), level, nil, 8, 12, 4},
		"an annex on a longer wall":  {slices.Concat(large, annex.Moved(mgl64.Translate3D(1, 0, 0))), level, nil, 20, 20, 8},
		"a terrace, wound anyhow":    {slices.Concat(flipped(cube, 3), flipped(cubeAt(2, 0), 5), insideOut(cubeAt(4, 0))), level, nil, 12, 16, 4},
		"a fin":                      {slices.Concat(fin, cube), level, nil, 4, 10, 5},
		"a yard":                     {yard, level, nil, 12, 26, 13},
		"a missing wall":             {cube[2:], level, nil, 0, 6, 3},
		"a sheet with two sides":     {slices.Concat(fin, insideOut(fin)), level, nil, 0, 2, 1},
	} {
		got, sides := cut(c.triangles, c.plane, c.trims...), 0
		for _, line := range got.Outline {
			sides += len(line) - 1
		}
		area, length := measure(t, got, c.plane)
		if math.Abs(area-c.area) > 1e-9 || math.Abs(length-c.length) > 1e-9 || sides != c.sides {
			t.Errorf("%s: area %g, and %d sides of length %g; want %g, %d and %g", name, area, sides, length, c.area, c.sides, c.length)
		}
	}
}

func TestOnlySmallGapsAreBridged(t *testing.T) {
	polygon := func(radius float64, sides int) float64 {
		return radius * radius * float64(sides) * math.Sin(2*math.Pi/float64(sides)) / 2
	}
	tube := func(sides int) solids.Solid { return solids.Washer(2, 1, 2, sides)[:2*sides] }
	washer, cube := solids.Washer(2, 1, 2, 24), cubeAt(0, 0)
	for name, c := range map[string]struct {
		triangles solids.Solid
		area      float64
	}{
		"every triangle cracked":  {cracked(washer, 1e-3), polygon(2, 24) - polygon(1, 24)},
		"cracked, some flipped":   {cracked(flipped(cube, 2), 1e-3), 4},
		"cracked, with a cavity":  {slices.Concat(cracked(solids.Box(4, 4, 4), 1e-4), insideOut(cube)), 12},
		"walls that overshoot":    {cracked(cube, -1e-3), 4},
		"a fortieth missing":      {tube(40)[2:], polygon(2, 40)},
		"a twenty-fourth missing": {tube(24)[2:], 0},
		"a sieve":                 {cracked(washer, 0.1), 0},
	} {
		if area, _ := measure(t, cut(c.triangles, level), level); math.Abs(area-c.area) > 5e-3*c.area {
			t.Errorf("%s: the area is %g, want %g", name, area, c.area)
		}
	}
}

func TestTheFirstPartOfASolidOwnsItsCap(t *testing.T) {
	cube, washer := cubeAt(0, 0), solids.Washer(2, 1, 2, 4)
	bore := cracked(washer[16:24], 1e-4)
	for name, c := range map[string]struct {
		parts []solids.Solid
		areas []float64
	}{
		"its lids first":         {[]solids.Solid{cube[8:], cube[:3], cube[3:8]}, []float64{4, 0, 0}},
		"a bore behind a crack":  {[]solids.Solid{bore, washer[:16]}, []float64{0, 6}},
		"a duct through a block": {[]solids.Solid{solids.Box(4, 4, 4), cube[:8]}, []float64{16, 4}},
		"an annex":               {[]solids.Solid{cube, slices.Delete(cubeAt(2, 0), 6, 8)}, []float64{4, 4}},
	} {
		for part, got := range cutParts(c.parts, level) {
			if area, _ := measure(t, &got, level); math.Abs(area-c.areas[part]) > 1e-2 {
				t.Errorf("%s: part %d has the area %g, want %g", name, part, area, c.areas[part])
			}
		}
	}
}

func TestSolidsThatTouchOrOverlapAreBodiesOfTheirOwn(t *testing.T) {
	cube := cubeAt(0, 0)
	for name, c := range map[string]struct {
		triangles solids.Solid
		bodies    int
	}{
		"a terrace":      {slices.Concat(cube, cubeAt(2, 0), cubeAt(4, 0)), 3},
		"an overlap":     {slices.Concat(cube, cubeAt(1, 1)), 2},
		"open and apart": {slices.Concat(cube[:8], cubeAt(3, 0)[:8]), 2},
		"a cavity":       {slices.Concat(solids.Box(4, 4, 4), insideOut(cube)), 1},
		"cracked":        {cracked(cube, 1e-3), 1},
	} {
		if got := len(bodiesOf(c.triangles).Boxes); got != c.bodies {
			t.Errorf("%s has %d bodies, want %d", name, got, c.bodies)
		}
	}
}

// Blocks on a grid touch, share corners and overlap along their sides, which is the worst case for a sweep. Their
// union is counted in cells. At 27 degrees their sides are level with the sweep line.
func TestTheUnionOfBlocksOnAGrid(t *testing.T) {
	const side = 10
	for seed := range uint64(1400) {
		random := rand.New(rand.NewPCG(seed, 1))
		turn := mgl64.HomogRotate3DZ(mgl64.DegToRad([]float64{0, 27, -27, 360 * random.Float64()}[seed%4]))
		jitter := []float64{0, 0, 1e-9, noise / 10, noise}[seed%5]
		var heap solids.Solid
		var covered [side + 2][side + 2]bool
		for range 2 + random.IntN(25) {
			x, y := 1+random.IntN(side), 1+random.IntN(side)
			width, depth := 1+random.IntN(side+1-x), 1+random.IntN(side+1-y)
			for i := range width * depth {
				covered[x+i%width][y+i/width] = true
			}
			dx, dy := float64(width)+jitter*random.NormFloat64(), float64(depth)+jitter*random.NormFloat64()
			place := turn.Mul4(mgl64.Translate3D(float64(x)+dx/2, float64(y)+dy/2, 0)).Mul4(mgl64.HomogRotate3DZ(jitter * random.NormFloat64() / side))
			heap = append(heap, solids.Box(dx, dy, 1+random.Float64()).Moved(place)...)
		}
		want := 0.0
		for x := range covered {
			for _, filled := range covered[x][:7] {
				if filled {
					want++
				}
			}
		}
		trim := spatial.RowOf(turn.Mul4x1(mgl64.Vec4{0, -1, 0, 7}))
		if area, _ := measure(t, cut(heap, level, trim), level); math.Abs(area-want) > 10*noise+200*jitter {
			t.Errorf("seed %d: the area is %g, want %g", seed, area, want)
		}
	}
}

func TestCrossingsWithinACapCostNoTriangles(t *testing.T) {
	const bars = 200
	var star solids.Solid
	for i := range bars {
		star = append(star, solids.Box(20, 1, 1).Moved(mgl64.HomogRotate3DZ(math.Pi*float64(i)/bars))...)
	}
	got := cut(star, level)
	area, _ := measure(t, got, level)
	if triangles := len(got.Triangles) / 3; triangles > 100*bars || len(got.Outline) != 1 || math.Abs(area/(100*math.Pi)-1) > 5e-3 {
		t.Errorf("%d triangles have the area %g and %d outlines", triangles, area, len(got.Outline))
	}
}
