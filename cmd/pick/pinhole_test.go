package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// This camera is at (30, 50, 9) and looks down -z, so square a is 10 ahead. Pixel (60, 35) is 10 to the right of its
// principal point, and 5 above.
const intrinsics, pose = "20,10,50,40", "1,0,0,-30,0,-1,0,50,0,0,-1,9"

func TestAPinholeCameraIsAKeyAndTwoFlags(t *testing.T) {
	inFolder(t)
	write(t, "job.json", `{"viewport":[100,80],"queries":[{"at":[60,35]}],
		"camera":{"intrinsics":[`+intrinsics+`],"world_to_camera":[`+pose+`,0,0,0,1]}}`)
	line := succeed(t, "squares.gltf", "-job", "job.json")
	var a answer
	if err := json.Unmarshal([]byte(line), &a); err != nil || len(a.Hits) != 1 {
		t.Fatalf("%s: %v", line, err)
	}
	if diff := cmp.Diff([]float64{35, 55, -1}, a.Hits[0].Position, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
	flags := "squares.gltf -json -at 60,35 -size 100x80 -intrinsics " + intrinsics + " -world-to-camera " + pose
	if got := succeed(t, strings.Fields(flags)...); got != line {
		t.Errorf("the flags give %s, and the job %s", got, line)
	}
}

func TestMistakesInAPinholeCameraAreNamed(t *testing.T) {
	inFolder(t)
	const good = `"intrinsics":[` + intrinsics + `]`
	for camera, want := range map[string]string{
		good:                                               `camera: key "world_to_camera" is missing`,
		good + `,"near":1`:                                 `"near" does not go with "intrinsics"`,
		`"intrinsics":[0,1,2,3]`:                           "positive focal lengths",
		`"intrinsics":[1,0,0,0,1,0,0,0,1]`:                 "must be 4 numbers",
		`"world_to_camera":[1,0,0,0,1,0,0,0,1]`:            "12 or 16 numbers",
		`"world_to_camera":[` + pose + `,0,0,0,"1"]`:       "number 16 must be a number",
		good + `,"world_to_camera":[` + pose + `,4,5,6,1]`: "is it transposed?",
	} {
		write(t, "job.json", `{"viewport":[100,80],"queries":[],"camera":{`+camera+`}}`)
		if code, _, stderr := runPick("squares.gltf", "-job", "job.json"); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, message %q", camera, code, stderr)
		}
	}
	for flags, want := range map[string]string{
		"-intrinsics " + intrinsics + " -size 9x9":                "needs -intrinsics, -world-to-camera",
		"-intrinsics " + intrinsics + " -world-to-camera " + pose: "the -size of its pictures",
		"-world-to-camera " + pose + " -fovy 30":                  "-fovy does not go with -world-to-camera",
		"-intrinsics " + intrinsics + " -job job.json":            "-intrinsics does not go with -job",
	} {
		if code, _, stderr := runPick(strings.Fields(flags)...); code != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, message %q", flags, code, stderr)
		}
	}
}
