package load_test

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

const assemblyOBJ = `# saved in C:\models\
mtllib my colours.mtl
g default
v 0 0 0
v 1 0 0 1 0.5 0
v 0 1 0 # a comment
v 3.1+e2 0 0
v 1 1 0 1.0
o Tür #2
f 1/1/1 2/2/2 3//3
g left side
f -4 -1 \
  -3
l 1 2 5
g right
usemtl glass
f 1 2
f 1 2 6
p 5 1
g left side
l 3 1
usemtl
f 3 2 1
o Tür #2
p 6
v 2 2 2
`

func TestOBJKeepsItsHierarchyAndNumbers(t *testing.T) {
	m, err := load.FS(folder("a.obj", assemblyOBJ, "my colours.mtl", "newmtl glass\nKd 0 1 0.2\nd 0.4\n"), "a.obj", load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "outline", outline(t, m), []string{
		"/Tür %232 key 1 part 0: 0[0 1 2]",
		"/Tür %232/left side key 2 part 0: 1[1 4 2] 4[2 1 0]",
		"/Tür %232/left side key 2 part 1: 0[0 1] 1[1 4]",
		"/Tür %232/left side key 2 part 2: 2[2 0]",
		"/Tür %232/right key 3 part 0: 3[0 1 5]",
		"/Tür %232/right key 3 part 1: 0[4] 1[0]",
		"/Tür %232[1] key 4 part 0: 2[5]",
	})
	equal(t, "counts", counts(m), [3]int{4, 3, 3})
	checkWarnings(t, m, "a.obj", `line 7: "3.1+e2" is not a number`, "line 17: a face of 2 corners")
	equal(t, "glass", objects(t, m)[2].Mesh.Parts()[0].Material, scene.Material{Translucent: true, Color: color.NRGBA{G: 255, B: 51, A: 102}})
	white := color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	p := firstPart(t, m)
	equal(t, "colours", p.Colors, []color.NRGBA{white, {R: 255, G: 128, A: 255}, white})
	if p.Shape != scene.Triangles || p.Numbers != nil || p.VertexNumbers != nil {
		t.Errorf("want plain triangles with no tables: %+v", p)
	}
}

func TestOBJPolygonsStayPolygons(t *testing.T) {
	m := mustOpen(t, "a.obj", "mtllib gone.mtl\n"+objHead+"v 1 1 0\nv 0.5 0.2 0\nvn 0 x 1\nf 1 2 3\nf 1 2 4 5 3\n")
	equal(t, "corners", firstPart(t, m).Corners, []uint32{3, 5})
	equal(t, "counts", counts(m), [3]int{4, 0, 0})
	checkWarnings(t, m, "a.obj", `line 7: "x"`, "gone.mtl")
}

func TestANoBreakSpaceSeparatesFields(t *testing.T) {
	equal(t, "corners", corners(t, mustOpen(t, "a.obj", strings.ReplaceAll(objHead+"f 1 2 3", " ", "\u00a0"))), triangleCorners)
}

func TestOBJOfVerticesAloneIsACloud(t *testing.T) {
	m := mustOpen(t, "a.obj", objHead)
	equal(t, "counts", counts(m), [3]int{0, 0, 3})
	checkWarnings(t, m, "a.obj", "point cloud")
}

const solidsSTL = "solid\tTür\x00\x00\n" + facet +
	"FACET NORMAL 1.#IND 0 n/a OUTER LOOP VERTEX 1 0 -0 VERTEX 1 1 0 VERTEX 0 1.0 0 END LOOP END FACET\nendsolid Tür\n" +
	"solid empty\nendsolid\nsolid Tür\n" + facet + "endsolid"

func TestSTLIsWeldedSolidBySolid(t *testing.T) {
	m := mustOpen(t, "a.stl", solidsSTL)
	equal(t, "outline", outline(t, m), []string{"/Tür key 0 part 0: 0[0 1 2] 1[1 3 2]", "/Tür[1] key 2 part 0: 2[0 1 2]"})
	checkWarnings(t, m, "a.stl", "n/a")
}

func TestWeldingSurvivesTheTableGrowing(t *testing.T) {
	const side = 40
	for _, format := range []string{"STL-text", "STL-binary"} {
		m := mustOpen(t, "a.stl", string(gridFile(format, side)))
		equal(t, format, len(firstPart(t, m).Positions), (side+1)*(side+1))
	}
}

