// Package bench times the Python package against the Go library. "make bench-wheel" runs it.
package bench

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// calls.py has these too.
const width, height, repeats, nearPoints = 1920, 1080, 1000, 200_000

// mostRatio bounds what a call on large inputs costs through Python, over what it costs in Go.
const mostRatio = 1.2

var tetrahedron = []uint32{0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// inputs are a terrain of 2 million triangles, a million rays from just above it, and a heap of 20,000 tetrahedra.
type inputs struct {
	vertices, heap      []mgl32.Vec3
	faces               []uint32
	origins, directions []mgl64.Vec3
}

func newInputs() *inputs {
	const side = 1000
	in, random := new(inputs), rand.New(rand.NewPCG(1, 2))
	for i := range uint32(side * side) {
		x, y := float64(i%side)*2/side-1, float64(i/side)*2/side-1
		z := 0.05 * math.Sin(9*x) * math.Cos(7*y)
		in.vertices = append(in.vertices, mgl32.Vec3{float32(x), float32(y), float32(z)})
		in.origins = append(in.origins, mgl64.Vec3{x, y, z + 0.01*random.Float64()})
		in.directions = append(in.directions, mgl64.Vec3{random.Float64(), random.Float64(), -1})
		if i%side > 0 && i > side {
			in.faces = append(in.faces, i-side-1, i-side, i, i-side-1, i, i-1)
		}
	}
	for range 20_000 {
		x, y, z := 40*random.Float32(), 40*random.Float32(), 40*random.Float32()
		in.heap = append(in.heap, []mgl32.Vec3{{x, y, z}, {x + 1, y, z}, {x, y + 1, z}, {x, y, z + 1}}...)
	}
	return in
}

func (in *inputs) write(directory string) {
	for name, values := range map[string]any{
		"vertices": in.vertices, "faces": in.faces, "heap": in.heap, "origins": in.origins, "directions": in.directions,
	} {
		check(os.WriteFile(filepath.Join(directory, name), must(binary.Append(nil, binary.NativeEndian, values)), 0o600))
	}
	ply := fmt.Appendf(nil, "ply\nformat binary_little_endian 1.0\nelement vertex %d\n", len(in.vertices))
	ply = append(ply, "property float x\nproperty float y\nproperty float z\nend_header\n"...)
	ply = must(binary.Append(ply, binary.LittleEndian, in.vertices))
	check(os.WriteFile(filepath.Join(directory, "cloud.ply"), ply, 0o600))
}

func added(s *scene.Scene, part scene.Part) *scene.Scene {
	must(s.Add(scene.Spec{Mesh: must(scene.NewMesh(part))}))
	return s
}

// A call returns how many things it found.
type call struct {
	name string
	run  func() int
}

// small is a call that is too short to time alone, and is held to no bound. one reports whether it found something.
func small(name string, one func(i int) bool) call {
	return call{"small-" + name, func() (found int) {
		for i := range repeats {
			if one(i) {
				found++
			}
		}
		return found
	}}
}

// columns are the arrays that Python fills by default for some rays or points.
func columns(rows int) *renderer.Columns {
	return &renderer.Columns{
		Objects: make([]int32, rows), Parts: make([]int32, rows), Indices: make([]int64, rows),
		Distances: make([]float64, rows), Positions: make([]mgl64.Vec3, rows), Barycentrics: make([]mgl64.Vec3, rows),
	}
}

func images(pixels int) renderer.Images {
	return renderer.Images{
		Objects: make([]int32, pixels), Parts: make([]int32, pixels), Indices: make([]int32, pixels),
		Depths: make([]float32, pixels), Barycentrics: make([]mgl32.Vec3, pixels),
	}
}

// goCalls returns those of calls.py, made in Go's quickest way: into arrays that are reused, as Python's are not.
func goCalls(b *testing.B, in *inputs, directory string) []call {
	part := scene.Part{Positions: in.vertices, Indices: in.faces}
	terrain := renderer.World{Scene: added(scene.New(), part)}
	// This waits for its call, or the earlier ones would time how often each side's collector has to mark its nodes.
	heap := sync.OnceValue(func() renderer.World {
		s := scene.New()
		for corners := range slices.Chunk(in.heap, 4) {
			added(s, scene.Part{Positions: corners, Indices: tetrahedron})
		}
		return renderer.World{Scene: s}
	})
	terrain.View = must(scene.Camera{Eye: mgl64.Vec3{0, -1, 1.5}}.View(scene.Viewport{Width: width, Height: height}))
	r := must(renderer.New(terrain.Scene, renderer.Options{}))
	b.Cleanup(func() { check(r.Close()) })

	var wideVertices []mgl64.Vec3
	for _, v := range in.vertices {
		wideVertices = append(wideVertices, mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])})
	}
	var wideFaces []int64
	for _, index := range in.faces {
		wideFaces = append(wideFaces, int64(index))
	}
	picture, seen := images(width*height), make([]bool, len(in.origins))
	manyRows, nearRows, oneRow := columns(len(in.origins)), columns(nearPoints), columns(1)
	answer := func(q renderer.Query, into *renderer.Columns) int {
		return must(must(terrain.Select(q)).ReadColumnsByPoint(0, into))
	}
	names := renderer.Columns{Objects: picture.Objects, Parts: picture.Parts, Indices: make([]int64, width*height)}
	pairs := renderer.Columns{
		Objects: manyRows.Objects, OtherObjects: manyRows.Parts, Distances: manyRows.Distances,
		Positions: manyRows.Positions, OtherPositions: manyRows.Barycentrics,
		Relations: make([]renderer.Relation, len(in.origins)),
	}
	selectFaces := func(q renderer.Query) int {
		q.ByPrimitive = true
		return must(must(r.Select(terrain.View, q)).ReadColumns(0, &names))
	}
	pile := scene.New()

	return []call{
		{"open", func() int {
			must(load.File(filepath.Join(directory, "cloud.ply"), load.Options{Parent: scene.New().Root()}))
			return 1
		}},
		{"add", func() int {
			added(scene.New(), part)
			return 1
		}},
		{"add-64-bit", func() int {
			indices := make([]uint32, len(wideFaces))
			for i, index := range wideFaces {
				indices[i] = uint32(index)
			}
			positions, origin, err := load.Narrow(wideVertices)
			added(scene.New(), scene.Part{Positions: must(positions, err), Origin: origin, Indices: indices})
			return 1
		}},
		{"render", func() int {
			check(r.Render(terrain.View, renderer.ImageOptions{}, picture))
			return count(picture.Objects, 0)
		}},
		{"cast", func() int { return answer(renderer.Rays(in.origins, in.directions), manyRows) }},
		{"select", func() int { return selectFaces(renderer.Rect(0, 0, width, height)) }},
		{"nearest", func() int { return answer(renderer.NearestEach(in.origins[:nearPoints]), nearRows) }},
		{"sees", func() int {
			check(terrain.Sees(in.origins, 0, renderer.Filter{}, seen))
			return count(seen, true)
		}},
		{"pairs", func() int {
			everything := scene.SetOf(scene.Item{Path: must(heap().Scene.Lookup("/"))})
			return must(must(heap().Select(renderer.Pairs(everything, everything, 0.5))).ReadColumns(0, &pairs))
		}},
		small("pick", func(x int) bool {
			_, ok, err := terrain.Pick(renderer.At(float64(x), height/2))
			return must(ok, err)
		}),
		small("cast", func(i int) bool {
			return answer(renderer.Rays(in.origins[i:i+1], in.directions[i:i+1]), oneRow) == 1
		}),
		small("add", func(int) bool {
			return added(pile, scene.Part{Positions: in.heap[:4], Indices: tetrahedron}) != nil
		}),
	}
}

