package load_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

func dataURI(data string) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString([]byte(data))
}

func hierarchyAsset() string {
	return triangle().glb(oneMesh, `"scene":1,"scenes":[{"name":"spare","nodes":[3]},{"nodes":[2,1,2]}]`, `"nodes":[
		{"name":"wheel","mesh":0,"scale":[2,2,2],"rotation":[0,0,1,1]},
		{"mesh":0.0,"children":[0],"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,5,1]},
		{"name":"a/b","children":[1],"translation":[6378137.001,0,0]},
		{"name":"other","mesh":0}]`)
}

func TestGLTFKeepsItsHierarchy(t *testing.T) {
	m := mustOpen(t, "a.glb", hierarchyAsset())
	equal(t, "outline", outline(t, m), []string{"/a%2Fb/[0] key 1 part 0: 0[0 1 2]", "/a%2Fb/[0]/wheel key 0 part 0: 0[0 1 2]"})
	const x = 6378137.001
	equal(t, "wheel", corners(t, m)[3:], [][3]float64{{x, 0, 5}, {x, 2, 5}, {x - 2, 0, 5}})
	if o := objects(t, m); o[0].Mesh != o[1].Mesh || len(m.Nodes) != 1 || m.Triangles != 2 {
		t.Errorf("want one shared mesh, one top-level node and two triangles: %+v", m)
	}
}

func TestGLTFSceneIsChosenByNameOrNumber(t *testing.T) {
	for _, choice := range []string{"spare", "0"} {
		m, err := open("a.glb", hierarchyAsset(), load.Options{GLTFScene: choice})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, choice, outline(t, m), []string{"/other key 3 part 0: 0[0 1 2]"})
	}
	_, err := open("a.glb", hierarchyAsset(), load.Options{GLTFScene: "2"})
	checkMessage(t, fmt.Sprint(err), "a.glb", `no scene "2"`, `"spare"`)
}

func modesAsset() string {
	primitives := []string{`{"attributes":{}}`, `{"attributes":{"POSITION":0},"mode":5}`}
	for mode := range 7 {
		primitives = append(primitives, fmt.Sprintf(`{"attributes":{"POSITION":0},"indices":1,"mode":%d}`, mode))
	}
	a := new(asset).floats("VEC3", make([]float32, 15)...).accessor("SCALAR", 5121, 4, "\x04\x01\x02\x02", "")
	return a.glb(oneNode, `"meshes":[{"primitives":[`+strings.Join(primitives, ",")+`]}]`)
}

func TestGLTFModesKeepTheFilesOrderAndNumbers(t *testing.T) {
	m := mustOpen(t, "a.glb", modesAsset())
	want := []string{
		"", " 0[0 1 2] 1[1 3 2] 2[2 3 4]",
		" 0[4] 1[1] 2[2] 3[2]", " 0[4 1] 1[2 2]", " 0[4 1] 1[1 2] 2[2 2] 3[2 4]", " 0[4 1] 1[1 2] 2[2 2]",
		" 0[4 1 2]", " 0[4 1 2] 1[1 2 2]", " 0[1 2 4] 1[2 2 4]",
	}
	for i := range want {
		want[i] = fmt.Sprintf("/[0] key 0 part %d:%s", i, want[i])
	}
	equal(t, "outline", outline(t, m), want)
	equal(t, "counts", counts(m), [3]int{8, 9, 4})
	checkWarnings(t, m, "a.glb", "primitive 0 has no positions", "primitive 6: the last 1 of its 4 corners")
}

