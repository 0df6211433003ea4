package draco

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vkpick/vkpick/scene/load/internal/draco/dracotest"
)

var generous = Options{Budget: 1 << 30}

func encode(t testing.TB, name string, file []byte, flags string) []byte {
	t.Helper()
	stream, _ := dracotest.Convert(t, "draco_encoder", name, "out.drc", file, strings.Fields(flags)...)
	return stream
}

// checkAgainstOracle checks that a stream has the points and triangles that draco_decoder finds,
// with the same numbers. Values agree to the bit, except that normals may differ by rounding.
func checkAgainstOracle(t *testing.T, what string, stream []byte) {
	t.Helper()
	m, err := Decode(stream, generous)
	if err != nil {
		t.Fatalf("%s: %v", what, err)
	}
	ply, _ := dracotest.Convert(t, "draco_decoder", "in.drc", "out.ply", stream)
	header, body, _ := bytes.Cut(ply, []byte("end_header\n"))
	has := func(text string) bool { return bytes.Contains(header, []byte(text)) }
	if faces := len(m.Indices) / 3; !has(fmt.Sprintf("vertex %d\n", m.Points)) || m.Cloud == has(fmt.Sprintf("face %d\n", faces)) {
		t.Fatalf("%s: %d points and %d faces, want\n%s", what, m.Points, faces, header)
	}
	// The encoder gives IDs to attributes in this order.
	rest := m.Attributes
	take := func(property string) *Attribute {
		if !has(property) {
			return nil
		}
		if len(rest) == 0 {
			t.Fatalf("%s: nothing has the property%s", what, property)
		}
		a := &rest[0]
		rest = rest[1:]
		return a
	}
	positions, uvs, normals, colours := take(" x\n"), take(" texcoord\n"), take(" nx\n"), take(" red\n")
	want := cursor{rest: body}
	compare := func(a *Attribute, point int) {
		if a == nil {
			return
		}
		expected := Attribute{Type: a.Type, Data: want.take(len(a.Data) / m.Points)}
		for c := range a.Components {
			if got, want := a.At(point*a.Components+c), expected.At(c); got != want && (a != normals || !(math.Abs(got-want) < 1e-6)) {
				t.Fatalf("%s: attribute %d, point %d, component %d is %g, want %g", what, a.ID, point, c, got, want)
			}
		}
	}
	for point := range m.Points {
		compare(positions, point)
		compare(normals, point)
		compare(colours, point)
	}
	for first := 0; first < len(m.Indices); first += 3 {
		want.byte()
		got, expected := [3]uint32(m.Indices[first:]), [3]uint32{want.littleEndian(4), want.littleEndian(4), want.littleEndian(4)}
		if got != expected {
			t.Fatalf("%s: triangle %d is %v, want %v", what, first/3, got, expected)
		}
		if uvs != nil {
			want.byte()
			for _, point := range got {
				compare(uvs, int(point))
			}
		}
	}
	if want.failed || len(want.rest) > 0 {
		t.Fatalf("%s: the oracle's file has another length", what)
	}
}

func TestEveryCompressionLevel(t *testing.T) {
	for name, s := range shapes(rand.New(rand.NewPCG(1, 2))) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(3, 4))
			files := map[string][]byte{"bare.obj": s.obj(rng, 0), "smooth.obj": s.obj(rng, 1), "seams.obj": s.obj(rng, 3), "colours.ply": s.ply(rng, "int")}
			for file, content := range files {
				for level := range 11 {
					flags := fmt.Sprint("-cl ", level)
					checkAgainstOracle(t, file+" "+flags, encode(t, file, content, flags))
				}
			}
		})
	}
}

func TestQuantisation(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	file := sheet(rng, 24, true, true).without(rng, 30).obj(rng, 2)
	for _, bits := range []string{
		"-qp 1 -qt 1 -qn 2", "-qp 4 -qt 3 -qn 3", "-qp 14 -qt 12 -qn 10", "-qp 20 -qt 20 -qn 16", "-qp 25 -qt 24 -qn 24",
		"-qp 0", "-qt 0", "-qn 0", "-qp 0 -qt 0 -qn 0", // 0 keeps floats
	} {
		for _, level := range []string{" -cl 0", " -cl 3", " -cl 7", " -cl 10"} {
			checkAgainstOracle(t, bits+level, encode(t, "a.obj", file, bits+level))
		}
	}
}

// A large mesh has wider indices, and more precise probabilities for its larger alphabets.
func TestLargeMesh(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	file := sheet(rng, 260, true, false).obj(rng, 0)
	for _, flags := range []string{"-cl 0 -qp 16", "-cl 10 -qp 22"} {
		checkAgainstOracle(t, flags, encode(t, "a.obj", file, flags))
	}
}

func TestMetadataIsSkipped(t *testing.T) {
	file := "usemtl " + strings.Repeat("long", 60) + "\no lid\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nf 1 2 3 4\nusemtl red\no base\nf 3 2 1\n"
	stream := encode(t, "a.obj", []byte(file), "--metadata -preserve_polygons")
	if !bytes.Contains(stream, []byte("base")) {
		t.Fatal("the stream has no metadata")
	}
	checkAgainstOracle(t, "metadata", stream)
}

func TestSequentialPointCloud(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	file := sheet(rng, 9, false, false).ply(rng, "float")
	for _, flags := range []string{"-point_cloud -cl 0", "-point_cloud -qp 0"} {
		checkAgainstOracle(t, flags, encode(t, "a.ply", file, flags))
	}
}

// Other encoders than draco_encoder choose these forms.
func TestFormsWrittenByHand(t *testing.T) {
	for name, stream := range handWritten() {
		checkAgainstOracle(t, name, stream)
	}
}

// BenchmarkDecode reports the time to decode every attribute of 500,000 triangles, as a multiple of
// the time that draco_decoder prints, which leaves out its files. Each side's is its best.
func BenchmarkDecode(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	s := sheet(rng, 500, true, true).without(rng, 1000)
	for islands, name := range []string{"positions", "textured", "seams"} {
		file := s.obj(rng, islands)
		for _, level := range []string{"0", "3", "7", "10"} {
			b.Run(name+"/level"+level, func(b *testing.B) {
				stream, ours, theirs := encode(b, "a.obj", file, "-qp 14 -cl "+level), time.Hour, time.Hour
				for b.Loop() {
					start := time.Now()
					if _, err := Decode(stream, generous); err != nil {
						b.Fatal(err)
					}
					ours = min(ours, time.Since(start))
					b.StopTimer()
					theirs = min(theirs, oracleTime(b, stream))
					b.StartTimer()
				}
				b.ReportMetric(float64(ours)/float64(theirs), "x-draco_decoder")
				b.ReportMetric(float64(len(s.faces))/1e6/ours.Seconds(), "Mtriangles/s")
			})
		}
	}
}

func oracleTime(b *testing.B, stream []byte) time.Duration {
	_, printed := dracotest.Convert(b, "draco_decoder", "in.drc", "out.ply", stream)
	ms, err := strconv.Atoi(strings.TrimSuffix(regexp.MustCompile(`\d+ ms`).FindString(printed), " ms"))
	if err != nil {
		b.Fatalf("no time in %q", printed)
	}
	return time.Duration(ms) * time.Millisecond
}
