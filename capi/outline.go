package main

// #include "bridge.h"
import "C"

import (
	"image/color"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
)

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
			Set: getSet(h.set), Outline: *as[color.NRGBA](&h.outline), Fill: *as[color.NRGBA](&h.fill),
			Width: float64(h.width), Hidden: float64(h.hidden),
		})
	}
	return all
}
