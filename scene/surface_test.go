package scene_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/scene"
)

type outline = []mgl64.Vec3

func censusOf(t *testing.T, crease float64, parts ...scene.Part) string {
	t.Helper()
	return census(featuresOf(t, itemOf(t, mgl64.Ident4(), parts...), crease))
}

// boss is a plate with a post, which rises from a fillet and ends in a shallow chamfer.
func boss(sides, steps int) solids.Solid {
	return solids.Turned(sides, outline{{0, 0}, {12, 0}, {12, 3}}, solids.Bend(7, 5, 2, 270, 180, steps), outline{{5, 12}, {4, 16}, {0, 16}})
}

const bossHas = "3 plane 2 cylinder 6 arc 1 cone 1 torus "

func eachNumber(s solids.Solid, change func(float64) float64) solids.Solid {
	return s.Mapped(func(p mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{change(p[0]), change(p[1]), change(p[2])} })
}

func TestFacesFollowTheirSurfacesAcrossShallowEdges(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 2))
		sides, steps := 13+random.IntN(50), 4+random.IntN(8)
		for name, c := range map[string]struct {
			solids.Solid
			want string
		}{
			"boss": {boss(sides, steps), bossHas},
			"capsule": {
				solids.Turned(sides, solids.Bend(0, 0, 2, -90, 0, steps), solids.Bend(0, 7, 2, 0, 90, steps)),
				"1 cylinder 2 arc 2 sphere ",
			},
			"rounded pin": {
				solids.Turned(sides, outline{{0, 0}, {5, 0}}, solids.Bend(4, 9, 1, 0, 90, steps), outline{{0, 10}}),
				"2 plane 1 cylinder 3 arc 1 torus ",
			},
			"twice chamfered pin": {
				solids.Turned(sides, outline{{0, 0}, {4.5, 0}, {5, 2}, {5, 12}, {4.5, 14}, {0, 14}}),
				"2 plane 1 cylinder 4 arc 2 cone ",
			},
			"shaft with a flat":     {solids.Prism(20, solids.Bend(0, 0, 6, 18, 342, 32+steps)), "3 plane 1 cylinder 4 line 2 arc 4 point "},
			"gable of 14 degrees":   {solids.Prism(9, outline{{0, 0}, {40, 0}, {40, 10}, {20, 15}, {0, 15}}), "7 plane 15 line 10 point "},
			"fillet of three steps": {solids.RoundedSlab(40, 30, 5, 4, 3), "6 plane 4 cylinder 16 line 8 arc 16 point "},
			"hole of twelve sides":  {solids.Washer(5, 1.5, 3, 12), "2 plane 2 cylinder 4 arc "},
			"hexagonal socket":      {solids.Washer(5, 1.5, 3, 6), "14 plane 36 line 24 point "},
		} {
			s := c.Moved(anyTurn(random))
			if seed%2 == 1 {
				s = damaged(s, random)
			}
			if got := censusOf(t, 30, s.Soup(random)); got != c.want {
				t.Errorf("seed %d: the %s has %q, want %q", seed, name, got, c.want)
			}
		}
	}
}

func TestAWideCreaseMakesNoCircleOfAHexagon(t *testing.T) {
	if got := censusOf(t, 70, solids.Washer(5, 1.5, 3, 6).Part()); got != "14 plane 36 line 24 point " {
		t.Error(got)
	}
}

