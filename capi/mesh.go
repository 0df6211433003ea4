package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene"
)

//export vkpick_cutout_create
func vkpick_cutout_create(alpha *C.const_alpha, cutout *handle) C.vkpick_code {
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

//export vkpick_mesh_create
func vkpick_mesh_create(parts *C.const_part, count C.size_t, mesh *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*scene.Mesh](mesh)
		var all []scene.Part
		for _, p := range structsAt(parts, count, "parts").all() {
			all = append(all, partOf(&p))
		}
		return asInvalid(made.set(scene.NewMesh(all...)))
	})
}

//export vkpick_mesh_with_positions
func vkpick_mesh_with_positions(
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
	f := flagsUpTo(C.VKPICK_PART_INDICES_16, p.flags)
	part := scene.Part{
		Shape: enum[scene.Shape](p.shape, "shape"), Origin: vec3(&p.origin),
		Corners: array[uint32](p.corners, p.polygon_count, 0, "corners"),
		Material: scene.Material{
			OneSided: f.has(C.VKPICK_PART_ONE_SIDED), Translucent: f.has(C.VKPICK_PART_TRANSLUCENT),
			Cutout: optional[scene.Cutout](p.cutout), Width: float64(p.width),
		},
	}
	if f.has(C.VKPICK_PART_INDICES_16) {
		part.Indices = widened(array[uint16]((*byte)(p.indices), p.index_count, 0, "indices"))
	} else {
		part.Indices = array[uint32]((*byte)(p.indices), p.index_count, 0, "indices")
	}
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

func widened(short []uint16) []uint32 {
	if short == nil {
		return nil
	}
	indices := make([]uint32, len(short))
	for i, index := range short {
		indices[i] = uint32(index)
	}
	return indices
}
