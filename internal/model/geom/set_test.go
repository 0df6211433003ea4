package geom_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/geom"
)

func TestAPolygonHasNoDiagonalsAndFindsItsDegenerateTriangles(t *testing.T) {
	part, err := geom.NewPart(geom.Source{
		Shape: geom.Polygons, Corners: []uint32{4, 3}, Indices: []uint32{0, 1, 2, 3, 0, 1, 4},
		Positions: []mgl32.Vec3{{}, {1}, {1, 1}, {0, 1}, {2}, {9, 9, 9}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if drawn, edges, vertices := part.Drawn.Count, part.Edges().Count, part.Vertices().Count; drawn != 3 || edges != 6 || vertices != 5 {
		t.Errorf("%d triangles, %d edges and %d vertices", drawn, edges, vertices)
	}
	tree := part.Drawn.Clusters()
	flat := uint32(slices.Index(tree.Order, 2))
	if got := tree.DegenerateIn(0, 3); !slices.Equal(got, []uint32{flat}) || len(tree.DegenerateIn(0, flat))+len(tree.DegenerateIn(flat+1, 3)) > 0 {
		t.Errorf("degenerate at %v, want %d", got, flat)
	}
	if got := part.Drawn.AppendIndices(nil, geom.Face, []uint32{0, 1, 2}); !slices.Equal(got, []int{0, 0, 1}) || !part.Drawn.Shares() {
		t.Errorf("the triangles are of faces %v", got)
	}
}
