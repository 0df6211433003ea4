package load_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
	"github.com/vkpick/vkpick/scene/load/internal/draco/dracotest"
)

const needsDraco = `"extensionsRequired":["KHR_draco_mesh_compression"]`

// dracoTriangle returns a sequential stream of triangleCorners, with the ID 0, and of one more
// attribute, with the ID 1. That is described by Draco's type, its components and its normalised flag.
func dracoTriangle(kind, components, normalised byte, values string) string {
	return "DRACO\x02\x02\x01\x00\x00\x00" + "\x01\x03\x01\x00\x01\x02" + "\x01\x02\x00\x09\x03\x00\x00" +
		pack(le, []byte{4, kind, components, normalised, 1, 0, 0}) + triangle().bin + values
}

var plainDracoTriangle = dracoTriangle(2, 1, 0, "abc")

// dracoAsset starts an asset whose view 0 is a stream, and whose accessor 0 claims some positions.
func dracoAsset(stream string, count int) *asset {
	a := new(asset).viewless("VEC3", 5126, count, "")
	a.view(stream, "")
	return a
}

func (a *asset) viewless(kind string, component, count int, more string) *asset {
	a.accessors = append(a.accessors, fmt.Sprintf(`{"type":%q,"componentType":%d,"count":%d%s}`, kind, component, count, more))
	return a
}

// dracoPrimitive returns a primitive whose stream is in a view, with the IDs of its attributes.
func dracoPrimitive(members string, view int, ids string) string {
	return fmt.Sprintf(`{%s,"extensions":{"KHR_draco_mesh_compression":{"bufferView":%d,"attributes":{%s}}}}`, members, view, ids)
}

const (
	positionsOnly = `"attributes":{"POSITION":0}`
	positionsID   = `"POSITION":0`
)

func (a *asset) dracoGLB(primitives ...string) string {
	return a.glb(needsDraco, oneNode, `"meshes":[{"weights":[1],"primitives":[`+strings.Join(primitives, ",")+`]}]`)
}

// terrain returns a grid with a skin, colours, texture coordinates and normals. Its
// floats lie on the grids that 4 bits of quantisation give, and no two vertices share a position.
func terrain() string {
	const n = 16
	var positions, normals, uvs, weights []float32
	var joints, colours []uint8
	var indices []uint32
	for i := range n * n {
		x, y := float32(i%n), float32(i/n)
		positions, normals = append(positions, x, y, float32(i*i%7)), append(normals, 0, 0.6, 0.8)
		uvs, weights = append(uvs, y/15, x/15), append(weights, x/15, 1-x/15, 0, 0)
		joints, colours = append(joints, uint8(i%2), uint8(1-i%2), 0, 0), append(colours, uint8(i), uint8(3*i), 7, 255)
		if v := uint32(i); i%n < n-1 && i/n < n-1 && i%11 != 5 {
			indices = append(indices, v, v+1, v+n, v+1, v+n+1, v+n)
		}
	}
	a := new(asset).floats("VEC3", positions...).floats("VEC3", normals...).floats("VEC2", uvs...).floats("VEC4", weights...).
		accessor("VEC4", 5121, n*n, string(joints), "").accessor("VEC4", 5121, n*n, string(colours), `,"normalized":true`).indices(indices...)
	identity := []float32{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}
	return strings.Replace(a.floats("MAT4", slices.Repeat(identity, 2)...).glb(
		`"scenes":[{"nodes":[0,1]}],"nodes":[{"mesh":0,"skin":0},{"children":[2]},{"translation":[0,0,15]}]`,
		`"skins":[{"joints":[1,2],"inverseBindMatrices":7}],"materials":[{}]`,
		`"meshes":[{"primitives":[{"indices":6,"material":0,
			"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2,"WEIGHTS_0":3,"JOINTS_0":4,"COLOR_0":5}}]}]`,
	), `"uri":"",`, "         ", 1)
}

