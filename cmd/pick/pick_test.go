package main

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/solids"
)

// view shows x and y in [0, 100) at one unit a pixel, so pixel row r is y = 100 - r.
const view = `"viewport":[100,100],"camera":{"eye":[50,50,0],"target":[50,50,-1],"ortho":100}`

var viewArgs = strings.Fields("-size 100x100 -eye 50,50,0 -look 50,50,-1 -ortho 100")

// inFolder moves to a folder with squares.gltf. In pixels, its square a covers [20,60)² at depth 1,
// b [30,40)² at depth 2, and c, whose name is awkward, [55,90)² at depth 3.
func inFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 1})
	write(t, "squares.gltf", `{"asset":{"version":"2.0"},"scenes":[{"nodes":[3]}],"nodes":[
		{"name":"a","mesh":0,"translation":[20,40,-1],"scale":[40,40,1]},
		{"name":"b","mesh":0,"translation":[30,60,-2],"scale":[10,10,1]},
		{"name":"c\"\u001b\u009b","mesh":0,"translation":[55,10,-3],"scale":[35,35,1]},
		{"name":"top","children":[0,1,2]}],
	"meshes":[{"primitives":[{"mode":6,"attributes":{"POSITION":0,"TEXCOORD_0":1}}]}],
	"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
		{"bufferView":0,"byteOffset":48,"componentType":5126,"count":4,"type":"VEC2"}],
	"bufferViews":[{"buffer":0,"byteLength":80}],
	"buffers":[{"byteLength":80,"uri":"data:application/octet-stream;base64,`+base64.StdEncoding.EncodeToString(data)+`"}]}`)
}

const pathOfC = "/top/c%22%1B%C2%9B"

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func runPick(args ...string) (code int, stdout, stderr string) {
	if gputest.Validating() {
		args = append(args, "-validate")
	}
	var out, notes strings.Builder
	code = run(args, &out, &notes)
	return code, out.String(), notes.String()
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	code, stdout, stderr := runPick(args...)
	if code != 0 || stderr != "" {
		t.Fatalf("pick %v: exit %d: %s", args, code, stderr)
	}
	return stdout
}

type answer struct {
	Hits      []hit
	Truncated bool
}

type hit struct {
	Path, Kind                        string
	Node, Instance, Part, Index       int
	Pixels                            int
	Vertices                          []int
	Position, Normal, Barycentric, UV []float64
	Distance, Offset                  float64
}

func answers(t *testing.T, queries ...string) []answer {
	t.Helper()
	write(t, "job.json", `{`+view+`,"queries":[{`+strings.Join(queries, "},{")+`}]}`)
	var all []answer
	for line := range strings.Lines(succeed(t, "squares.gltf", "-job", "job.json")) {
		var a answer
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&a); err != nil || a.Hits == nil {
			t.Fatalf("%s: %v", line, err)
		}
		all = append(all, a)
	}
	if len(all) != len(queries) {
		t.Fatalf("%d answers to %d queries", len(all), len(queries))
	}
	return all
}

func TestSnapsCirclesAndCapsAreReported(t *testing.T) {
	t.Chdir(t.TempDir())
	var model strings.Builder
	for _, corners := range solids.Washer(30, 10, 8, 32).Moved(mgl64.Translate3D(50, 50, -20)) {
		for _, p := range corners {
			fmt.Fprintln(&model, "v", p[0], p[1], p[2])
		}
		fmt.Fprintln(&model, "f -3 -2 -1")
	}
	write(t, "washer.obj", model.String())
	write(t, "job.json", `{`+view+`,"crease":30,"caps":true,"clip":[[0,0,-1,-20]],"queries":[{"at":[70,50]},{"at":[61,50],"radius":3,"snap":["corner","centre"]}]}`)
	for args, wants := range map[string][]string{
		"-job job.json": {`"kind":"cap"`, `"snap":"centre"`, `"cut":true`, `"circle":{"centre":[`},
		strings.Join(viewArgs, " ") + " -at 61,50 -radius 3 -snap corner,centre": {"centre", "arc", "diameter 20"},
		strings.Join(viewArgs, " ") + " -at 70,50 -crease 30 -target face":       {"plane", "area 2497"},
	} {
		got := succeed(t, append(strings.Fields(args), "washer.obj")...)
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%s gives no %s:\n%s", args, want, got)
			}
		}
	}
}

func TestAHitHasEveryField(t *testing.T) {
	inFolder(t)
	got := answers(t, `"at":[49.9,49]`, `"at":[70,92],"radius":4,"target":"edge"`)
	want := []answer{
		{Hits: []hit{{
			Path: "/top/a", Kind: "face", Vertices: got[0].Hits[0].Vertices, Position: []float64{49.5, 50.5, -1},
			Normal: []float64{0, 0, 1}, Distance: 1, UV: []float64{0.7375, 0.2625},
		}}},
		{Hits: []hit{{
			Path: pathOfC, Node: 2, Kind: "edge", Vertices: []int{0, 1}, Position: []float64{70.5, 10, -3}, Distance: 3, Offset: 2.5,
			Barycentric: []float64{19.5 / 35, 15.5 / 35}, UV: []float64{15.5 / 35, 0},
		}}},
	}
	for _, vertex := range want[0].Hits[0].Vertices {
		want[0].Hits[0].Barycentric = append(want[0].Hits[0].Barycentric, []float64{0.2625, 0.475, 0.2625}[vertex])
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Error(diff)
	}
}

