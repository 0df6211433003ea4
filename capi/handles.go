package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"io"
	"sync"

	"github.com/vkpick/vkpick/internal/model/reclaim"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

type handle = C.vkpick_handle

// A handle is a serial number, which starts high so that no key or index passes for one. A scene's handle has the top
// bit set and its low bits clear, and a node's is that plus the node's ID. So nodes need no entry in the table, and a
// hit can name its node without making something to release.
const (
	firstHandle handle = 1 << 62
	firstScene  handle = 1 << 63
	nodeIDs     handle = 1 << 36
)

var table = struct {
	sync.RWMutex
	objects         map[handle]any
	next, nextScene handle
}{objects: map[handle]any{}, next: firstHandle, nextScene: firstScene}

// register returns a new handle.
func register(object any) handle {
	table.Lock()
	defer table.Unlock()
	next, step := &table.next, handle(1)
	if _, ok := object.(*scene.Scene); ok {
		next, step = &table.nextScene, nodeIDs
	}
	h := *next
	if h == 0 {
		panic(codedError{fmt.Errorf("a process can make %d scenes", firstScene/nodeIDs), C.VKPICK_ERROR_FAILED})
	}
	*next += step
	table.objects[h] = object
	return h
}

// A handleOut is the output parameter in which a call returns a new handle.
type handleOut[T any] struct{ out *handle }

// newHandleOut clears an output parameter, so that it is 0 if the call fails.
func newHandleOut[T any](out *handle) handleOut[T] {
	if out == nil {
		panic(invalid("the place for %s is NULL", kindOf(*new(T))))
	}
	*out = 0
	return handleOut[T]{out}
}

// set takes the results of a Go constructor, and registers the object unless there is an error.
func (m handleOut[T]) set(object T, err error) error {
	if err == nil {
		*m.out = register(object)
	}
	return err
}

func kindOf(object any) string {
	switch object.(type) {
	case *scene.Cutout:
		return "a cutout"
	case *scene.Mesh:
		return "a mesh"
	case *scene.Scene:
		return "a scene"
	case scene.View:
		return "a view"
	case *set:
		return "a set"
	case model:
		return "a model"
	case *scene.Clip:
		return "a clip"
	case *scene.Rig:
		return "a rig"
	case *feature:
		return "a feature"
	case *sections:
		return "a list of sections"
	case *legend:
		return "a legend"
	case *pickpass.Reducer:
		return "a reducer"
	case *reduction:
		return "a reduction"
	case inScene[*renderer.Renderer]:
		return "a renderer"
	case inScene[*renderer.Frame]:
		return "a frame"
	case *result:
		return "a result"
	}
	return "a node"
}

// inScene is an object with the handle of its scene, which is needed to make the node handles of its hits.
type inScene[T any] struct {
	object T
	scene  handle
}

func isNode(h handle) bool { return h >= firstScene && h%nodeIDs != 0 }

func lookUp(h handle) any {
	table.RLock()
	defer table.RUnlock()
	return table.objects[h]
}

// wrongHandle returns the error for a handle that is not of the kind that a call needs.
func wrongHandle(want string, h handle) codedError {
	is := "released, or was never made"
	switch object := lookUp(h); {
	case h == 0:
		is = "empty"
	case object != nil || findNode(h) != nil:
		is = kindOf(object)
	case isNode(h):
		is = "a node that was removed, or whose scene was released"
	}
	return codedError{fmt.Errorf("%s is needed, and handle %#x is %s", want, h, is), C.VKPICK_ERROR_HANDLE}
}

// get returns the object of a handle.
func get[T any](h handle) T {
	object, ok := lookUp(h).(T)
	if !ok {
		panic(wrongHandle(kindOf(object), h))
	}
	return object
}

// optional is get, with nil for the handle 0.
func optional[T any](h handle) *T {
	if h == 0 {
		return nil
	}
	return get[*T](h)
}

func sceneOf(node handle) handle { return node - node%nodeIDs }

func findNode(h handle) *scene.Node {
	s, ok := lookUp(sceneOf(h)).(*scene.Scene)
	switch {
	case !ok:
		return nil
	case isNode(h):
		return s.Node(uint64(h % nodeIDs))
	}
	return s.Root()
}

func getNode(h handle) *scene.Node {
	n := findNode(h)
	if n == nil {
		panic(wrongHandle("a node", h))
	}
	return n
}

// nodeHandle returns the handle of n, given the handle of its scene or of any node in that scene.
func nodeHandle(in handle, n *scene.Node) handle { return sceneOf(in) + handle(n.ID()) }

func getNodes(first *C.const_node, count C.size_t, name string) (nodes []*scene.Node) {
	for _, h := range array[handle](first, count, 0, name) {
		nodes = append(nodes, getNode(h))
	}
	return nodes
}

// A nodesOut is a listOut of nodes.
type nodesOut struct{ listOut[handle] }

func newNodesOut(first *handle, capacity C.size_t, count *C.size_t) nodesOut {
	return nodesOut{newListOut[handle](first, capacity, count, "nodes")}
}

func (out nodesOut) set(in handle, nodes []*scene.Node) {
	handles := make([]handle, len(nodes))
	for i, n := range nodes {
		handles[i] = nodeHandle(in, n)
	}
	out.listOut.set(handles)
}

func unregister(h handle) any {
	table.Lock()
	defer table.Unlock()
	object := table.objects[h]
	delete(table.objects, h)
	return object
}

//export go_release
func go_release(h handle) C.vkpick_code {
	return call(func() error {
		switch object := unregister(h).(type) {
		case nil:
			if h != 0 {
				return wrongHandle("a handle that can be released", h)
			}
		case *scene.Scene:
			reclaim.NoteAll()
		case inScene[*renderer.Renderer]:
			defer reclaim.NoteAll()
			return object.object.Close()
		case io.Closer:
			return object.Close()
		}
		return nil
	})
}

//export go_handle_count
func go_handle_count(count *C.size_t) C.vkpick_code {
	return call(func() error {
		table.RLock()
		defer table.RUnlock()
		*need(count, "count") = C.size_t(len(table.objects))
		return nil
	})
}
