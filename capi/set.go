package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/scene"
)

// A set is the object of a vkpick_set. Its items never change.
type set struct {
	loans
	scene handle
	items *scene.Set
}

func getSet(h handle) *scene.Set { return get[*set](h).items }

// optionalSet is getSet, with nil for the handle 0.
func optionalSet(h handle) *scene.Set {
	if h == 0 {
		return nil
	}
	return getSet(h)
}

//export go_set_from_items
func go_set_from_items(s handle, items *C.const_item, count C.size_t, out *handle) C.vkpick_code {
	return call(func() error {
		made, in, all := newHandleOut[*set](out), get[*scene.Scene](s), new(scene.Set)
		var (
			object C.const_item // the items of one object mostly come together, and need one search
			paths  []scene.Path
		)
		for i, item := range structsAt(items, count, "items").all() {
			name := func() string { return fmt.Sprintf("items[%d]", i) }
			this := C.const_item{path: item.path, node: item.node, flags: item.flags, instance: item.instance}
			if i == 0 || this != object {
				object = this
				paths = pathsOf(in, &item, name)
			}
			for _, path := range paths {
				all.Add(itemAt(path, &item, name))
			}
		}
		return made.set(&set{scene: s, items: all}, nil)
	})
}

// pathsOf finds the occurrences that an item names. name gives the item's own, for an error.
func pathsOf(s *scene.Scene, item *C.const_item, name func() string) []scene.Path {
	find := func(text string) scene.Path {
		path, err := s.Lookup(text)
		if err != nil {
			panic(invalid("%s: %w", name(), err))
		}
		return path
	}
	if item.path != nil {
		return []scene.Path{find(C.GoString(item.path))}
	}
	node := getNode(item.node)
	if node.Scene() != s {
		panic(invalid("%s: its node is in another scene", name()))
	}
	paths := node.Paths()
	if flags(item.flags).has(C.VKPICK_HIT_INSTANCE) {
		for j, path := range paths {
			paths[j] = find(fmt.Sprintf("%v#%d", path, item.instance))
		}
	}
	return paths
}

// itemAt returns an item at one of its paths.
func itemAt(path scene.Path, item *C.const_item, name func() string) scene.Item {
	if item.kind > C.VKPICK_KIND_FEATURE_ID {
		panic(invalid("%s: kind %d is unknown", name(), item.kind))
	}
	f := flags(item.flags)
	return scene.Item{
		Path: path, Part: int(item.part), Kind: scene.Kind(item.kind), Index: int(item.index),
		Crease: float64(item.crease), Label: C.GoString(item.feature_label),
		Cut: f.has(C.VKPICK_HIT_CUT), Alone: f.has(C.VKPICK_HIT_ALONE),
	}
}

// oneItem returns the item of a call that takes one, at the first of its paths.
func oneItem(s handle, p *C.const_item) scene.Item {
	item, name := read(p, "item"), func() string { return "item" }
	paths := pathsOf(get[*scene.Scene](s), &item, name)
	if len(paths) == 0 {
		panic(invalid("item: its node is not attached to the scene"))
	}
	return itemAt(paths[0], &item, name)
}

//export go_set_from_objects
func go_set_from_objects(s handle, objects *C.const_int64, count C.size_t, out *handle) C.vkpick_code {
	return call(func() error {
		made, in, all := newHandleOut[*set](out), get[*scene.Scene](s), new(scene.Set)
		for i, number := range array[int](objects, count, 0, "objects") {
			path, err := in.Numbered(number)
			if err != nil {
				return invalid("objects[%d]: the scene has no object %d", i, number)
			}
			_, instance := path.Instance()
			all.Add(scene.Item{Path: path, Alone: !instance})
		}
		return made.set(&set{scene: s, items: all}, nil)
	})
}

//export go_set_from_result
func go_set_from_result(h handle, out *handle) C.vkpick_code {
	return call(func() error {
		made, r := newHandleOut[*set](out), get[*result](h)
		answer, err := r.poll()
		return made.set(&set{scene: r.scene, items: answer.Set()}, err)
	})
}

