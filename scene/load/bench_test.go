package load_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/vkpick/vkpick/scene/load"
)

var gridFormats = []string{"GLB", "STL-binary", "PLY-binary", "OBJ", "STL-text", "PLY-text"}

// A grid is a wavy sheet of 2 side² triangles.
type grid struct {
	positions []float32
	indices   []uint32
}

func newGrid(side int) (g grid) {
	row := uint32(side + 1)
	for v := range row * row {
		x, y := float64(v%row)/16, float64(v/row)/16
		g.positions = append(g.positions, float32(x), float32(y), float32(math.Sin(x)*math.Cos(y)))
		if v%row+1 < row && v/row+1 < row {
			g.indices = append(g.indices, v, v+1, v+row, v+1, v+row+1, v+row)
		}
	}
	return g
}

func (g grid) appendVertex(out []byte, prefix string, v uint32) []byte {
	out = append(out, prefix...)
	for axis, x := range g.positions[3*v:][:3] {
		out = append(strconv.AppendFloat(out, float64(x), 'f', 6, 32), "  \n"[axis])
	}
	return out
}

// appendLists appends a line for each vertex and then for each triangle.
func (g grid) appendLists(out []byte, vertex, face string, base uint32) []byte {
	for v := range uint32(len(g.positions) / 3) {
		out = g.appendVertex(out, vertex, v)
	}
	for i := 0; i < len(g.indices); i += 3 {
		out = fmt.Appendln(out, face, g.indices[i]+base, g.indices[i+1]+base, g.indices[i+2]+base)
	}
	return out
}

func (g grid) plyHeader(format string) []byte {
	return fmt.Appendf(nil, "ply\nformat %s 1.0\nelement vertex %d\n%selement face %d\nproperty list uchar int vertex_indices\nend_header\n",
		format, len(g.positions)/3, plyXYZ, len(g.indices)/3)
}

func (g grid) binaryPLY() []byte {
	out := append(g.plyHeader("binary_little_endian"), pack(le, g.positions)...)
	for i, v := range g.indices {
		if i%3 == 0 {
			out = append(out, 3)
		}
		out = le.AppendUint32(out, v)
	}
	return out
}

func (g grid) binarySTL() []byte {
	out := []byte(binarySTL("grid", uint32(len(g.indices)/3)))
	for i := 0; i < len(g.indices); i += 3 {
		var record [50]byte
		for n := range 9 {
			le.PutUint32(record[12+4*n:], math.Float32bits(g.positions[3*int(g.indices[i+n/3])+n%3]))
		}
		out = append(out, record[:]...)
	}
	return out
}

func (g grid) textSTL() []byte {
	var lines []byte
	starts := []int{0}
	for v := range uint32(len(g.positions) / 3) {
		lines = g.appendVertex(lines, "vertex ", v)
		starts = append(starts, len(lines))
	}
	out := append(make([]byte, 0, 64*len(g.indices)), "solid grid\n"...)
	for i := 0; i < len(g.indices); i += 3 {
		out = append(out, "facet normal 0.000000 0.000000 1.000000\nouter loop\n"...)
		for _, v := range g.indices[i : i+3] {
			out = append(out, lines[starts[v]:starts[v+1]]...)
		}
		out = append(out, "endloop\nendfacet\n"...)
	}
	return append(out, "endsolid grid\n"...)
}

func gridFile(format string, side int) []byte {
	switch g := newGrid(side); format {
	case "STL-binary":
		return g.binarySTL()
	case "PLY-binary":
		return g.binaryPLY()
	case "OBJ":
		return g.appendLists(nil, "v ", "f", 1)
	case "STL-text":
		return g.textSTL()
	case "PLY-text":
		return g.appendLists(g.plyHeader("ascii"), "", "3", 0)
	default:
		a := new(asset).floats("VEC3", g.positions...).indices(g.indices...)
		return []byte(a.glb(oneNode, `"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}]`))
	}
}

func benchmarkFile(b *testing.B, data []byte, elements int) {
	path := filepath.Join(b.TempDir(), "model")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	runtime.GC()
	for b.Loop() {
		if m, err := load.File(path, load.Options{}); err != nil || m.Triangles+m.Points != elements {
			b.Fatal(m, err)
		}
	}
}

// BenchmarkFile reads from the page cache to a finished scene.
func BenchmarkFile(b *testing.B) {
	for _, millions := range []int{1, 10} {
		side := int(math.Ceil(math.Sqrt(float64(millions) * 1e6 / 2)))
		for _, format := range gridFormats {
			b.Run(fmt.Sprintf("%dM/%s", millions, format), func(b *testing.B) { benchmarkFile(b, gridFile(format, side), 2*side*side) })
		}
	}
	for name, file := range splatFiles {
		b.Run("1M/splats/"+name, func(b *testing.B) { benchmarkFile(b, []byte(file(randomSplats(1_000_000))), 1_000_000) })
	}
	b.Run("1M/LAS", func(b *testing.B) {
		benchmarkFile(b, []byte(lasFile(4, 7, 0.01, slices.Repeat(scanned[:2], 500_000))), 1_000_000)
	})
	b.Run("1M/instances", func(b *testing.B) {
		const n = 1_000_000
		a := triangle().floats("VEC3", make([]float32, 3*n)...).floats("VEC3", make([]float32, 3*n)...).floats("VEC4", make([]float32, 4*n)...)
		benchmarkFile(b, []byte(a.glb(oneMesh, instancedNode)), n)
	})
}
