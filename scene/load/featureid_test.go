package load_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

const none = scene.NoFeatureID

// numberedAsset has every source of feature IDs, on a triangle of vertices 3, 1 and 2 that has two instances.
func numberedAsset() string {
	var picture bytes.Buffer
	if png.Encode(&picture, &image.NRGBA{Pix: []byte{1, 2, 3, 0, 0, 0, 7, 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}) != nil {
		panic("encoding in memory failed")
	}
	a := new(asset).floats("VEC3", 9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 1, 0).indices(3, 1, 2).
		accessor("SCALAR", 5126, 4, pack(le, []float32{0, 5, 99, 16777216}), "").
		accessor("SCALAR", 5125, 4, pack(le, []uint32{0, 16777217, 1, 2}), "").
		floats("VEC2", 9, 9, 0, 0, 1, 0, 0, 1).floats("VEC3", 0, 0, 0, 2, 0, 0).accessor("SCALAR", 5121, 2, "\xc8\x03", "")
	return a.glb(`"textures":[{"source":0,"sampler":0}],"samplers":[{"wrapS":33071}]`, fmt.Sprintf(`"images":[{"bufferView":%d}]`, a.view(picture.String(), "")),
		`"meshes":[{"primitives":[{"indices":1,"attributes":{"POSITION":0,"_FEATURE_ID_0":2,"_FEATURE_ID_1":3,"TEXCOORD_1":4},
		"extensions":{"EXT_mesh_features":{"featureIds":[{"attribute":0,"nullFeatureId":99,"label":"houses"},{"attribute":1},{},
		{"texture":{"index":0,"texCoord":1,"channels":[1,0,3]},"nullFeatureId":0,"label":"panes"}]}}}]}]`,
		`"nodes":[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":5,"_FEATURE_ID_0":6}},
		"EXT_instance_features":{"featureIds":[{"attribute":0},{"label":"copies","nullFeatureId":0}]}}}]`)
}

func TestGLTFFeatureIDs(t *testing.T) {
	m := mustOpen(t, "a.glb", numberedAsset())
	checkWarnings(t, m, "a.glb")
	texture, err := scene.NewFeatureIDTexture([]uint32{0x0102, none}, 2, scene.WrapClamp, scene.WrapRepeat)
	want := []scene.FeatureIDSet{
		{Label: "houses", IDs: []uint32{16777216, 5, none}}, {Label: "featureId_1", IDs: []uint32{2, 16777217, 1}},
		{Label: "featureId_2", IDs: []uint32{3, 1, 2}}, {Label: "panes", Texture: texture, UVs: []mgl32.Vec2{{0, 1}, {0, 0}, {1, 0}}},
	}
	if got := firstPart(t, m).FeatureIDs; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the part has %+v, want %+v (%v)", got, want, err)
	}
	equal(t, "instances", m.Nodes[0].Spec().FeatureIDs, []scene.FeatureIDSet{
		{Label: "instanceFeatureId_0", IDs: []uint32{200, 3}}, {Label: "copies", IDs: []uint32{none, 1}},
	})
	equal(t, "labels", m.FeatureLabels, []string{"copies", "featureId_1", "featureId_2", "houses", "instanceFeatureId_0", "panes"})
}

