package load_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

var le = binary.LittleEndian

var byteOrders = map[string]binary.ByteOrder{"binary_little_endian": le, "binary_big_endian": binary.BigEndian}

// folder makes a file system of names and contents in turn.
func folder(namesAndContents ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(namesAndContents); i += 2 {
		fsys[namesAndContents[i]] = &fstest.MapFile{Data: []byte(namesAndContents[i+1])}
	}
	return fsys
}

func open(name, content string, opts load.Options) (*load.Model, error) {
	return load.FS(folder(name, content), name, opts)
}

func mustOpen(t testing.TB, name, content string) *load.Model {
	t.Helper()
	m, err := open(name, content, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func objects(t testing.TB, m *load.Model) []scene.Object {
	t.Helper()
	list, err := m.Scene.AppendObjects(nil)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func firstPart(t testing.TB, m *load.Model) scene.Part {
	t.Helper()
	return objects(t, m)[0].Mesh.Parts()[0]
}

// outline lists each part of a model: its path, key and place, then each primitive's number and
// the file's numbers for its corners.
func outline(t testing.TB, m *load.Model) (lines []string) {
	t.Helper()
	for _, o := range objects(t, m) {
		for i, p := range o.Mesh.Parts() {
			line := fmt.Sprintf("%v key %d part %d:", o.Path, o.Key, i)
			for number, corners := range o.Mesh.Primitives(i) {
				if p.VertexNumbers != nil {
					for c, v := range corners {
						corners[c] = p.VertexNumbers[v]
					}
				}
				line += fmt.Sprintf(" %d%v", number, corners)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// corners returns where the corners of every primitive lie in the world.
func corners(t testing.TB, m *load.Model) (points [][3]float64) {
	t.Helper()
	for _, o := range objects(t, m) {
		for i, p := range o.Mesh.Parts() {
			for _, primitive := range o.Mesh.Primitives(i) {
				for _, v := range primitive {
					at := p.Origin
					for axis, x := range p.Positions[v] {
						at[axis] += float64(x)
					}
					points = append(points, o.Transform.Mul4x1(at.Vec4(1)).Vec3())
				}
			}
		}
	}
	return points
}

func counts(m *load.Model) [3]int { return [3]int{m.Triangles, m.Lines, m.Points} }

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// checkMessage checks that a message names the file, is one harmless line and has each piece.
func checkMessage(t testing.TB, message, name string, pieces ...string) {
	t.Helper()
	if !strings.HasPrefix(message, name+": ") || strings.ContainsFunc(message, func(c rune) bool { return !unicode.IsPrint(c) }) {
		t.Errorf("%q is not a printable line that starts with %s", message, name)
	}
	for _, piece := range pieces {
		if !strings.Contains(message, piece) {
			t.Errorf("%q lacks %q", message, piece)
		}
	}
}

func checkWarnings(t testing.TB, m *load.Model, name string, pieces ...string) {
	t.Helper()
	if len(m.Warnings) != len(pieces) {
		t.Fatalf("got the warnings %q, want %q", m.Warnings, pieces)
	}
	for i, piece := range pieces {
		checkMessage(t, m.Warnings[i], name, piece)
	}
}

// pack returns numbers and slices of numbers as bytes.
func pack(order binary.ByteOrder, values ...any) string {
	var data []byte
	for _, v := range values {
		var err error
		if data, err = binary.Append(data, order, v); err != nil {
			panic(err)
		}
	}
	return string(data)
}

// An asset builds a glTF whose accessors are numbered as they are added.
type asset struct {
	bin              string
	views, accessors []string
}

func (a *asset) view(data, more string) int {
	a.views = append(a.views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d%s}`, len(a.bin), len(data), more))
	a.bin += data + "\x00\x00\x00"[:-len(data)&3]
	return len(a.views) - 1
}

func (a *asset) accessor(kind string, component, count int, data, more string) *asset {
	a.accessors = append(a.accessors, fmt.Sprintf(`{"bufferView":%d,"type":%q,"componentType":%d,"count":%d%s}`,
		a.view(data, ""), kind, component, count, more))
	return a
}

func (a *asset) floats(kind string, values ...float32) *asset {
	width := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
	return a.accessor(kind, 5126, len(values)/width, pack(le, values), "")
}

func (a *asset) indices(values ...uint32) *asset {
	return a.accessor("SCALAR", 5125, len(values), pack(le, values), "")
}

// triangle starts an asset whose accessor 0 holds three positions.
func triangle() *asset { return new(asset).floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0) }

var triangleCorners = [][3]float64{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}

const (
	oneMesh = `"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]`
	oneNode = `"nodes":[{"mesh":0}]`
)

// json returns the document with a URI for its buffer, and more members.
func (a *asset) json(uri string, members ...string) string {
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"buffers":[{"uri":%q,"byteLength":%d}],"bufferViews":[%s],"accessors":[%s],%s}`,
		uri, len(a.bin), strings.Join(a.views, ","), strings.Join(a.accessors, ","), strings.Join(members, ",\n"))
}

func (a *asset) glb(members ...string) string { return container(a.json("", members...), a.bin) }

func container(doc, bin string) string {
	doc += "   "[:-len(doc)&3]
	return "glTF" + pack(le, uint32(2), uint32(28+len(doc)+len(bin)), uint32(len(doc))) + "JSON" + doc +
		pack(le, uint32(len(bin))) + "BIN\x00" + bin
}

// binarySTL returns a file whose header promises count triangles.
func binarySTL(title string, count uint32, triangles ...[9]float32) string {
	file := fmt.Sprintf("%-80s", title) + pack(le, count)
	for _, t := range triangles {
		file += pack(le, [3]float32{}, t, uint16(0x7fff))
	}
	return file
}

const (
	facet   = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
	objHead = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
	plyXYZ  = "property float x\nproperty float y\nproperty float z\n"
	plyBody = "element vertex 3\n" + plyXYZ + "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
	plyHead = "ply\nformat ascii 1.0\n" + plyBody + "0 0 0\n1 0 0\n0 1 0\n"
)

var binaryPLYHead = "ply\nformat binary_little_endian 1.0\n" + plyBody + triangle().bin
