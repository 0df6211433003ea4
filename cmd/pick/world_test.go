package main

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

func TestQueriesInTheWorldNeedNoViewOrDevice(t *testing.T) {
	inFolder(t)
	const down = `"ray":{"origin":[35,66,4],"direction":[0,0,-7]}`
	for query, want := range map[string][]string{
		down:                     {`"/top/a"`, `"kind":"face"`, `"position":[35,66,-1]`, `"distance":5,`},
		down + `,"through":true`: {`"/top/a"`, `"/top/b"`, `"distance":6,`},
		down + `,"target":"vertex","radius":7,"min_distance":5.5`:                                   {`"/top/b"`, `"kind":"vertex"`, `"position":[30,70,-2]`},
		`"ranges":[[0,9],[0,1],[5.5,9]],"rays":[[35,66,4,0,0,0],[35,66,4,0,0,-1],[35,66,4,0,0,-1]]`: {`[{"path":"/top/b"`, `"point":2,`},
		`"nearest_each":[[35,66,4],[93,49,-3]]`:                                                     {`"point":0,"position":[35,66,-1]`, `"point":1,"position":[90,45,-3]`},
		down + `,"except":["/top/a"]`:                                                               {`[{"path":"/top/b"`},
		down + `,"only":["/top"],"except":["/top/b","/top/a"]`:                                      {`{"hits":[]}`},
		down + `,"only":[]`:                                      {`{"hits":[]}`},
		down + `,"only":["/top/nothing"]`:                        nil,
		down + `,"except":"/top"`:                                nil,
		`"nearest":[93,49,-3]`:                                   {pathOfC, `"position":[90,45,-3]`, `"distance":5,`},
		`"box":{"min":[25,55,-9],"max":[45,75,0]},"window":true`: {`[{"path":"/top/b","node":1,"instance":0,"position"`},
		`"box":{"min":[0,0,0],"max":[1,1,1],"matrix":[0,1,0,0,-1,0,0,0,0,0,1,0,55.5,9.5,-3,1]}`: {pathOfC},
		`"sphere":[35,65,-4],"granularity":"primitive"`:                                         nil,
		`"sphere":[35,65,-4,2.5],"granularity":"primitive"`:                                     {`"/top/b"`, `"index":0`, `"index":1`},
		`"planes":[[0,0,-1,-2.5]]`:                                                              {`[{"path":"` + pathOfC},
		`"nearest":[0,0,9],"max_distance":1`:                                                    {`{"hits":[]}`},
		`"pairs":{"a":["/top/a"],"b":["/top"]}`:                                                 {`"distance":1,"relation":"apart","other":{"path":"/top/b","node":1,"instance":0,"position":[`},
		`"pairs":{"a":["/top/a"],"b":["/top/b"],"within":0.5},"tolerance":0`:                    {`{"hits":[]}`},
		`"pairs":{"a":["/top/a"],"b":["/top/nothing"]}`:                                         nil,
		`"pairs":{"a":["/top/a"],"b":"/top"}`:                                                   nil,
	} {
		write(t, "job.json", `{"queries":[{`+query+`}]}`)
		code, stdout, stderr := runPick("squares.gltf", "-job", "job.json", "-device", "no such device")
		if (code != 0) != (want == nil) || strings.Contains(stdout, "pixels") {
			t.Errorf("%s: exit %d: %s%s", query, code, stdout, stderr)
		}
		for _, text := range want {
			if !strings.Contains(stdout, text) {
				t.Errorf("%s: the answer lacks %s: %s", query, text, stdout)
			}
		}
	}
}

func TestPairsAreAFlagToo(t *testing.T) {
	inFolder(t)
	for flag, want := range map[string]string{
		"/top/a,/top/b": "components 0, 0, -1", "/top/a+/top/b,/top,1": "2 pairs", "/top/a,/top/b,0": "no pair",
		"/top/a": "two paths", "/top/a,/top/b,-1": "0 or more",
	} {
		if _, stdout, stderr := runPick("squares.gltf", "-pairs", flag); !strings.Contains(stdout+stderr, want) {
			t.Errorf("-pairs %s: %s%s", flag, stdout, stderr)
		}
	}
}

func TestARayIsAFlagToo(t *testing.T) {
	inFolder(t)
	if text := succeed(t, "squares.gltf", "-ray", "35,66,4,0,0,-1", "-png", "ray.png"); !strings.Contains(text, "position  35, 66, -1") {
		t.Errorf("the answer is %s", text)
	}
}