func accessorAssets() map[string]string {
	var strided, sparse, packed asset
	strided.view(pack(le, []int16{9, 0, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0}), `,"byteStride":8`)
	strided.accessors = []string{`{"bufferView":0,"byteOffset":2,"type":"VEC3","componentType":5122,"normalized":true,"count":3}`}
	sparse.view(pack(le, []uint16{1, 2}, []float32{1, 0, 0, 0, 1, 0}), "")
	sparse.accessors = []string{`{"type":"VEC3","componentType":5126,"count":3,"sparse":{"count":2,
		"indices":{"bufferView":0,"componentType":5123},"values":{"bufferView":0,"byteOffset":4}}}`}
	// Literal zigzag deltas for x and y, none for z and the padding, and a tail of zeros.
	packed.bin = "\xa1\xaf\x00\x02\x01\x00\x00\x02" + strings.Repeat("\x00", 24)
	packed.views = []string{`{"buffer":1,"byteLength":12,"byteStride":4,"extensions":{"KHR_meshopt_compression":
		{"buffer":0,"byteLength":32,"byteStride":4,"count":3,"mode":"ATTRIBUTES"}}}`}
	packed.accessors = []string{`{"bufferView":0,"type":"VEC3","componentType":5121,"count":3}`}
	return map[string]string{
		"strided and quantised": strided.glb(oneMesh, oneNode),
		"sparse":                sparse.glb(oneMesh, oneNode),
		"meshopt":               packed.glb(oneMesh, oneNode),
		"data URI":              triangle().json(dataURI(triangle().bin), oneMesh, oneNode),
		"NaN in its bounds":     new(asset).accessor("VEC3", 5126, 3, triangle().bin, `,"min":[NaN,-Infinity,0]`).glb(oneMesh, oneNode),
		"NaN in a spare vertex": new(asset).floats("VEC3", 0, 0, 0, float32(math.NaN()), 0, 0, 1, 0, 0, 0, 1, 0).indices(0, 2, 3).
			glb(oneNode, `"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}]`),
		"an unknown extension": triangle().glb(oneMesh, oneNode, `"extensionsRequired":["VENDOR_sparkle"]`),
		"Draco with a fallback": triangle().glb(oneNode,
			`"meshes":[{"primitives":[{"attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{}}}]}]`),
	}
}

func TestGLTFWaysOfStoringATriangle(t *testing.T) {
	for name, file := range accessorAssets() {
		equal(t, name, corners(t, mustOpen(t, name, file)), triangleCorners)
	}
}

const instancedNode = `"nodes":[{"mesh":0,"translation":[10,0,0],"extensions":{"EXT_mesh_gpu_instancing":
			{"attributes":{"TRANSLATION":1,"SCALE":2,"ROTATION":3}}}}]`

func instancedAsset() string {
	return triangle().floats("VEC3", 0, 0, 1, 0, 0, 2).floats("VEC3", 1, 1, 1, 3, 1, 1).
		accessor("VEC4", 5120, 2, "\x00\x00\x00\x7f\x00\x00\x7f\x00", `,"normalized":true`).
		glb(oneMesh, instancedNode)
}

func TestGLTFInstances(t *testing.T) {
	m := mustOpen(t, "a.glb", instancedAsset())
	equal(t, "corners", corners(t, m), [][3]float64{{10, 0, 1}, {11, 0, 1}, {10, 1, 1}, {10, 0, 2}, {7, 0, 2}, {10, -1, 2}})
	equal(t, "triangles", m.Triangles, 2)
}

