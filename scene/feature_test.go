package scene_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/scene"
)

func itemOf(t testing.TB, place mgl64.Mat4, parts ...scene.Part) scene.Path {
	t.Helper()
	mesh, err := scene.NewMesh(parts...)
	if err != nil {
		t.Fatal(err)
	}
	node, err := scene.New().Add(scene.Spec{Name: "part", Mesh: mesh, Transform: place})
	if err != nil {
		t.Fatal(err)
	}
	return node.Paths()[0]
}

// featuresOf returns those of an object by their forms.
func featuresOf(t *testing.T, path scene.Path, crease float64, clip ...mgl64.Vec4) map[scene.Form][]*scene.Feature {
	t.Helper()
	items, err := path.Features(crease, clip...)
	if err != nil {
		t.Fatal(err)
	}
	all := map[scene.Form][]*scene.Feature{}
	for item := range items.All() {
		f, err := item.Feature(clip...)
		if err != nil {
			t.Fatal(err)
		}
		if item.Cut == (clip != nil) {
			all[f.Form] = append(all[f.Form], f)
		}
	}
	return all
}

func census(all map[scene.Form][]*scene.Feature) (text string) {
	for form := scene.FormFree; form <= scene.FormEllipse; form++ {
		if n := len(all[form]); n > 0 {
			text += fmt.Sprintf("%d %v ", n, form)
		}
	}
	return text
}

func anyDirection(random *rand.Rand) mgl64.Vec3 {
	return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize()
}

func anyTurn(random *rand.Rand) mgl64.Mat4 {
	return mgl64.Translate3D(anyDirection(random).Elem()).Mul4(mgl64.HomogRotate3D(7*random.Float64(), anyDirection(random)))
}

// damaged flips some triangles, and adds some that have no area.
func damaged(s solids.Solid, random *rand.Rand) solids.Solid {
	s = slices.Clone(s)
	for range 3 {
		t := &s[random.IntN(len(s))]
		t[0], t[1] = t[1], t[0]
	}
	// A sliver fills the T-junction that splitting a triangle leaves.
	i := random.IntN(len(s))
	a, b, c := s[i][0], s[i][1], s[i][2]
	middle := a.Add(b).Mul(0.5)
	s[i] = [3]mgl64.Vec3{a, middle, c}
	return append(s, [3]mgl64.Vec3{middle, b, c}, [3]mgl64.Vec3{a, b, middle}, [3]mgl64.Vec3{a, a, c})
}

func TestASmallCreaseKeepsFacetsApart(t *testing.T) {
	if got := census(featuresOf(t, itemOf(t, mgl64.Ident4(), solids.Washer(2, 1, 1, 18).Part()), 15)); got != "38 plane 108 line 72 point " {
		t.Error(got)
	}
}

func TestSolidsHaveTheFeaturesThatAnEngineerCounts(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		size := 1 + 9*random.Float64()
		for want, s := range map[string]solids.Solid{
			"6 plane 12 line 8 point ":                   solids.Box(size, 2, 3),
			"2 plane 2 cylinder 4 arc ":                  solids.Washer(2*size, size, 1, 13+random.IntN(60)),
			"6 plane 4 cylinder 16 line 8 arc 16 point ": solids.RoundedSlab(3+size, 4, 1, 0.3+random.Float64(), 4+random.IntN(8)),
		} {
			if seed%2 == 1 {
				s = damaged(s, random)
			}
			if got := census(featuresOf(t, itemOf(t, anyTurn(random), s.Moved(anyTurn(random)).Soup(random)), 30)); got != want {
				t.Errorf("seed %d: got %q, want %q", seed, got, want)
			}
		}
	}
}

