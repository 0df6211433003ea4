package main

// #include "bridge.h"
import "C"

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene"
)

// vertexBufferOf returns nil unless a part's positions are lent.
func vertexBufferOf(p *C.const_part, f flags) *scene.VertexBuffer {
	if p.buffer == 0 {
		if p.buffer_format != 0 || p.buffer_scale != [3]C.float{} || f.has(C.VKPICK_PART_TRACKED) {
			panic(invalid("buffer_format, buffer_scale and VKPICK_PART_TRACKED need a buffer"))
		}
		return nil
	}
	if p.buffer_format > C.VKPICK_POSITION_UNORM10 {
		panic(invalid("buffer_format: %d is unknown", p.buffer_format))
	}
	format := scene.PositionFormat(p.buffer_format)
	packed, _ := format.Bytes()
	return &scene.VertexBuffer{
		Handle:  uint64(p.buffer),
		Offset:  int(p.buffer_offset),
		Stride:  cmp.Or(bounded(p.position_stride, "position_stride"), packed),
		Count:   bounded(p.vertex_count, "vertex_count"),
		Min:     *as[mgl32.Vec3](&p.buffer_min),
		Max:     *as[mgl32.Vec3](&p.buffer_max),
		Format:  format,
		Scale:   *as[mgl32.Vec3](&p.buffer_scale),
		Tracked: f.has(C.VKPICK_PART_TRACKED),
	}
}

// indexBufferOf returns nil unless a part's indices are lent.
func indexBufferOf(p *C.const_part, f flags) *scene.IndexBuffer {
	switch {
	case p.index_buffer == 0 && (p.base_vertex != 0 || f.has(C.VKPICK_PART_STRIP|C.VKPICK_PART_RESTART)):
		panic(invalid("base_vertex, VKPICK_PART_STRIP and VKPICK_PART_RESTART need an index_buffer"))
	case p.index_buffer == 0:
		return nil
	case p.indices != nil || f.has(C.VKPICK_PART_INDICES_64):
		panic(invalid("an index_buffer does not go with indices or VKPICK_PART_INDICES_64"))
	}
	b := &scene.IndexBuffer{
		Handle:     uint64(p.index_buffer),
		Offset:     int(p.index_buffer_offset),
		Count:      bounded(p.index_count, "index_count"),
		BaseVertex: int(p.base_vertex),
		Strip:      f.has(C.VKPICK_PART_STRIP),
		Restart:    f.has(C.VKPICK_PART_RESTART),
		Tracked:    f.has(C.VKPICK_PART_TRACKED),
	}
	if f.has(C.VKPICK_PART_INDICES_16) {
		b.Format = scene.Uint16
	}
	return b
}

// instanceBufferOf returns nil for NULL.
func instanceBufferOf(p *C.const_instance_buffer) *scene.InstanceBuffer {
	if p == nil {
		return nil
	}
	b := read(p, "instance_buffer")
	layout := enum[scene.MatrixLayout](b.layout, "layout")
	return &scene.InstanceBuffer{
		Handle:  uint64(b.buffer),
		Offset:  int(b.offset),
		Stride:  cmp.Or(bounded(b.stride, "stride"), layout.Bytes()),
		Count:   bounded(b.count, "count"),
		Layout:  layout,
		Min:     *as[mgl32.Vec3](&b.box_min),
		Max:     *as[mgl32.Vec3](&b.box_max),
		Tracked: flagsUpTo(C.VKPICK_INSTANCES_TRACKED, b.flags).has(C.VKPICK_INSTANCES_TRACKED),
	}
}

//export go_node_set_instance_buffer
func go_node_set_instance_buffer(node handle, instances *C.const_instance_buffer) C.vkpick_code {
	return call(func() error {
		return asInvalid(getNode(node).SetInstanceBuffer(*instanceBufferOf(need(instances, "instance_buffer"))))
	})
}

//export go_scene_buffer_changed
func go_scene_buffer_changed(s handle, buffer C.uint64_t) C.vkpick_code {
	return call(func() error {
		get[*scene.Scene](s).BufferChanged(uint64(buffer))
		return nil
	})
}
