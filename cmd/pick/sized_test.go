package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
)

// writePLY writes vertices that have the given float properties.
func writePLY(t *testing.T, name, properties string, rows ...string) {
	t.Helper()
	header := fmt.Sprintf("ply\nformat ascii 1.0\nelement vertex %d\n", len(rows))
	for property := range strings.FieldsSeq(properties) {
		header += "property float " + property + "\n"
	}
	write(t, name, header+"end_header\n"+strings.Join(rows, "\n")+"\n")
}

// hitsOfKeyAndFlag clicks on a model with a setting in a job, and then as a flag. The answers must be the same.
func hitsOfKeyAndFlag(t *testing.T, model, at, key, value string) []hit {
	t.Helper()
	write(t, "job.json", fmt.Sprintf(`{%s,%q:%s,"queries":[{"at":[%s]}]}`, view, key, value, at))
	line := succeed(t, model, "-job", "job.json")
	args := append([]string{model, "-json", "-at", at, "-" + strings.ReplaceAll(key, "_", "-"), value}, viewArgs...)
	if got := succeed(t, args...); got != line {
		t.Errorf("the flag gives %s, and the job %s", got, line)
	}
	var a answer
	if err := json.Unmarshal([]byte(line), &a); err != nil {
		t.Fatal(err)
	}
	return a.Hits
}

func TestAPointRadiusMakesBalls(t *testing.T) {
	inFolder(t)
	writePLY(t, "cloud.ply", "x y z", "53.5 49.5 -30", "50.5 49.5 -20") // the click's line is 3 from the second
	if hits := hitsOfKeyAndFlag(t, "cloud.ply", "53,50", "point_radius", "0"); len(hits) != 1 || hits[0].Index != 0 {
		t.Errorf("bare points give %+v", hits)
	}
	hits := hitsOfKeyAndFlag(t, "cloud.ply", "53,50", "point_radius", "5")
	if len(hits) != 1 || hits[0].Kind != "point" || hits[0].Index != 1 || math.Abs(hits[0].Distance-16) > 1e-9 {
		t.Errorf("balls give %+v", hits)
	}
	write(t, "wrong.json", `{"point_radius":-1,"queries":[]}`)
	for args, want := range map[string]string{
		"-point-radius NaN":             "must be a number",
		"-job wrong.json":               `"point_radius" must be 0 or more`,
		"-job job.json -point-radius 1": "give one",
	} {
		code, _, stderr := runPick(append(strings.Fields(args), "cloud.ply")...)
		if code == 0 || !strings.Contains(stderr, want) {
			t.Errorf("pick %s: exit %d: %s", args, code, stderr)
		}
	}
}

const splatProperties = "x y z opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3"

// From the front, the splats have opacities of 0.05, 0.27 and 0.95.
func TestTheAlphaCutoffCutsSplats(t *testing.T) {
	inFolder(t)
	const shape = " 0 0 0 1 0 0 0"
	writePLY(t, "splats.ply", splatProperties, "50.5 49.5 -10 -3"+shape, "50.5 49.5 -20 -1"+shape, "50.5 49.5 -30 3"+shape)
	for cutoff, want := range map[string]int{"0": 0, "0.01": 0, "0.15": 1, "0.5": 2} {
		hits := hitsOfKeyAndFlag(t, "splats.ply", "50,50", "alpha_cutoff", cutoff)
		if len(hits) != 1 || hits[0].Index != want {
			t.Errorf("a cutoff of %s gives %+v, want splat %d", cutoff, hits, want)
		}
	}
}

func TestACaptureIsFramedAsItsFirstCameraSawIt(t *testing.T) {
	inFolder(t)
	const shape = " 3 0 0 0 1 0 0 0"
	writePLY(t, "two.ply", splatProperties, "-9 -9 0"+shape, "9 9 0"+shape)
	const topLeft = "two.ply -json -size 90x90 -rect 0,0,45,45 -granularity primitive"
	if got := succeed(t, strings.Fields(topLeft)...); !strings.Contains(got, `"index":0`) {
		t.Errorf("x does not go right and y down: the top left holds %s", got)
	}
}