func TestCurvedFacesAreMeasured(t *testing.T) {
	place := mgl64.Translate3D(4e6, 0, 0).Mul4(mgl64.Scale3D(3, -3, 3))
	all := featuresOf(t, itemOf(t, place, boss(24, 6).Part(), solids.Turned(16, solids.Bend(0, 30, 2, -90, 90, 8)).Part()), 30)
	torus, cone, sphere := all[scene.FormTorus][0], all[scene.FormCone][0], all[scene.FormSphere][0]
	expectClose(t, "the fillet's centre", torus.Centre.Sub(mgl64.Vec3{4e6, 0, 15}).Len(), 0)
	expectClose(t, "its radius", torus.Radius, 21)
	expectClose(t, "its tube's", torus.TubeRadius, 6)
	expectClose(t, "the chamfer's angle", cone.Angle, mgl64.RadToDeg(math.Atan(0.25)))
	expectClose(t, "its axis", cone.Axis.Z(), -1)
	expectClose(t, "its radius", cone.Radius, 15-(cone.Centre.Z()-36)/4)
	expectClose(t, "the ball's centre", sphere.Centre.Sub(mgl64.Vec3{4e6, 0, 90}).Len(), 0)
	expectClose(t, "its radius", sphere.Radius, 6)
	expectClose(t, "the deviations", torus.Deviation+cone.Deviation+sphere.Deviation, 0)

	// A pipe that is only made longer is still round.
	for _, f := range featuresOf(t, itemOf(t, mgl64.Scale3D(2, 2, 9), solids.Washer(3, 1, 1, 24).Part()), 30)[scene.FormCylinder][:2] {
		expectClose(t, "a long pipe's radius, from 4,", math.Abs(f.Radius-4), 2)
	}
}

func TestRoundedCoordinatesKeepTheFeatures(t *testing.T) {
	printed := func(format string) func(float64) float64 {
		return func(x float64) float64 { return must(strconv.ParseFloat(fmt.Sprintf(format, x), 64)) }
	}
	for name, c := range map[string]struct {
		shift float64
		round func(float64) float64
	}{
		"three decimals":  {0, printed("%.3f")},
		"two decimals":    {0, printed("%.2f")},
		"six digits":      {95, printed("%.6g")},
		"a grid of steps": {0, func(x float64) float64 { return math.Round(x/0.00731) * 0.00731 }},
	} {
		for seed := range uint64(6) {
			random := rand.New(rand.NewPCG(seed, 3))
			s := boss(20+random.IntN(12), 4+random.IntN(3)).Moved(mgl64.Translate3D(c.shift, c.shift, 0).Mul4(anyTurn(random)))
			if got := censusOf(t, 30, eachNumber(s, c.round).Soup(random)); got != bossHas {
				t.Errorf("%s, seed %d: %s", name, seed, got)
			}
		}
	}
}

func TestRoundNumbersAreNotTakenForRounding(t *testing.T) {
	// The ridge is one unit high, and the sheet one thick.
	ridge := solids.Prism(1, outline{{0, 0}, {110, 0}, {307, 0}, {307, 43}, {150, 44}, {0, 43}, {0, 17}})
	if got := censusOf(t, 30, ridge.Part()); got != "7 plane 15 line 10 point " {
		t.Error(got)
	}
}

func TestARoughDuctHasADiameter(t *testing.T) {
	for seed := range uint64(20) {
		random, strays := rand.New(rand.NewPCG(seed, 4)), map[mgl64.Vec2]mgl64.Vec3{}
		rough := solids.Turned(14, outline{{0, 0}, {1, 0}, {1, 9}, {0, 9}}).Mapped(func(p mgl64.Vec3) mgl64.Vec3 {
			if _, known := strays[p.Vec2()]; !known {
				strays[p.Vec2()] = p.Vec2().Vec3(0).Mul(0.014 * (random.Float64() - 0.5))
			}
			return p.Add(strays[p.Vec2()])
		})
		all := featuresOf(t, itemOf(t, mgl64.Ident4(), rough.Moved(anyTurn(random)).Part()), 30)
		if got := census(all); got != "2 plane 1 cylinder 2 arc " {
			t.Fatalf("seed %d: %s", seed, got)
		}
		for _, f := range slices.Concat(all[scene.FormCylinder], all[scene.FormArc]) {
			if math.Abs(f.Radius-1) > 0.007 || f.Deviation < 0.002 || f.Deviation > 0.014 {
				t.Errorf("seed %d: the %v has a radius of %g, and deviates by %g", seed, f.Form, f.Radius, f.Deviation)
			}
		}
	}
}