// describeTriangles describes each triangle of a model's first part, in an order that does not
// depend on the numbers of triangles or vertices.
func describeTriangles(t *testing.T, m *load.Model) (list []string) {
	part := firstPart(t, m)
	for corners := range slices.Chunk(part.Indices, 3) {
		var words []string
		for _, v := range corners {
			p, uv := part.Positions[v], part.UVs[v]
			round := func(x float32) int { return int(math.Round(1000 * float64(x))) }
			words = append(words, fmt.Sprint(round(p[0]), round(p[1]), round(p[2]), round(uv[0]), round(uv[1]), part.Colors[v]))
		}
		first := slices.Index(words, slices.Min(words))
		list = append(list, strings.Join(slices.Concat(words[first:], words[:first]), ", "))
	}
	slices.Sort(list)
	return list
}

func TestDracoFromATranscoderMatchesItsSource(t *testing.T) {
	packed, _ := dracotest.Convert(t, "draco_transcoder", "in.glb", "out.glb", []byte(terrain()), "-qp", "4", "-qt", "4", "-qw", "4")
	if !strings.Contains(string(packed), "DRACO") {
		t.Fatal("the file is not compressed")
	}
	m := mustOpen(t, "a.glb", string(packed))
	checkWarnings(t, m, "a.glb")
	equal(t, "triangles", describeTriangles(t, m), describeTriangles(t, mustOpen(t, "a.glb", terrain())))
}

func TestDracoAsExportersWriteIt(t *testing.T) {
	plain := func() *asset { return dracoAsset(plainDracoTriangle, 3) }
	primitive := func(members string) string { return dracoPrimitive(positionsOnly+members, 0, positionsID) }
	for name, file := range map[string]string{
		"no accessor of indices":  plain().dracoGLB(primitive("")),
		"counts from before":      dracoAsset(plainDracoTriangle, 2).viewless("SCALAR", 5121, 12, "").dracoGLB(primitive(`,"indices":1`)),
		"a strip":                 plain().dracoGLB(primitive(`,"mode":5`)),
		"not listed as required":  plain().glb(oneNode, `"meshes":[{"primitives":[`+primitive("")+`]}]`),
		"a view left in accessor": (&asset{plain().bin, plain().views, triangle().accessors}).dracoGLB(primitive("")),
		"normals that it lacks":   plain().dracoGLB(dracoPrimitive(`"attributes":{"POSITION":0,"NORMAL":0}`, 0, positionsID+`,"NORMAL":5`)),
		"damage in an unused mesh": plain().glb(needsDraco, oneNode,
			`"meshes":[{"primitives":[`+primitive("")+`]},{"primitives":[`+dracoPrimitive(positionsOnly, 9, "")+`]}]`),
	} {
		m := mustOpen(t, name, file)
		equal(t, name, corners(t, m), triangleCorners)
		equal(t, name, counts(m), [3]int{1, 0, 0})
		checkWarnings(t, m, name)
	}
	equal(t, "points", counts(mustOpen(t, "a.glb", plain().dracoGLB(primitive(`,"mode":0`)))), [3]int{0, 0, 3})
}

func TestDracoFallbackIsPreferredWhileItIsThere(t *testing.T) {
	a := dracoAsset(plainDracoTriangle, 3).floats("VEC3", 0, 0, 5, 1, 0, 5, 0, 1, 5)
	meshes := `"meshes":[{"primitives":[` + dracoPrimitive(`"attributes":{"POSITION":1}`, 0, positionsID) + `]}]`
	equal(t, "with it", corners(t, mustOpen(t, "a.glb", a.glb(oneNode, meshes)))[0], [3]float64{0, 0, 5})
	a.views[1] = `{"buffer":1,"byteLength":36}`
	doc := strings.Replace(a.json("", oneNode, meshes), `}],"bufferViews"`, `},{"uri":"fallback.bin"}],"bufferViews"`, 1)
	equal(t, "without it", corners(t, mustOpen(t, "a.glb", container(doc, a.bin))), triangleCorners)
}

func TestDracoPrimitivesMayShareAccessorsAndStreams(t *testing.T) {
	raised := [][3]float64{{0, 0, 5}, {1, 0, 5}, {0, 1, 5}}
	a := dracoAsset(dracoTriangle(9, 3, 0, pack(le, []float32{0, 0, 5, 1, 0, 5, 0, 1, 5})), 3)
	a.view(plainDracoTriangle, "")
	m := mustOpen(t, "a.glb", a.dracoGLB(
		dracoPrimitive(positionsOnly, 0, `"POSITION":1`), dracoPrimitive(positionsOnly, 1, positionsID), dracoPrimitive(positionsOnly, 0, positionsID)))
	equal(t, "corners", corners(t, m), slices.Concat(raised, triangleCorners, triangleCorners))
}