func TestBatchIDsAreFeatureIDs(t *testing.T) {
	for _, name := range []string{"_BATCHID", "BATCHID"} {
		a := triangle().floats("SCALAR", 4, 4, 7).floats("VEC3", 0, 0, 0).accessor("SCALAR", 5121, 1, "\x09", "")
		m := mustOpen(t, "a.glb", a.glb(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"`+name+`":1}}]}]`,
			`"nodes":[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2,"`+name+`":3}}}}]`))
		checkWarnings(t, m, "a.glb")
		equal(t, name, firstPart(t, m).FeatureIDs, []scene.FeatureIDSet{{Label: "featureId_0", IDs: []uint32{4, 4, 7}}})
		equal(t, name, m.Nodes[0].Spec().FeatureIDs, []scene.FeatureIDSet{{Label: "instanceFeatureId_0", IDs: []uint32{9}}})
		equal(t, "labels", m.FeatureLabels, []string{"featureId_0", "instanceFeatureId_0"})
	}
}

func TestFaultyFeatureIDsAreOnlyWarnings(t *testing.T) {
	for sets, want := range map[string]string{
		`7`:                                 "its feature IDs are left out",
		`[{"attribute":4}]`:                 "set 0 is left out: _FEATURE_ID_4",
		`[{"attribute":0}]`:                 "not a whole number from 0 is taken as none (3 of this kind)",
		`[{"label":"a"},{"label":"a"}]`:     `set 1 is left out: an earlier one has the label "a"`,
		`[{"texture":{"index":0}}]`:         "there is no texture 0",
		`[{"texture":{"channels":[4]}}]`:    "numbered from 0 to 3",
		`[{"propertyTable":0}]`:             "property table 0, which is not there",
		`[{"nullFeatureId":"no"},{"a":[]}]`: "set 0 is left out",
	} {
		m := mustOpen(t, "a.glb", triangle().accessor("SCALAR", 5126, 3, pack(le, []float32{-1, 0.5, float32(math.NaN())}), "").glb(oneNode,
			`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"_FEATURE_ID_0":1},"extensions":{"EXT_mesh_features":{"featureIds":`+sets+`}}}]}]`))
		equal(t, sets, corners(t, m), triangleCorners)
		checkWarnings(t, m, "a.glb", want)
	}
}

// A column is a property of a table of three rows: its entry in the class, more for that in the table, its
// views, and each row's value.
type column struct {
	class, more            string
	values, arrays, string string
	want                   [3]string
}

func columns() []column {
	const scalar = `"type":"SCALAR","componentType":`
	return []column{
		{class: scalar + `"INT8"`, values: "\x80\x00\x7f", want: [3]string{"-128", "0", "127"}},
		{class: scalar + `"UINT64","noData":18446744073709551615`, values: pack(le, []uint64{math.MaxUint64, math.MaxUint64 - 1, 1}),
			want: [3]string{"", "18446744073709551614", "1"}},
		{class: scalar + `"FLOAT32","noData":-0.10,"default":7`, values: pack(le, []float32{0.1, -0.1, float32(math.Inf(1))}), want: [3]string{"0.1", "7", "null"}},
		{class: scalar + `"INT16","normalized":true,"offset":10,"scale":4,"noData":5.0`, more: `,"scale":2`, values: pack(le, []int16{-32768, 32767, 5}),
			want: [3]string{"8", "12", ""}},
		{class: `"type":"VEC2","componentType":"UINT8","normalized":true,"scale":[1,10],"noData":[1, 2]`, values: "\xff\x33\x01\x02\x00\xff",
			want: [3]string{"[1,2]", "", "[0,10]"}},
		{class: `"type":"MAT2","componentType":"INT32"`, values: pack(le, []int32{1, 2, 3, -4}, [8]int32{}), want: [3]string{"[1,2,3,-4]", "[0,0,0,0]", "[0,0,0,0]"}},
		{class: `"type":"VEC2","componentType":"FLOAT64","array":true,"count":2,"offset":[[0,0],[10,20]]`, values: pack(le, []float64{1, 2, 3, 4.5}, [8]float64{}),
			want: [3]string{"[[1,2],[13,24.5]]", "[[0,0],[10,20]]", "[[0,0],[10,20]]"}},
		{class: `"type":"VEC2","componentType":"UINT16","array":true`, more: `,"arrayOffsetType":"UINT8"`, values: pack(le, []uint16{1, 2, 3, 4, 5, 6}),
			arrays: "\x00\x01\x01\x03", want: [3]string{"[[1,2]]", "[]", "[[3,4],[5,6]]"}},
		{class: `"type":"BOOLEAN"`, values: "\x05", want: [3]string{"true", "false", "true"}},
		{class: `"type":"BOOLEAN","array":true,"count":3`, values: "\x0e\x01", want: [3]string{"[false,true,true]", "[true,false,false]", "[false,false,true]"}},
		{class: `"type":"STRING","noData":"","default":"unnamed"`, values: "Tür <\x1b\"\u009b\xff", string: pack(le, []uint32{0, 6, 6, 11}),
			want: [3]string{`"Tür <"`, `"unnamed"`, `"\u001b\"\u009b` + "\ufffd\""}},
		{class: `"type":"STRING","array":true`, more: `,"stringOffsetType":"UINT64"`, values: "abcd", arrays: pack(le, []uint32{0, 2, 2, 3}),
			string: pack(le, []uint64{0, 1, 3, 4}), want: [3]string{`["a","bc"]`, "[]", `["d"]`}},
		{class: `"type":"ENUM","enumType":"tree","noData":"unknown"`, values: pack(le, []uint16{300, 0, 9}), want: [3]string{`"oak"`, "", "9"}},
		{class: `"type":"ENUM","enumType":"sign","array":true,"count":2`, values: "\xff\x01\x01\x01\xff\xff", want: [3]string{`["-","+"]`, `["+","+"]`, `["-","-"]`}},
		{class: `"type":"STRING","default":"always"`, want: [3]string{`"always"`, `"always"`, `"always"`}},
	}
}

