package job_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/internal/job"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

const head = `{"viewport":[100,50],"camera":{"eye":[0,0,5],"target":[0,0,0]},`

// withQuery returns a job whose second query is q.
func withQuery(q string) string { return head + `"queries":[{"at":[1,1]},` + q + `]}` }

func withCamera(keys string) string {
	return `{"viewport":[100,50],"queries":[],"camera":{"eye":[0,0,5],"target":[0,0,0],` + keys + `}}`
}

func parse(t *testing.T, text string) *job.Job {
	t.Helper()
	j, err := job.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func fromFlags(args string) (renderer.Query, error) {
	var f job.Flags
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	f.Register(flags)
	if err := flags.Parse(strings.Fields(args)); err != nil {
		return renderer.Query{}, err
	}
	return f.Query(scene.Viewport{Width: 100, Height: 50})
}

func TestKeysAndFlagsMakeTheSameQuery(t *testing.T) {
	at, rect := renderer.At(3, 4.5), renderer.Rect(9, 8, 1, 2)
	circle, lasso := renderer.Circle(1, 2, 3), renderer.Lasso([]mgl64.Vec2{{0, 0}, {5, 0}, {0, -5}})
	at.Radius, at.Rank, at.Target, at.Through, at.Limit = 6, renderer.RankSnap, scene.TargetAny, true, 7
	rect.ByPrimitive, rect.Window, rect.Subpixel = true, true, true
	circle.Mask, circle.SkipTranslucent = 1<<63|1, true
	lasso.MinDistance, lasso.MaxDistance = 1, 20
	for _, c := range []struct {
		keys, flags string
		want        renderer.Query
	}{
		{`"limit":7.0,"at":[3,4.5],"radius":6,"rank":"snap","target":"any","through":true,"window":false`,
			"-limit 7 -at 3,4.5 -radius 6 -rank snap -target any -through -window=false", at},
		{`"rect":[9,8,1,2],"granularity":"primitive","window":true,"subpixel":true`, "-rect 9,8,1,2 -granularity primitive -window -subpixel", rect},
		{`"circle":[1,2,3],"mask":9223372036854775809,"skip_translucent":true`, "-circle 1,2,3 -mask 0x8000000000000001 -skip-translucent", circle},
		{`"lasso":[[0,0],[5,0],[0,-5]],"min_distance":1,"max_distance":2e1`, "-lasso 0,0;5,0;0,-5 -min-distance 1 -max-distance 20", lasso},
		{`"stroke":{"radius":2.5,"points":[[1,2],[3,4]]}`, "-stroke 1,2,3,4,2.5", renderer.Stroke([]mgl64.Vec2{{1, 2}, {3, 4}}, 2.5)},
		{`"ray":{"direction":[4,5,6],"origin":[1,2,3]}`, "-ray 1,2,3,4,5,6", renderer.Ray(mgl64.Vec3{1, 2, 3}, mgl64.Vec3{4, 5, 6})},
		{`"planes":[[1,0,0,2]]`, "-planes [[1,0,0,2]]", renderer.Convex([]mgl64.Vec4{{1, 0, 0, 2}})},
		{`"at":[50,25]`, "", renderer.At(50, 25)},
	} {
		c.want.Cull, c.want.Clip = renderer.CullBack, []mgl64.Vec4{{1, 0, 0, -2}, {0, 1, 0, 0}}
		j := parse(t, head+`"queries":[{`+c.keys+`}],"cull":"back","clip":[[1,0,0,-2],[0,1,0,0]]}`)
		if got := maps.Collect(j.Queries)[0]; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s:\n got %+v\nwant %+v", c.keys, got, c.want)
		}
		if got, err := fromFlags(c.flags + " -cull back -clip 1,0,0,-2,0,1,0,0"); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: %v\n got %+v\nwant %+v", c.flags, err, got, c.want)
		}
	}
}

func TestABitmapIsReadFromBesideTheJob(t *testing.T) {
	folder, mask := t.TempDir(), image.NewGray(image.Rect(0, 0, 100, 50))
	mask.Pix[77] = 1
	var picture bytes.Buffer
	if err := png.Encode(&picture, mask); err != nil {
		t.Fatal(err)
	}
	write := func(name, text string) string {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(folder, name)
	}
	file, text := write("mask.png", picture.String()), withQuery(`{"bitmap":"mask.png"}`)
	j, err := job.Read(write("job.json", text))
	if err != nil || !reflect.DeepEqual(maps.Collect(j.Queries)[1], renderer.Bitmap(mask)) {
		t.Errorf("a job: %v", err)
	}
	if got, err := fromFlags("-bitmap " + file); err != nil || !reflect.DeepEqual(got, renderer.Bitmap(mask)) {
		t.Errorf("a flag: %v", err)
	}
	_, err = job.Read(write("job.json", strings.Replace(text, "[100,50]", "[50,100]", 1)))
	if err == nil || !strings.Contains(err.Error(), "has 100x50 pixels, and must have the viewport's 50x100") {
		t.Errorf("another viewport: %v", err)
	}
}