func expectClose(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-4*(1+math.Abs(want))) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func TestFeaturesAreMeasuredInTheWorld(t *testing.T) {
	const sides = 24
	mirror := mgl64.Translate3D(5e6, 0, 1).Mul4(mgl64.Scale3D(-2, 2, 2))
	all := featuresOf(t, itemOf(t, mirror, solids.Washer(3, 1, 1, sides).Part()), 30)
	for _, f := range all[scene.FormPlane] {
		expectClose(t, "a side's area", f.Area, sides/2*math.Sin(2*math.Pi/sides)*(36-4))
		expectClose(t, "its normal", f.Axis.Z(), f.Centre.Z()-1)
		if len(f.Triangles) != 2*sides || len(f.Points) != 6*sides || len(f.Loops()) != 2 || f.Neighbours().Len() != 2 || f.Linked().Len() != 4 {
			t.Errorf("a side has %d triangles, %d loops, %d neighbours and %d linked", len(f.Triangles), len(f.Loops()), f.Neighbours().Len(), f.Linked().Len())
		}
	}
	for _, f := range slices.Concat(all[scene.FormCylinder], all[scene.FormArc]) {
		expectClose(t, "a radius, from 4,", math.Abs(f.Radius-4), 2)
		expectClose(t, "an axis", math.Abs(f.Axis.Z()), 1)
		expectClose(t, "a centre", f.Centre.Vec2().Sub(mgl64.Vec2{5e6}).Len(), 0)
		expectClose(t, "a length or area", f.Length+f.Area/2, 2*sides*f.Radius*math.Sin(math.Pi/sides))
	}
	if got := census(featuresOf(t, itemOf(t, mgl64.Scale3D(1, 2, 1), solids.Washer(3, 1, 1, sides).Part()), 30)); got != "6 free 2 plane " {
		t.Errorf("a squashed washer has %s", got)
	}
}

func TestNeighboursAndLoopsOfTwoBoxes(t *testing.T) {
	box := solids.Box(1, 1, 1)
	all := featuresOf(t, itemOf(t, mgl64.Ident4(), slices.Concat(box, box.Moved(mgl64.Translate3D(3, 0, 0))).Part()), 30)
	for form, want := range map[scene.Form]string{scene.FormPlane: "4 6 [4]", scene.FormLine: "4 12 [4 4]", scene.FormPoint: "3 8 []"} {
		for _, f := range all[form] {
			var loops []int
			for _, loop := range f.Loops() {
				loops = append(loops, loop.Len())
			}
			if got := fmt.Sprint(f.Neighbours().Len(), f.Linked().Len(), loops); got != want || !f.Linked().Has(f.Item) {
				t.Errorf("%v has neighbours, linked and loops of %s, want %s", f.Item, got, want)
			}
		}
	}
}

func TestSharedNumbersAreFaces(t *testing.T) {
	part := solids.Box(1, 1, 1).Part()
	part.Numbers = []uint32{7, 7, 7, 7, 7, 7, 7, 7, 20, 30, 20, 30}
	all := featuresOf(t, itemOf(t, mgl64.Ident4(), part), 30)
	var indices []int
	for _, f := range all[scene.FormPlane] {
		indices = append(indices, f.Index)
	}
	// The four walls are one face, so no edge runs up between them.
	if len(all[scene.FormLine]) != 8 || !slices.Equal(indices, []int{20, 30}) {
		t.Errorf("got %s, with the planes %v", census(all), indices)
	}
}

func TestAFinLeavesSensibleFaces(t *testing.T) {
	sheet := func(a, b mgl32.Vec3) []mgl32.Vec3 { return []mgl32.Vec3{{}, a, a.Add(b), {}, a.Add(b), b} }
	fin := scene.Part{Positions: slices.Concat(sheet(mgl32.Vec3{1}, mgl32.Vec3{1: 1}), sheet(mgl32.Vec3{-1}, mgl32.Vec3{1: 1}), sheet(mgl32.Vec3{2: 1}, mgl32.Vec3{1: 1}))}
	if all := featuresOf(t, itemOf(t, mgl64.Ident4(), fin), 30); len(all[scene.FormPlane]) != 2 || len(all[scene.FormPoint]) != 8 {
		t.Errorf("got %s", census(all))
	}
}

func TestItemsThatAreNoFeaturesAreErrors(t *testing.T) {
	path := itemOf(t, mgl64.Ident4(), solids.Box(1, 1, 1).Part())
	for _, item := range []scene.Item{
		{Kind: scene.KindFace, Crease: 30}, {Path: path, Kind: scene.KindFace, Index: 6, Crease: 30}, {Path: path, Kind: scene.KindEdge, Index: -1, Crease: 30},
		{Path: path, Part: 1, Kind: scene.KindFace, Crease: 30}, {Path: path, Kind: scene.KindCap}, {Path: path, Crease: 30},
	} {
		if _, err := item.Feature(); !errors.Is(err, scene.ErrNotFound) {
			t.Errorf("%v: %v", item, err)
		}
	}
	for _, crease := range []float64{0, -1, 181, math.NaN()} {
		if _, err := (scene.Item{Path: path, Kind: scene.KindFace, Crease: crease}).Feature(); err == nil {
			t.Errorf("a crease of %g is taken", crease)
		}
	}
	if _, err := path.Sections(mgl64.Vec4{3: 1}); err == nil {
		t.Error("a plane without a normal is taken")
	}
}
