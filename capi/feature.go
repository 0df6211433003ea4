package main

// #include "bridge.h"
import "C"

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A feature is the object of a vkpick_feature.
type feature struct {
	loans
	scene handle
	of    *scene.Feature
}

func planesOf(planes *C.const_double, count C.size_t) []mgl64.Vec4 {
	return array[mgl64.Vec4](planes, count, 0, "clip_planes")
}

//export go_set_from_features
func go_set_from_features(
	s handle, path *C.const_char, crease C.double, planes *C.const_double, count C.size_t, out *handle,
) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*set](out)
		items, err := getPath(s, path).Features(float64(crease), planesOf(planes, count)...)
		return asInvalid(made.set(&set{scene: s, items: items}, err))
	})
}

//export go_feature_create
func go_feature_create(
	s handle, item *C.const_item, planes *C.const_double, count C.size_t, out *handle,
) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*feature](out)
		f, err := oneItem(s, item).Feature(planesOf(planes, count)...)
		return asInvalid(made.set(&feature{scene: s, of: f}, err))
	})
}

//export go_feature_measure
func go_feature_measure(h handle, measures *C.vkpick_measures) C.vkpick_code {
	return call(func() error {
		out, held := structsAt(measures, 1, "measures"), get[*feature](h)
		f := held.of
		m := C.vkpick_measures{
			form: C.uint64_t(f.Form), centre: doubles3(f.Centre), axis: doubles3(f.Axis), major_axis: doubles3(f.Major),
			radius: C.double(f.Radius), tube_radius: C.double(f.TubeRadius), angle: C.double(f.Angle),
			area: C.double(f.Area), length: C.double(f.Length), deviation: C.double(f.Deviation),
		}
		m.points, m.point_count = lendArray[C.double](&held.loans, f.Points)
		out.write(0, &m)
		return nil
	})
}

//export go_feature_neighbours
func go_feature_neighbours(h handle, out *handle) C.vkpick_code {
	return call(func() error {
		made, f := newHandleOut[*set](out), get[*feature](h)
		return made.set(&set{scene: f.scene, items: f.of.Neighbours()}, nil)
	})
}

//export go_feature_linked
func go_feature_linked(h handle, out *handle) C.vkpick_code {
	return call(func() error {
		made, f := newHandleOut[*set](out), get[*feature](h)
		return made.set(&set{scene: f.scene, items: f.of.Linked()}, nil)
	})
}

//export go_feature_loops
func go_feature_loops(h handle, sets *handle, capacity C.size_t, count *C.size_t) C.vkpick_code {
	return call(func() error {
		out, f := newListOut[handle](sets, capacity, count, "sets"), get[*feature](h)
		loops := f.of.Loops()
		handles := make([]handle, len(loops))
		for i := range min(len(loops), len(out.room)) {
			handles[i] = register(&set{scene: f.scene, items: loops[i]})
		}
		out.set(handles)
		return nil
	})
}

// sections is the object of a vkpick_sections.
type sections struct {
	loans
	all []section
}

// A section is one with its outlines in two arrays.
type section struct {
	scene.Section
	points []mgl64.Vec3
	counts []C.size_t
}

//export go_sections_create
func go_sections_create(
	s handle, path *C.const_char, planes *C.const_double, count C.size_t, out *handle,
) C.vkpick_code {
	return call(func() error {
		made, held := newHandleOut[*sections](out), new(sections)
		cuts, err := getPath(s, path).Sections(planesOf(planes, count)...)
		for _, cut := range cuts {
			flat := section{Section: cut, points: slices.Concat(cut.Outlines...)}
			for _, outline := range cut.Outlines {
				flat.counts = append(flat.counts, C.size_t(len(outline)))
			}
			held.all = append(held.all, flat)
		}
		return asInvalid(made.set(held, err))
	})
}

//export go_sections_read
func go_sections_read(h handle, first *C.vkpick_section, capacity C.size_t, count *C.size_t) C.vkpick_code {
	return call(func() error {
		*need(count, "count") = 0
		out, held := structsAt(first, capacity, "each"), get[*sections](h)
		for i, from := range held.all[:min(out.count, len(held.all))] {
			s := C.vkpick_section{
				path: held.path(from.Cap.Path), part: C.uint32_t(from.Cap.Part), plane: C.uint32_t(from.Cap.Index),
				area: C.double(from.Area),
			}
			s.points, _ = lendArray[C.double](&held.loans, from.points)
			s.point_counts, s.outline_count = lendArray[C.size_t](&held.loans, from.counts)
			s.triangles, s.triangle_count = lendArray[C.double](&held.loans, from.Triangles)
			out.write(i, &s)
		}
		*count = C.size_t(len(held.all))
		return nil
	})
}
