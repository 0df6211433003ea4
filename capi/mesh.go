package main

// #include "bridge.h"
import "C"

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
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
	f := flagsUpTo(C.VKPICK_PART_TRACKED, p.flags)
	part := scene.Part{
		Shape: enum[scene.Shape](p.shape, "shape"), Origin: vec3(&p.origin),
		Corners: array[uint32](p.corners, p.polygon_count, 0, "corners"),
		Material: scene.Material{
			OneSided: f.has(C.VKPICK_PART_ONE_SIDED), Translucent: f.has(C.VKPICK_PART_TRANSLUCENT),
			Cutout: optional[scene.Cutout](p.cutout), Width: float64(p.width),
			AlphaCutoff: float64(p.alpha_cutoff),
		},
	}
	part.Buffer, part.IndexBuffer = vertexBufferOf(p, f), indexBufferOf(p, f)
	if part.IndexBuffer == nil {
		part.Indices = indicesOf(p, f)
	}
	if p.uvs != nil {
		part.UVs = array[mgl32.Vec2](p.uvs, p.vertex_count, p.uv_stride, "uvs")
	}
	if p.feature_ids != nil {
		ids := array[uint32](p.feature_ids, p.vertex_count, 0, "feature_ids")
		part.FeatureIDs = []scene.FeatureIDSet{{Label: C.GoString(p.feature_label), IDs: ids}}
	}
	setPositions(&part, p)
	setSizes(&part, p)
	setDeformation(&part, p)
	return part
}

func setPositions(part *scene.Part, p *C.const_part) {
	if p.double_positions == nil {
		if p.buffer == 0 || p.positions != nil {
			part.Positions = array[mgl32.Vec3](p.positions, p.vertex_count, p.position_stride, "positions")
		}
		return
	}
	if p.positions != nil {
		panic(invalid("both positions and double_positions are set: choose one"))
	}
	precise := array[mgl64.Vec3](p.double_positions, p.vertex_count, p.position_stride, "double_positions")
	positions, origin, err := load.Narrow(precise)
	if err != nil {
		panic(invalid("double_positions: %w", err))
	}
	part.Positions, part.Origin = positions, part.Origin.Add(origin)
}

// setSizes sets what balls and splats have.
func setSizes(part *scene.Part, p *C.const_part) {
	part.Radii = array[float32](p.radii, p.radius_count, 0, "radii")
	part.Scales = array[mgl32.Vec3](p.scales, p.scale_count, 0, "scales")
	part.Opacities = array[float32](p.opacities, p.opacity_count, 0, "opacities")
	rotations := array[mgl32.Vec4](p.rotations, p.rotation_count, 0, "rotations")
	part.Rotations = slices.Grow(part.Rotations, len(rotations))
	for _, r := range rotations {
		part.Rotations = append(part.Rotations, mgl32.Quat{W: r[3], V: r.Vec3()})
	}
}

// setDeformation sets a part's joints and morph targets.
func setDeformation(part *scene.Part, p *C.const_part) {
	joints := C.size_t(bounded(p.joints_per_vertex, "joints_per_vertex") * bounded(p.vertex_count, "vertex_count"))
	if p.joints != nil && p.joints_per_vertex == 0 {
		panic(invalid("it has joints, and joints_per_vertex is 0"))
	}
	part.Joints = array[uint16](p.joints, joints, 0, "joints")
	part.JointWeights = array[float32](p.joint_weights, joints, 0, "joint_weights")
	for _, moves := range array[*C.float](p.morphs, p.morph_count, 0, "morphs") {
		part.Morphs = append(part.Morphs, column[mgl32.Vec3](moves, int(p.vertex_count)))
	}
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