func TestBinarySTLIsToldByItsContent(t *testing.T) {
	a, b := [9]float32{0, 0, 0, 1, 0, 0, 0, 1, 0}, [9]float32{1, 0, 0, 1, 1, 0, 0, 1, 0}
	for _, c := range []struct{ name, file, path string }{
		{"a.STL", binarySTL("solid block", 2, a, b), "/block"},
		{"a.dat", binarySTL("glTF exporter \xff", 2, a, b), "/[0]"},
		{"padded.stl", binarySTL("solid", 2, a, b) + "\r\n", "/[0]"},
		{"uncounted.stl", binarySTL("", 0, a, b), "/[0]"},
		{"plywood.stl", binarySTL("ply wood", 2, a, b), "/[0]"},
	} {
		equal(t, c.name, outline(t, mustOpen(t, c.name, c.file)), []string{c.path + " key 0 part 0: 0[0 1 2] 1[1 3 2]"})
	}
}

// richPLY has faces first, an unknown element, a second list, and data that starts with a line feed.
func richPLY(format, lineEnd string) string {
	header := strings.ReplaceAll("ply\nformat "+format+` 1.0
comment Tür
element face 2
property char flag
property list ushort uint vertex_index
property list uchar float texcoord
element camera 1
property int64 id
element vertex 4
property short z
property double y
property float x
property uchar diffuse_red
property ushort green
property float blue
property float s
property float t
element edge 1
property int vertex1
property int vertex2
end_header
`, "\n", lineEnd)
	if format == "ascii" {
		return header + "10 2 0 1 0\n0 3 3 1 2 1 0.5\n7\n9 9 9 0 0 0 0 0\n-2 0.5 1 255 32896 0.2 0.25 1\n0 1 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n0 3\n"
	}
	var order binary.ByteOrder = le
	if format == "binary_big_endian" {
		order = binary.BigEndian
	}
	vertex := func(z int16, y float64, x float32) string { return pack(order, z, y, x, [15]byte{}) }
	return header + pack(order, int8(10), uint16(2), []uint32{0, 1}, uint8(0), int8(0), uint16(3), []uint32{3, 1, 2}, uint8(1), float32(0.5), int64(7)) +
		vertex(9, 9, 9) + pack(order, int16(-2), 0.5, float32(1), uint8(255), uint16(32896), []float32{0.2, 0.25, 1}) +
		vertex(0, 1, 0) + vertex(0, 0, 0) + pack(order, []int32{0, 3})
}

func TestPLYReadsTheSameInEveryFormat(t *testing.T) {
	for _, format := range []string{"ascii", "binary_little_endian", "binary_big_endian"} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			m, what := mustOpen(t, "a.ply", richPLY(format, lineEnd)), fmt.Sprintf("%s %q", format, lineEnd)
			equal(t, what, outline(t, m), []string{"/[0] key 0 part 0: 1[3 1 2]", "/[0] key 0 part 1: 0[0 3]"})
			equal(t, what, corners(t, m)[:3], [][3]float64{{0, 0, 0}, {1, 0.5, -2}, {0, 1, 0}})
			equal(t, what, firstPart(t, m).Colors[1], color.NRGBA{R: 255, G: 128, B: 51, A: 255})
			equal(t, what, firstPart(t, m).UVs[1], mgl32.Vec2{0.25, 1})
			checkWarnings(t, m, "a.ply", "face 0 has 2 corners")
		}
	}
}

const (
	cloudPLY = "ply\nformat ascii 1.0\nmade by a scanner\nelement vertex 3\n" + plyXYZ +
		"property float quality\nelement face 0\nend_header\n0 0 0 1\nnan nan nan 0\n1 1 1 n/a\n"
	stripsPLY = "ply\nformat ascii 1.0\nelement vertex 4\n" + plyXYZ +
		"element tristrips 1\nproperty list int int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n8 0 1 2 3 -1 3 2 0\n"
)

func TestPLYCloudsAndStrips(t *testing.T) {
	m := mustOpen(t, "a.ply", cloudPLY)
	equal(t, "cloud", outline(t, m), []string{"/[0] key 0 part 0: 0[0] 2[2]"})
	checkWarnings(t, m, "a.ply", `"made"`, `"n/a"`, "NaN")
	equal(t, "strips", outline(t, mustOpen(t, "a.ply", stripsPLY)), []string{"/[0] key 0 part 0: 0[0 1 2] 1[1 3 2] 2[3 2 0]"})
}

