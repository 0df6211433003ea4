package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene"
)

//export go_cutout_create
func go_cutout_create(alpha *C.const_alpha, cutout *handle) C.vkpick_code {
	return call(func() error {
		made, a := newHandleOut[*scene.Cutout](cutout), read(alpha, "alpha")
		wrapU, wrapV := enum[scene.Wrap](a.wrap_u, "wrap_u"), enum[scene.Wrap](a.wrap_v, "wrap_v")
		img := &image.Alpha{
			Pix:    array[uint8](a.texels, C.size_t(a.width)*C.size_t(a.height), a.stride, "texels"),
			Stride: int(a.width), Rect: image.Rect(0, 0, int(a.width), int(a.height)),
		}
		return asInvalid(made.set(scene.NewCutout(img, float64(a.cutoff), wrapU, wrapV)))
	})
}

//export go_mesh_create
func go_mesh_create(parts *C.const_part, count C.size_t, mesh *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*scene.Mesh](mesh)
		var all []scene.Part
		for _, p := range structsAt(parts, count, "parts").all() {
			all = append(all, partOf(&p))
		}
		return asInvalid(made.set(scene.NewMesh(all...)))
	})
}

//export go_mesh_with_positions
func go_mesh_with_positions(
	mesh handle, part C.size_t, positions *C.const_float, count, stride C.size_t, moved *handle,
) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*scene.Mesh](moved)
		m := get[*scene.Mesh](mesh)
		index := bounded(part, "part")
		vertices := array[mgl32.Vec3](positions, count, stride, "positions")
		return asInvalid(made.set(m.WithPositions(index, vertices)))
	})
}

func partOf(p *C.const_part) scene.Part {
	f := flagsUpTo(C.VKPICK_PART_INDICES_64, p.flags)
	part := scene.Part{
		Shape: enum[scene.Shape](p.shape, "shape"), Origin: vec3(&p.origin),
		Corners: array[uint32](p.corners, p.polygon_count, 0, "corners"),
		Material: scene.Material{
			OneSided: f.has(C.VKPICK_PART_ONE_SIDED), Translucent: f.has(C.VKPICK_PART_TRANSLUCENT),
			Cutout: optional[scene.Cutout](p.cutout), Width: float64(p.width),
		},
	}
	part.Indices = indicesOf(p, f)
	if p.uvs != nil {
		part.UVs = array[mgl32.Vec2](p.uvs, p.vertex_count, p.uv_stride, "uvs")
	}
	if p.feature_ids != nil {
		ids := array[uint32](p.feature_ids, p.vertex_count, 0, "feature_ids")
		part.FeatureIDs = []scene.FeatureIDSet{{Label: C.GoString(p.feature_label), IDs: ids}}
	}
	if p.buffer == 0 || p.positions != nil {
		part.Positions = array[mgl32.Vec3](p.positions, p.vertex_count, p.position_stride, "positions")
	}
	if p.buffer != 0 {
		part.Buffer = &scene.VertexBuffer{
			Handle: uint64(p.buffer),
			Offset: int(p.buffer_offset),
			Stride: cmp.Or(bounded(p.position_stride, "position_stride"), 3*C.sizeof_float),
			Count:  bounded(p.vertex_count, "vertex_count"),
			Min:    *as[mgl32.Vec3](&p.buffer_min),
			Max:    *as[mgl32.Vec3](&p.buffer_max),
		}
	}
	return part
}

func indicesOf(p *C.const_part, f flags) []uint32 {
	first := (*byte)(p.indices)
	switch {
	case f.has(C.VKPICK_PART_INDICES_16) && f.has(C.VKPICK_PART_INDICES_64):
		panic(invalid("flags: it has both VKPICK_PART_INDICES_16 and VKPICK_PART_INDICES_64"))
	case f.has(C.VKPICK_PART_INDICES_16):
		return as32Bits(array[uint16](first, p.index_count, 0, "indices"))
	case f.has(C.VKPICK_PART_INDICES_64):
		return as32Bits(array[int64](first, p.index_count, 0, "indices"))
	}
	return array[uint32](first, p.index_count, 0, "indices")
}

func as32Bits[T uint16 | int64](given []T) []uint32 {
	if given == nil {
		return nil
	}
	indices := make([]uint32, len(given))
	for i, index := range given {
		indices[i] = uint32(index)
		if T(indices[i]) != index {
			panic(invalid("indices[%d] is %d, which is no vertex", i, index))
		}
	}
	return indices
}
