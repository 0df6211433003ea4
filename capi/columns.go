package main

// #include "bridge.h"
import "C"

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

//export go_result_columns
func go_result_columns(h handle, first, rows C.size_t, columns *C.const_columns, count *C.size_t) C.vkpick_code {
	return call(func() error {
		count = cleared(count)
		r, c := get[*result](h), columnsOf(columns, rows)
		answer, err := r.poll()
		if err != nil {
			return err
		}
		written, err := answer.ReadColumns(bounded(first, "first"), &c)
		toNodeHandles(c.Nodes[:min(written, len(c.Nodes))], r.scene)
		*count = C.size_t(written)
		return err
	})
}

//export go_result_columns_by_point
func go_result_columns_by_point(
	h handle, first, rows C.size_t, columns *C.const_columns, hits *C.size_t,
) C.vkpick_code {
	return call(func() error {
		hits = cleared(hits)
		r, c := get[*result](h), columnsOf(columns, rows)
		answer, err := r.poll()
		if err != nil {
			return err
		}
		found, err := answer.ReadColumnsByPoint(bounded(first, "first"), &c)
		toNodeHandles(c.Nodes, r.scene)
		*hits = C.size_t(found)
		return err
	})
}

//export go_result_slice
func go_result_slice(h handle, first, count C.size_t, out *handle) C.vkpick_code {
	return call(func() error {
		made, r := newHandleOut[*result](out), get[*result](h)
		from := bounded(first, "first")
		answer, err := r.poll()
		return made.set(&result{scene: r.scene, answer: answer.Slice(from, from+bounded(count, "count"))}, err)
	})
}

// toNodeHandles turns the IDs of a scene's nodes into their handles. 0 stays.
func toNodeHandles(ids []uint64, in handle) {
	for i, id := range ids {
		if id != 0 {
			ids[i] += uint64(in)
		}
	}
}

func columnsOf(p *C.const_columns, rows C.size_t) renderer.Columns {
	c, n := read(p, "columns"), bounded(rows, "rows")
	return renderer.Columns{
		Objects:        column[int32](c.objects, n),
		Nodes:          column[uint64](c.nodes, n),
		Keys:           column[uint64](c.keys, n),
		Instances:      column[int32](c.instances, n),
		Kinds:          column[scene.Kind](c.kinds, n),
		Parts:          column[int32](c.parts, n),
		Indices:        column[int64](c.indices, n),
		Points:         column[int32](c.points, n),
		Pixels:         column[uint32](c.pixels, n),
		FeatureIDs:     column[int64](c.feature_ids, n),
		Vertices:       column[[3]int64](c.vertices, n),
		Distances:      column[float64](c.distances, n),
		Positions:      column[mgl64.Vec3](c.positions, n),
		Normals:        column[mgl64.Vec3](c.normals, n),
		Barycentrics:   column[mgl64.Vec3](c.barycentrics, n),
		UVs:            column[mgl64.Vec2](c.uvs, n),
		OtherObjects:   column[int32](c.other_objects, n),
		OtherPositions: column[mgl64.Vec3](c.other_positions, n),
		Relations:      column[renderer.Relation](c.relations, n),
	}
}
