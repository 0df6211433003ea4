package load_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

type damage struct{ name, file, want string }

func damagedFiles() []damage { return slices.Concat(damagedMeshes(), damagedSplats(), damagedScans()) }

func damagedMeshes() []damage {
	whole := triangle().glb(oneMesh, oneNode)
	const indexed = `"meshes":[{"name":"\u001b[2J\n","primitives":[{"attributes":{"POSITION":0},"indices":1}]}]`
	return []damage{
		{"a.obj", "", "empty"},
		{"a.glb", "\n<!DOCTYPE html>\n<html>", "web page"},
		{"a.stl", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"},
		{"a.ply", "\x1f\x8b\x08\x00", "archive"},
		{"a.fbx", "Kaydara FBX Binary\x00\x1a", "not glTF, OBJ, STL, PLY, SPZ or LAS"},
		{"a.obj", "404: Not Found", "not an OBJ"},
		{"a.stl", "404: Not Found", "not an STL"},

		{"a.glb", whole[:7], "cut short in its header"},
		{"a.glb", whole[:len(whole)-1], "cut short at byte"},
		{"a.glb", whole[:12] + "\xff\xff\xff\xff" + whole[16:], "chunk at byte 12 promises 4294967295"},
		{"a.gltf", "{\n\"asset\":{", "line 2, column 9: cut short"},
		{"a.gltf", "{\"asset\":{},\n\"é\":[NaN,-Infinity,]}", "line 2, column 20: not JSON"},
		{"a.gltf", `{"name":"a package"}`, "not glTF"},
		{"a.gltf", `{"asset":{"version":"1.0"},"nodes":{}}`, "only glTF 2.0"},
		{"a.gltf", triangle().json("gone.bin", oneMesh, oneNode), `buffer 0: "gone.bin"`},
		{"a.gltf", triangle().json(dataURI("abc"), oneMesh, oneNode), "buffer 0 is cut short at 3"},
		{"a.glb", triangle().indices(0, 1, 912).glb(indexed, oneNode), "primitive 0: index 912 is past its 3 vertices"},
		{"a.glb", new(asset).accessor("VEC3", 5126, 1<<30, "1234", "").glb(oneMesh, oneNode), "accessor 0: its 1073741824 elements need"},
		{"a.glb", (&asset{accessors: []string{`{"type":"VEC3","componentType":5126,"count":1e9}`}}).glb(oneMesh, oneNode), "Limits.Expansion"},
		{"a.glb", triangle().glb(oneMesh, `"nodes":[{"mesh":4}]`), "node 0: there is no mesh 4 among 1"},
		{"a.glb", triangle().glb(oneMesh, `"nodes":[{},{"mesh":0.5}]`), "nodes[1].mesh: found 0.5"},
		{"a.glb", triangle().glb(`"nodes":[{"scale":[1,NaN,1]}]`), "nodes[0].scale: found NaN, and it must be a finite number"},
		{"a.glb", triangle().glb(`"nodes":[{"mesh":-Infinity}]`), "nodes[0].mesh: found -Infinity, and it must be a whole"},
		{"a.glb", triangle().glb(`"nodes":[{"scale":null},{"translation":[null,0,0]}]`), "nodes[1].translation: found null"},
		{"a.glb", triangle().glb(`"nodes":[{"scale":[1,1]}]`), "node 0: its scale has 2 numbers"},
		{"a.glb", triangle().glb(`"nodes":[{},{"children":[2,0]},{"children":[1]}]`), "node 1 is its own ancestor"},
		{"a.glb", triangle().glb(`"nodes":[{"children":[1]},{"children":[1]}]`), "cycle"},

		{"a.obj", objHead + "f 1 2 9\nf 1 2 3\n", "line 4: index 9 is past the file's 3 vertices"},
		{"a.obj", objHead + "f 1 2 4294967299\n", "index 4294967299"},
		{"a.obj", objHead + "f 0 1 2\n", "line 4: index 0"},
		{"a.obj", objHead + "f -1 -2 -4\n", "line 4: index -4"},
		{"a.obj", objHead + "f 1 2 3.5\n", `line 4: "3.5" is not a vertex index`},
		{"a.obj", objHead + "f 1 2", "line 4: cut short"},
		{"a.obj", objHead + "v 1 2", "line 4: cut short"},
		{"a.obj", objHead + "v 1 3.1+e2 0\nf 1 2 4\n", `line 4: "3.1+e2" is not a number`},
		{"a.obj", objHead + "v 1,250 0 0\nf 1 2 4\n", `line 4: the comma in "1,250"`},
		{"a.obj", objHead + "v 1\x002 3 4\n", "line 4: it holds NUL bytes"},
		{"a.obj", objHead + "f 1 2 3" + strings.Repeat("\x00", 4096), "line 4: it holds NUL bytes"},
		{"a.obj", objHead + "v 1,2,3\nf 1 2 4\n", "no other commas"},

		{"a.stl", binarySTL("solid", 1<<31, [9]float32{}), "promises 2147483648 triangles, and it holds 1"},
		{"a.stl", "solid\n" + facet, "line 8: cut short"},
		{"a.stl", "solid\n" + facet[:40], "line 4: cut short"},
		{"a.stl", "solid\nfacet\nvertex 0 0 0\nendfacet\nendsolid", "line 4: a facet ends without three vertices"},

		{"a.ply", plyHead, "face 0 of 1: line 12: cut short"},
		{"a.ply", plyHead + "3 0 1 3\n", "line 13: index 3 is not one of the file's 3 vertices"},
		{"a.ply", plyHead + "3 0 1\n", "line 13: a number is missing"},
		{"a.ply", strings.Replace(plyHead, "1 0 0", "1 o 0", 1) + "3 0 1 2\n", `line 11: "o" is not a number`},
		{"a.ply", strings.Replace(plyHead, "vertex 3", "vertex 900000000", 1), "line 3: cut short, or wrongly counted"},
		{"a.ply", strings.Replace(plyHead, "float y", "half y", 1), `line 5: unknown type "half"`},
		{"a.ply", strings.Replace(plyHead, "float y", "float w", 1), "x, y and z"},
		{"a.ply", strings.Replace(plyHead, "property list", "comment list", 1) + "3 0 1 2\n", "vertex_indices, and has none"},
		{"a.ply", binaryPLYHead + "\x03\x00\x00", "face 0 of 1: byte 206: cut short"},
		{"a.ply", binaryPLYHead + "\x03" + pack(le, []int32{0, -1, 2}), "index -1"},
		{"a.ply", strings.Replace(plyHead, "property list", "\x1b[32mproperty list", 1), "the cause may be line 8"},
		{"a.gltf", "// mine\n{}", "line 1, column 1: not JSON"},
		{"a.ply", binaryPLYHead[:60], "end_header"},
	}
}

func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestADamagedFileIsExplainedCheaplyAndChangesNothing(t *testing.T) {
	s := scene.New()
	version := s.Version()
	for _, d := range damagedFiles() {
		var err error
		bytes := allocated(func() { _, err = open(d.name, d.file, load.Options{Parent: s.Root()}) })
		checkMessage(t, fmt.Sprint(err), d.name, d.want)
		if bytes > 2<<20 || s.Version() != version || len(s.Root().Children()) > 0 {
			t.Fatalf("%v: allocated %d bytes, or changed the scene", err, bytes)
		}
	}
}

func TestEachLimitRefusesAndCanBeRaised(t *testing.T) {
	zeros := (&asset{accessors: []string{`{"type":"VEC3","componentType":5126,"count":90000}`}}).glb(oneMesh, oneNode)
	for _, c := range []struct {
		field, name, file string
		low, enough       load.Limits
	}{
		{"FileBytes", "a.obj", objHead, load.Limits{FileBytes: 23}, load.Limits{FileBytes: 24}},
		{"LineBytes", "a.obj", objHead, load.Limits{LineBytes: 7}, load.Limits{LineBytes: 8}},
		{"LineBytes", "a.obj", "v 0 \\\n0 \\\n0 \\\n1\n", load.Limits{LineBytes: 8}, load.Limits{LineBytes: 16}},
		{"LineBytes", "a.obj", objHead + "p" + strings.Repeat(" 1", 1e5), load.Limits{LineBytes: 1e5}, load.Limits{}},
		{"Nodes", "a.stl", solidsSTL, load.Limits{Nodes: 2}, load.Limits{Nodes: 3}},
		{"Nodes", "a.glb", hierarchyAsset(), load.Limits{Nodes: 3}, load.Limits{Nodes: 4}},
		{"Depth", "a.glb", hierarchyAsset(), load.Limits{Depth: 2}, load.Limits{Depth: 3}},
		{"Expansion", "a.glb", zeros, load.Limits{Expansion: 1}, load.Limits{Expansion: 3}},
	} {
		_, err := open(c.name, c.file, load.Options{Limits: c.low})
		checkMessage(t, fmt.Sprint(err), c.name, "Limits."+c.field)
		if _, raised := open(c.name, c.file, load.Options{Limits: c.enough}); !errors.Is(err, load.ErrLimit) || raised != nil {
			t.Errorf("%s: got %v, and once raised %v", c.field, err, raised)
		}
	}
}

func TestLoadingUnderAParent(t *testing.T) {
	s := scene.New()
	shelf, err := s.Add(scene.Spec{Name: "shelf"})
	if err != nil {
		t.Fatal(err)
	}
	m, err := open("a.obj", "o cup\n"+objHead+"f 1 2 3\n", load.Options{Parent: shelf})
	if err != nil || m.Scene != s {
		t.Fatal(m, err)
	}
	equal(t, "outline", outline(t, m), []string{"/shelf/cup key 0 part 0: 0[0 1 2]"})
	if err := shelf.Remove(); err != nil {
		t.Fatal(err)
	}
	if _, err := open("a.obj", objHead, load.Options{Parent: shelf}); !errors.Is(err, scene.ErrRemoved) || s.Node(m.Nodes[0].ID()+2) != nil {
		t.Errorf("under a removed node: %v", err)
	}
}

func TestProgressRisesToTheTotal(t *testing.T) {
	file, library := "mtllib a.mtl\n"+string(gridFile("OBJ", 70)), "newmtl m\n"
	var calls [][2]int64
	_, err := load.FS(folder("a.obj", file, "a.mtl", library), "a.obj", load.Options{Progress: func(done, total int64) {
		if done > total || len(calls) > 0 && done < calls[len(calls)-1][0] {
			t.Errorf("%d of %d after %v", done, total, calls)
		}
		calls = append(calls, [2]int64{done, total})
	}})
	if size := int64(len(file) + len(library)); err != nil || len(calls) < 4 || calls[len(calls)-1] != [2]int64{size, size} {
		t.Errorf("%v, %v", calls, err)
	}
}

func TestSideFilesStayInTheFolder(t *testing.T) {
	dir, bin := t.TempDir(), triangle().bin
	fsys := folder("secret.bin", bin, "model/a b.bin", bin, "model/50%25.bin", bin, "model/sub/c.bin", bin)
	fsys["model/link.bin"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../secret.bin")}
	fsys["model/up"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("..")}
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	for uri, outside := range map[string]bool{
		"a b.bin": false, "./a%20b.bin": false, "50%25.bin": false, `sub\c.bin`: false, "sub/../a b.bin": false,
		"../secret.bin": true, "%2e%2e/secret.bin": true, `..\secret.bin`: true, "link.bin": true, "up/secret.bin": true,
	} {
		path := filepath.Join(dir, "model", "a.gltf")
		if err := os.WriteFile(path, []byte(triangle().json(uri, oneMesh, oneNode)), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, opts := range []load.Options{{}, {AllowOutside: true}} {
			var want error
			if outside && !opts.AllowOutside {
				want = load.ErrOutside
			}
			_, onDisk := load.File(path, opts)
			if _, inFS := load.FS(os.DirFS(dir), "model/a.gltf", opts); !errors.Is(onDisk, want) || !errors.Is(inFS, want) {
				t.Errorf("%s, allowed %v: got %v and %v, want %v", uri, opts.AllowOutside, onDisk, inFS, want)
			}
		}
	}
}

func TestAURLIsRefusedEvenWhenOutsideIsAllowed(t *testing.T) {
	for _, uri := range []string{"https://models.invalid/a.bin", "//models.invalid/a.bin", `\\models.invalid\a.bin`} {
		_, err := open("a.gltf", triangle().json(uri, oneMesh, oneNode), load.Options{AllowOutside: true})
		checkMessage(t, fmt.Sprint(err), "a.gltf", "network")
	}
}

func TestAPathThatIsNoFile(t *testing.T) {
	dir := t.TempDir()
	if _, err := load.File(filepath.Join(dir, "gone.glb"), load.Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	_, err := load.File(dir, load.Options{})
	checkMessage(t, fmt.Sprint(err), dir, "folder")
}

func TestVastListsAreRefusedBeforeTheyAreDecoded(t *testing.T) {
	empties := "[" + strings.Repeat("{},", 400_000) + "{}]"
	for _, lists := range []string{
		`"nodes":` + empties, `"accessors":` + empties, `"meshes":[{"primitives":` + empties + `}]`,
		`"materials":` + strings.ReplaceAll(empties, "{}", "0"),
	} {
		file := `{"asset":{"version":"2.0"},` + lists + "}"
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := open("a.gltf", file, load.Options{Limits: load.Limits{Nodes: 300_000, Expansion: 32}})
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, load.ErrLimit) || spent > 20*uint64(len(file)) {
			t.Errorf("%.20s: got %v after %d bytes", lists, err, spent)
		}
	}
}
