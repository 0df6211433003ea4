package itemset_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

var root = stage.Ref(scene.New().Root().Paths()[0]).Tag().Occurrence()

func faces(part int) itemset.Key {
	return itemset.Key{Occurrence: root, Instance: -1, Part: part, Kind: geom.Face}
}

// expect checks a set's groups, written as the part and then the first number and the length of each run.
func expect(t *testing.T, s *itemset.Set, want ...string) {
	t.Helper()
	var got []string
	for _, g := range itemset.Groups(s) {
		text := fmt.Sprint(g.Part, ":")
		for first, count := range g.Runs() {
			text += fmt.Sprint(" ", first, "+", count)
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGroupsKeepTheirOrderAndAreNeverEmpty(t *testing.T) {
	s := new(itemset.Set)
	for _, part := range []int{2, 0, 1, 2} {
		itemset.AddRun(s, faces(part), 60, 10)
	}
	itemset.Subtract(s, faces(0), bitset.Run(62, 3))
	itemset.Subtract(s, faces(9), bitset.Run(0, 100))
	expect(t, s, "2: 60+10", "0: 60+2 65+5", "1: 60+10")
	if !itemset.Holds(s, faces(0), 61) || itemset.Holds(s, faces(0), 62) || itemset.Holds(s, faces(9), 61) {
		t.Error("Holds disagrees with the runs")
	}
	itemset.Subtract(s, faces(2), bitset.Run(60, 10))
	itemset.AddRun(s, faces(2), 0, 1)
	expect(t, s, "0: 60+2 65+5", "1: 60+10", "2: 0+1")
}

func TestSetsCombineAndStayApart(t *testing.T) {
	a, b := new(itemset.Set), new(itemset.Set)
	itemset.AddRun(a, faces(0), 0, 1000)
	itemset.AddRun(b, faces(0), 500, 1000)
	itemset.AddRun(b, faces(1), 700, 1)
	itemset.AddAll(a, b)
	itemset.AddAll(a, nil)
	itemset.Subtract(a, faces(0), bitset.Run(500, 500))
	expect(t, a, "0: 0+500 1000+500", "1: 700+1")
	expect(t, b, "0: 500+1000", "1: 700+1")
	expect(t, nil)
}

const triangles = 100

// strip returns a placement of a mesh with two parts. The triangles of each lie along x in a scrambled order, so that
// their positions in the hierarchy differ from their indices. Triangle i has the feature ID i/10, but for the first
// corner of triangle 0, which has the ID 5.
func strip(t *testing.T, count int) *stage.Placement {
	t.Helper()
	var part scene.Part
	var ids []uint32
	for i := range count {
		x, id := float32(i*37%count), uint32(i/10)
		part.Positions = append(part.Positions, mgl32.Vec3{x}, mgl32.Vec3{x + 0.5}, mgl32.Vec3{x, 1})
		ids = append(ids, id, id, id)
	}
	ids[0] = 5
	part.FeatureIDs = []scene.FeatureIDSet{{Label: "tens", IDs: ids}}
	mesh, err := scene.NewMesh(part, part)
	if err != nil {
		t.Fatal(err)
	}
	return &stage.Placement{State: stage.State{Rare: stage.NothingRare, Mesh: (*geom.Mesh)(mesh)}}
}

// shares describes the shares of a set's one group: the first number of each, and the indices of its primitives.
func shares(s *itemset.Set, p *stage.Placement) (described []string) {
	for share := range itemset.Groups(s)[0].Shares(p, nil) {
		var prims []uint32
		for at := range share.Each {
			prims = append(prims, share.Set.Clusters().Order[at])
		}
		slices.Sort(prims)
		described = append(described, fmt.Sprint(share.First, prims, len(share.Partly)))
	}
	return described
}

func expectShares(t *testing.T, s *itemset.Set, p *stage.Placement, want ...string) {
	t.Helper()
	if got := shares(s, p); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSharesFollowTheSetAndTheMesh(t *testing.T) {
	s, p := new(itemset.Set), strip(t, triangles)
	itemset.AddRun(s, faces(1), 30, 4)
	expectShares(t, s, p, "100 [30 31 32 33] 0")
	itemset.AddRun(s, faces(1), 98, math.MaxInt32)
	expectShares(t, s, p, "100 [30 31 32 33 98 99] 0")

	first := new(itemset.Set) // whose share has the same first number in both meshes
	itemset.AddRun(first, faces(0), 30, 4)
	expectShares(t, first, p, "0 [30 31 32 33] 0")
	expectShares(t, first, strip(t, 32), "0 [30 31] 0")
}

func TestWhatTheObjectLacksHasNoShare(t *testing.T) {
	p := strip(t, triangles)
	for _, k := range []itemset.Key{faces(2), {Instance: 3, Kind: geom.Face}, {Instance: -1, Kind: geom.Line}} {
		s := new(itemset.Set)
		k.Occurrence = root
		itemset.AddRun(s, k, 0, 1)
		expectShares(t, s, p)
	}
}

func TestAFeatureIDHasASharePerPart(t *testing.T) {
	s := new(itemset.Set)
	itemset.AddRun(s, itemset.Key{Occurrence: root, Instance: -1, Kind: geom.FeatureID, Label: "tens"}, 5, 1)
	const prims = "[0 50 51 52 53 54 55 56 57 58 59] 1"
	expectShares(t, s, strip(t, triangles), "0 "+prims, "100 "+prims)
}
