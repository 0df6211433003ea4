package main

import (
	"encoding/base64"
	"encoding/binary"
	"strings"
	"testing"
	"unicode"
)

// inTown moves to a folder with town.gltf. In pixels, its one mesh has a house over x from 0 to 50 and one
// from 50 to 100, behind a pane that is almost clear and covers y from 0 to 50.
func inTown(t *testing.T) {
	t.Chdir(t.TempDir())
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{
		50, -100, 0, 50, 200, 0, -100, 50, 0, 50, -100, 0, 200, 50, 0, 50, 200, 0, 0, 0, 0, 1, 1, 1, -100, 50, 0, 200, 50, 0, 50, 200, 0,
	})
	data = append(data, "\x00\x04\x0bMill\x1b[2JInn"...)
	write(t, "town.gltf", `{"asset":{"version":"2.0"},"nodes":[{"name":"town","children":[1],"extras":{"guid":"3vB\u009b","floors":[1,2]}},
		{"name":"tile","mesh":0,"translation":[0,0,-2]},{"name":"pane","mesh":1,"translation":[0,0,-1]}],
	"meshes":[{"primitives":[{"attributes":{"POSITION":0,"_FEATURE_ID_0":1},"extensions":{"EXT_mesh_features":{"featureIds":[
		{"attribute":0,"label":"houses","propertyTable":0},{"label":"corners"}]}}}]},{"primitives":[{"attributes":{"POSITION":2},"material":0}]}],
	"materials":[{"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorFactor":[1,1,1,0.05]}}],
	"extensions":{"EXT_structural_metadata":{"schema":{"classes":{"house":{"properties":{"name":{"type":"STRING"}}}}},
		"propertyTables":[{"class":"house","count":2,"properties":{"name":{"values":2,"stringOffsets":1,"stringOffsetType":"UINT8"}}}]}},
	"accessors":[{"bufferView":0,"componentType":5126,"count":6,"type":"VEC3"},{"bufferView":0,"byteOffset":72,"componentType":5126,"count":6,"type":"SCALAR"},
		{"bufferView":0,"byteOffset":96,"componentType":5126,"count":3,"type":"VEC3"}],
	"bufferViews":[{"buffer":0,"byteLength":132},{"buffer":0,"byteOffset":132,"byteLength":3},{"buffer":0,"byteOffset":135,"byteLength":11}],
	"buffers":[{"byteLength":146,"uri":"data:application/octet-stream;base64,`+base64.StdEncoding.EncodeToString(data)+`"}]}`)
}

func TestFeatureIDsPropertiesAndExtrasArePrintedAsText(t *testing.T) {
	inTown(t)
	const extras = `"extras":{"guid":"3vB\u009b","floors":[1,2]}`
	write(t, "clear.json", `{`+view+`,"alpha_cutoff":0.1,"queries":[{"at":[70,20]}]}`)
	for args, wants := range map[string][]string{
		"-at 70,70":                              {"feature   1 of houses\n", `name      \x1b[2JInn` + "\n", `guid      3vB\u009b` + "\n", "floors    [1,2]\n"},
		"-at 70,70 -json":                        {`"feature":1,"feature_label":"houses","properties":{"name":"\u001b[2JInn"}`, extras},
		"-at 70,70 -feature-label corners":       {"feature   3 of corners\n"},
		"-at 70,20":                              {"/pane\n"},
		"-at 70,20 -alpha-cutoff 0":              {"/pane\n"},
		"-at 70,20 -alpha-cutoff 0.1":            {"/town/tile\n"},
		"-rect 0,0,100,100 -granularity feature": {"2 feature IDs\n", "feature ID 0 of houses", "2,500 pixels", "name: Mill"},
		"-rect 0,0,40,100 -granularity feature -json": {
			`{"hits":[{"path":"/town/tile","node":1,"instance":0,` + extras + `,"feature":0,"feature_label":"houses","properties":{"name":"Mill"},"pixels":2000}]}`,
		},
		"-rect 0,50,40,100 -granularity primitive -json": {`"index":0,"feature":0,"feature_label":"houses","pixels":2000}`},
		"-job clear.json": {`"feature":1`},
		"-info":           {`"feature_labels":["corners","houses"]`},
	} {
		all := append(strings.Fields(args), "town.gltf")
		if !strings.HasPrefix(args, "-job") && args != "-info" {
			all = append(all, viewArgs...)
		}
		out := succeed(t, all...)
		for _, want := range wants {
			if !strings.Contains(out, want) || strings.ContainsFunc(out, func(c rune) bool { return c != '\n' && !unicode.IsPrint(c) }) {
				t.Errorf("pick %s printed %q, want %q and only text", args, out, want)
			}
		}
	}
	for args, want := range map[string]string{
		"-feature-label roofs": `no feature IDs have the label "roofs": the model has ["corners" "houses"]`,
		"-alpha-cutoff 2":      "from 0 to 1", "-alpha-cutoff 0.5 -job clear.json": "give one",
	} {
		if code, _, stderr := runPick(append(strings.Fields(args), "town.gltf")...); code == 0 || !strings.Contains(stderr, want) {
			t.Errorf("pick %s: exit %d: %s", args, code, stderr)
		}
	}
}
