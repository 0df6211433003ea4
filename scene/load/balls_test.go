package load_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

const cloudMesh = `"meshes":[{"primitives":[{"attributes":{"POSITION":0}},{"mode":0,"attributes":{"POSITION":0}}]}]`

// checkRound checks that the last part of an object is balls of a radius in the world.
func checkRound(t *testing.T, o scene.Object, radius float64) {
	t.Helper()
	parts := o.Mesh.Parts()
	p, shape := parts[len(parts)-1], mgl64.Ident3()
	switch {
	case p.Shape != scene.Balls:
		t.Fatalf("%v has shape %v", o.Path, p.Shape)
	case p.Radii != nil:
		shape = shape.Mul(float64(p.Radii[0]))
	default:
		turn := mgl64.Quat{W: float64(p.Rotations[0].W), V: spatial.Widen(p.Rotations[0].V)}
		shape = turn.Mat4().Mat3().Mul3(mgl64.Diag3(spatial.Widen(p.Scales[0])))
	}
	for _, direction := range []mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.6, 0.8, 0}, {0, 0.6, 0.8}, {0.8, 0, 0.6}} {
		if got := o.Transform.Mat3().Mul3(shape).Mul3x1(direction).Len(); math.Abs(got/radius-1) > 1e-4 {
			t.Errorf("%v has a radius of %g along %v, want %g", o.Path, got, direction, radius)
		}
	}
}

func TestPointRadiusIsInTheWorld(t *testing.T) {
	parent, err := scene.New().Root().Add(scene.Spec{Transform: mgl64.Scale3D(5, 5, 5)})
	if err != nil {
		t.Fatal(err)
	}
	file := triangle().floats("VEC3", 4, 4, 4, 4, 4, 4).glb(cloudMesh, `"nodes":[
		{"mesh":0}, {"mesh":0,"rotation":[0.1,0.2,0.3,0.9]}, {"mesh":0,"scale":[-1e-4,1e-4,1e-4]},
		{"mesh":0,"scale":[1,2,30],"children":[4]}, {"mesh":0,"scale":[3,1,0.1],"rotation":[0.5,0.2,0.3,0.7]},
		{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":1}}}}]`)
	m, err := open("a.glb", file, load.Options{PointRadius: 0.25, Parent: parent})
	if err != nil {
		t.Fatal(err)
	}
	all := objects(t, m)
	for _, o := range all {
		checkRound(t, o, 0.25)
	}
	equal(t, "counts", counts(m), [3]int{7, 0, 21})
	equal(t, "nodes of one scale share a mesh", all[0].Mesh == all[1].Mesh, true)
	checkWarnings(t, m, "a.glb")
}

func TestPointRadiusHoldsInEachFormat(t *testing.T) {
	for name, file := range map[string]string{"a.ply": cloudPLY, "a.obj": objHead + "p 1 2\n", "a.las": lasFile(2, 0, 1, scanned)} {
		m, err := open(name, file, load.Options{PointRadius: 2})
		if err != nil {
			t.Fatal(err)
		}
		checkRound(t, objects(t, m)[0], 2)
		equal(t, name, outline(t, m), outline(t, mustOpen(t, name, file)))
	}
}

func TestPointRadiusSaysWhereItCannotHold(t *testing.T) {
	file := triangle().floats("VEC3", 1, 1, 1, 2, 2, 2).glb(cloudMesh,
		`"nodes":[{"mesh":0,"scale":[1,0,1]},{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":1}}}}]`)
	m, err := open("a.glb", file, load.Options{PointRadius: 1})
	if err != nil {
		t.Fatal(err)
	}
	checkWarnings(t, m, "a.glb", "scaled flat", "instances differ in scale")
	for _, radius := range []float64{-1, math.NaN(), math.Inf(1)} {
		if _, err := open("a.glb", file, load.Options{PointRadius: radius}); err == nil {
			t.Errorf("a radius of %g is taken", radius)
		}
	}
}

func TestDeformedPointsAndSplatsStillLoad(t *testing.T) {
	const morphed = `,"targets":[{"POSITION":0}]`
	const weighted = `"nodes":[{"mesh":0,"weights":[0.5]}]`
	points := triangle().glb(weighted, `"meshes":[{"primitives":[{"mode":0,"attributes":{"POSITION":0}`+morphed+`}]}]`)
	splats := splatAccessors(capture).glb(weighted, splatMesh(splatAttributes, "", morphed))
	for file, warning := range map[string]string{points: "get no radius", splats: "follow no skin"} {
		m, err := open("a.glb", file, load.Options{PointRadius: 1})
		if err != nil {
			t.Fatal(err)
		}
		checkWarnings(t, m, "a.glb", warning)
	}
}

func TestCopiesForPointRadiusObeyTheLimitOfExpansion(t *testing.T) {
	var nodes []string
	for i := range 50 {
		nodes = append(nodes, fmt.Sprintf(`{"mesh":0,"scale":[%d,1,1]}`, i+1))
	}
	file := new(asset).floats("VEC3", make([]float32, 9000)...).glb(cloudMesh, `"nodes":[`+strings.Join(nodes, ",")+"]")
	if _, err := open("a.glb", file, load.Options{PointRadius: 1, Limits: load.Limits{Expansion: 1}}); !errors.Is(err, load.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

func TestNarrowKeepsSurveyCoordinates(t *testing.T) {
	positions, origin, err := load.Narrow([]mgl64.Vec3{{5e6, 0, 1}, {5e6 + 0.002, 0, -1}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "origin", origin, mgl64.Vec3{5e6 + 0.001, 0, 0})
	equal(t, "positions", positions, []mgl32.Vec3{{-0.001, 0, 1}, {0.001, 0, -1}})
	if _, _, err := load.Narrow([]mgl64.Vec3{{math.NaN()}}); err == nil {
		t.Error("NaN is taken")
	}
}
