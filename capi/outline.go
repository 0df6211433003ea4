package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"image/color"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
)

//export go_set_from_items
func go_set_from_items(s handle, items *C.const_item, count C.size_t, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*scene.Set](out)
		in := get[*scene.Scene](s)
		set := new(scene.Set)
		var (
			object C.const_item // the items of one object mostly come together, and need one search
			paths  []scene.Path
		)
		for i, item := range structsAt(items, count, "items").all() {
			this := C.const_item{path: item.path, node: item.node, flags: item.flags, instance: item.instance}
			if i == 0 || this != object {
				object = this
				paths = pathsOf(in, &item, i)
			}
			if item.kind > C.VKPICK_KIND_FEATURE_ID {
				return invalid("items[%d]: kind %d is unknown", i, item.kind)
			}
			for _, path := range paths {
				set.Add(scene.Item{
					Path: path, Part: int(item.part), Kind: scene.Kind(item.kind), Index: int(item.index),
					Crease: float64(item.crease), Cut: flags(item.flags).has(C.VKPICK_HIT_CUT), Label: C.GoString(item.feature_label),
				})
			}
		}
		return made.set(set, nil)
	})
}

// pathsOf finds the occurrences that the ith item names.
func pathsOf(s *scene.Scene, item *C.const_item, i int) []scene.Path {
	find := func(text string) scene.Path {
		path, err := s.Lookup(text)
		if err != nil {
			panic(invalid("items[%d]: %w", i, err))
		}
		return path
	}
	if item.path != nil {
		return []scene.Path{find(C.GoString(item.path))}
	}
	node := getNode(item.node)
	if node.Scene() != s {
		panic(invalid("items[%d]: its node is in another scene", i))
	}
	paths := node.Paths()
	if flags(item.flags).has(C.VKPICK_HIT_INSTANCE) {
		for j, path := range paths {
			paths[j] = find(fmt.Sprintf("%v#%d", path, item.instance))
		}
	}
	return paths
}

//export go_set_from_result
func go_set_from_result(h handle, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*scene.Set](out)
		answer, err := get[*result](h).poll()
		return made.set(answer.Set(), err)
	})
}

//export go_frame_draw_outlines
func go_frame_draw_outlines(
	frame handle, canvas *C.const_canvas, view handle,
	seenAs *C.const_query, highlights *C.const_highlight, count C.size_t,
) C.vkpick_code {
	return call(func() error {
		c := read(canvas, "canvas")
		onto := pickpass.Canvas{
			View:   uint64(c.image_view),
			Format: uint32(c.format),
			Layout: uint32(c.layout),
			Width:  int(c.width),
			Height: int(c.height),
		}
		f := getFrame(frame).object
		return f.DrawOutlines(onto, get[scene.View](view), optionsOf(seenAs), highlightsOf(highlights, count)...)
	})
}

//export go_read_outlines
func go_read_outlines(
	r, view handle, seenAs *C.const_query, highlights *C.const_highlight, count C.size_t,
	rgba *C.uint8_t, bytes C.size_t,
) C.vkpick_code {
	return call(func() error {
		v := get[scene.View](view)
		pixels := array[uint8](rgba, bytes, 0, "rgba")
		if port := v.Viewport(); len(pixels) < 4*port.Width*port.Height {
			return invalid("rgba: %d bytes cannot hold %dx%d pixels", len(pixels), port.Width, port.Height)
		}
		img, err := getRenderer(r).object.ReadOutlines(v, optionsOf(seenAs), highlightsOf(highlights, count)...)
		if err == nil {
			copy(pixels, img.Pix)
		}
		return err
	})
}

func optionsOf(seenAs *C.const_query) pickpass.Options {
	if seenAs == nil {
		return pickpass.Options{}
	}
	return queryOf(seenAs).PassOptions()
}

func highlightsOf(first *C.const_highlight, count C.size_t) (all []pickpass.Highlight) {
	if count > pickpass.MaxHighlights {
		panic(invalid("highlights: %d are more than %d", count, pickpass.MaxHighlights))
	}
	for _, h := range structsAt(first, count, "highlights").all() {
		all = append(all, pickpass.Highlight{
			Set: get[*scene.Set](h.set), Outline: *as[color.NRGBA](&h.outline), Fill: *as[color.NRGBA](&h.fill),
			Width: float64(h.width), Hidden: float64(h.hidden),
		})
	}
	return all
}
