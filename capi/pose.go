package main

// #include "bridge.h"
import "C"

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

//export go_node_set_skin
func go_node_set_skin(node handle, joints *C.const_node, count C.size_t, inverseBinds *C.const_matrices) C.vkpick_code {
	return call(func() error {
		skin := scene.Skin{Joints: getNodes(joints, count, "joints")}
		if inverseBinds != nil {
			skin.InverseBinds = matricesOf(inverseBinds, new([]mgl64.Mat4), "inverse_binds")
		}
		return asInvalid(getNode(node).SetSkin(skin))
	})
}

//export go_node_joints
func go_node_joints(node handle, joints *handle, capacity C.size_t, count *C.size_t) C.vkpick_code {
	return call(func() error {
		newNodesOut(joints, capacity, count).set(node, getNode(node).Skin().Joints)
		return nil
	})
}

//export go_node_set_morph_weights
func go_node_set_morph_weights(node handle, weights *C.const_double, count C.size_t) C.vkpick_code {
	return call(func() error {
		return asInvalid(getNode(node).SetMorphWeights(array[float64](weights, count, 0, "weights")))
	})
}

//export go_node_morph_weights
func go_node_morph_weights(node handle, weights *C.double, capacity C.size_t, count *C.size_t) C.vkpick_code {
	return call(func() error {
		newListOut[float64](weights, capacity, count, "weights").set(getNode(node).MorphWeights())
		return nil
	})
}

//export go_clip_create
func go_clip_create(name *C.const_char, tracks *C.const_track, count C.size_t, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*scene.Clip](out)
		var all []scene.Track
		for _, t := range structsAt(tracks, count, "tracks").all() {
			all = append(all, scene.Track{
				Node:          int(t.node),
				Property:      enum[scene.Property](t.property, "property"),
				Interpolation: enum[scene.Interpolation](t.interpolation, "interpolation"),
				Times:         array[float32](t.times, t.time_count, 0, "times"),
				Values:        array[float32](t.values, t.value_count, 0, "values"),
				Target:        int(t.target),
				AtRest:        flagsUpTo(C.VKPICK_TRACK_AT_REST, t.flags).has(C.VKPICK_TRACK_AT_REST),
			})
		}
		return asInvalid(made.set(scene.NewClip(C.GoString(name), all...)))
	})
}

//export go_clip_describe
func go_clip_describe(h handle, name **C.const_char, seconds *C.double) C.vkpick_code {
	return call(func() error {
		clip := get[*scene.Clip](h)
		*cleared(seconds) = C.double(clip.Duration())
		if name != nil {
			*name = setThreadText(C.TEXT_CLIP, clip.Name())
		}
		return nil
	})
}

//export go_rig_create
func go_rig_create(nodes *C.const_node, count C.size_t, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*scene.Rig](out)
		return asInvalid(made.set(scene.NewRig(getNodes(nodes, count, "nodes")...)))
	})
}

//export go_rig_play
func go_rig_play(rig handle, layers *C.const_layer, count C.size_t) C.vkpick_code {
	return call(func() error {
		var all []scene.Layer
		for _, l := range structsAt(layers, count, "layers").all() {
			all = append(all, scene.Layer{Clip: get[*scene.Clip](l.clip), Time: float64(l.time), Weight: float64(l.weight)})
		}
		return asInvalid(get[*scene.Rig](rig).Blend(all...))
	})
}
