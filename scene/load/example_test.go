package load_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

func ExampleFS() {
	files := fstest.MapFS{"table.obj": {Data: []byte(`
o table
g top
v 0 0 0
v 2 0 0
v 2 1 0
v 0 1 0
f 1 2 3 4
`)}}
	model, err := load.FS(files, "table.obj", load.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	top := model.Nodes[0].Children()[0]
	fmt.Println(top.Paths()[0], "has", model.Triangles, "triangles")
	// Output: /table/top has 2 triangles
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// loadGLTF loads a glTF from its text.
func loadGLTF(text string) *load.Model {
	model, err := load.FS(fstest.MapFS{"model.gltf": {Data: []byte(text)}}, "model.gltf", load.Options{})
	exitOn(err)
	return model
}

// castDown returns what a ray along -z hits.
func castDown(s *scene.Scene, x, y float64) renderer.Hit {
	hit, _, err := renderer.World{Scene: s}.Pick(renderer.Ray(mgl64.Vec3{x, y, 10}, mgl64.Vec3{0, 0, -1}))
	exitOn(err)
	return hit
}

// The format is told from the content, so STL and PLY load as OBJ does.
func ExampleFS_stlAndPLY() {
	files := fstest.MapFS{
		"bracket.stl": {Data: []byte(`solid bracket
facet normal 0 0 1
outer loop
vertex 0 0 0
vertex 1 0 0
vertex 0 1 0
endloop
endfacet
endsolid
`)},
		"scan.ply": {Data: []byte(`ply
format ascii 1.0
element vertex 2
property float x
property float y
property float z
end_header
0 0 0
1 2 3
`)},
	}
	for _, name := range []string{"bracket.stl", "scan.ply"} {
		model, err := load.FS(files, name, load.Options{})
		exitOn(err)
		fmt.Println(name, "triangles:", model.Triangles, "points:", model.Points)
	}
	// Output:
	// bracket.stl triangles: 1 points: 0
	// scan.ply triangles: 0 points: 2
}

// A glTF that is compressed with Draco or meshopt needs no option.
func ExampleFS_draco() {
	model := loadGLTF(`{
"asset": {"version": "2.0"},
"extensionsRequired": ["KHR_draco_mesh_compression"],
"nodes": [{"name": "sail", "mesh": 0}],
"meshes": [{"primitives": [{
	"attributes": {"POSITION": 0},
	"extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
}]}],
"accessors": [{"type": "VEC3", "componentType": 5126, "count": 3}],
"bufferViews": [{"buffer": 0, "byteLength": 61}],
"buffers": [{"uri": "data:;base64,RFJBQ08CAgEAAAABAwEAAQIBAQAJAwAAAAAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAA=="}]
}`)
	fmt.Println(castDown(model.Scene, 0.25, 0.25).Item())
	// Output: /sail face 0
}

// A hit's feature ID leads to its row of properties, and its path to the extras of its node.
func ExampleModel_Properties() {
	model := loadGLTF(`{
"asset": {"version": "2.0"},
"nodes": [{"name": "tile", "mesh": 0, "extras": {"surveyed": 2021}}],
"meshes": [{"primitives": [{
	"attributes": {"POSITION": 0, "_FEATURE_ID_0": 1},
	"extensions": {"EXT_mesh_features": {"featureIds": [{"label": "buildings", "attribute": 0, "propertyTable": 0}]}}
}]}],
"extensions": {"EXT_structural_metadata": {
	"schema": {"classes": {"building": {"properties": {"floors": {"type": "SCALAR", "componentType": "UINT8"}}}}},
	"propertyTables": [{"class": "building", "count": 2, "properties": {"floors": {"values": 2}}}]
}},
"accessors": [
	{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3},
	{"bufferView": 1, "type": "SCALAR", "componentType": 5121, "count": 3}
],
"bufferViews": [
	{"buffer": 0, "byteLength": 36},
	{"buffer": 0, "byteOffset": 36, "byteLength": 3},
	{"buffer": 0, "byteOffset": 40, "byteLength": 2}
],
"buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAQEBAAMM"}]
}`)
	hit := castDown(model.Scene, 0.25, 0.25)
	fmt.Printf("%s %d: %s\n", hit.FeatureID.Label, hit.FeatureID.ID, model.Properties(hit.FeatureID))
	extras, of := model.Extras(hit.Path)
	fmt.Printf("%v: %s\n", of, extras)
	// Output:
	// buildings 1: {"floors":12}
	// /tile: {"surveyed":2021}
}

// A model and its copy play one clip at different times. The clip lifts a triangle by 2 each second.
func ExampleModel_Copy() {
	first := loadGLTF(`{
"asset": {"version": "2.0"},
"nodes": [{"name": "lift", "mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"animations": [{
	"name": "Rise",
	"channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
	"samplers": [{"input": 1, "output": 2}]
}],
"accessors": [
	{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3},
	{"bufferView": 0, "byteOffset": 36, "type": "SCALAR", "componentType": 5126, "count": 2},
	{"bufferView": 0, "byteOffset": 44, "type": "VEC3", "componentType": 5126, "count": 2}
],
"bufferViews": [{"buffer": 0, "byteLength": 68}],
"buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAgEA="}]
}`)
	beside, err := first.Scene.Add(scene.Spec{Name: "beside", Transform: mgl64.Translate3D(5, 0, 0)})
	exitOn(err)
	second, err := first.Copy(beside)
	exitOn(err)

	rise := first.Clip("Rise")
	exitOn(first.Rig.Play(rise, 0.5))
	exitOn(second.Rig.Play(rise, 1.5))
	for _, x := range []float64{0.25, 5.25} {
		hit := castDown(first.Scene, x, 0.25)
		fmt.Printf("%v at z = %.1f\n", hit.Path, hit.Position.Z())
	}
	// Output:
	// /lift at z = 1.0
	// /beside/lift at z = 3.0
}
