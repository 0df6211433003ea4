package draw

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func packOne(t *testing.T, part scene.Part) (*geometry, *mesh) {
	t.Helper()
	source, err := scene.NewMesh(part)
	if err != nil {
		t.Fatal(err)
	}
	g := pack([]scene.Object{{Mesh: source}, {Mesh: source}}, mgl64.Vec3{0, 1, 0})
	return g, g.meshes[meshKey{rest: source}]
}

var triangle = []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}

func TestSlicesOfASpreadListSampleItAndAddUpToIt(t *testing.T) {
	items := make([]int, 1000)
	for i := range items {
		items[i] = i
	}
	spread := appendSpread(nil, items, 3)
	var all []int
	for i := range 7 {
		first, count := slice{i, 7}.share(len(spread))
		part := spread[first : first+count]
		if all = append(all, part...); slices.Min(part) > 200 || slices.Max(part) < 800 {
			t.Errorf("slice %d spans only %d to %d", i, slices.Min(part), slices.Max(part))
		}
	}
	if slices.Sort(all); !slices.Equal(all, items) {
		t.Errorf("the slices hold %v", all)
	}
}

func TestSurveyCoordinatesKeepTheirPrecision(t *testing.T) {
	origin := mgl64.Vec3{5e6, 3e6, 100}
	g, m := packOne(t, scene.Part{Positions: triangle, Origin: origin})
	if len(g.vertices) != 3 {
		t.Fatalf("a shared triangle has %d vertices", len(g.vertices))
	}
	p := g.vertices[1].position
	got := mgl64.TransformCoordinate(mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}, m.toWorld())
	if want := origin.Add(mgl64.Vec3{1, 0, 0}); got.Sub(want).Len() > 1e-6 {
		t.Errorf("the vertex is at %v, want %v", got, want)
	}
}

func TestCutoutsFollowTheirWrap(t *testing.T) {
	texture := image.NewAlpha(image.Rect(0, 0, 2, 1))
	texture.SetAlpha(0, 0, color.Alpha{255})
	holes, err := scene.NewCutout(texture, 0.5, scene.WrapMirror, scene.WrapClamp)
	if err != nil {
		t.Fatal(err)
	}
	g, m := packOne(t, scene.Part{Positions: triangle, UVs: []mgl32.Vec2{{0, 0}, {2, 0}, {0, 1}}, Material: scene.Material{Cutout: holes}})
	// Each row is there for a quarter, cut out for half, and there again.
	if c := m.pieces[0].cutout; c.side != 64 || g.cutouts[0] != 0x0000ffff || g.cutouts[1] != 0xffff0000 {
		t.Errorf("the side is %d, and the first row %08x", c.side, g.cutouts[:2])
	}
}
