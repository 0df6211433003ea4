package scene_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/scene"
)

// areas returns the signed area, seen from +z, of each triangle of a mesh's first part.
func areas(m *scene.Mesh) (list []float64) {
	p := m.Parts()[0].Positions
	for _, c := range m.Primitives(0) {
		list = append(list, float64(p[c[1]].Sub(p[c[0]]).Cross(p[c[2]].Sub(p[c[0]]))[2])/2)
	}
	return list
}

func TestBadPartsAreNamed(t *testing.T) {
	nan := float32(math.NaN())
	for says, spoil := range map[string]func(*scene.Part){
		"unknown Shape":        func(p *scene.Part) { p.Shape = 99 },
		"index 4 is past":      func(p *scene.Part) { p.Indices[2] = 4 },
		"whole triangles":      func(p *scene.Part) { p.Indices = p.Indices[:5] },
		"position 1":           func(p *scene.Part) { p.Positions[1][2] = nan },
		"Origin":               func(p *scene.Part) { p.Origin[0] = math.Inf(1) },
		"Width":                func(p *scene.Part) { p.Material.Width = -1 },
		"1 Numbers for 2":      func(p *scene.Part) { p.Numbers = []uint32{1} },
		"no direction":         func(p *scene.Part) { p.Normals = make([]mgl32.Vec3, 2) },
		"UV 0":                 func(p *scene.Part) { p.UVs = []mgl32.Vec2{{nan}, {}, {}, {}} },
		"only polygons":        func(p *scene.Part) { p.Corners = []uint32{3, 3} },
		"polygon 1 has 2":      func(p *scene.Part) { p.Shape, p.Corners = scene.Polygons, []uint32{4, 2} },
		"have 4 corners":       func(p *scene.Part) { p.Shape, p.Corners = scene.Polygons, []uint32{4} },
		"needs faces with UVs": func(p *scene.Part) { p.Material.Cutout = halfCutout(scene.WrapClamp) },
		"NewCutout":            func(p *scene.Part) { p.Material.Cutout, p.UVs = new(scene.Cutout), make([]mgl32.Vec2, 4) },
		"choose one":           func(p *scene.Part) { p.Buffer = &scene.VertexBuffer{} },
	} {
		bad := squarePart()
		spoil(&bad)
		fails(t, errorOf(scene.NewMesh(squarePart(), bad)), "part 1: ", says)
	}
}

func TestAMeshKeepsItsOwnCopy(t *testing.T) {
	part := squarePart()
	part.Origin = mgl64.Vec3{1e9, 0, 0}
	m := must(scene.NewMesh(part))
	part.Positions[2][0], part.Indices[0] = 50, 1
	if !slices.Equal(areas(m), []float64{0.5, 0.5}) || m.Bounds().Max != (mgl64.Vec3{1e9 + 1, 1, 0}) {
		t.Error(areas(m), m.Bounds())
	}
	buffer := scene.VertexBuffer{Handle: 1, Stride: 12, Count: 3, Max: mgl32.Vec3{1, 1, 1}}
	skinned := must(scene.NewMesh(scene.Part{Buffer: &buffer}))
	if got := skinned.Parts()[0].Buffer; got == &buffer || *got != buffer {
		t.Error(got)
	}
	fails(t, errorOf(skinned.WithPositions(0, nil)), "engine's buffer")
}

func TestWithPositionsKeepsColoursAndFronts(t *testing.T) {
	part, red, blue := squarePart(), color.NRGBA{R: 255, A: 255}, color.NRGBA{B: 255, A: 255}
	part.Normals = []mgl32.Vec3{{0, 0, 1}, {0, 0, -1}}
	own := scene.Part{Material: scene.Material{Color: blue}}
	m := must(scene.NewMesh(part, own)).WithColor(red)
	mirrored := must(m.WithPositions(0, []mgl32.Vec3{{0, 0, 0}, {-2, 0, 0}, {-2, 1, 0}, {0, 1, 0}}))
	if !slices.Equal(areas(m), []float64{0.5, -0.5}) || !slices.Equal(areas(mirrored), []float64{1, -1}) {
		t.Error(areas(m), areas(mirrored))
	}
	if parts := mirrored.Parts(); parts[0].Material.Color != red || parts[1].Material.Color != blue {
		t.Error(parts)
	}
	fails(t, errorOf(m.WithPositions(2, nil)), "no part 2")
	fails(t, errorOf(m.WithPositions(0, nil)), "0 positions for 4")
}

