package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// The component types.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

// maxStride is ten times the largest that the format allows, which some exporters pass.
const maxStride = 2520

var (
	componentSizes = map[integer]int{typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeUint32: 4, typeFloat32: 4}
	typeWidths     = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

// An array is an accessor whose count elements are known to lie within data.
type array struct {
	data          []byte
	count, stride int
	width, size   int // components in an element, and bytes in a component
	component     integer
	normalized    bool
}

// accessor returns an accessor whose type is one of types.
func (r *reader) accessor(at ref, types ...string) (*array, error) {
	def, err := find(r.doc.Accessors, at, "accessor")
	if err != nil {
		return nil, err
	}
	if !slices.Contains(types, def.Type) {
		return nil, fmt.Errorf("accessor %v has type %s, and must be %s", at, draft.Quote(def.Type), types[0])
	}
	return cached(&r.arrays, at, func() (*array, error) {
		a, err := r.array(def.span, def.Count, typeWidths[def.Type])
		if err == nil && def.Sparse != nil {
			a, err = r.substitute(a, def.Sparse)
		}
		if err != nil {
			return nil, fmt.Errorf("accessor %v: %w", at, err)
		}
		a.normalized = def.Normalized
		return a, nil
	})
}

// array locates elements. With no buffer view they are zeros.
func (r *reader) array(s span, count integer, width int) (*array, error) {
	a := &array{count: int(count), width: width, size: componentSizes[s.ComponentType], component: s.ComponentType}
	if a.size == 0 {
		return nil, fmt.Errorf("unknown componentType %d", s.ComponentType)
	}
	element := integer(a.size * width)
	if !s.BufferView.given() {
		a.data = make([]byte, element)
		return a, r.spend(&r.geometryBytes, int64(count*element))
	}
	data, stride, err := r.view(s.BufferView)
	if err != nil {
		return nil, err
	}
	stride = cmp.Or(stride, element)
	if stride < element || stride > maxStride {
		return nil, fmt.Errorf("a byteStride of %d does not suit elements of %d bytes", stride, element)
	}
	if count == 0 {
		return a, nil
	}
	if end := s.ByteOffset + (count-1)*stride + element; end > integer(len(data)) {
		return nil, fmt.Errorf("its %d elements need %d bytes, but buffer view %v has %d",
			count, end, s.BufferView, len(data))
	}
	a.data, a.stride = data[s.ByteOffset:], int(stride)
	return a, nil
}

// substitute returns a copy of base with a sparse accessor's values in place.
func (r *reader) substitute(base *array, sparse *sparseDef) (*array, error) {
	indices, err := r.array(sparse.Indices, sparse.Count, 1)
	if err != nil {
		return nil, fmt.Errorf("sparse indices: %w", err)
	}
	places, err := r.integers(indices)
	if err != nil {
		return nil, fmt.Errorf("sparse indices: %w", err)
	}
	start := span{sparse.Values.BufferView, sparse.Values.ByteOffset, base.component}
	values, err := r.array(start, sparse.Count, base.width)
	if err != nil {
		return nil, fmt.Errorf("sparse values: %w", err)
	}
	a := *base
	a.stride = a.width * a.size
	if err := r.spend(&r.geometryBytes, int64(a.count)*int64(a.stride)); err != nil {
		return nil, err
	}
	a.data = make([]byte, a.count*a.stride)
	for i := range a.count {
		copy(a.element(i), base.element(i))
	}
	for i, place := range places {
		if int64(place) >= int64(a.count) {
			return nil, fmt.Errorf("sparse index %d is past its %d elements", place, a.count)
		}
		copy(a.element(int(place)), values.element(i))
	}
	return &a, nil
}

func (a *array) element(i int) []byte { return a.data[i*a.stride:][:a.width*a.size] }

// all returns the subset of every element.
func (a *array) all() draft.Subset { return draft.Subset{Count: a.count} }

// integers reads an array of indices.
func (r *reader) integers(a *array) ([]uint32, error) {
	if a.component == typeFloat32 {
		return nil, fmt.Errorf("componentType %d is not an integer", a.component)
	}
	if err := r.spend(&r.geometryBytes, 4*int64(a.count)); err != nil {
		return nil, err
	}
	out, data, stride := make([]uint32, a.count), a.data, a.stride
	for i := range out {
		switch a.size {
		case 4:
			out[i] = le.Uint32(data[i*stride:])
		case 2:
			out[i] = uint32(le.Uint16(data[i*stride:]))
		default:
			out[i] = uint32(data[i*stride])
		}
	}
	return out, nil
}

// number converts a component that is not a float.
func (a *array) number(b []byte) float32 {
	var x, most float32
	switch a.component {
	case typeInt8:
		x, most = float32(int8(b[0])), math.MaxInt8
	case typeUint8:
		x, most = float32(b[0]), math.MaxUint8
	case typeInt16:
		x, most = float32(int16(le.Uint16(b))), math.MaxInt16
	case typeUint16:
		x, most = float32(le.Uint16(b)), math.MaxUint16
	default:
		x, most = float32(le.Uint32(b)), math.MaxUint32
	}
	if a.normalized {
		return max(x/most, -1)
	}
	return x
}

// scalar returns an element that has one component, exactly as it is stored.
func (a *array) scalar(i int) float64 {
	switch b := a.element(i); a.component {
	case typeFloat32:
		return float64(math.Float32frombits(le.Uint32(b)))
	case typeUint32:
		return float64(le.Uint32(b))
	default:
		return float64((&array{component: a.component}).number(b))
	}
}

type vector interface {
	~[1]float32 | ~[2]float32 | ~[3]float32 | ~[4]float32 | ~[16]float32
}

// vectors reads a subset of an array that is no wider than V.
func vectors[V vector](r *reader, a *array, s draft.Subset) ([]V, error) {
	if err := r.spend(&r.geometryBytes, int64(s.Count)*int64(a.width)*4); err != nil {
		return nil, err
	}
	out := make([]V, s.Count)
	for i := range out {
		element := a.element(s.At(i))
		for c := range a.width {
			if a.component == typeFloat32 {
				out[i][c] = math.Float32frombits(le.Uint32(element[4*c:]))
			} else {
				out[i][c] = a.number(element[c*a.size:])
			}
		}
	}
	return out, nil
}
