package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

//export vkpick_scene_create
func vkpick_scene_create(s *handle) C.vkpick_code {
	return call(func() error { return newHandleOut[*scene.Scene](s).set(scene.New(), nil) })
}

//export vkpick_scene_isolate
func vkpick_scene_isolate(s, only handle) C.vkpick_code {
	return call(func() error { return asInvalid(get[*scene.Scene](s).Isolate(optional[scene.Set](only))) })
}

//export vkpick_scene_lookup
func vkpick_scene_lookup(s handle, path *C.const_char, node *handle) C.vkpick_code {
	return call(func() error {
		*need(node, "node") = 0
		found, err := get[*scene.Scene](s).Lookup(C.GoString(need(path, "path")))
		if err == nil {
			*node = nodeHandle(s, found.Node())
		}
		return asInvalid(err)
	})
}

//export vkpick_load
func vkpick_load(
	parent handle, file *C.const_char, options *C.const_load_options, warnings **C.const_char,
) C.vkpick_code {
	return call(func() error {
		var lines strings.Builder
		if warnings != nil {
			defer func() { *warnings = setThreadText(C.TEXT_WARNINGS, lines.String()) }()
		}
		o := readOptional(options, "options")
		model, err := load.File(C.GoString(need(file, "file")), load.Options{
			Parent: getNode(parent), GLTFScene: C.GoString(o.gltf_scene), Identity: C.GoString(o.identity),
			AllowOutside: flagsUpTo(C.VKPICK_LOAD_ALLOW_OUTSIDE, o.flags).has(C.VKPICK_LOAD_ALLOW_OUTSIDE),
		})
		if err != nil {
			return err
		}
		for _, warning := range model.Warnings {
			fmt.Fprintln(&lines, warning)
		}
		return nil
	})
}

//export vkpick_node_add
func vkpick_node_add(parent handle, spec *C.const_node_spec, node *handle) C.vkpick_code {
	return call(func() error {
		if node != nil {
			*node = 0
		}
		s := read(spec, "spec")
		f := flagsUpTo(C.VKPICK_NODE_FACES_EYE, s.flags)
		n, err := getNode(parent).Add(scene.Spec{
			Name:        C.GoString(s.name),
			Identity:    C.GoString(s.identity),
			Mesh:        optional[scene.Mesh](s.mesh),
			Key:         uint64(s.key),
			Mask:        uint64(s.mask),
			Transform:   *as[mgl64.Mat4](&s.transform),
			Instances:   instancesOf(s.instances),
			Unpickable:  f.has(C.VKPICK_NODE_UNPICKABLE),
			Status:      statusOf(f.has(C.VKPICK_NODE_HIDDEN)),
			Blocks:      f.has(C.VKPICK_NODE_BLOCKS),
			Overlay:     f.has(C.VKPICK_NODE_OVERLAY),
			Unclipped:   f.has(C.VKPICK_NODE_UNCLIPPED),
			ScreenSized: f.has(C.VKPICK_NODE_SCREEN_SIZED),
			FacesEye:    f.has(C.VKPICK_NODE_FACES_EYE),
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

//export vkpick_node_remove
func vkpick_node_remove(node handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).Remove()) })
}

//export vkpick_node_attach
func vkpick_node_attach(parent, child handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(parent).Attach(getNode(child))) })
}

//export vkpick_node_detach
func vkpick_node_detach(parent, child handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(parent).Detach(getNode(child))) })
}

//export vkpick_node_set_name
func vkpick_node_set_name(node handle, name *C.const_char) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetName(C.GoString(name))) })
}

//export vkpick_node_set_mesh
func vkpick_node_set_mesh(node, mesh handle) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetMesh(optional[scene.Mesh](mesh))) })
}

//export vkpick_node_set_key
func vkpick_node_set_key(node handle, key C.uint64_t) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetKey(uint64(key))) })
}

//export vkpick_node_set_mask
func vkpick_node_set_mask(node handle, mask C.uint64_t) C.vkpick_code {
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

//export vkpick_node_set_flags
func vkpick_node_set_flags(node handle, which C.uint64_t, on C.int32_t) C.vkpick_code {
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

//export vkpick_node_set_instances
func vkpick_node_set_instances(node handle, instances *C.const_matrices) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetInstances(instancesOf(instances))) })
}

//export vkpick_node_set_instance
func vkpick_node_set_instance(node handle, instance C.size_t, matrix *C.const_double) C.vkpick_code {
	return call(func() error {
		return asInvalid(getNode(node).SetInstance(bounded(instance, "instance"), *as[mgl64.Mat4](need(matrix, "matrix"))))
	})
}

//export vkpick_node_set_transforms
func vkpick_node_set_transforms(nodes *C.const_node, transforms *C.const_matrices) C.vkpick_code {
	return call(func() error {
		matrices := matricesOf(transforms, "transforms")
		handles := array[handle](nodes, C.size_t(len(matrices)), 0, "nodes")
		found := make([]*scene.Node, len(handles))
		for i, h := range handles {
			found[i] = findNode(h)
		}
		if len(found) > 0 && found[0] != nil && found[0].Scene().SetTransforms(found, matrices) == nil {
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

// instancesOf returns nil for a node that is not instanced, which differs from one with no instances.
func instancesOf(p *C.const_matrices) []mgl64.Mat4 {
	if p == nil {
		return nil
	}
	return matricesOf(p, "instances")
}

// matricesOf never returns nil.
func matricesOf(p *C.const_matrices, name string) []mgl64.Mat4 {
	m := read(p, name)
	if m.doubles != nil && m.floats != nil {
		panic(invalid("%s: it has both floats and doubles", name))
	}
	if m.doubles != nil {
		return array[mgl64.Mat4](m.doubles, m.count, m.stride, name)
	}
	floats := array[mgl32.Mat4](m.floats, m.count, m.stride, name)
	matrices := make([]mgl64.Mat4, len(floats))
	for i := range floats {
		for j, f := range &floats[i] {
			matrices[i][j] = float64(f)
		}
	}
	return matrices
}
