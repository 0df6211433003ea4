package gltf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
)

// A document holds what is read of the JSON. Lists that do not shape geometry stay raw until
// they are needed, so that a fault in one is only a warning.
type document struct {
	Asset                      struct{ Version json.RawMessage }
	ExtensionsRequired         []string
	ExtensionsUsed, Extensions json.RawMessage
	Animations                 json.RawMessage
	Scene                      ref
	Scenes                     []sceneDef
	Nodes                      []nodeDef
	Meshes                     []meshDef
	Skins                      []skinDef
	Accessors                  []accessorDef
	BufferViews                []viewDef
	Buffers                    []bufferDef

	Materials, Textures, Images, Samplers, Cameras []json.RawMessage
}

type sceneDef struct {
	Name  string
	Nodes []ref
}

type nodeDef struct {
	Name               string
	Children           []ref
	Mesh, Skin, Camera ref

	Matrix, Translation, Rotation, Scale, Weights numbers

	Extras     json.RawMessage
	Extensions struct {
		Instancing *struct{ Attributes map[string]ref } `json:"EXT_mesh_gpu_instancing"`
		Visibility *struct{ Visible *bool }             `json:"KHR_node_visibility"`

		Selectability json.RawMessage `json:"KHR_node_selectability"`
		FeatureIDs    json.RawMessage `json:"EXT_instance_features"`
	}
}

type meshDef struct {
	Name       string
	Primitives []primitiveDef
	Weights    numbers
}

type primitiveDef struct {
	Attributes        map[string]ref
	Indices, Material ref
	Mode              *integer
	Targets           []struct{ Position ref }
	Extensions        struct {
		Draco      *dracoDef       `json:"KHR_draco_mesh_compression"`
		Splats     *splatDef       `json:"KHR_gaussian_splatting"`
		FeatureIDs json.RawMessage `json:"EXT_mesh_features"`
	}
}

type skinDef struct {
	Joints              []ref
	InverseBindMatrices ref
}

// A span is where an accessor's elements start.
type span struct {
	BufferView    ref
	ByteOffset    integer
	ComponentType integer
}

type accessorDef struct {
	span
	Count      integer
	Type       string
	Normalized bool
	Sparse     *sparseDef
}

type sparseDef struct {
	Count           integer
	Indices, Values span
}

// An extent is a range of a buffer.
type extent struct {
	Buffer                             ref
	ByteOffset, ByteLength, ByteStride integer
}

type viewDef struct {
	extent
	Extensions struct {
		EXT *meshoptDef `json:"EXT_meshopt_compression"`
		KHR *meshoptDef `json:"KHR_meshopt_compression"`
	}
}

type meshoptDef struct {
	extent
	Count        integer
	Mode, Filter string
}

type bufferDef struct {
	URI string
}

// An integer is a whole number from 0 to maxInteger. JSON may spell one as 2.0 or 2e3.
type integer int64

// maxInteger is beyond any file, and small enough that a count times a stride cannot overflow.
const maxInteger = 1 << 48

func (w *integer) UnmarshalJSON(b []byte) error {
	x, err := strconv.ParseFloat(string(b), 64)
	if string(b) != "null" && (err != nil || x < 0 || x > maxInteger || x != math.Trunc(x)) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.24s", b), Type: reflect.TypeFor[integer]()}
	}
	*w = integer(x)
	return nil
}

// numbers is a list with no null in it. JavaScript writes NaN as null, which must not pass for 0.
type numbers []float64

func (n *numbers) UnmarshalJSON(b []byte) error {
	if b[0] == '[' && bytes.Contains(b, []byte("null")) {
		return &json.UnmarshalTypeError{Value: "null", Type: reflect.TypeFor[float64]()}
	}
	return json.Unmarshal(b, (*[]float64)(n))
}

// A ref is an optional index into one of the document's lists. It holds one more than the
// index, so that zero is absence. Some exporters write absence as null or -1.
type ref int64

func (r *ref) UnmarshalJSON(b []byte) error {
	if string(b) == "null" || string(b) == "-1" {
		return nil
	}
	var w integer
	err := w.UnmarshalJSON(b)
	*r = ref(w + 1)
	return err
}

func (r ref) given() bool    { return r != 0 }
func (r ref) index() int     { return int(r - 1) }
func (r ref) String() string { return strconv.FormatInt(int64(r-1), 10) }

// find returns the item of a list that r refers to. Noun names the item in errors.
func find[T any](list []T, r ref, noun string) (*T, error) {
	switch {
	case !r.given():
		return nil, fmt.Errorf("it names no %s", noun)
	case int64(r) > int64(len(list)):
		return nil, fmt.Errorf("there is no %s %v among %d", noun, r, len(list))
	}
	return &list[r.index()], nil
}

// decode is find for a list that was left raw.
func decode[T any](list []json.RawMessage, r ref, noun string) (*T, error) {
	raw, err := find(list, r, noun)
	if err != nil {
		return nil, err
	}
	item := new(T)
	if err := unmarshal(*raw, item); err != nil {
		return item, fmt.Errorf("%s %v: %w", noun, r, err)
	}
	return item, nil
}
