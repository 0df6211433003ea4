package geom_test

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

func partOf(t *testing.T, src geom.Source) *geom.Part {
	t.Helper()
	p, err := geom.NewPart(src)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func sourceOf(s solids.Solid) geom.Source {
	p := s.Part()
	return geom.Source{Positions: p.Positions, Indices: p.Indices}
}

// areas returns the sum of the triangles' areas, and of their normals with their areas as lengths.
func areas(s *geom.Set) (total float64, normal spatial.Vec) {
	for prim := range uint32(s.Count) {
		i, j, k := s.Corners(prim)
		own := s.Part.At(j).Sub(s.Part.At(i)).Cross(s.Part.At(k).Sub(s.Part.At(i))).Mul(0.5)
		total += own.Len()
		normal = normal.Add(own)
	}
	return total, normal
}

func TestABadSourceIsRefused(t *testing.T) {
	three := []mgl32.Vec3{{}, {1}, {0, 1}}
	for name, src := range map[string]geom.Source{
		"an index past the end":    {Positions: three, Indices: []uint32{0, 1, 3}},
		"an unfinished triangle":   {Positions: three, Indices: []uint32{0, 1}},
		"NaN":                      {Positions: []mgl32.Vec3{{}, {1}, {float32(math.NaN())}}},
		"too few UVs":              {Positions: three, UVs: []mgl32.Vec2{{}}},
		"a polygon of two corners": {Shape: geom.Polygons, Positions: three[:2], Corners: []uint32{2}},
	} {
		if _, err := geom.NewPart(src); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestAConcavePolygonIsCoveredOnce(t *testing.T) {
	for _, teeth := range []int{2, 200} {
		saw := []mgl32.Vec3{{0, -1}, {2 * float32(teeth), -1}}
		for x := 2 * teeth; x >= 0; x-- {
			saw = append(saw, mgl32.Vec3{float32(x), float32(x%2) * 3})
		}
		p := partOf(t, geom.Source{Shape: geom.Polygons, Positions: saw, Corners: []uint32{uint32(len(saw))}})
		if total, normal := areas(p.Drawn); total != 5*float64(teeth) || normal != (spatial.Vec{0, 0, total}) {
			t.Errorf("%d teeth have the area %g, and the normal %v", teeth, total, normal)
		}
	}
}

func TestAWasherHasFourFacesAndFourCircles(t *testing.T) {
	f := partOf(t, sourceOf(solids.Washer(3, 1, 2, 48))).Features(30)
	faces := map[int]bool{}
	for prim := range uint32(f.Faces.Count) {
		faces[f.Faces.Index(geom.Face, prim)] = true
	}
	var radii []float64
	for _, m := range f.Measures() {
		if m.Form == feature.Arc && m.Closed {
			radii = append(radii, math.Round(m.Radius*1e4)/1e4)
		}
	}
	slices.Sort(radii)
	if len(faces) != 4 || !slices.Equal(radii, []float64{1, 1, 3, 3}) || f.Corners().Count != 0 || f.Centres().Count != 4 {
		t.Errorf("%d faces, the radii %v, %d corners and %d centres", len(faces), radii, f.Corners().Count, f.Centres().Count)
	}
}

func TestPartsThatCloseASolidTogetherHaveOneCap(t *testing.T) {
	box := solids.Box(2, 4, 6)
	first, second := partOf(t, sourceOf(box[:4])), partOf(t, sourceOf(box[4:]))
	level := []spatial.Row{{Z: -1, W: 1}}
	whole, open := geom.NewMesh([]*geom.Part{first, second}), geom.NewMesh([]*geom.Part{second})
	caps := whole.Cut(level, new(spatial.Identity())).Parts()
	if area, _ := areas(caps[0].Drawn); len(caps) != 1 || caps[0].Cut.Part != 0 || math.Abs(area-8) > 1e-5 {
		t.Errorf("%d caps, and the first has the area %g", len(caps), area)
	}
	if cut := open.Cut(level, new(spatial.Identity())).Parts()[0]; cut.Drawn.Count != 0 || len(cut.Cut.Outlines) != 1 {
		t.Errorf("an open part has %d triangles in its cap, and %d outlines", cut.Drawn.Count, len(cut.Cut.Outlines))
	}
	if whole.Cut([]spatial.Row{{Z: -1, W: 4}}, new(spatial.Identity())) != nil {
		t.Error("a plane beside the mesh cuts it")
	}
}

// checkFit fails unless a search of the hierarchy finds each triangle at its first corner.
func checkFit(t *testing.T, s *geom.Set) {
	t.Helper()
	for prim := range uint32(s.Count) {
		v, _, _ := s.Corners(prim)
		holds := func(b *spatial.Box) bool { return b.Holds(&s.Part.Positions[v]) }
		if !slices.Contains(slices.Collect(s.Clusters().Search(holds)), prim) {
			t.Fatalf("triangle %d is outside its boxes", prim)
		}
	}
}

func TestAMovedPartRefitsItsHierarchyAndLeavesTheOldOne(t *testing.T) {
	before := partOf(t, sourceOf(solids.Washer(3, 1, 2, 100)))
	before.Drawn.Clusters()
	for _, moved := range []int{1, len(before.Positions) / 2} {
		positions := slices.Clone(before.Positions)
		for i := range moved {
			positions[i][2] += 50
		}
		after, err := before.Moved(positions)
		if err != nil {
			t.Fatal(err)
		}
		checkFit(t, after.Drawn)
		checkFit(t, before.Drawn)
	}
}

func TestAPoseMorphsAndThenSkinsWithinItsBounds(t *testing.T) {
	rest := geom.NewMesh([]*geom.Part{partOf(t, geom.Source{
		Positions: []mgl32.Vec3{{}, {1}, {0, 1}}, Morphs: [][]mgl32.Vec3{{{}, {}, {0, 4}}},
		Joints:       []uint16{0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0},
		JointWeights: []float32{1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0},
	})})
	doubled := spatial.TRS{Translation: spatial.Vec{0, 0, 8}, Scale: spatial.Vec{2, 2, 2}}
	posed, err := rest.Posed([]spatial.Affine{spatial.Identity(), doubled.Affine()}, []float64{0.5})
	if err != nil {
		t.Fatal(err)
	}
	bounds, part := new(posed.Bounds()).Box(spatial.Vec{}), posed.Parts()[0]
	for v, want := range []mgl32.Vec3{{}, {1.5, 0, 4}, {0, 6, 8}} {
		if got := part.At(uint32(v)).Add(part.Origin); got != spatial.Widen(want) || !bounds.Holds(&want) {
			t.Errorf("vertex %d is at %v, want %v within %v", v, got, want, bounds)
		}
	}
	checkFit(t, part.Drawn)
}

func TestACutoutWraps(t *testing.T) {
	picture := image.NewAlpha(image.Rect(0, 0, 2, 1))
	picture.SetAlpha(1, 0, color.Alpha{A: 200})
	for wrap, want := range map[geom.Wrap]string{geom.Repeat: ".#.#.#", geom.Clamp: "...###", geom.Mirror: "#..##."} {
		cutout, err := geom.NewCutout(picture, 0.5, wrap, wrap)
		if err != nil {
			t.Fatal(err)
		}
		for i := range want {
			if u := float64(i)/2 - 0.75; cutout.Keeps(u, -3) != (want[i] == '#') {
				t.Errorf("wrap %d is wrong at %g", wrap, u)
			}
		}
	}
}