func TestAJobIsAnsweredInOrder(t *testing.T) {
	inFolder(t)
	var queries, want []string
	for _, c := range [][2]string{
		{`"at":[5,5]`, ""},
		{`"at":[-1,30],"radius":50`, ""},
		{`"at":[35,33],"through":true`, "0:0 1:0"},
		{`"at":[35,33],"through":true,"limit":1`, "0:0 truncated"},
		{`"at":[35,33],"min_distance":1.5`, "1:0"},
		{`"rect":[70,70,10,10]`, "0:1600 2:200"},
		{`"rect":[10,10,70,70],"through":true`, "0:0 1:0 2:0"},
		{`"rect":[10,10,70,70],"window":true`, "0:1600"},
		{`"rect":[10,10,70,70],"through":true,"window":true`, "0:0 1:0"},
		{`"circle":[80,80,1]`, "2:4"},
		{`"lasso":[[0,0],[22,0],[22,22],[0,22]]`, "0:4"},
		{`"lasso":[[0,0],[90,90]]`, ""},
	} {
		queries, want = append(queries, c[0]), append(want, c[1])
	}
	for i, a := range answers(t, queries...) {
		var words []string
		for _, h := range a.Hits {
			words = append(words, fmt.Sprint(h.Node, ":", h.Pixels))
		}
		if a.Truncated {
			words = append(words, "truncated")
		}
		if got := strings.Join(words, " "); got != want[i] {
			t.Errorf("%s: got %q, want %q", queries[i], got, want[i])
		}
	}
}

func TestAnswersForReading(t *testing.T) {
	inFolder(t)
	for args, want := range map[string]string{
		"-at 49,49":                   "/top/a\n  element   face 0\n  position  49.5, 50.5, -1\n  normal    0, 0, 1\n  distance  1\n",
		"-at 500,5":                   "nothing at 500,5, which is outside the 100x100 view",
		"-rect 50,50,100,100 -show 1": "2 objects\n  " + pathOfC + "  1,200 pixels\n  and 1 more",
		"-at 5,5 -json":               `{"hits":[]}` + "\n",
	} {
		if got := succeed(t, append(strings.Fields("squares.gltf "+args), viewArgs...)...); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", args, got, want)
		}
	}
}

func TestTheModelIsFramed(t *testing.T) {
	inFolder(t)
	for _, up := range []string{"0,1,0", "0,0,1"} {
		if got := succeed(t, "-size", "64x48", "-up", up, "squares.gltf", "-rect", "0,0,64,48", "-through", "-window"); !strings.HasPrefix(got, "3 objects\n") {
			t.Errorf("up %s: %s", up, got)
		}
	}
	if got := succeed(t); !strings.HasPrefix(got, "/") {
		t.Errorf("the middle of the harbour: %s", got)
	}
}

func TestThePictureShowsTheSelection(t *testing.T) {
	inFolder(t)
	succeed(t, append(strings.Fields("squares.gltf -rect 25,25,45,45 -through -window -png out.png"), viewArgs...)...)
	file, err := os.ReadFile("out.png")
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(strings.NewReader(string(file)))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		x, y int
		want string
	}{{5, 5, "dark"}, {52, 52, "cool"}, {80, 80, "cool"}, {35, 35, "warm"}, {25, 35, "white"}} {
		r, g, b, _ := img.At(c.x, c.y).RGBA()
		if !map[string]bool{"dark": r+g+b < 0x8000, "cool": r+g+b > 0x8000 && r < max(g, b), "warm": r > b+0x2000, "white": min(r, g, b) > 0xb000}[c.want] {
			t.Errorf("pixel %d,%d is %v, not %s", c.x, c.y, img.At(c.x, c.y), c.want)
		}
	}
}

func TestInfoNeedsNoDevice(t *testing.T) {
	inFolder(t)
	want := `{"triangles":6,"lines":0,"points":0,"objects":3,"meshes":1,"bounds":{"min":[20,10,-3],"max":[90,80,-1]}}` + "\n"
	if got := succeed(t, "-info", "squares.gltf", "-device", "abacus"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestFailuresPrintOneLineAndNoAnswer(t *testing.T) {
	inFolder(t)
	write(t, "late.json", `{`+view+`,"queries":[{"at":[1,1]},{"at":[1,1],"radius":-1}]}`)
	write(t, "page.glb", "<!DOCTYPE html>")
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"-job late.json squares.gltf", 1, `late.json: query 2: "radius"`},
		{"-job squares.gltf late.json", 1, `squares.gltf: unknown key "asset"`},
		{"none.glb", 1, "none.glb"},
		{"page.glb", 1, "page.glb"},
		{"squares.gltf -device abacus", 1, "abacus"},
		{"squares.gltf -png " + filepath.Join("no", "out.png"), 1, "no folder"},
		{"-png squares.gltf", 2, "would replace"},
		{"squares.gltf -at 1, 2", 2, "no spaces"},
		{"squares.gltf -window", 2, "-window does not go with -at"},
		{"squares.gltf -job late.json -through", 2, "-through does not go with -job"},
		{"squares.gltf -info -at 1,2", 2, "-at does not go with -info"},
		{"squares.gltf -size 0x10", 2, "-size"},
	} {
		code, stdout, stderr := runPick(strings.Fields(c.args)...)
		if code != c.code || stdout != "" || !strings.Contains(stderr, c.want) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s: exit %d, output %q, message %q", c.args, code, stdout, stderr)
		}
	}
}
