package load_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene/load"
)

func TestBinaryDataFullOfZerosIsNotTakenForText(t *testing.T) {
	// In both byte orders, every other byte of these is zero, as in UTF-16.
	for format, order := range byteOrders {
		for _, x := range []float32{0.5, -2, 1.0000001} {
			var values []float32
			var want [][3]float64
			for range 40 {
				values, want = append(values, x, x, x), append(want, [3]float64{float64(x), float64(x), float64(x)})
			}
			m := mustOpen(t, "a.ply", "ply\nformat "+format+" 1.0\nelement vertex 40\n"+plyXYZ+"end_header\n"+pack(order, values))
			equal(t, format, corners(t, m), want)
		}
	}
	title := pack(le, []uint16{'s', 'o', 'l', 'i', 'd', ' ', 'x'})
	equal(t, "STL", corners(t, mustOpen(t, "a.stl", binarySTL(title, 1, [9]float32{3: 1, 7: 1})+"\n")), triangleCorners)
}

// laidOutPLYs holds the same triangle, with its values on the lines in many ways.
func laidOutPLYs() map[string]string {
	const head = "ply\nformat ascii 1.0\nelement vertex 3\n" + plyXYZ + "property uchar label\nelement face 1\nproperty list uchar int vertex_index\nend_header\n"
	return map[string]string{
		"two lines each":               head + "0 0 0\n7\n1 0 0\n7\n0 1 0\n7\n3\n0 1 2\n",
		"one line":                     head + "0 0 0 7 1 0 0 7 0 1 0 7 3 0 1 2",
		"wrapped to as many lines":     head + "0 0 0 7 1\n0 0 7 0 1\n0 7 3 0 1\n2\n",
		"only the face is wrapped":     head + "0 0 0 7\n1 0 0 7\n0 1 0 7\n3 0 1\n2\n",
		"comments":                     head + "comment corners\n0 0 0 7\nobj_info x\n1 0 0 7 comment 1\n0 1 0 7\nCOMMENT\n3 0 1 2\ncomment the end\n",
		"comments within a record":     head + "0 0\ncomment 9\n0 7 1 0 0 7 0 1 0 7 3 0 1 2\n",
		"more values than the head":    head + "0 0 0 7 9 9\n1 0 0 7 9 9\n0 1 0 7 9 9\n3 0 1 2\n",
		"values that add up by chance": head + "0 0 0\n1 0 0 7\n0 1 0 7\n3 2 0 1\n",
		"a property is missing":        head + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
	}
}

func TestPLYRecordsAreRunsOfValues(t *testing.T) {
	warnings := map[string][]string{
		"more values than the head":    {"line 11 has more values than the header lists (3 of this kind)"},
		"values that add up by chance": {"line 11: a number is missing"},
		"a property is missing":        {`line 11: a number is missing, in property "label" (3 of this kind)`},
	}
	for name, file := range laidOutPLYs() {
		m := mustOpen(t, "a.ply", file)
		equal(t, name, firstPart(t, m).Positions, []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})
		equal(t, name, m.Triangles, 1)
		checkWarnings(t, m, "a.ply", warnings[name]...)
	}
	whole := laidOutPLYs()["two lines each"]
	_, err := open("a.ply", whole[:len(whole)-3]+"\n", load.Options{})
	checkMessage(t, fmt.Sprint(err), "a.ply", "cut short")
	grid := string(gridFile("PLY-text", 70))
	head, body, _ := strings.Cut(grid, "end_header\n")
	equal(t, "a value on each line", outline(t, mustOpen(t, "a.ply", head+"end_header\n"+strings.ReplaceAll(body, " ", "\n"))), outline(t, mustOpen(t, "a.ply", grid)))
}

const polylinesPLY = "ply\nformat ascii 1.0\nelement vertex 3\n" + plyXYZ + "element edge 3\nproperty list uchar int vertex_indices\n" +
	"element cell 1\nproperty list uchar int vertex_indices\nelement material 1\nproperty float shine\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 2 0 1\n1 0\n2 1 2\n2 0 1\n5\n"

