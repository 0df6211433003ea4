package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"errors"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A textStore owns the C strings that the caller is given.
type textStore interface {
	path(scene.Path) *C.char
	otherPath(scene.Path) *C.char
	label(string) *C.char
}

// callingThread stores the strings of a single hit in the calling thread's buffers.
type callingThread struct{}

func (callingThread) path(p scene.Path) *C.char { return setThreadText(C.TEXT_PATH, p.String()) }
func (callingThread) label(text string) *C.char { return setThreadText(C.TEXT_LABEL, text) }
func (callingThread) otherPath(p scene.Path) *C.char {
	return setThreadText(C.TEXT_OTHER_PATH, p.String())
}

var (
	emptyText = C.CString("")
	noItem    = C.vkpick_item{path: emptyText, feature_label: emptyText}
)

func itemOf(item scene.Item, key uint64, in handle, keep textStore) C.vkpick_item {
	label := emptyText
	if item.Label != "" {
		label = keep.label(item.Label)
	}
	instance, instanced := item.Path.Instance()
	itemFlags := flagIf(instanced, C.VKPICK_HIT_INSTANCE) |
		flagIf(item.Cut, C.VKPICK_HIT_CUT) |
		flagIf(item.Alone, C.VKPICK_HIT_ALONE)
	return C.vkpick_item{
		path:          keep.path(item.Path),
		node:          nodeHandle(in, item.Path.Node()),
		key:           C.uint64_t(key),
		flags:         itemFlags,
		instance:      C.uint32_t(instance),
		kind:          C.uint32_t(item.Kind),
		part:          C.uint32_t(item.Part),
		index:         C.uint64_t(item.Index),
		crease:        C.double(item.Crease),
		feature_label: label,
	}
}

func hitOf(h *renderer.Hit, in handle, keep textStore) C.vkpick_hit {
	named := h.Item()
	named.Label = h.FeatureID.Label
	item := itemOf(named, h.Key, in, keep)
	hitFlags := flagIf(h.Located, C.VKPICK_HIT_LOCATED) |
		flagIf(h.Back, C.VKPICK_HIT_BACK) |
		flagIf(h.HasUV, C.VKPICK_HIT_UV) |
		flagIf(h.Overlay, C.VKPICK_HIT_OVERLAY) |
		flagIf(h.HasFeatureID, C.VKPICK_HIT_FEATURE_ID)
	out := C.vkpick_hit{
		path: item.path, node: item.node, key: item.key, flags: item.flags | hitFlags, instance: item.instance,
		kind: item.kind, part: item.part, index: item.index, crease: item.crease, feature_label: item.feature_label,

		feature_id:    C.uint64_t(h.FeatureID.ID),
		feature_table: C.uint64_t(h.FeatureID.Key),
		vertices:      *as[[3]C.int64_t](&h.Vertices),
		pixels:        C.uint64_t(h.Pixels),
		point:         C.uint32_t(h.Point),
		snap:          C.uint32_t(h.Snap),
		position:      doubles3(h.Position),
		normal:        doubles3(h.Normal),
		distance:      C.double(h.Distance),
		offset:        C.double(h.Offset),
		barycentric:   doubles3(h.Barycentric),
		uv:            *as[[2]C.double](&h.UV),
		circle_centre: doubles3(h.Circle.Centre),
		circle_axis:   doubles3(h.Circle.Axis),
		circle_radius: C.double(h.Circle.Radius),
		member:        memberHandle(in, h.Member),
		other_path:    emptyText,
		object:        C.int64_t(cmp.Or(h.Member, h.Path).Number()),
		other_object:  C.int64_t(cmp.Or(h.Other.Member, h.Other.Path).Number()),
	}
	if h.Relation != renderer.RelationNone {
		setOther(&out, h, in, keep)
	}
	return out
}

// memberHandle returns 0 unless the query went by group.
func memberHandle(in handle, member scene.Path) handle {
	if n := member.Node(); n != nil {
		return nodeHandle(in, n)
	}
	return 0
}

func setOther(out *C.vkpick_hit, h *renderer.Hit, in handle, keep textStore) {
	other := &h.Other
	instance, _ := other.Path.Instance()
	out.relation = C.uint32_t(h.Relation)
	out.other_path = keep.otherPath(other.Path)
	out.other_node = nodeHandle(in, other.Path.Node())
	out.other_member = memberHandle(in, other.Member)
	out.other_key = C.uint64_t(other.Key)
	out.other_instance = C.uint32_t(instance)
	out.other_position = doubles3(other.Position)
}

// writeOneHit writes the results of a Go Pick to the caller's hit, and returns the error to report.
func writeOneHit(out structs[C.vkpick_hit], in handle, hit *renderer.Hit, ok bool, err error) error {
	if err != nil && !errors.Is(err, renderer.ErrUnseen) {
		return err
	}
	if !ok {
		out.write(0, &C.vkpick_hit{
			path: emptyText, feature_label: emptyText, other_path: emptyText, object: -1, other_object: -1,
		})
		return cmp.Or(err, errMiss)
	}
	out.write(0, new(hitOf(hit, in, callingThread{})))
	return err
}