func TestDracoValuesTakeTheAccessorsType(t *testing.T) {
	const normalised = `,"normalized":true`
	bytes, floats := "\x00\x00\xff\x00\x00\x33", pack(le, []float32{0, 0, 1, 0, 0, 0.2})
	for name, c := range map[string]struct {
		stream    string
		component int
		more      string
		want      float32
	}{
		"normalised by the accessor alone": {dracoTriangle(2, 2, 0, bytes), 5121, normalised, 0.2},
		"normalised bytes as floats":       {dracoTriangle(2, 2, 1, bytes), 5126, "", 0.2},
		"normalised bytes as shorts":       {dracoTriangle(2, 2, 1, bytes), 5123, normalised, 0.2},
		"normalised floats as bytes":       {dracoTriangle(9, 2, 1, floats), 5121, normalised, 0.2},
		"whole bytes as floats":            {dracoTriangle(2, 2, 0, bytes), 5126, "", 51},
		"quantised floats as shorts":       {dracoTriangle(9, 2, 0, pack(le, []float32{0, 0, 0, 0, 0, -299.9})), 5122, "", -300},
		"signed integers as unsigned":      {dracoTriangle(5, 2, 0, pack(le, []int32{0, 0, 0, 0, 0, 70000})), 5125, "", 70000},
	} {
		file := dracoAsset(c.stream, 3).viewless("VEC2", c.component, 3, c.more).
			dracoGLB(dracoPrimitive(`"attributes":{"POSITION":0,"TEXCOORD_0":1}`, 0, positionsID+`,"TEXCOORD_0":1`))
		equal(t, name, firstPart(t, mustOpen(t, name, file)).UVs[2][1], c.want)
	}
}

func TestDracoFeatureIDs(t *testing.T) {
	file := dracoAsset(dracoTriangle(6, 1, 0, pack(le, []uint32{1<<24 + 1, 1<<24 + 1, 7})), 3).viewless("SCALAR", 5125, 3, "").
		dracoGLB(`{"attributes":{"POSITION":0,"_FEATURE_ID_0":1},"extensions":{"EXT_mesh_features":{"featureIds":[{"attribute":0}]},
			"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0,"_FEATURE_ID_0":1}}}}`)
	want := []scene.FeatureIDSet{{Label: "featureId_0", IDs: []uint32{1<<24 + 1, 1<<24 + 1, 7}}}
	equal(t, "IDs", firstPart(t, mustOpen(t, "a.glb", file)).FeatureIDs, want)
}

// besideDraco returns a file with a morph target and texture coordinates that are not compressed.
func besideDraco(vertices int) string {
	return dracoAsset(plainDracoTriangle, vertices).
		floats("VEC3", slices.Repeat([]float32{0, 0, 2}, vertices)...).floats("VEC2", slices.Repeat([]float32{3, 4}, vertices)...).
		dracoGLB(dracoPrimitive(`"attributes":{"POSITION":0,"TEXCOORD_0":2},"targets":[{"POSITION":1}]`, 0, positionsID))
}

func TestUncompressedDataBesideDraco(t *testing.T) {
	m := mustOpen(t, "a.glb", besideDraco(3))
	equal(t, "morphed", corners(t, m), [][3]float64{{0, 0, 2}, {1, 0, 2}, {0, 1, 2}})
	equal(t, "UV", firstPart(t, m).UVs[2][1], 4)
	for _, vertices := range []int{2, 4} {
		m = mustOpen(t, "a.glb", besideDraco(vertices))
		equal(t, "not morphed", corners(t, m), triangleCorners)
		equal(t, "UVs", len(firstPart(t, m).UVs), 0)
		checkWarnings(t, m, "a.glb", `"TEXCOORD_0" is left out`, "morph target 0 is left out")
	}
}

