package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

type model = inScene[*load.Model]

// loadModel is vkpick_load and vkpick_model_load, which differ in the code for a file that is missing.
func loadModel(
	parent handle, file *C.const_char, options *C.const_load_options, warnings **C.const_char, missing C.vkpick_code,
) (model, error) {
	var lines strings.Builder
	if warnings != nil {
		defer func() { *warnings = setThreadText(C.TEXT_WARNINGS, lines.String()) }()
	}
	m, err := load.File(C.GoString(need(file, "file")), loadOptionsOf(parent, options))
	if err != nil {
		failure := codedError{errors.New(loadNames.Replace(err.Error())), C.VKPICK_ERROR_FAILED}
		if errors.Is(err, fs.ErrNotExist) {
			failure.code = missing
		}
		return model{}, failure
	}
	for _, warning := range m.Warnings {
		fmt.Fprintln(&lines, loadNames.Replace(warning))
	}
	return model{m, sceneOf(parent)}, nil
}

func loadOptionsOf(parent handle, options *C.const_load_options) load.Options {
	o := readOptional(options, "options")
	return load.Options{
		Parent: getNode(parent), GLTFScene: C.GoString(o.gltf_scene), Identity: C.GoString(o.identity),
		AlphaCutoff: float64(o.alpha_cutoff), PointRadius: float64(o.point_radius),
		AllowOutside: flagsUpTo(C.VKPICK_LOAD_ALLOW_OUTSIDE, o.flags).has(C.VKPICK_LOAD_ALLOW_OUTSIDE),
		Limits: load.Limits{
			FileBytes: int64(min(o.max_file_bytes, math.MaxInt64)),
			Expansion: bounded(o.max_expansion, "max_expansion"),
			Nodes:     bounded(o.max_nodes, "max_nodes"),
			Depth:     bounded(o.max_depth, "max_depth"),
			LineBytes: bounded(o.max_line_bytes, "max_line_bytes"),
			Texels:    bounded(o.max_texels, "max_texels"),
		},
	}
}

//export go_load
func go_load(parent handle, file *C.const_char, options *C.const_load_options, warnings **C.const_char) C.vkpick_code {
	return call(func() error {
		_, err := loadModel(parent, file, options, warnings, C.VKPICK_ERROR_FAILED)
		return err
	})
}

//export go_model_load
func go_model_load(
	parent handle, file *C.const_char, options *C.const_load_options, warnings **C.const_char, out *handle,
) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[model](out)
		return made.set(loadModel(parent, file, options, warnings, C.VKPICK_ERROR_NOT_FOUND))
	})
}

//export go_model_copy
func go_model_copy(m, parent handle, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[model](out)
		copied, err := get[model](m).object.Copy(getNode(parent))
		return asInvalid(made.set(model{copied, sceneOf(parent)}, err))
	})
}

//export go_model_nodes
func go_model_nodes(h handle, nodes *handle, capacity C.size_t, count *C.size_t) C.vkpick_code {
	return call(func() error {
		out, m := newNodesOut(nodes, capacity, count), get[model](h)
		out.set(m.scene, m.object.Nodes)
		return nil
	})
}

//export go_model_describe
func go_model_describe(h handle, info *C.vkpick_model_info) C.vkpick_code {
	return call(func() error {
		out, m := structsAt(info, 1, "info"), get[model](h).object
		out.write(0, &C.vkpick_model_info{
			triangles: C.uint64_t(m.Triangles), lines: C.uint64_t(m.Lines), points: C.uint64_t(m.Points),
			up: doubles3(m.Up),
		})
		return nil
	})
}

//export go_model_feature_label
func go_model_feature_label(m handle, index C.size_t, label **C.const_char) C.vkpick_code {
	return call(func() error {
		*need(label, "label") = emptyText
		labels := get[model](m).object.FeatureLabels
		if index >= C.size_t(len(labels)) {
			return errMiss
		}
		*label = setThreadText(C.TEXT_MODEL_LABEL, labels[index])
		return nil
	})
}