func TestWhatFitsNothingIsOneFace(t *testing.T) {
	ball := func(steps int) solids.Solid { return solids.Turned(2*steps, solids.Bend(0, 0, 1, -90, 90, steps)) }
	lumpy := func(p mgl64.Vec3) mgl64.Vec3 {
		return p.Mul(1 + 0.1*math.Sin(3*p[0]+1)*math.Sin(2*p[1]+2) + 0.08*math.Sin(4*p[2]+p[0]))
	}
	var vase, oval outline
	for i := range 30 {
		vase = append(vase, mgl64.Vec3{3 + math.Sin(float64(i)/5) + float64(i*i)/900, float64(i) / 3})
	}
	for _, p := range solids.Bend(0, 0, 1, 0, 360, 48)[1:] {
		oval = append(oval, mgl64.Vec3{3 * p[0], 2 * p[1]})
	}
	for name, c := range map[string]struct {
		solids.Solid
		want string
	}{
		"coarse statue": {ball(20).Mapped(lumpy), "1 free "},
		"fine statue":   {ball(90).Mapped(lumpy), "1 free "},
		"rounded scan":  {eachNumber(ball(90).Mapped(lumpy), func(x float64) float64 { return math.Round(x*1e4) / 1e4 }), "1 free "},
		"vase":          {solids.Turned(32, outline{{0, 0}}, vase, outline{{0, vase[29][1]}}), "1 free 2 plane 2 arc "},
		"oval rod":      {solids.Prism(5, oval), "3 free 2 plane "},
	} {
		if got := censusOf(t, 30, c.Part()); got != c.want {
			t.Errorf("the %s has %q, want %q", name, got, c.want)
		}
	}
}

// splitSome cuts triangles in two at random, and leaves their neighbours whole.
func splitSome(s solids.Solid, count int, random *rand.Rand) solids.Solid {
	s = slices.Clone(s)
	for range count {
		i, n := random.IntN(len(s)), random.IntN(3)
		a, b, c := s[i][n], s[i][(n+1)%3], s[i][(n+2)%3]
		on := a.Add(b.Sub(a).Mul(0.2 + 0.6*random.Float64()))
		s[i] = [3]mgl64.Vec3{a, on, c}
		s = append(s, [3]mgl64.Vec3{on, b, c})
	}
	return s
}

// inParts deals a solid's triangles out to parts, each with an origin of its own.
func inParts(s solids.Solid, count int, random *rand.Rand) (parts []scene.Part) {
	for run := range slices.Chunk(s, (len(s)+count-1)/count) {
		origin := anyDirection(random)
		part := run.Moved(mgl64.Translate3D(origin.Mul(-1).Elem())).Part()
		part.Origin = origin
		parts = append(parts, part)
	}
	return parts
}

func TestSeamsAreNotEdges(t *testing.T) {
	const boxHas = "6 plane 12 line 8 point "
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 5))
		box := solids.Box(20, 10, 4).Moved(anyTurn(random))
		if got := censusOf(t, 30, splitSome(box, 12, random).Soup(random)); got != boxHas {
			t.Errorf("seed %d: with T-junctions, %s", seed, got)
		}
		cracked := box.Mapped(func(p mgl64.Vec3) mgl64.Vec3 { return p.Add(anyDirection(random).Mul(1e-4)) })
		if got := censusOf(t, 30, cracked.Soup(random)); got != boxHas {
			t.Errorf("seed %d: with cracks, %s", seed, got)
		}
		// A face is an item in each part that has some of it, so only edges and corners are counted.
		all := featuresOf(t, itemOf(t, mgl64.Ident4(), inParts(box, 2+int(seed)%11, random)...), 30)
		if len(all[scene.FormLine]) != 12 || len(all[scene.FormPoint]) != 8 || len(all) != 3 {
			t.Errorf("seed %d: in parts, %s", seed, census(all))
		}
		for form, neighbours := range map[scene.Form]int{scene.FormLine: 4, scene.FormPoint: 3} {
			if f := all[form][0]; f.Neighbours().Len() != neighbours || f.Linked().Len() != len(all[form]) {
				t.Errorf("seed %d: %v has %d neighbours and %d linked", seed, f.Item, f.Neighbours().Len(), f.Linked().Len())
			}
		}
	}
}