func TestPLYEdgesMayBeLists(t *testing.T) {
	m := mustOpen(t, "a.ply", polylinesPLY)
	equal(t, "edges", outline(t, m)[1], "/[0] key 0 part 1: 0[2 0] 1[0 1] 2[1 2]")
	checkWarnings(t, m, "a.ply", "an edge of 1 corners", `the 1 of element "cell"`)
}

func TestSTLKeywordsMayRunIntoTheNextWord(t *testing.T) {
	m := mustOpen(t, "a.stl", "SOLIDLeft Door\n"+facet+"endsolidLeft Door\nsolid b\n"+strings.NewReplacer("t n", "tn", "r l", "rl").Replace(facet)+"ENDSOLIDb")
	equal(t, "outline", outline(t, m), []string{"/Left Door key 0 part 0: 0[0 1 2]", "/b key 1 part 0: 1[0 1 2]"})
	checkWarnings(t, m, "a.stl")
}

func TestElementsWithoutAPlaceAreLeftOutUnderTheirNumbers(t *testing.T) {
	nan, sound := float32(math.NaN()), [9]float32{3: 1, 7: 1}
	for _, c := range []struct{ name, file, want string }{
		{"a.obj", "v -nan(ind) 0 0\n" + objHead + "v 1 1.#INF 0\nf 1 2 3\nf 2 3 4\nf 2 3 5 4\n", "1[1 2 3]"},
		{"a.obj", "v nan 0 0\nv 1 2 3\nv 0 0 -inf\np 1 2 3\n", "1[1]"},
		{"a.ply", "ply\nformat ascii 1.0\nelement vertex 4\n" + plyXYZ + "end_header\n1 nan 1\n1 2 3\n3.4e38 0 0\n4 5 6\n", "1[1] 3[3]"},
		{"a.ply", strings.NewReplacer("vertex 3", "vertex 4", "face 1", "face 3").Replace(plyHead) + "inf 0 0\n3 3 0 1\n3 0 3 2\n3 0 1 2\n", "2[0 1 2]"},
		{"a.stl", binarySTL("", 3, sound, [9]float32{4: nan}, [9]float32{nan, nan}), "0[0 1 2]"},
		{"a.stl", "solid\n" + facet + strings.Repeat(strings.Replace(facet, "1 0 0", "1 -nan 0", 1), 2) + facet + "endsolid", "0[0 1 2] 3[0 1 2]"},
	} {
		m := mustOpen(t, c.name, c.file)
		equal(t, c.file, outline(t, m), []string{"/[0] key 0 part 0: " + c.want})
		checkWarnings(t, m, c.name, "NaN or infinite is left out (2 of this kind)")
	}
	checkWarnings(t, mustOpen(t, "a.stl", binarySTL("", 1, [9]float32{nan})), "a.stl", "NaN", "nothing in it")
}

func cloudOf(points [][3]float64) string {
	file := fmt.Sprintf("ply\nformat binary_little_endian 1.0\nelement vertex %d\n%send_header\n", len(points), strings.ReplaceAll(plyXYZ, "float", "double"))
	return file + pack(le, points)
}

func TestStraysCostNoPrecisionInSilence(t *testing.T) {
	site := func(x, y float64, count int) (points [][3]float64) {
		for i := range count {
			points = append(points, [3]float64{x + float64(i)*0.013, y + float64(i%7)*0.107, 31.5})
		}
		return points
	}
	for name, points := range map[string][][3]float64{
		"one at zero":  append(site(431000.001, 5812000.002, 3), [3]float64{}),
		"most at zero": append(make([][3]float64, 5000), site(431000.001, 5812000.002, 200)...),
		"one far away": append(site(-9000.001, 0.002, 100), [3]float64{1 << 23, 0, 0}),
	} {
		m := mustOpen(t, "a.ply", cloudOf(points))
		got := corners(t, m)
		if name == "one far away" { // which alone is rounded
			checkWarnings(t, m, "a.ply", "float32 moves it, by up to 0.35")
			got, points = got[:100], points[:100]
		} else {
			checkWarnings(t, m, "a.ply")
		}
		equal(t, name, got, points)
	}
	m := mustOpen(t, "a.ply", cloudOf(append(site(431000.001, 5812000.002, 300), site(0.001, 0.1, 100)...)))
	checkWarnings(t, m, "a.ply", "float32 moves it, by up to 0.24 (100 of this kind)")
	equal(t, "an ordinary part's origin", firstPart(t, mustOpen(t, "a.ply", cloudOf(site(-1, -0.3, 300)))).Origin, [3]float64{2: 31.5})
}