func TestConcavePolygonsAreCoveredExactly(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		n := 4 + random.IntN(30)
		ring, want := make([]mgl32.Vec3, n), 0.0
		for i := range ring {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			ring[i] = mgl32.Vec3{float32(cos), float32(sin), 0}.Mul(float32(1 + random.IntN(9)))
		}
		if seed%2 == 1 {
			slices.Reverse(ring)
		}
		for i, p := range ring {
			want += float64(p.Cross(ring[(i+1)%n])[2]) / 2
		}
		m, got := must(scene.NewMesh(scene.Part{Shape: scene.Polygons, Positions: ring, Corners: []uint32{uint32(n)}, Numbers: []uint32{8}})), 0.0
		for _, area := range areas(m) {
			got += math.Abs(area)
		}
		for index := range m.Primitives(0) {
			if index != 8 || len(areas(m)) != n-2 || math.Abs(got-math.Abs(want)) > 1e-3 {
				t.Fatalf("seed %d: index %d, %d triangles of area %g; want %g", seed, index, len(areas(m)), got, want)
			}
		}
	}
}

// halfCutout keeps its left texel.
func halfCutout(wrap scene.Wrap) *scene.Cutout {
	img := image.NewAlpha(image.Rect(3, 3, 5, 4))
	img.Pix[0], img.Pix[1] = 128, 127
	return must(scene.NewCutout(img, 0.5, wrap, wrap))
}

func TestCutoutsWrap(t *testing.T) {
	for wrap, want := range map[scene.Wrap]string{scene.WrapRepeat: "#.#.#.", scene.WrapClamp: "###...", scene.WrapMirror: ".##..#"} {
		c, got := halfCutout(wrap), []byte("......")
		for i := range got {
			if c.Keeps(float64(i)/2-0.75, 7) {
				got[i] = '#'
			}
		}
		if width, height := c.Size(); string(got) != want || width != 2 || height != 1 {
			t.Errorf("wrap %d keeps %s, want %s", wrap, got, want)
		}
	}
	fails(t, errorOf(scene.NewCutout(nil, 0.5, 0, 0)), "empty")
	if !(*scene.Cutout)(nil).Keeps(0, 0) {
		t.Error("no cutout has a hole")
	}
}

func TestKindsAndPartsShareOneRangeOfNames(t *testing.T) {
	corners := squarePart().Positions
	mixed := must(scene.NewMesh(
		scene.Part{Shape: scene.Points, Positions: corners[:2], Numbers: []uint32{0, 9}},
		squarePart(), scene.Part{Shape: scene.Tetrahedra, Positions: corners}, squarePart()))
	for _, c := range []struct {
		mesh   *scene.Mesh
		target scene.Target
		part   int
		kind   scene.Kind
		index  int
		want   []uint64
	}{
		{square, scene.TargetAny, 0, scene.KindFace, 1, []uint64{1}},
		{square, scene.TargetAny, 0, scene.KindEdge, 0, []uint64{2}},
		{square, scene.TargetAny, 0, scene.KindVertex, 0, []uint64{7}},
		{square, scene.TargetAny, 0, scene.KindVertex, 3, []uint64{10}},
		{square, scene.TargetAny, 0, scene.KindVertex, 4, nil},
		{square, scene.TargetEdge, 0, scene.KindEdge, 0, []uint64{0}},
		{square, scene.TargetEdge, 0, scene.KindFace, 0, nil},
		{square, scene.TargetAny, 1, scene.KindFace, 0, nil},
		{mixed, scene.TargetFace, 3, scene.KindFace, 1, []uint64{2 + 4 + 1}},
		{mixed, scene.TargetDrawn, 0, scene.KindPoint, 9, []uint64{4 + 1 + 9}},
		{mixed, scene.TargetAny, 2, scene.KindEdge, 0, []uint64{4 + 1 + 10 + 5}},
	} {
		got := (*geom.Mesh)(c.mesh).NameStack(c.target, c.part, geom.Kind(c.kind), c.index)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s %d of part %d under %s is %v, want %v", c.kind, c.index, c.part, c.target, got, c.want)
		}
	}
}

func TestFaultsAreFoundAnywhereInALargePart(t *testing.T) {
	const count = 600_000
	for _, at := range []int{0, count / 2, count - 1} {
		part := scene.Part{Shape: scene.Points, Positions: make([]mgl32.Vec3, count), Indices: make([]uint32, count)}
		part.Indices[count-1], part.Indices[at] = count+1, count
		fails(t, errorOf(scene.NewMesh(part)), fmt.Sprint("index ", count, " is past"))
		part.Indices, part.Positions[at][1] = nil, float32(math.NaN())
		fails(t, errorOf(scene.NewMesh(part)), fmt.Sprint("position ", at, " is"))
	}
}
