package scene_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/scene"
)

// indexed joins the vertices of a part that are in one place.
func indexed(p scene.Part) (joined scene.Part) {
	slots := map[mgl32.Vec3]uint32{}
	for _, at := range p.Positions {
		if _, ok := slots[at]; !ok {
			slots[at] = uint32(len(joined.Positions))
			joined.Positions = append(joined.Positions, at)
		}
		joined.Indices = append(joined.Indices, slots[at])
	}
	return joined
}

// cracked moves each vertex of a part by about one rounding.
func cracked(p scene.Part) scene.Part {
	for i := range p.Positions {
		p.Positions[i] = p.Positions[i].Mul(1 + float32(i%3)*0x1p-23)
	}
	return p
}

func lone(p scene.Part) scene.Path {
	return must(scene.New().Add(scene.Spec{Name: "a", Mesh: must(scene.NewMesh(p))})).Paths()[0]
}

func TestEveryFeatureComesOutOfASetAsItWentIn(t *testing.T) {
	slab := solids.RoundedSlab(4, 3, 1, 0.5, 6)
	// The second box meets the first in T-junctions.
	stepped := slices.Concat(solids.Box(2, 2, 2)[2:], solids.Box(1, 2, 2).Moved(mgl64.Translate3D(0.5, -2, 0)))
	for name, part := range map[string]scene.Part{
		"indexed": indexed(slab.Part()), "soup": slab.Soup(rand.New(rand.NewPCG(1, 2))),
		"cracked": cracked(slab.Part()), "stepped": stepped.Part(),
	} {
		path := lone(part)
		for _, kind := range []scene.Kind{scene.KindFace, scene.KindEdge, scene.KindVertex} {
			found := 0
			for index := range len(part.Positions) {
				item := scene.Item{Path: path, Kind: kind, Index: index, Crease: scene.DefaultCrease}
				var want []scene.Item
				if _, err := item.Feature(); err == nil {
					want = append(want, item)
				}
				set := scene.SetOf(item)
				if got := slices.Collect(set.All()); !slices.Equal(got, want) || set.Has(item) != (want != nil) {
					t.Errorf("%s: %v came out as %v", name, item, got)
				}
				found += len(want)
			}
			if found == 0 {
				t.Errorf("%s has no %v", name, kind)
			}
		}
	}
}

func TestSelectedFeaturesStayOnTheirGeometry(t *testing.T) {
	var washers solids.Solid
	for i := range 4 {
		washers = append(washers, solids.Washer(2, 1, 1, 24).Moved(mgl64.Translate3D(5*float64(i), 0, 0))...)
	}
	part := indexed(washers.Part())
	path := lone(part)
	mesh := path.Node().Spec().Mesh
	// slotsOf returns the vertices of the features of one kind that a set lists.
	slotsOf := func(set *scene.Set, kind scene.Kind) map[int]bool {
		slots := map[int]bool{}
		for item := range set.All() {
			if item.Kind == kind && item.Crease > 0 {
				for _, slot := range must(item.Feature()).Slots {
					slots[slot] = true
				}
			}
		}
		return slots
	}
	set, turn := new(scene.Set), 0
	for item := range must(path.Features(scene.DefaultCrease)).All() {
		turn++
		if turn%3 == 0 && must(item.Feature()).Centre.X() > 3 { // not of the first washer
			set.Add(item)
		}
	}
	before := slices.Collect(set.All())
	faces, edges := slotsOf(set, scene.KindFace), slotsOf(set, scene.KindEdge)

	part.Positions[0] = part.Positions[0].Add(mgl32.Vec3{1, 0, -1})
	succeeds(t, path.Node().SetMesh(must(mesh.WithPositions(0, part.Positions))))
	if slices.Equal(before, slices.Collect(set.All())) {
		t.Fatal("the edit has renumbered no feature")
	}
	if !maps.Equal(faces, slotsOf(set, scene.KindFace)) || !maps.Equal(edges, slotsOf(set, scene.KindEdge)) {
		t.Error("the features have left their vertices")
	}
}

func TestAFeatureThatIsGoneLeavesItsElementsSelected(t *testing.T) {
	folded := squarePart()
	folded.Positions[3][2] = 5
	path := lone(folded)
	mesh := path.Node().Spec().Mesh
	flap := scene.Item{Path: path, Kind: scene.KindFace, Index: 1, Crease: scene.DefaultCrease}
	set := scene.SetOf(flap)
	for edge := range must(path.Features(scene.DefaultCrease)).All() {
		if edge.Kind == scene.KindEdge && slices.Equal(slices.Sorted(slices.Values(must(edge.Feature()).Slots)), []int{0, 2}) {
			set.Add(edge)
		}
	}
	before := slices.Collect(set.All())

	succeeds(t, path.Node().SetMesh(square))
	triangle := scene.Item{Path: path, Kind: scene.KindFace, Index: 1}
	want := []scene.Item{triangle, {Path: path, Kind: scene.KindEdge, Index: 1}}
	if got := slices.Collect(set.All()); !slices.Equal(got, want) || set.Len() != 2 || !set.Has(triangle) {
		t.Errorf("once flat, the set is %+v", got)
	}

	succeeds(t, path.Node().SetMesh(mesh))
	if got := slices.Collect(set.All()); !slices.Equal(got, before) || set.Has(triangle) || !set.Covers(triangle) {
		t.Errorf("folded again, the set is %+v", got)
	}
}

func TestATriangleLeavesASelectedFace(t *testing.T) {
	path := lone(squarePart())
	face := scene.Item{Path: path, Kind: scene.KindFace, Crease: scene.DefaultCrease}
	set := scene.SetOf(face)
	set.ToggleAll(scene.SetOf(scene.Item{Path: path, Kind: scene.KindFace}))
	holds(t, set, "[/a face 1]")
	set.ToggleAll(scene.SetOf(face))
	if !set.Has(face) || set.Len() != 1 {
		t.Error("toggling a face that is partly selected has not selected it")
	}
	set.ToggleAll(scene.SetOf(face))
	holds(t, set, "[]")
}