// tableFiles returns a triangle whose vertices are the rows of a table, and its schema, which is in the model
// unless it is to be a side file. The properties are named a, b, and so on.
func tableFiles(columns []column, sideFile bool) (model, schema string) {
	a := triangle()
	var class, stored []string
	for i, c := range columns {
		class = append(class, fmt.Sprintf(`"%c":{%s}`, 'a'+i, c.class))
		if c.values != "" {
			stored = append(stored, fmt.Sprintf(`"%c":{"values":%d,"arrayOffsets":%d,"stringOffsets":%d%s}`,
				'a'+i, a.view(c.values, ""), a.view(c.arrays, ""), a.view(c.string, ""), c.more))
		}
	}
	schema = `{"classes":{"thing":{"properties":{` + strings.Join(class, ",") + `}}},"enums":{
		"tree":{"values":[{"name":"unknown","value":0},{"name":"oak","value":300}]},
		"sign":{"valueType":"INT8","values":[{"name":"-","value":-1},{"name":"+","value":1}]}}}`
	member := `"schema":` + schema
	if sideFile {
		member = `"schemaUri":"schema.json"`
	}
	return a.glb(oneNode, `"meshes":[{"primitives":[{"attributes":{"POSITION":0},"extensions":{"EXT_mesh_features":{"featureIds":[{"propertyTable":0}]}}}]}]`,
		`"extensions":{"EXT_structural_metadata":{`+member+`,"propertyTables":[{"class":"thing","count":3,"properties":{`+strings.Join(stored, ",")+`}}]}}`), schema
}

func tableAsset() string {
	model, _ := tableFiles(columns(), false)
	return model
}

func TestPropertiesOfEveryType(t *testing.T) {
	for _, sideFile := range []bool{false, true} {
		model, schema := tableFiles(columns(), sideFile)
		m, err := load.FS(folder("a.glb", model, "schema.json", "\ufeff"+schema), "a.glb", load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		checkWarnings(t, m, "a.glb")
		key := firstPart(t, m).FeatureIDs[0].Key
		for row := range 3 {
			var want []string
			for i, c := range columns() {
				if c.want[row] != "" {
					want = append(want, fmt.Sprintf(`"%c":%s`, 'a'+i, c.want[row]))
				}
			}
			equal(t, "row", string(m.Properties(scene.FeatureID{ID: row, Key: key})), "{"+strings.Join(want, ",")+"}")
		}
		for _, id := range []scene.FeatureID{{ID: 3, Key: key}, {ID: -1, Key: key}, {}, {Key: key + 1}} {
			equal(t, "no row", m.Properties(id), nil)
		}
	}
}

func TestAFaultyPropertyCostsOnlyItself(t *testing.T) {
	for want, c := range map[string]column{
		"need 6 bytes, and have 2":      {class: `"type":"SCALAR","componentType":"INT16"`, values: "ab"},
		"offset 2 is 1, after 2":        {class: `"type":"STRING"`, values: "abc", string: pack(le, []uint32{0, 2, 1, 3})},
		"there are 1, and must be 4":    {class: `"type":"BOOLEAN","array":true`, values: "a", arrays: "abcd"},
		`no enum "bird"`:                {class: `"type":"ENUM","enumType":"bird"`, values: "abcdef"},
		`unknown component type "HALF"`: {class: `"type":"SCALAR","componentType":"HALF"`, values: "abcdef"},
		"a number for each component":   {class: `"type":"SCALAR","componentType":"INT8","normalized":true,"scale":[1,2]`, values: "abc"},
	} {
		model, _ := tableFiles([]column{c, columns()[0]}, false)
		m := mustOpen(t, "a.glb", model)
		checkWarnings(t, m, "a.glb", want)
		equal(t, want, string(m.Properties(scene.FeatureID{Key: 1})), `{"b":-128}`)
	}
	checkWarnings(t, mustOpen(t, "a.glb", strings.Replace(tableAsset(), `"count":3,"prop`, `"count":1,"prop`, 1)), "a.glb", "no row in property table 0 (2 of this kind)")
	model, _ := tableFiles(columns(), true)
	checkWarnings(t, mustOpen(t, "a.glb", model), "a.glb", "schema.json", "property table 0, which is not there")
}
