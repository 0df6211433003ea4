package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A move is the arguments of vkpick_node_set_transforms, as Go takes them. An engine moves its nodes in every frame, so
// the memory is used again.
type move struct {
	ids       []uint64
	nodes     []*scene.Node
	converted []mgl64.Mat4
}

var moves = sync.Pool{New: func() any { return new(move) }}

//export go_node_set_transforms
func go_node_set_transforms(nodes *C.const_node, transforms *C.const_matrices) C.vkpick_code {
	return call(func() error {
		m := moves.Get().(*move)
		defer moves.Put(m)
		matrices := matricesOf(transforms, &m.converted, "transforms")
		handles := array[handle](nodes, C.size_t(len(matrices)), 0, "nodes")
		if len(handles) == 0 || m.inOneEdit(handles, matrices) {
			return nil
		}
		for i, h := range handles { // they are of several scenes, or one of them will fail
			if err := recovering(func() error { return asInvalid(getNode(h).SetTransform(matrices[i])) }); err != nil {
				return fmt.Errorf("nodes[%d]: %w", i, err)
			}
		}
		return nil
	})
}

// inOneEdit moves all the nodes or none, and reports which.
func (m *move) inOneEdit(handles []handle, matrices []mgl64.Mat4) bool {
	in := sceneOf(handles[0])
	s, ok := lookUp(in).(*scene.Scene)
	if !ok {
		return false
	}
	m.ids = m.ids[:0]
	for _, h := range handles {
		if h == in {
			h = nodeHandle(in, s.Root())
		}
		m.ids = append(m.ids, uint64(h-in)) // no node has the ID that another scene's handle gives
	}
	m.nodes = s.AppendNodes(m.nodes[:0], m.ids)
	defer clear(m.nodes)
	return s.SetTransforms(m.nodes, matrices) == nil
}

//export go_node_transform
func go_node_transform(node handle, matrix *C.double) C.vkpick_code {
	return call(func() error {
		*as[mgl64.Mat4](need(matrix, "matrix")) = getNode(node).Transform()
		return nil
	})
}

//export go_scene_transform
func go_scene_transform(s handle, path *C.const_char, view handle, matrix *C.double) C.vkpick_code {
	return call(func() (err error) {
		out := as[mgl64.Mat4](need(matrix, "matrix"))
		*out, err = getPath(s, path).TransformIn(worldOf(s, view).View)
		return asInvalid(err)
	})
}

// instancesOf returns nil for a node that is not instanced, which differs from one with no instances.
func instancesOf(p *C.const_matrices) []mgl64.Mat4 {
	if p == nil {
		return nil
	}
	return matricesOf(p, new([]mgl64.Mat4), "instances")
}

// matricesOf returns the caller's own array if that is of packed doubles, and otherwise converts it in scratch. It
// never returns nil.
func matricesOf(p *C.const_matrices, scratch *[]mgl64.Mat4, name string) []mgl64.Mat4 {
	m := read(p, name)
	switch {
	case m.doubles != nil && m.floats != nil:
		panic(invalid("%s: it has both floats and doubles", name))
	case m.count == 0:
		return []mgl64.Mat4{}
	case m.doubles != nil:
		return stridedAt[mgl64.Mat4](m.doubles, m.count, m.stride, name).packed(scratch)
	}
	floats := stridedAt[mgl32.Mat4](m.floats, m.count, m.stride, name)
	*scratch = slices.Grow((*scratch)[:0], floats.count)[:floats.count]
	for i := range *scratch {
		from, to := floats.at(i), &(*scratch)[i]
		for j := 0; j < len(to); j += 4 {
			to[j], to[j+1], to[j+2], to[j+3] = float64(from[j]), float64(from[j+1]), float64(from[j+2]), float64(from[j+3])
		}
	}
	return *scratch
}