func TestKeywordsMayBeInAnyLetterCase(t *testing.T) {
	const keys = `"at":[1,2],"radius":3,"rank":"depth","target":"edge","granularity":"primitive","snap":["corner","face"]`
	const flags = "-at 1,2 -radius 3 -rank %s -target %s -granularity %s -snap %s -cull %s -caps=%s"
	want := maps.Collect(parse(t, head+`"cull":"back","caps":true,"queries":[{`+keys+`}]}`).Queries)[0]
	got := maps.Collect(parse(t, head+`"Cull":"Back","CAPS":true,"Queries":[{`+strings.ToUpper(keys)+`}]}`).Queries)[0]
	if !reflect.DeepEqual(got, want) {
		t.Errorf("a job: got %+v, want %+v", got, want)
	}
	got, err := fromFlags(fmt.Sprintf(flags, "Depth", "EDGE", "Primitive", "Corner,FACE", "bAck", "tRUE"))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("flags: got %+v, %v, want %+v", got, err, want)
	}
	if got, err := fromFlags("-feature-label RoofTiles"); err != nil || got.FeatureLabel != "RoofTiles" {
		t.Errorf("a label is no keyword, and became %q, %v", got.FeatureLabel, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		" \n": "the job is empty",
		withQuery(`{"stroke":{"points":[[1,2]]}}`):                  `key "radius" is missing`,
		withQuery(`{"stroke":{"points":[[1,2]],"radius":-1}}`):      `"radius" must be 0 or more`,
		withQuery(`{"stroke":[[1,2]]}`):                             "must be an object",
		withQuery(`{"bitmap":"../mask.png"}`):                       "in the job's folder",
		withQuery(`{"bitmap":"job.go"}`):                            "not a PNG",
		withQuery(`{"at":[1,2],"snap":["middle"]}`):                 "midpoint",
		withQuery(`{"at":[1,2],"snap":["perpendicular"]}`):          "the point to drop it from",
		withQuery(`{"rect":[1,2,3,4],"snap":["edge"]}`):             "snap",
		head + `"crease":200,"queries":[]}`:                         `"crease" is 200, and must be from 0 to 180`,
		"[1]":                                                       "must be an object",
		"// mine\n{}":                                               "line 1, column 1: not JSON: invalid character '/'",
		withQuery(`{"at":[1,2],}`):                                  "column 100: not JSON: invalid character '}'",
		withQuery(`{"at":[1,NaN]}`):                                 "column 97: not JSON: invalid character 'N'",
		"<html>":                                                    "line 1, column 1: not JSON",
		head:                                                        "unexpected end",
		head + `"queries":[]}` + "\n{}":                             "line 2, column 1: not JSON: invalid character '{' after top-level value",
		head + `"queries":[],"identity":1}`:                         `"identity" must be text`,
		head + `"queries":[],"alpha_cutoff":1.5}`:                   `"alpha_cutoff" must be from 0 to 1`,
		withQuery(`{"at":[1,2],"feature_label":7}`):                 `"feature_label" must be text`,
		head + `"queries":[],"Cull":"none","cull":"back"}`:          `key "cull" appears twice`,
		head + `"queries":[],"queries":[]}`:                         `key "queries" appears twice`,
		head + `"queries":null}`:                                    `"queries" must be a list`,
		head + `"cull":"none"}`:                                     `key "queries" is missing`,
		head + `"queries":[],"cull":true}`:                          `"cull" must be "material", "none" or "back", not true`,
		head + `"queries":[],"clip":[1,0,0,0]}`:                     `"clip" plane 1 must be 4 numbers`,
		head + `"clip":[[1,0,0,0],[0,0,0,1]]}`:                      `"clip" has the plane [0 0 0 1], which must be finite and have a normal`,
		strings.Replace(withQuery(`{}`), "100", "0", 1):             `"viewport" must be whole numbers`,
		withCamera(`"fovy":45,"ortho":2`):                           `camera: "fovy" conflicts with "ortho"`,
		withCamera(`"fovy":0`):                                      `camera: "fovy" must be between`,
		withCamera(`"fovy":45,5`):                                   "line 1, column 86",
		withCamera(`"near":0`):                                      `"near" must be more than 0`,
		withCamera(`"near":5,"far":2`):                              "must be beyond",
		withCamera(`"up":[0,0,1]`):                                  "along the line of sight",
		withCamera(`"up":[0,0,0]`):                                  `"up" has no length`,
		withQuery(`7`):                                              "query 2: must be an object",
		withQuery(`{"radius":3}`):                                   "query 2: has no region",
		withQuery(`{"at":[1,2],"radus":3}`):                         `query 2: unknown key "radus"`,
		withQuery(`{"at":[1,2],"at":[1,2]}`):                        `query 2: key "at" appears twice`,
		withQuery(`{"at":[1,5,2,5]}`):                               `query 2: "at" must be 2 numbers, [x,y], with no decimal comma, not [1,5,2,5]`,
		withQuery(`{"at":[1,null]}`):                                `query 2: "at" has a bad y: it must be a number, not null`,
		withQuery(`{"at":["1",2]}`):                                 `query 2: "at" has a bad x: it must be a number, not "1"`,
		withQuery(`{"at":[1,2e18]}`):                                "within 1e+18",
		withQuery(`{"at":[1,2],"circle":[1,2,3]}`):                  `query 2: "at" conflicts with "circle"`,
		withQuery(`{"at":[1,2],"window":true}`):                     `query 2: "window" does not go with "at"`,
		withQuery(`{"lasso":[],"radius":2}`):                        `query 2: "radius" does not go with "lasso"`,
		withQuery(`{"at":[1,2],"radius":-1}`):                       `"radius" must be 0 or more`,
		withQuery(`{"circle":[1,2,-1]}`):                            `"circle" has a negative radius`,
		withQuery(`{"at":[1,2],"through":1}`):                       `"through" must be true or false`,
		withQuery(`{"at":[1,2],"limit":0}`):                         `"limit" must be a whole number`,
		withQuery(`{"at":[1,2],"mask":-1}`):                         `"mask" must be up to 64 bits`,
		withQuery(`{"lasso":[[1,2],[3]]}`):                          `"lasso" point 2 must be 2 numbers`,
		withQuery(`{"at":[1,2],"min_distance":3,"max_distance":2}`): `"max_distance" is less than "min_distance"`,
		withQuery(`{"lasso":[` + strings.Repeat("[0,0],", renderer.MaxLassoPoints) + `[0,0]]}`): "the limit is 16384",
	} {
		if _, err := job.Parse(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestMistakesInFlagsNameTheFlag(t *testing.T) {
	for args, want := range map[string]string{
		"-at 1":                    "-at must be 2 numbers",
		"-at 1,nan":                `-at has a bad y: it must be a number, not "nan"`,
		"-at 1,2 -at 3,4":          "-at is given twice",
		"-lasso 1,2,3":             "-lasso point 2 must be 2 numbers",
		"-window":                  "-window does not go with -at",
		"-rect 1,2,3,4 -at 1,2":    "-at conflicts with -rect",
		"-radius 2,5":              "-radius must be a number",
		"-target \x1b[2J":          "-target must be",
		"-rect 1,2,3,4 -rank snap": "-rank does not go with -rect: it is for -at",
	} {
		if _, err := fromFlags(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", args, err, want)
		}
	}
}

func TestEncodingsGiveTheSameJob(t *testing.T) {
	plain := withQuery("\n\t" + `{"rect":[1,2,3,4]}` + "\n\n")
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+plain)))
	whole := func(text string) []any {
		j := parse(t, text)
		return []any{j.Viewport, j.Camera, j.Shared, maps.Collect(j.Queries)}
	}
	for _, text := range []string{"\ufeff" + plain, strings.ReplaceAll(plain, "\n", "\r"), string(wide)} {
		if got, want := whole(text), whole(plain); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withQuery(`{"lasso":[[0,0],[5,0],[0,5]],"mask":"0x3","limit":2}`))
	f.Add(withCamera(`"ortho":2,"near":-1`))
	f.Add(`{"viewport":[9,9],"queries":[],"camera":{"intrinsics":[5,5,4,4],"world_to_camera":[1,0,0,0,0,1,0,0,0,0,1,2]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		j, err := job.Parse(strings.NewReader(text))
		if err != nil {
			return
		}
		if _, err := j.View(scene.New()); err != nil {
			t.Errorf("a job was read that has no view: %v", err)
		}
	})
}
