package gltf

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/vkpick/vkpick/scene/load/internal/draco"
)

// adoptDraco points a primitive at its decoded stream. The stream's counts hold, not the
// accessors': encoding splits and drops vertices, and some exporters write the counts from before.
func (r *reader) adoptDraco(p dracoPrimitive) error {
	if p.stream.err != nil {
		return p.stream.err
	}
	if err := r.adoptDracoIndices(p); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		at, err := r.dracoAttribute(p, name)
		if err != nil && name == "POSITION" {
			return fmt.Errorf("POSITION: %w", err)
		}
		p.Attributes[name] = at
		if err != nil {
			r.in.Warn("%s: its attribute %.40q is left out: %v", p.place, name, err)
		}
	}
	for t := range p.Targets {
		if err := r.checkUncompressed(p, p.Targets[t].Position); err != nil {
			r.in.Warn("%s: morph target %d is left out: %v", p.place, t, err)
			p.Targets[t].Position = 0
		}
	}
	return nil
}

func (r *reader) adoptDracoIndices(p dracoPrimitive) error {
	s, mode := p.stream, integer(modeTriangles)
	if p.Mode != nil {
		mode = *p.Mode
	}
	switch {
	case mode == modePoints:
		p.Indices = 0
		return nil
	case s.mesh.Cloud:
		return fmt.Errorf("its Draco data is a point cloud, but its mode is %d", mode)
	case mode < modeTriangles || mode > modeTriangleFan:
		return fmt.Errorf("its Draco data holds triangles, but its mode is %d", mode)
	}
	if s.indices == nil {
		count := len(s.mesh.Indices)
		if err := r.spend(&r.geometryBytes, 4*int64(count)); err != nil {
			return err
		}
		s.indices = &array{data: make([]byte, 4*count), count: count, stride: 4, width: 1, size: 4, component: typeUint32}
		for i, index := range s.mesh.Indices {
			le.PutUint32(s.indices.data[4*i:], index)
		}
	}
	// A stream holds a list of triangles even where the primitive was a strip.
	p.Mode, p.Indices = nil, r.fillAccessor(p.Indices, s.indices)
	return nil
}

// dracoAttribute returns the accessor that holds an attribute, or none with an error.
func (r *reader) dracoAttribute(p dracoPrimitive, name string) (ref, error) {
	at := p.Attributes[name]
	if !at.given() {
		return 0, nil
	}
	def, err := find(r.doc.Accessors, at, "accessor")
	if err != nil {
		return 0, err
	}
	id := p.Extensions.Draco.Attributes[name]
	if !id.given() {
		if !def.BufferView.given() && def.Sparse == nil {
			return 0, errors.New("it is neither in the Draco data nor in a buffer view")
		}
		if err := r.checkUncompressed(p, at); err != nil {
			return 0, err
		}
		return at, nil
	}
	if p.stream.wanted[id] == nil {
		return 0, fmt.Errorf("the Draco data has no attribute %v", id)
	}
	a, err := r.dracoArray(p.stream.wanted[id], p.stream.mesh.Points, def)
	if err == nil && def.Sparse != nil {
		a, err = r.substitute(a, def.Sparse)
	}
	if err != nil {
		return 0, err
	}
	return r.fillAccessor(at, a), nil
}

// checkUncompressed checks that an uncompressed accessor has as many elements as the stream has vertices.
func (r *reader) checkUncompressed(p dracoPrimitive, at ref) error {
	if def, err := find(r.doc.Accessors, at, "accessor"); err == nil && def.Count != integer(p.stream.mesh.Points) {
		return fmt.Errorf("accessor %v has %d elements, but the Draco data has %d vertices",
			at, def.Count, p.stream.mesh.Points)
	}
	return nil
}

// dracoTypes holds Draco's name for each component type.
var dracoTypes = map[integer]draco.Type{
	typeInt8: draco.Int8, typeUint8: draco.Uint8, typeInt16: draco.Int16, typeUint16: draco.Uint16,
	typeUint32: draco.Uint32, typeFloat32: draco.Float32,
}

// dracoArray returns an attribute in the component type of its accessor.
func (r *reader) dracoArray(from *draco.Attribute, count int, def *accessorDef) (*array, error) {
	to, size := dracoTypes[def.ComponentType], componentSizes[def.ComponentType]
	if size == 0 {
		return nil, fmt.Errorf("unknown componentType %d", def.ComponentType)
	}
	if from.Components > 4 {
		return nil, fmt.Errorf("it has %d components in the Draco data", from.Components)
	}
	a := &array{
		data: from.Data, count: count, stride: size * from.Components, width: from.Components, size: size,
		component: def.ComponentType, normalized: def.Normalized,
	}
	if from.Type == to {
		return a, nil
	}
	if err := r.spend(&r.geometryBytes, int64(count)*int64(a.stride)); err != nil {
		return nil, err
	}
	scale, least := 1.0, 0.0
	if from.Normalized && (def.Normalized || to == draco.Float32) {
		scale = to.Largest() / from.Type.Largest()
	}
	if to == draco.Int8 || to == draco.Int16 {
		least = -to.Largest() - 1
	}
	a.data = make([]byte, count*a.stride)
	for i := range count * a.width {
		x := from.At(i) * scale
		bits := math.Float32bits(float32(x))
		if to != draco.Float32 {
			x = math.Round(x)
			if !(x >= least && x <= to.Largest()) {
				return nil, fmt.Errorf("the Draco data has the value %g, which does not fit componentType %d", x, def.ComponentType)
			}
			bits = uint32(int64(x))
		}
		for b := range size {
			a.data[i*size+b] = byte(bits >> (8 * b))
		}
	}
	return a, nil
}

// fillAccessor stores an array in an accessor, and returns the accessor. It makes a new one if there is none, or if
// another primitive may need the old one's data.
func (r *reader) fillAccessor(at ref, a *array) ref {
	if def, err := find(r.doc.Accessors, at, "accessor"); err != nil || def.BufferView.given() || r.arrays[at] != nil {
		fresh := accessorDef{span: span{ComponentType: a.component}, Normalized: a.normalized}
		r.doc.Accessors = append(r.doc.Accessors, fresh)
		at = ref(len(r.doc.Accessors))
	}
	def := &r.doc.Accessors[at.index()]
	def.Count, def.Type = integer(a.count), [...]string{1: "SCALAR", "VEC2", "VEC3", "VEC4"}[a.width]
	if r.arrays == nil {
		r.arrays = map[ref]*array{}
	}
	r.arrays[at] = a
	return at
}
