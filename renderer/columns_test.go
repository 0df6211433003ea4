package renderer_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// stackedSheets has sheets of 50 by 50 unit squares at z = 0, -1 and -2: one of triangles, and two instances of
// polygons in a group.
func stackedSheets(t *testing.T) renderer.World {
	const side = 50
	triangles, quads := scene.Part{}, scene.Part{Shape: scene.Polygons}
	for i := range side * side {
		at, right, up := mgl32.Vec3{float32(i % side), float32(i / side), 0}, mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}
		a, b, c, d := at, at.Add(right), at.Add(right).Add(up), at.Add(up)
		triangles.Positions = append(triangles.Positions, a, b, c, a, c, d)
		quads.Positions = append(quads.Positions, a, b, c, d)
		quads.Corners = append(quads.Corners, 4)
	}
	w := worldOf(triangles)
	mesh, err := scene.NewMesh(quads)
	if err == nil {
		instances := []mgl64.Mat4{mgl64.Translate3D(0, 0, -1), mgl64.Translate3D(0, 0, -2)}
		_, err = w.Scene.Add(scene.Spec{Mesh: mesh, Instances: instances, Identity: "quads", Key: 7})
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// raysOverSheets miss at every third ray.
func raysOverSheets(count int) renderer.Query {
	origins, directions := make([]mgl64.Vec3, count), make([]mgl64.Vec3, count)
	for i := range count {
		origins[i] = mgl64.Vec3{float64(i%49) + 0.3, float64(i%47) + 0.6, 1}
		directions[i][2] = float64(i%3) - 1.5
	}
	return renderer.Rays(origins, directions)
}

func TestColumnsInAnyRangesSayWhatHitsDo(t *testing.T) {
	w := stackedSheets(t)
	objects := renderer.Sphere(mgl64.Vec3{20, 20, 0}, 28)
	elements, groups, through := objects, objects, raysOverSheets(3000)
	elements.ByPrimitive, groups.ByGroup, through.Through = true, true, true
	for name, q := range map[string]renderer.Query{"objects": objects, "elements": elements, "groups": groups, "rays": through} {
		result, err := w.Select(q)
		if err != nil || result.Len() < 2 {
			t.Fatalf("%s: %d hits: %v", name, result.Len(), err)
		}
		var hits []renderer.Hit
		for hit := range result.Hits() {
			hits = append(hits, hit)
		}
		for _, step := range []int{1, 333, len(hits) + 5} {
			names := renderer.Columns{Objects: make([]int32, step), Indices: make([]int64, step), Keys: make([]uint64, step)}
			rest := renderer.Columns{Points: make([]int32, step), Positions: make([]mgl64.Vec3, step)}
			for first := 0; first <= len(hits); first += step {
				for _, c := range []*renderer.Columns{&names, &rest} {
					if rows, err := result.ReadColumns(first, c); err != nil || rows != min(step, len(hits)-first) {
						t.Fatalf("%s: %d rows from %d: %v", name, rows, first, err)
					}
				}
				for row, h := range hits[first:min(first+step, len(hits))] {
					object, index := h.FeatureIDItem().Path, int64(h.Index)
					if h.Kind == scene.KindObject {
						index = -1
					}
					if int(names.Objects[row]) != object.Number() || names.Indices[row] != index || names.Keys[row] != h.Key ||
						int(rest.Points[row]) != h.Point || rest.Positions[row] != h.Position {
						t.Fatalf("%s, by %d: row %d is not %+v", name, step, first+row, h)
					}
				}
			}
		}
	}
}

func TestColumnsByPointHaveARowForEachRay(t *testing.T) {
	const rays, first, rows = 9000, 10, 9000
	q := raysOverSheets(rays)
	q.Through = true
	result, err := stackedSheets(t).Select(q)
	if err != nil {
		t.Fatal(err)
	}
	c := renderer.Columns{Objects: make([]int32, rows), Distances: make([]float64, rows), Points: make([]int32, rows)}
	hits, err := result.ReadColumnsByPoint(first, &c)
	for row := range rows {
		object, distance, point := int32(-1), math.Inf(1), int32(-1)
		if ray := first + row; ray%3 != 2 && ray < rays {
			object, distance, point = 0, 1, int32(ray)
			hits--
		}
		if c.Objects[row] != object || c.Distances[row] != distance || c.Points[row] != point {
			t.Fatalf("row %d has object %d at %g, for ray %d", row, c.Objects[row], c.Distances[row], c.Points[row])
		}
	}
	if hits != 0 || err != nil {
		t.Errorf("the count is out by %d: %v", hits, err)
	}
	if _, err := result.ReadColumns(-1, &c); err == nil {
		t.Error("row -1 was read")
	}
	c.Points = c.Points[1:]
	if _, err := result.ReadColumnsByPoint(0, &c); err == nil {
		t.Error("unequal columns were filled")
	}
}