func TestDracoFaultsNameTheirPlace(t *testing.T) {
	const cloud = "DRACO\x02\x03\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "\x00"
	for _, c := range []struct{ stream, members, ids, cause string }{
		{plainDracoTriangle[:40], "", positionsID, "damaged or cut short"},
		{"DRACO\x02\x01" + plainDracoTriangle[7:], "", positionsID, "version 2.1"},
		{plainDracoTriangle, "", `"POSITION":4`, "no attribute 4"},
		{plainDracoTriangle, "", "", "neither in the Draco data nor in a buffer view"},
		{plainDracoTriangle, `,"mode":1`, positionsID, "its mode is 1"},
		{cloud, "", positionsID, "point cloud"},
	} {
		_, err := open("a.glb", dracoAsset(c.stream, 3).dracoGLB(dracoPrimitive(positionsOnly+c.members, 0, c.ids)), load.Options{})
		checkMessage(t, fmt.Sprint(err), "a.glb", "mesh 0, primitive 0", c.cause)
		equal(t, c.cause+" is unsupported", errors.Is(err, errors.ErrUnsupported), c.cause == "version 2.1")
	}
	file := dracoAsset(dracoTriangle(1, 2, 0, "\x00\x00\x00\x00\x00\xff"), 3).viewless("VEC2", 5121, 3, "").
		dracoGLB(dracoPrimitive(`"attributes":{"POSITION":0,"TEXCOORD_0":1}`, 0, positionsID+`,"TEXCOORD_0":1`))
	checkWarnings(t, mustOpen(t, "a.glb", file), "a.glb", "-1, which does not fit")
}

// dracoZeros returns a stream of a few bytes that holds many points at the origin, in 24 bytes each.
func dracoZeros(points uint32) string {
	return "DRACO\x02\x03\x00\x00\x00\x00" + pack(le, points) + "\x01\x01\x00\x09\x03\x00\x00\x02" + "\xfe\x00\x00" +
		pack(le, []float32{0, 0, 0, 1}) + "\x08"
}

func TestDracoObeysTheLimitOfExpansion(t *testing.T) {
	// The second stream's share of 1 MiB is too small, so it must wait for what the first leaves.
	file := func(points uint32) string {
		a := dracoAsset(dracoZeros(10_000)+strings.Repeat("\x00", 5000), 1)
		a.view(dracoZeros(points), "")
		return a.dracoGLB(dracoPrimitive(positionsOnly+`,"mode":0`, 0, positionsID), dracoPrimitive(positionsOnly+`,"mode":0`, 1, positionsID))
	}
	tight := load.Options{Limits: load.Limits{Expansion: 1}}
	if m, err := open("a.glb", file(30_000), tight); err != nil || m.Points != 40_000 {
		t.Errorf("got %+v, %v", m, err)
	}
	for _, points := range []uint32{40_000, 1 << 30} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := open("a.glb", file(points), tight)
		runtime.ReadMemStats(&after)
		checkMessage(t, fmt.Sprint(err), "a.glb", "primitive 1", "Limits.Expansion")
		if spent := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, load.ErrLimit) || spent > 2<<20 {
			t.Errorf("%d points allocate %d bytes, with the error %v", points, spent, err)
		}
	}
	equal(t, "points by default", mustOpen(t, "a.glb", file(40_000)).Points, 50_000)
}

func FuzzDracoGLTF(f *testing.F) {
	a := dracoAsset(dracoTriangle(2, 2, 1, "abcdef"), 3).viewless("VEC2", 5126, 3, "").viewless("SCALAR", 5123, 3, "").floats("VEC3", 1, 2, 3, 4, 5, 6, 7, 8, 9)
	primitive := dracoPrimitive(`"attributes":{"POSITION":0,"TEXCOORD_0":1},"indices":2,"mode":4,"targets":[{"POSITION":3}]`, 0, positionsID+`,"TEXCOORD_0":1`)
	f.Add(a.json("", oneNode, `"meshes":[{"weights":[1],"primitives":[`+primitive+","+primitive+`]}]`), a.bin)
	f.Fuzz(func(t *testing.T, doc, bin string) { checkAnyFile(t, "a.glb", container(doc, bin)) })
}