//export go_model_camera
func go_model_camera(m handle, index C.size_t, camera *C.vkpick_camera, name **C.const_char) C.vkpick_code {
	return call(func() error {
		*cleared(name) = emptyText
		out, cameras := structsAt(camera, 1, "camera"), get[model](m).object.Cameras
		if index >= C.size_t(len(cameras)) {
			return errMiss
		}
		c := cameras[index]
		out.write(0, &C.vkpick_camera{
			eye: doubles3(c.Eye), target: doubles3(c.Target), up: doubles3(c.Up),
			fov_y: C.double(c.FovY), ortho: C.double(c.Ortho), near_plane: C.double(c.Near), far_plane: C.double(c.Far),
		})
		if name != nil {
			*name = setThreadText(C.TEXT_CAMERA, c.Name)
		}
		return nil
	})
}

//export go_model_clip_count
func go_model_clip_count(m handle, count *C.size_t) C.vkpick_code {
	return call(func() error {
		*need(count, "count") = 0
		*count = C.size_t(len(get[model](m).object.Clips))
		return nil
	})
}

//export go_model_clip
func go_model_clip(m handle, index C.size_t, out *handle) C.vkpick_code {
	return call(func() error {
		made, clips := newHandleOut[*scene.Clip](out), get[model](m).object.Clips
		if index >= C.size_t(len(clips)) {
			return invalid("index: the model has %d clips, and no clip %d", len(clips), index)
		}
		return made.set(orMiss(clips[index]))
	})
}

//export go_model_find_clip
func go_model_find_clip(m handle, name *C.const_char, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*scene.Clip](out)
		return made.set(orMiss(get[model](m).object.Clip(C.GoString(need(name, "name")))))
	})
}

//export go_model_rig
func go_model_rig(m handle, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*scene.Rig](out)
		return made.set(orMiss(get[model](m).object.Rig))
	})
}

func orMiss[T any](found *T) (*T, error) {
	if found == nil {
		return nil, errMiss
	}
	return found, nil
}

//export go_model_properties
func go_model_properties(m handle, table, id C.uint64_t, json **C.const_char) C.vkpick_code {
	return call(func() error {
		*need(json, "json") = emptyText
		return setJSON(json, get[model](m).object.Properties(scene.FeatureID{ID: int(id), Key: uint64(table)}))
	})
}

//export go_model_extras
func go_model_extras(h, node handle, json **C.const_char, owner *handle) C.vkpick_code {
	return call(func() error {
		*need(json, "json") = emptyText
		owner = cleared(owner)
		m := get[model](h)
		for _, path := range getNode(node).Paths() {
			if extras, of := m.object.Extras(path); extras != nil {
				*owner = nodeHandle(m.scene, of.Node())
				return setJSON(json, extras)
			}
		}
		return errMiss
	})
}

func setJSON(out **C.const_char, json []byte) error {
	if json == nil {
		return errMiss
	}
	*out = setThreadText(C.TEXT_JSON, string(json))
	return nil
}

//export go_model_find_extras
func go_model_find_extras(
	h handle, key *C.const_char, values *C.const_text, valueCount C.size_t,
	nodes *handle, capacity C.size_t, count *C.size_t,
) C.vkpick_code {
	return call(func() error {
		out, m := newNodesOut(nodes, capacity, count), get[model](h)
		var texts []string
		for _, value := range array[*C.char](values, valueCount, 0, "values") {
			texts = append(texts, C.GoString(need(value, "one of values")))
		}
		out.set(m.scene, nodesOf(m.object.FindExtras(C.GoString(need(key, "key")), texts...)))
		return nil
	})
}

// nodesOf returns the nodes of some paths, each once, though it has a path for each of its occurrences.
func nodesOf(paths []scene.Path) (nodes []*scene.Node) {
	listed := map[*scene.Node]bool{}
	for _, path := range paths {
		if n := path.Node(); !listed[n] {
			listed[n] = true
			nodes = append(nodes, n)
		}
	}
	return nodes
}
