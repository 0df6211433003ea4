package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

type model = inScene[*load.Model]

// loadModel is vkpick_load and vkpick_model_load.
func loadModel(
	parent handle, file *C.const_char, options *C.const_load_options, warnings **C.const_char,
) (model, error) {
	var lines strings.Builder
	if warnings != nil {
		defer func() { *warnings = setThreadText(C.TEXT_WARNINGS, lines.String()) }()
	}
	o := readOptional(options, "options")
	m, err := load.File(C.GoString(need(file, "file")), load.Options{
		Parent: getNode(parent), GLTFScene: C.GoString(o.gltf_scene), Identity: C.GoString(o.identity),
		AlphaCutoff: float64(o.alpha_cutoff), PointRadius: float64(o.point_radius),
		AllowOutside: flagsUpTo(C.VKPICK_LOAD_ALLOW_OUTSIDE, o.flags).has(C.VKPICK_LOAD_ALLOW_OUTSIDE),
	})
	if err != nil {
		return model{}, respelled{err, loadNames.Replace}
	}
	for _, warning := range m.Warnings {
		fmt.Fprintln(&lines, warning)
	}
	return model{m, sceneOf(parent)}, nil
}

//export go_load
func go_load(parent handle, file *C.const_char, options *C.const_load_options, warnings **C.const_char) C.vkpick_code {
	return call(func() error {
		_, err := loadModel(parent, file, options, warnings)
		return err
	})
}

//export go_model_load
func go_model_load(
	parent handle, file *C.const_char, options *C.const_load_options, warnings **C.const_char, out *handle,
) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[model](out)
		err := made.set(loadModel(parent, file, options, warnings))
		if errors.Is(err, fs.ErrNotExist) {
			return codedError{err, C.VKPICK_ERROR_NOT_FOUND}
		}
		return err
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