func posedAsset() string {
	ident, back := mgl32.Ident4(), mgl32.Translate3D(0, -1, 0)
	return triangle().floats("VEC3", 0, 0, 2, 0, 0, 2, 0, 0, 2).
		accessor("VEC4", 5121, 3, "\x00\x09\x00\x00\x01\x00\x00\x00\x00\x01\x00\x00", "").
		floats("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0).floats("MAT4", append(ident[:], back[:]...)...).
		glb(`"meshes":[{"weights":[0.5],"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3},"targets":[{"POSITION":1}]}]}]`,
			`"skins":[{"joints":[2,3],"inverseBindMatrices":4}]`,
			`"nodes":[{"mesh":0},{"mesh":0,"skin":0,"weights":[1],"translation":[99,0,0],"scale":[1e-8,1e-8,1e-8]},
			{"children":[3],"translation":[60,0,0]},{"translation":[4,1,0]}]`)
}

func TestGLTFMorphsAndSkinsStartInTheFilesPose(t *testing.T) {
	equal(t, "corners", corners(t, mustOpen(t, "a.glb", posedAsset())),
		[][3]float64{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {60, 0, 2}, {65, 0, 2}, {62, 1, 2}})
}

func cameraAsset() string {
	return triangle().glb(oneMesh, `"cameras":[{"name":"eye","perspective":{"yfov":1.5707963268,"znear":0.1}},
		{"orthographic":{"ymag":2,"znear":0,"zfar":9}},{"perspective":{"yfov":"wide"}}]`,
		`"nodes":[{"mesh":0,"translation":[0,0,5],"children":[1,2,3]},{"camera":0,"rotation":[0,1,0,1]},{"name":"plan","camera":1},{"camera":2}]`)
}

func TestGLTFCameras(t *testing.T) {
	m := mustOpen(t, "a.glb", cameraAsset())
	eye, up := mgl64.Vec3{0, 0, 5}, mgl64.Vec3{0, 1, 0}
	equal(t, "cameras", m.Cameras, []load.Camera{
		{Name: "eye", Camera: scene.Camera{Eye: eye, Target: mgl64.Vec3{-1, 0, 5}, Up: up, FovY: 90, Near: 0.1}},
		{Name: "plan", Camera: scene.Camera{Eye: eye, Target: mgl64.Vec3{0, 0, 4}, Up: up, Ortho: 4, Far: 9}},
	})
	checkWarnings(t, m, "a.glb", "camera 2")
}

// ramp is a red image of four texels whose alpha rises from 0 to 1.
func ramp() *image.NRGBA {
	return &image.NRGBA{Pix: []byte{255, 0, 0, 0, 255, 0, 0, 85, 255, 0, 0, 170, 255, 0, 0, 255}, Stride: 16, Rect: image.Rect(0, 0, 4, 1)}
}

// texturedAsset is a triangle whose two sets of UVs have u = 0.1, 0.6, 0.9 and u = 0.4, 0.9, 1.1.
func texturedAsset(material, attributes string) string {
	var withAlpha, without bytes.Buffer
	if png.Encode(&withAlpha, ramp()) != nil || jpeg.Encode(&without, ramp(), nil) != nil {
		panic("encoding in memory failed")
	}
	// A lossless WebP of one transparent texel: a header, no transforms, and five codes of one symbol.
	const clearWebP = "RIFF\x14\x00\x00\x00WEBPVP8L\x08\x00\x00\x00\x2f\x00\x00\x00\x10\x88\x88\x08"
	a := triangle().floats("VEC2", 0.1, 0, 0.6, 0, 0.9, 0).floats("VEC2", 0.4, 0, 0.9, 0, 1.1, 0).
		floats("VEC4", 1, 1, 1, 0.4, 1, 1, 1, 0.6, 0.2140411, 1, 1, 1)
	return a.glb(oneNode, `"materials":[`+material+`]`, `"samplers":[{"wrapS":33071}]`,
		`"meshes":[{"primitives":[{"material":0,"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_1":2`+attributes+`}}]}]`,
		`"textures":[{"source":0},{"source":0,"sampler":0},{"source":1},{"source":2},{"extensions":{"EXT_texture_webp":{"source":3}}}]`,
		fmt.Sprintf(`"images":[{"bufferView":%d},{"bufferView":%d},{"uri":"gone.png"},{"bufferView":%d}]`,
			a.view(withAlpha.String(), ""), a.view(without.String(), ""), a.view(clearWebP, "")))
}

func masked(pbr string) string { return `{"alphaMode":"MASK","pbrMetallicRoughness":{` + pbr + `}}` }

func TestGLTFMasks(t *testing.T) {
	const texture = `"baseColorTexture":{"index":`
	for _, c := range []struct {
		name, material, attributes string
		kept                       [3]bool // at each corner
		warnings                   []string
	}{
		{name: "PNG", material: masked(texture + `0}`), kept: [3]bool{false, true, true}},
		{name: "factor", material: masked(texture + `0},"baseColorFactor":[1,1,1,0.6]`), kept: [3]bool{false, false, true}},
		{name: "second set", material: masked(texture + `0,"texCoord":1}`), kept: [3]bool{false, true, false}},
		{name: "clamped", material: masked(texture + `1,"texCoord":1}`), kept: [3]bool{false, true, true}},
		{name: "mirrored by a transform", kept: [3]bool{true, false, false},
			material: masked(texture + `1,"extensions":{"KHR_texture_transform":{"offset":[1,0],"scale":[-1,1]}}}`)},
		{name: "JPEG", material: masked(texture + `2}`), kept: [3]bool{true, true, true}},
		{name: "missing", material: masked(texture + `3}`), kept: [3]bool{true, true, true}, warnings: []string{"gone.png"}},
		{name: "WebP", material: masked(texture + `4}`)},
		{name: "no texture, opaque", material: masked(``), kept: [3]bool{true, true, true}},
		{name: "no texture, faint", material: masked(`"baseColorFactor":[1,1,1,0.4]`)},
		{name: "vertex alpha", material: masked(``), attributes: `,"COLOR_0":3`, kept: [3]bool{false, true, true}},
		{name: "cutoff 0", material: `{"alphaCutoff":0,` + masked(texture + `0}`)[1:], kept: [3]bool{true, true, true}},
		{name: "not a mask", material: `{"pbrMetallicRoughness":{` + texture + `3}}}`, kept: [3]bool{true, true, true}},
	} {
		m := mustOpen(t, "a.glb", texturedAsset(c.material, c.attributes))
		p := firstPart(t, m)
		var kept [3]bool
		for i, uv := range p.UVs {
			kept[i] = p.Material.Cutout == nil || p.Material.Cutout.Keeps(float64(uv[0]), float64(uv[1]))
		}
		equal(t, c.name, kept, c.kept)
		checkWarnings(t, m, "a.glb", c.warnings...)
	}
}

func TestGLTFTextureRotationTurnsUTowardsMinusV(t *testing.T) {
	material := masked(`"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"rotation":1.5707963,"texCoord":1}}}`)
	equal(t, "UV", firstPart(t, mustOpen(t, "a.glb", texturedAsset(material, ""))).UVs[0], mgl32.Vec2{0, -0.4})
}

func TestGLTFSidesAndColours(t *testing.T) {
	equal(t, "no material", firstPart(t, mustOpen(t, "a.glb", triangle().glb(oneMesh, oneNode))).Material, scene.Material{OneSided: true})
	file := texturedAsset(`{"doubleSided":true,"alphaMode":"BLEND","pbrMetallicRoughness":
		{"baseColorFactor":[1,0.05,0,0.2],"baseColorTexture":{"index":0}}}`, `,"COLOR_0":3`)
	p := firstPart(t, mustOpen(t, "a.glb", file))
	equal(t, "material", p.Material, scene.Material{Translucent: true, Color: color.NRGBA{R: 255, G: 63, A: 51}})
	equal(t, "vertex", p.Colors[2], color.NRGBA{R: 127, G: 255, B: 255, A: 255})
	m, err := open("a.glb", file, load.Options{BakeTextures: true})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "baked", firstPart(t, m).Colors, []color.NRGBA{{R: 255}, {R: 255, A: 102}, {R: 127, A: 255}})
}

func TestGLTFImageOverTheLimitIsLeftOut(t *testing.T) {
	m, err := open("a.glb", texturedAsset(masked(`"baseColorTexture":{"index":0}`), ""), load.Options{Limits: load.Limits{Texels: 3}})
	if err != nil {
		t.Fatal(err)
	}
	checkWarnings(t, m, "a.glb", "Limits.Texels")
}

func TestGLTFPartsCopyOnlyTheVerticesTheyUse(t *testing.T) {
	a := new(asset).floats("VEC3", make([]float32, 3000)...).indices(999, 5, 6)
	p := firstPart(t, mustOpen(t, "a.glb", a.glb(oneNode, `"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}]`)))
	equal(t, "vertex numbers", p.VertexNumbers, []uint32{999, 5, 6})
}
