package main

import (
	"encoding/base64"
	"encoding/binary"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/scene/load"
)

// writeSail writes a triangle whose top starts at (-1, 2), and that the clip "lean" takes to (1, 2) in 2 seconds.
func writeSail(t *testing.T) string {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{-1, 0, 0, 1, 0, 0, -1, 2, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 2, 0, 1})
	path := filepath.Join(t.TempDir(), "sail.gltf")
	check(t, os.WriteFile(path, []byte(`{"asset":{"version":"2.0"},"nodes":[{"name":"sail","mesh":0}],
	"meshes":[{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":1}]}]}],
	"animations":[{"name":"still"},{"name":"lean","samplers":[{"input":2,"output":3}],"channels":[{"sampler":0,"target":{"node":0,"path":"weights"}}]}],
	"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},{"bufferView":0,"byteOffset":36,"componentType":5126,"count":3,"type":"VEC3"},
	{"bufferView":0,"byteOffset":72,"componentType":5126,"count":2,"type":"SCALAR"},{"bufferView":0,"byteOffset":80,"componentType":5126,"count":2,"type":"SCALAR"}],
	"bufferViews":[{"buffer":0,"byteLength":88}],"buffers":[{"byteLength":88,"uri":"data:;base64,`+base64.StdEncoding.EncodeToString(data)+`"}]}`), 0o600))
	return path
}

func TestAClipIsDrawnAndPickedAtItsTime(t *testing.T) {
	path, out := writeSail(t), filepath.Join(t.TempDir(), "out.png")
	file, err := load.File(path, load.Options{})
	check(t, err)
	model, err := viewer.FileModel(path, file)
	check(t, err)
	l, late := locate(t, model, 400, 300), mgl64.Vec3{0.7, 1.3, 0}
	for seconds, there := range map[string]bool{"0.2": false, "1.9": true, "2.2": false} {
		var stdout, stderr strings.Builder
		args := validated(path, "-screenshot", out, "-size", "400x300", "-animation", "lean", "-time", seconds, "-do", "h "+l.step("click", late)+"click:1,1")
		if code := run(args, &stdout, &stderr); code != 0 {
			t.Fatalf("exit %d: %s", code, &stderr)
		}
		data, err := os.ReadFile(out)
		check(t, err)
		picture, err := png.Decode(strings.NewReader(string(data)))
		check(t, err)
		brightness, _, _, _ := picture.At(l.pixel(late).X, l.pixel(late).Y).RGBA()
		if picked, drawn := stdout.String() == "/sail\n", brightness > 0x6000; picked != there || drawn != there {
			t.Errorf("at %s s it is picked %t, and drawn %t with %#x", seconds, picked, drawn, brightness)
		}
	}
}

func TestClipsPlayTogetherAndShowWhatWasInvisible(t *testing.T) {
	path, out := writeSail(t), filepath.Join(t.TempDir(), "out.png")
	source, err := os.ReadFile(path)
	check(t, err)
	// The sail starts invisible, and the first clip shows it. Points at its corners frame the view.
	check(t, os.WriteFile(path, []byte(strings.NewReplacer(
		`{"name":"sail","mesh":0}`,
		`{"name":"sail","mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}},{"mesh":1}`,
		`"targets":[{"POSITION":1}]}]}`,
		`"targets":[{"POSITION":1}]}]},{"primitives":[{"mode":0,"attributes":{"POSITION":0}}]}`,
		`{"name":"still"}`,
		`{"samplers":[{"input":2,"output":4}],"channels":[{"sampler":0,"target":{"path":"pointer",
		"extensions":{"KHR_animation_pointer":{"pointer":"/nodes/0/extensions/KHR_node_visibility/visible"}}}}]}`,
		`"SCALAR"}],`,
		`"SCALAR"},{"bufferView":0,"byteOffset":2,"componentType":5121,"count":2,"type":"SCALAR"}],`,
	).Replace(string(source))), 0o600))
	file, err := load.File(path, load.Options{})
	check(t, err)
	model, err := viewer.FileModel(path, file)
	check(t, err)
	click := "h " + locate(t, model, 400, 300).step("click", mgl64.Vec3{0.7, 1.3, 0})
	for clips, want := range map[string]string{
		"-animation 0": "", "-animation lean": "", "-animation 0 -animation lean": "/sail\n", "-animation all": "/sail\n",
	} {
		var stdout, stderr strings.Builder
		args := validated(path, "-screenshot", out, "-size", "400x300", "-time", "1.9", "-do", click)
		if code := run(append(args, strings.Fields(clips)...), &stdout, &stderr); code != 0 || stdout.String() != want {
			t.Errorf("%s: exit %d, and %q is picked: %s", clips, code, &stdout, &stderr)
		}
	}
}
