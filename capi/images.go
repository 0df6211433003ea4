package main

// #include "bridge.h"
import "C"

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

//export go_render
func go_render(r handle, seenAs *C.const_query, images *C.const_images, count C.size_t) C.vkpick_code {
	return call(func() error {
		var (
			views []scene.View
			into  []renderer.Images
		)
		for i, m := range structsAt(images, count, "images").all() {
			v, pixels := get[scene.View](m.view), bounded(m.pixels, "pixels")
			if port := v.Viewport(); pixels != port.Width*port.Height {
				return invalid("images[%d]: it has %d pixels, and its view %dx%d", i, pixels, port.Width, port.Height)
			}
			views, into = append(views, v), append(into, imagesOf(&m, pixels))
		}
		c := readOptional(seenAs, "seen_as")
		q := translateQuery(&c)
		options := renderer.ImageOptions{Filter: q.Filter, FeatureLabel: q.FeatureLabel}
		return getRenderer(r).object.RenderViews(context.Background(), views, options, into)
	})
}

func imagesOf(m *C.const_images, pixels int) renderer.Images {
	return renderer.Images{
		Objects:      column[int32](m.objects, pixels),
		Parts:        column[int32](m.parts, pixels),
		Kinds:        column[scene.Kind](m.kinds, pixels),
		Indices:      column[int32](m.indices, pixels),
		Depths:       column[float32](m.depths, pixels),
		Vertices:     column[[3]int32](m.vertices, pixels),
		Barycentrics: column[mgl32.Vec3](m.barycentrics, pixels),
		Normals:      column[mgl32.Vec3](m.normals, pixels),
		FeatureIDs:   column[uint32](m.feature_ids, pixels),
	}
}