func TestAJobOrFlagsPoseTheModel(t *testing.T) {
	t.Chdir(t.TempDir())
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 0, 0, 8, 0, 2})
	slide := `"samplers":[{"input":1,"output":0}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]`
	write(t, "a.gltf", `{"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"mode":0,"attributes":{"POSITION":0}}]}],
	"animations":[{"name":"1"},{"name":"slide",`+slide+`}],"bufferViews":[{"buffer":0,"byteLength":32}],
	"accessors":[{"bufferView":0,"componentType":5126,"count":2,"type":"VEC3"},{"bufferView":0,"byteOffset":24,"componentType":5126,"count":2,"type":"SCALAR"}],
	"buffers":[{"byteLength":32,"uri":"data:;base64,`+base64.StdEncoding.EncodeToString(data)+`"}]}`)
	for animation, want := range map[string]string{
		`"clip":"slide","time":0.5`: `[0,0,2]`, `"clip":1,"time":99`: `[0,0,8]`, `"clip":"1","time":1`: `[0,0,0]`,
		`"clip":2`: `no animation "2"`, `"clip":1.5`: "whole number", `"time":1`: `"clip" is missing`,
	} {
		write(t, "job.json", `{"animation":{`+animation+`},"queries":[{"nearest":[0,0,-1]}]}`)
		if _, stdout, stderr := runPick("a.gltf", "-job", "job.json"); !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s: the output lacks %s: %s%s", animation, want, stdout, stderr)
		}
	}
	for animation, want := range map[string]string{
		`[{"clip":1,"time":2,"weight":3},{"clip":1}]`: `[0,0,6]`, `{"clip":"All","time":2,"weight":0.5}`: `[0,0,4]`,
		`[]`: `[0,0,0]`, `[{"clip":0},{"clip":1,"weight":-1}]`: `item 2: "weight"`, `[7]`: "must be an object",
	} {
		write(t, "job.json", `{"animation":`+animation+`,"queries":[{"nearest":[0,0,-1]}]}`)
		if _, stdout, stderr := runPick("a.gltf", "-job", "job.json"); !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s: the output lacks %s: %s%s", animation, want, stdout, stderr)
		}
	}
	for flags, want := range map[string]string{
		"-animation slide -weight 0.25 -animation 0 -time 2": `"max":[0,0,10]`,
		"-weight 1 -animation slide":                         "must follow", "-animation slide -weight nan": "a number from 0",
	} {
		_, stdout, stderr := runPick(strings.Fields("a.gltf -info " + flags)...)
		if !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s: the output lacks %s: %s%s", flags, want, stdout, stderr)
		}
	}
	if text := succeed(t, "a.gltf", "-info", "-animation", "slide", "-time", "1"); !strings.Contains(text, `"max":[0,0,12]`) || !strings.Contains(text, `{"name":"slide","duration":2}`) {
		t.Errorf("the info is %s", text)
	}
}

func TestMistakesInTheWorldAreNamed(t *testing.T) {
	inFolder(t)
	for query, says := range map[string]string{
		`"at":[1,1]`:               `key "viewport" is missing`,
		`"ray":{"origin":[0,0,0]}`: `"ray" is wrong: key "direction" is missing`,
		`"ray":{"origin":[0,0,0],"direction":[0,0,0]}`:  "no length",
		`"box":{"min":[0,2,0],"max":[1,1,1]}`:           `"min" whose y is beyond`,
		`"rays":[[0,0,0,0,0,1]],"ranges":[[0,1],[0,2]]`: `"ranges" has 2 ranges for 1 rays`,
		`"planes":[]`:                     "at least one plane",
		`"sphere":[0,0,0,1],"radius":2`:   `"radius" does not go with "sphere"`,
		`"nearest":[0,0,0],"window":true`: `"window" does not go with "nearest"`,
	} {
		write(t, "job.json", fmt.Sprintf(`{"queries":[{%s}]}`, query))
		if code, _, stderr := runPick("squares.gltf", "-job", "job.json"); code != 1 || !strings.Contains(stderr, says) {
			t.Errorf("%s: exit %d, and the message should say %s: %s", query, code, says, stderr)
		}
	}
}

func TestOnlyAndExceptAreFlags(t *testing.T) {
	inFolder(t)
	_, stdout, stderr := runPick("squares.gltf", "-ray", "35,66,4,0,0,-1", "-only", "/top/a+/top/b", "-except", "/top/a")
	if !strings.Contains(stdout, "/top/b") {
		t.Errorf("%s%s", stdout, stderr)
	}
}
