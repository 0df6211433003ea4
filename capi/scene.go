package main

// #include "bridge.h"
import "C"

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

//export go_scene_create
func go_scene_create(s *handle) C.vkpick_code {
	return call(func() error { return newHandleOut[*scene.Scene](s).set(scene.New(), nil) })
}

//export go_scene_isolate
func go_scene_isolate(s, only handle) C.vkpick_code {
	return call(func() error { return asInvalid(get[*scene.Scene](s).Isolate(optionalSet(only))) })
}

//export go_scene_lookup
func go_scene_lookup(s handle, path *C.const_char, node *handle) C.vkpick_code {
	return call(func() error {
		*need(node, "node") = 0
		*node = nodeHandle(s, getPath(s, path).Node())
		return nil
	})
}

// getPath finds the occurrence or instance at a path.
func getPath(s handle, text *C.const_char) scene.Path {
	path, err := get[*scene.Scene](s).Lookup(C.GoString(need(text, "path")))
	if err != nil {
		panic(invalid("%w", err))
	}
	return path
}

//export go_scene_set_hidden
func go_scene_set_hidden(s handle, path *C.const_char, hidden C.int32_t) C.vkpick_code {
	return call(func() error { return asInvalid(getPath(s, path).SetHidden(hidden != 0)) })
}

//export go_scene_set_key
func go_scene_set_key(s handle, path *C.const_char, key C.uint64_t) C.vkpick_code {
	return call(func() error { return asInvalid(getPath(s, path).SetKey(uint64(key))) })
}

//export go_scene_set_mask
func go_scene_set_mask(s handle, path *C.const_char, mask C.uint64_t) C.vkpick_code {
	return call(func() error { return asInvalid(getPath(s, path).SetMask(uint64(mask))) })
}

//export go_node_add
func go_node_add(parent handle, spec *C.const_node_spec, node *handle) C.vkpick_code {
	return call(func() error {
		if node != nil {
			*node = 0
		}
		s := read(spec, "spec")
		f := flagsUpTo(C.VKPICK_NODE_FACES_EYE, s.flags)
		n, err := getNode(parent).Add(scene.Spec{
			Name:           C.GoString(s.name),
			Identity:       C.GoString(s.identity),
			Mesh:           optional[scene.Mesh](s.mesh),
			Key:            uint64(s.key),
			Mask:           uint64(s.mask),
			Transform:      *as[mgl64.Mat4](&s.transform),
			Instances:      instancesOf(s.instances),
			InstanceBuffer: instanceBufferOf(s.instance_buffer),
			Unpickable:     f.has(C.VKPICK_NODE_UNPICKABLE),
			Status:         statusOf(f.has(C.VKPICK_NODE_HIDDEN)),
			Blocks:         f.has(C.VKPICK_NODE_BLOCKS),
			Overlay:        f.has(C.VKPICK_NODE_OVERLAY),
			Unclipped:      f.has(C.VKPICK_NODE_UNCLIPPED),
			ScreenSized:    f.has(C.VKPICK_NODE_SCREEN_SIZED),
			FacesEye:       f.has(C.VKPICK_NODE_FACES_EYE),
		})
		if err == nil && node != nil {
			*node = nodeHandle(parent, n)
		}
		return asInvalid(err)
	})
}

func statusOf(hidden bool) scene.Status {
	if hidden {
		return scene.HideSubtree
	}
	return scene.Active
}

//export go_node_remove
func go_node_remove(node handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).Remove()) })
}

//export go_node_withdraw
func go_node_withdraw(node handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).Withdraw()) })
}

//export go_node_restore
func go_node_restore(node handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).Restore()) })
}

//export go_node_children
func go_node_children(node handle, children *handle, capacity C.size_t, count *C.size_t) C.vkpick_code {
	return call(func() error {
		newNodesOut(children, capacity, count).set(node, getNode(node).Children())
		return nil
	})
}

//export go_node_attach
func go_node_attach(parent, child handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(parent).Attach(getNode(child))) })
}

//export go_node_detach
func go_node_detach(parent, child handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(parent).Detach(getNode(child))) })
}

//export go_node_set_name
func go_node_set_name(node handle, name *C.const_char) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetName(C.GoString(name))) })
}

//export go_node_set_mesh
func go_node_set_mesh(node, mesh handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetMesh(optional[scene.Mesh](mesh))) })
}

//export go_node_set_key
func go_node_set_key(node handle, key C.uint64_t) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetKey(uint64(key))) })
}

//export go_node_set_mask
func go_node_set_mask(node handle, mask C.uint64_t) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetMask(uint64(mask))) })
}

var flagSetters = []struct {
	flag flags
	set  func(*scene.Node, bool) error
}{
	{C.VKPICK_NODE_UNPICKABLE, (*scene.Node).SetUnpickable},
	{C.VKPICK_NODE_HIDDEN, func(n *scene.Node, on bool) error { return n.SetStatus(statusOf(on)) }},
	{C.VKPICK_NODE_BLOCKS, (*scene.Node).SetBlocks},
	{C.VKPICK_NODE_OVERLAY, (*scene.Node).SetOverlay},
	{C.VKPICK_NODE_UNCLIPPED, (*scene.Node).SetUnclipped},
	{C.VKPICK_NODE_SCREEN_SIZED, (*scene.Node).SetScreenSized},
	{C.VKPICK_NODE_FACES_EYE, (*scene.Node).SetFacesEye},
}

//export go_node_set_flags
func go_node_set_flags(node handle, which C.uint64_t, on C.int32_t) C.vkpick_code {
	return call(func() (err error) {
		n, f := getNode(node), flagsUpTo(C.VKPICK_NODE_FACES_EYE, which)
		for _, setter := range flagSetters {
			if f.has(setter.flag) {
				err = errors.Join(err, setter.set(n, on != 0))
			}
		}
		return asInvalid(err)
	})
}

//export go_node_set_instances
func go_node_set_instances(node handle, instances *C.const_matrices) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetInstances(instancesOf(instances))) })
}

//export go_node_move_instances
func go_node_move_instances(node handle, instances *C.const_matrices) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).MoveInstances(instancesOf(instances))) })
}

//export go_node_set_instance
func go_node_set_instance(node handle, instance C.size_t, matrix *C.const_double) C.vkpick_code {
	return call(func() error {
		return asInvalid(getNode(node).SetInstance(bounded(instance, "instance"), *as[mgl64.Mat4](need(matrix, "matrix"))))
	})
}

//export go_node_set_feature_ids
func go_node_set_feature_ids(node handle, label *C.const_char, ids *C.const_uint32, count C.size_t) C.vkpick_code {
	return call(func() error {
		var sets []scene.FeatureIDSet
		if count > 0 {
			sets = append(sets, scene.FeatureIDSet{Label: C.GoString(label), IDs: array[uint32](ids, count, 0, "ids")})
		}
		return asInvalid(getNode(node).SetFeatureIDs(sets...))
	})
}