// survey returns a triangle, a few millimetres wide and far from the origin, in each text format.
func survey() map[string]string {
	points := []any{"6378137.001 512000.25 3", "6378137.004 512000.25 3", "6378137.001 512000.252 3.001"}
	return map[string]string{
		"a.obj": fmt.Sprintf("o Tür\nv %s\nv %s\nv %s\nf 1 2 3\n", points...),
		"a.stl": fmt.Sprintf("solid Tür\nfacet normal 0 0 1\nouter loop\nvertex %s\nvertex %s\nvertex %s\nendloop\nendfacet\nendsolid\n", points...),
		"a.ply": fmt.Sprintf("ply\nformat ascii 1.0\n"+plyBody+"%s\n%s\n%s\n3 0 1 2\n", points...),
	}
}

var surveyCorners = [][3]float64{{6378137.001, 512000.25, 3}, {6378137.004, 512000.25, 3}, {6378137.001, 512000.252, 3.001}}

func TestSurveyCoordinatesKeepTheirPrecision(t *testing.T) {
	for name, file := range survey() {
		equal(t, name, corners(t, mustOpen(t, name, file)), surveyCorners)
		equal(t, name+" with decimal commas", corners(t, mustOpen(t, name, strings.ReplaceAll(file, ".", ","))), surveyCorners)
	}
	doubles := "ply\nformat binary_big_endian 1.0\nelement vertex 3\n" + strings.ReplaceAll(plyXYZ, "float", "double") + "end_header\n"
	equal(t, "doubles", corners(t, mustOpen(t, "a.ply", doubles+pack(binary.BigEndian, surveyCorners))), surveyCorners)
}

func TestTextReadsTheSameHoweverItWasSaved(t *testing.T) {
	replace := func(from, to string) func(string) string {
		return func(s string) string { return strings.ReplaceAll(s, from, to) }
	}
	files := survey()
	files["a.gltf"] = triangle().json(dataURI(triangle().bin), oneMesh, `"nodes":[{"name":"Tür", "mesh":0}]`) + "\n"
	for way, save := range map[string]func(string) string{
		"mark":        func(s string) string { return "\ufeff" + s },
		"UTF-16LE":    func(s string) string { return pack(le, utf16.Encode([]rune("\ufeff"+s))) },
		"UTF-16BE":    func(s string) string { return pack(binary.BigEndian, utf16.Encode([]rune("\ufeff"+s))) },
		"no last end": strings.TrimSpace,
		"CRLF":        replace("\n", "\r\n"), "CR": replace("\n", "\r"), "tabs": replace(" ", "\t "),
		"blank lines": replace("\n", " \n\n"), "Latin-1": replace("ü", "\xfc"),
	} {
		for name, file := range files {
			want := mustOpen(t, name, file)
			for _, as := range []string{strings.ToUpper(name), "model"} {
				got := mustOpen(t, as, save(file))
				equal(t, way+" "+name, outline(t, got), outline(t, want))
				equal(t, way+" "+name, corners(t, got), corners(t, want))
				checkWarnings(t, got, as)
			}
		}
	}
}

func TestUTF16WithoutAMarkIsRefused(t *testing.T) {
	for name, file := range survey() {
		for _, order := range byteOrders {
			if m, err := open(name, pack(order, utf16.Encode([]rune(file))), load.Options{}); err == nil {
				t.Errorf("%s in %v has %d triangles", name, order, m.Triangles)
			}
		}
	}
}

func TestASecondMarkLosesNoVertex(t *testing.T) {
	_, err := open("a.obj", "\ufeff\ufeffv 5 5 5\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", load.Options{})
	checkMessage(t, fmt.Sprint(err), "a.obj", "line 1", "byte-order mark")
}

func TestEveryFormatOfAGridAgrees(t *testing.T) {
	const side = 70 // so that records straddle the ends of buffers
	want := corners(t, mustOpen(t, "grid", string(gridFile("GLB", side))))
	equal(t, "corners", len(want), 6*side*side)
	for _, format := range gridFormats {
		got := corners(t, mustOpen(t, "grid", string(gridFile(format, side))))
		for i := range max(len(got), len(want)) * 3 {
			if math.Abs(got[i/3][i%3]-want[i/3][i%3]) > 1e-5 {
				t.Fatalf("%s: corner %d is %v, want %v", format, i/3, got[i/3], want[i/3])
			}
		}
	}
}