func TestARealGapIsAnEdge(t *testing.T) {
	tile := func(x float32) []mgl32.Vec3 { return []mgl32.Vec3{{x}, {x + 1}, {x + 1, 1}, {x}, {x + 1, 1}, {x, 1}} }
	for gap, want := range map[float32]string{0: "1 plane 4 line 4 point ", 0.002: "2 plane 8 line 8 point "} {
		if got := censusOf(t, 30, scene.Part{Positions: slices.Concat(tile(0), tile(1+gap))}); got != want {
			t.Errorf("with a gap of %g: %s", gap, got)
		}
	}
}

func TestAPipeInPartsKeepsItsRadiusAndItsFeaturesThroughAnEdit(t *testing.T) {
	parts := inParts(solids.Washer(3, 1, 2, 24), 12, rand.New(rand.NewPCG(1, 6)))
	path := itemOf(t, mgl64.Ident4(), parts...)
	all, length := featuresOf(t, path, 30), 0.0
	for _, f := range slices.Concat(all[scene.FormCylinder], all[scene.FormArc]) {
		expectClose(t, "a radius, from 2,", math.Abs(f.Radius-2), 1)
		expectClose(t, "a centre", f.Centre.Vec2().Len(), 0)
		length += f.Length
	}
	expectClose(t, "the length of the rims", length, 2*48*math.Sin(math.Pi/24)*(3+1))
	if len(all) != 3 {
		t.Errorf("it has %s", census(all))
	}
	mesh := must(must(scene.NewMesh(parts...)).WithPositions(4, parts[4].Positions))
	if err := path.Node().SetMesh(mesh); err != nil {
		t.Fatal(err)
	}
	if got := census(featuresOf(t, path, 30)); got != census(all) {
		t.Errorf("after the edit it has %s, and before %s", got, census(all))
	}
}

func TestBordersBetweenFeatureIDsAreEdges(t *testing.T) {
	tile := func(x float32, id uint32) scene.Part {
		return scene.Part{
			Positions:  []mgl32.Vec3{{x}, {x + 1}, {x + 1, 1}, {x}, {x + 1, 1}, {x, 1}},
			FeatureIDs: []scene.FeatureIDSet{{IDs: slices.Repeat([]uint32{id}, 6)}},
		}
	}
	both := tile(0, 3)
	both.Positions = append(both.Positions, tile(1, 9).Positions...)
	both.FeatureIDs[0].IDs = append(both.FeatureIDs[0].IDs, tile(1, 9).FeatureIDs[0].IDs...)
	for _, parts := range [][]scene.Part{{both}, {tile(0, 3), tile(1, 9)}} {
		if got := censusOf(t, 30, parts...); got != "2 plane 7 line 6 point " {
			t.Errorf("in %d parts: %s", len(parts), got)
		}
	}
}

func TestAFeatureIsMeasuredOnceForEachPlace(t *testing.T) {
	path := itemOf(t, mgl64.Ident4(), solids.Washer(3, 1, 1, 24).Part())
	first := featuresOf(t, path, 30)[scene.FormCylinder][0]
	again := must(first.Feature())
	if &again.Points[0] != &first.Points[0] {
		t.Error("it was measured again")
	}
	if err := path.Node().SetTransform(mgl64.Scale3D(2, 2, 2)); err != nil {
		t.Fatal(err)
	}
	expectClose(t, "the radius after scaling", must(first.Feature()).Radius, 2*again.Radius)
}