func count[T comparable](values []T, wanted T) (n int) {
	for _, value := range values {
		if value == wanted {
			n++
		}
	}
	return n
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkCalls makes the same calls in turn from Go and from Python, and reports medians of the turns.
// A turn of a small call has 1,000, so its milliseconds are the microseconds of one.
func BenchmarkCalls(b *testing.B) {
	python := os.Getenv("VKPICK_PYTHON")
	if python == "" {
		b.Skip("VKPICK_PYTHON names no Python that has the package: run make bench-wheel")
	}
	in, directory := newInputs(), b.TempDir()
	in.write(directory)
	cmd := exec.Command(python, "calls.py", directory)
	cmd.Stderr = os.Stderr
	orders, replies := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())

	turn := func(b *testing.B, c call) (goTime, pythonTime float64) {
		start := time.Now()
		want, got := c.run(), 0
		goTime = float64(time.Since(start))
		must(fmt.Fprintln(orders, c.name))
		must(fmt.Fscanln(replies, &pythonTime, &got))
		if got != want || want == 0 {
			b.Fatalf("Go finds %d, and Python %d", want, got)
		}
		return goTime, pythonTime
	}
	for _, c := range goCalls(b, in, directory) {
		b.Run(c.name, func(b *testing.B) {
			turn(b, c) // indexes, uploads and compiles
			var inGo, inPython, ratios []float64
			for b.Loop() {
				goTime, pythonTime := turn(b, c)
				inGo, inPython, ratios = append(inGo, goTime), append(inPython, pythonTime), append(ratios, pythonTime/goTime)
			}
			b.ReportMetric(0, "ns/op") // that of a turn, which says nothing
			b.ReportMetric(median(inGo)/1e6, "Go-ms")
			b.ReportMetric(median(inPython)/1e6, "Python-ms")
			b.ReportMetric(median(ratios), "ratio")
			if !strings.HasPrefix(c.name, "small-") && median(ratios) > mostRatio {
				b.Errorf("Python takes %.0f ms, %.2f times as long as Go", median(inPython)/1e6, median(ratios))
			}
		})
	}
	check(errors.Join(orders.Close(), cmd.Wait()))
}
