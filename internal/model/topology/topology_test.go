package topology_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// soup returns the surface of triangles that share no index.
func soup(noise float64, corners ...mgl32.Vec3) *topology.Surface {
	return topology.NewSurface(corners, topology.NewGroups(len(corners)), noise)
}

func othersOf(s *topology.Surface, h uint32) []uint32 { return slices.Sorted(s.Others(h)) }

func TestGroupsAreNumberedByTheirLowestMembers(t *testing.T) {
	g := topology.NewGroups(7)
	for _, pair := range [][2]uint32{{6, 4}, {5, 1}, {4, 3}, {3, 5}, {2, 2}} {
		g.Join(pair[0], pair[1])
	}
	if g.Of(6) != 1 {
		t.Errorf("6 is in group %d, want 1", g.Of(6))
	}
	if numbers, count := g.Numbered(); count != 3 || !slices.Equal(numbers, []uint32{0, 1, 2, 1, 1, 1, 1}) {
		t.Errorf("%d groups: %v", count, numbers)
	}
}

func TestTrianglesJoinByPosition(t *testing.T) {
	minusZero := float32(math.Copysign(0, -1))
	for name, c := range map[string]struct {
		second  [3]mgl32.Vec3
		others  []uint32 // of the first triangle's first side
		opposed bool
	}{
		"wound alike":  {[3]mgl32.Vec3{{1}, {}, {0, -1}}, []uint32{3}, true},
		"flipped":      {[3]mgl32.Vec3{{0, -1}, {}, {1}}, []uint32{4}, false},
		"minus zero":   {[3]mgl32.Vec3{{1, minusZero}, {minusZero}, {0, -1}}, []uint32{3}, true},
		"within noise": {[3]mgl32.Vec3{{1, -9e-6}, {}, {0, -1}}, []uint32{3}, true},
		"beyond noise": {[3]mgl32.Vec3{{1, -11e-6}, {}, {0, -1}}, nil, false},
		"collapsed":    {[3]mgl32.Vec3{{1}, {}, {}}, nil, false},
	} {
		s := soup(1e-5, append([]mgl32.Vec3{{}, {1}, {0, 1}}, c.second[:]...)...)
		others := othersOf(s, 0)
		if !slices.Equal(others, c.others) || len(others) > 0 && s.Opposed(0, others[0]) != c.opposed {
			t.Errorf("%s: the side is shared with %v", name, others)
		}
		if s.Collapsed(1) != (name == "collapsed") || len(othersOf(s, 1))+len(othersOf(s, 2)) > 0 {
			t.Errorf("%s: corners %v and links %v", name, s.Corners, s.Next)
		}
	}
}

func TestTheTrianglesOfOneEdgeMakeARing(t *testing.T) {
	fan := func(blades int) *topology.Surface {
		var corners []mgl32.Vec3
		for i := range blades {
			corners = append(corners, mgl32.Vec3{}, mgl32.Vec3{1}, mgl32.Vec3{0, 1, float32(i)})
		}
		return soup(0, corners...)
	}
	s := fan(3)
	if got := othersOf(s, 3); !slices.Equal(got, []uint32{0, 6}) {
		t.Errorf("the others are %v", got)
	}
	if from, to := s.Ends(5); from != 5 || to != 0 || s.Apex(5) != 1 {
		t.Errorf("half-edge 5 runs from %d to %d, across from %d", from, to, s.Apex(5))
	}
	if n := len(othersOf(fan(1000), 0)); n < 2 || n > 100 {
		t.Errorf("of 999 others, %d are visited", n)
	}
}

func TestNoiseFollowsTheFarthestCoordinate(t *testing.T) {
	box := spatial.BoxOf([]mgl32.Vec3{{1, -4096, 0}, {2, -4095, 1}})
	step := float64(math.Nextafter32(4096, 5000) - 4096)
	if noise := topology.Noise(&box); noise < 2*step || noise > 20*step || topology.Noise(new(spatial.EmptyBox())) != 0 {
		t.Errorf("the noise is %g, where float32 has steps of %g", noise, step)
	}
}
