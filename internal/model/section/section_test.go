package section_test

import (
	"math"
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

func solidsOf(s solids.Solid) []int32 {
	var positions []mgl32.Vec3
	for _, triangle := range s {
		for _, p := range triangle {
			positions = append(positions, mgl32.Vec3{float32(p[0]), float32(p[1]), float32(p[2])})
		}
	}
	return section.Solids(topology.NewSurface(positions, topology.NewGroups(len(positions)), noise))
}

// flipped returns a solid with its first n triangles wound the other way.
func flipped(s solids.Solid, n int) solids.Solid {
	s = slices.Clone(s)
	for i := range n {
		slices.Reverse(s[i][:])
	}
	return s
}

// withTJunction splits the first triangle at the middle of a side, and leaves its neighbour whole.
func withTJunction(s solids.Solid) solids.Solid {
	a, b, c := s[0][0], s[0][1], s[0][2]
	middle := a.Add(b).Mul(0.5)
	return append(solids.Solid{{a, middle, c}, {middle, b, c}}, s[1:]...)
}

func cubeAt(x, y float64) solids.Solid { return solids.Box(2, 2, 2).Moved(mgl64.Translate3D(x, y, 0)) }

func TestSolidsAreWhatNothingCouldLeakFrom(t *testing.T) {
	cube := cubeAt(0, 0)
	each := func(solid int32, n int) []int32 { return slices.Repeat([]int32{solid}, n) }
	for name, c := range map[string]struct {
		triangles solids.Solid
		want      []int32
	}{
		"two cubes":    {slices.Concat(cube, cubeAt(5, 0)), slices.Concat(each(1, 12), each(13, 12))},
		"a hole":       {slices.Concat(cube[1:], cubeAt(5, 0)), slices.Concat(each(0, 11), each(12, 12))},
		"two flipped":  {flipped(cube, 2), slices.Concat(each(-1, 2), each(1, 10))},
		"a T-junction": {withTJunction(cube), each(1, 13)},
	} {
		if got := solidsOf(c.triangles); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func cut(s solids.Solid, plane spatial.Row, trims ...spatial.Row) section.Cut {
	slice := section.NewSlice(plane, spatial.Vec{}, noise)
	for i, solid := range solidsOf(s) {
		heights := spatial.Vec{plane.At(s[i][0]), plane.At(s[i][1]), plane.At(s[i][2])}
		if slices.Min(heights[:]) < 0 && slices.Max(heights[:]) >= 0 {
			slice.Add(&s[i], heights, solid)
		}
	}
	for _, trim := range trims {
		slice.Trim(trim)
	}
	return slice.Finish()
}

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

func TestACapFillsWhatIsSolid(t *testing.T) {
	cube, level := cubeAt(0, 0), spatial.Row{Z: -1, W: 0.25}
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
		"flipped faces":   {flipped(solids.Washer(2, 1, 2, 4), 4), level, nil, 6, 12 * math.Sqrt2, 8},
		"a square washer": {solids.Washer(2, 1, 2, 4), level, nil, 6, 12 * math.Sqrt2, 8},
		"a cavity":        {slices.Concat(solids.Box(4, 4, 4), flipped(cube, 12)), level, nil, 12, 24, 8},
		"an overlap":      {slices.Concat(cube, cubeAt(1, 1)), level, nil, 7, 12, 8},
		"an open tube":    {cube[:8], level, nil, 0, 8, 4},
		"trimmed":         {cube, level, []spatial.Row{{X: 1, W: 0.5}}, 3, 7, 4},
		"trimmed away":    {cube, level, []spatial.Row{{Z: 1, W: -0.5}}, 0, 0, 0},
	} {
		got, sides := cut(c.triangles, c.plane, c.trims...), 0
		for _, line := range got.Outline {
			sides += len(line) - 1
		}
		area, length := measure(t, &got, c.plane)
		if math.Abs(area-c.area) > 1e-9 || math.Abs(length-c.length) > 1e-9 || sides != c.sides {
			t.Errorf("%s: area %g, and %d sides of length %g; want %g, %d and %g", name, area, sides, length, c.area, c.sides, c.length)
		}
	}
}