//export go_set_combine
func go_set_combine(a handle, mode C.uint32_t, b handle, out *handle) C.vkpick_code {
	return call(func() error {
		made, first, second := newHandleOut[*set](out), get[*set](a), get[*set](b)
		if first.scene != second.scene {
			return invalid("the sets are of two scenes")
		}
		if mode > C.VKPICK_COMBINE_TOGGLE {
			return invalid("mode: %d is unknown", mode)
		}
		var selection interact.Selection
		selection.AddAll(first.items)
		selection.Apply(interact.Mode(mode), second.items)
		return made.set(&set{scene: first.scene, items: &selection.Set}, nil)
	})
}

//export go_set_grow
func go_set_grow(h handle, out *handle) C.vkpick_code {
	return call(func() error { return editedSet(h, out, (*scene.Set).Grow) })
}

//export go_set_shrink
func go_set_shrink(h handle, out *handle) C.vkpick_code {
	return call(func() error { return editedSet(h, out, (*scene.Set).Shrink) })
}

func editedSet(h handle, out *handle, edit func(*scene.Set) error) error {
	made, from := newHandleOut[*set](out), get[*set](h)
	items := from.items.Clone()
	return made.set(&set{scene: from.scene, items: items}, edit(items))
}

//export go_set_count
func go_set_count(h handle, count *C.size_t) C.vkpick_code {
	return call(func() error {
		*need(count, "count") = 0
		*count = C.size_t(getSet(h).Len())
		return nil
	})
}

//export go_set_runs
func go_set_runs(
	h handle, items *C.vkpick_item, lengths *C.uint64_t, capacity C.size_t, count *C.size_t,
) C.vkpick_code {
	return call(func() error {
		*need(count, "count") = 0
		s, firsts := get[*set](h), structsAt(items, capacity, "items")
		counts := array[uint64](lengths, capacity, 0, "lengths")
		run := 0
		for item, length := range s.items.Runs() {
			if run < firsts.count {
				key, _ := item.Path.Key() // 0 if another thread has just removed it
				firsts.write(run, new(itemOf(item, key, s.scene, s)))
				counts[run] = uint64(length)
			}
			run++
		}
		*count = C.size_t(run)
		return nil
	})
}

//export go_set_covers
func go_set_covers(h handle, item *C.const_item) C.vkpick_code {
	return call(func() error {
		if s := get[*set](h); !s.items.Covers(oneItem(s.scene, item)) {
			return errMiss
		}
		return nil
	})
}

//export go_set_bounds
func go_set_bounds(h handle, low, high *C.double) C.vkpick_code {
	return call(func() error { return newBoxOut(low, high).set(getSet(h).Bounds()) })
}

//export go_set_save
func go_set_save(h handle, json **C.const_char, length *C.size_t) C.vkpick_code {
	return call(func() error {
		*need(json, "json") = emptyText
		length = cleared(length)
		var (
			selection interact.Selection
			saved     strings.Builder
		)
		selection.AddAll(getSet(h))
		if err := selection.Save(&saved); err != nil {
			return err
		}
		*json, *length = setThreadBytes(C.TEXT_SAVED, saved.String())
		return nil
	})
}

//export go_set_load
func go_set_load(s handle, json *C.const_char, length C.size_t, missing **C.const_char, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*set](out)
		var lines strings.Builder
		if missing != nil {
			defer func() { *missing = setThreadText(C.TEXT_MISSING, lines.String()) }()
		}
		var selection interact.Selection
		lost, err := selection.Load(bytes.NewReader(array[byte](json, length, 0, "json")), get[*scene.Scene](s))
		if err != nil {
			return invalid("%w", err)
		}
		for _, line := range lost {
			fmt.Fprintln(&lines, line)
		}
		return made.set(&set{scene: s, items: &selection.Set}, nil)
	})
}