func TestMTLWaysOfSayingTranslucent(t *testing.T) {
	for statements, want := range map[string]uint8{
		"Tr 0.8": 51, "d -halo 0.2": 51, "Tr 0.8\nKd 1 0 0": 51, "d 1\nTr 0.8": 255, "Tr 0.9\nd 0.2": 51, "Tr 0": 255, "Tr 1.000000": 255, "map_d leaf.png": 255,
	} {
		m, err := load.FS(folder("a.obj", "mtllib a.mtl\nusemtl m\n"+objHead+"f 1 2 3\nl 1 2\n", "a.mtl", "newmtl m\n"+statements), "a.obj", load.Options{AlphaCutoff: 0.3})
		if err != nil {
			t.Fatal(err)
		}
		got, mapped := firstPart(t, m).Material, strings.HasPrefix(statements, "map")
		if got.Color.A != want || got.Translucent != (want < 255 || mapped) || got.Cutout.Keeps(0, 0) != (want == 255) || (len(m.Warnings) > 0) != mapped {
			t.Errorf("%q gives %+v and %q", statements, got, m.Warnings)
		}
	}
}

func TestAMaterialThatNoLibraryHasIsAWarning(t *testing.T) {
	m, err := load.FS(folder("a.obj", "mtllib a.mtl\nusemtl glass\n"+objHead+"f 1 2 3\n", "a.mtl", ""), "a.obj", load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkWarnings(t, m, "a.obj", `material "glass" is in none`)
}

const seamOBJ = objHead + "v 1 1 0\nvt 0 0\nvt 1\nvt 0.5 1 0\nf 1/1 2/2/9 3/-1\nf 2/4 4/2 3/3\nf 1 2 4\nf 1/1 2/9 4/1\nvt 7 8\n"

func TestOBJTextureCoordinatesSplitNoVertex(t *testing.T) {
	m := mustOpen(t, "a.obj", seamOBJ)
	equal(t, "outline", outline(t, m), []string{"/[0] key 0 part 0: 0[0 1 2] 1[1 3 2] 2[0 1 3] 3[0 1 3]"})
	checkWarnings(t, m, "a.obj", "not among the file's 4")
	p := firstPart(t, m)
	equal(t, "corners", fmt.Sprint(p.UVs, len(p.Positions), p.CornerUVs),
		"[] 4 [[0 0] [1 0] [0.5 1] [7 8] [1 0] [0.5 1] [NaN NaN] [NaN NaN] [NaN NaN] [0 0] [NaN NaN] [0 0]]")
	p = firstPart(t, mustOpen(t, "a.obj", "v nan 0 0\n"+objHead+"vt 1 2\nvt 3 4\nf 1/1 2/1 3/1\nf 4/1 2/2 3/1\nf 2/2 4/1 3/1\n"))
	if equal(t, "without a seam", p.UVs, []mgl32.Vec2{{1, 2}, {3, 4}, {1, 2}}); p.CornerUVs != nil {
		t.Errorf("it also has %v", p.CornerUVs)
	}
}

func TestEachKindOfWarningComesOnce(t *testing.T) {
	var file strings.Builder
	for i := range 500 {
		fmt.Fprintf(&file, "%sf 1 2\nword%d\nf 1 2 3\n", objHead, i)
	}
	checkWarnings(t, mustOpen(t, "a.obj", file.String()), "a.obj",
		"line 4: a face of 2 corners is left out (500 of this kind)", `line 5: unknown statement "word0", which is ignored (500 of this kind)`)
}
