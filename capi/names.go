package main

import (
	"errors"
	"regexp"
	"strings"

	"github.com/vkpick/vkpick/renderer"
)

// cNames has the names in the Go library's messages that are not C's once they are in snake case.
var cNames = map[string]string{
	"At": "VKPICK_REGION_POINT", "Batch": "VKPICK_REGION_BATCH", "Rect": "VKPICK_REGION_RECT",
	"Circle": "VKPICK_REGION_CIRCLE", "Lasso": "VKPICK_REGION_LASSO", "Stroke": "VKPICK_REGION_STROKE",
	"Bitmap": "VKPICK_REGION_BITMAP", "Ray": "VKPICK_REGION_RAY", "Rays": "VKPICK_REGION_RAYS",
	"Nearest": "VKPICK_REGION_NEAREST", "NearestEach": "VKPICK_REGION_NEAREST_EACH", "Box": "VKPICK_REGION_BOX",
	"Sphere": "VKPICK_REGION_SPHERE", "Convex": "VKPICK_REGION_CONVEX", "Pairs": "VKPICK_REGION_PAIRS",
	"NearestPair": "VKPICK_REGION_NEAREST_PAIR",

	"Through": "VKPICK_QUERY_THROUGH", "Window": "VKPICK_QUERY_WINDOW", "Subpixel": "VKPICK_QUERY_SUBPIXEL",
	"Any": "VKPICK_QUERY_ANY", "ByPrimitive": "VKPICK_QUERY_BY_PRIMITIVE", "ByGroup": "VKPICK_QUERY_BY_GROUP",
	"ByFeatureID": "VKPICK_QUERY_BY_FEATURE_ID", "ByObject": "VKPICK_QUERY_IDS_BY_OBJECT",
	"RankSnap": "VKPICK_RANK_SNAP", "Snap": "snaps", "From": "snap_from", "Clip": "clip_planes",
	"Only": "only_set", "Except": "except_set", "World": "world query",

	"Near": "near_plane", "Far": "far_plane", "Label": "feature_label", "FeatureIDs": "feature_ids",
	"Material.Width": "width", "Material.AlphaCutoff": "alpha_cutoff", "WithPositions": "vkpick_mesh_with_positions",
	"PropertyMorphWeight": "VKPICK_PROPERTY_MORPH_WEIGHT", "AtRest": "VKPICK_TRACK_AT_REST",
	"ScreenSized": "VKPICK_NODE_SCREEN_SIZED", "FacesEye": "VKPICK_NODE_FACES_EYE",

	"Buffer.Handle": "buffer", "Buffer.Count": "vertex_count", "Buffer.Stride": "position_stride", "Max": "its maximum",
	"IndexBuffer.Count": "index_count", "IndexBuffer.BaseVertex": "base_vertex",
	"InstanceBuffer.Handle": "instance_buffer.buffer", "InstanceBuffer.Offset": "instance_buffer.offset",
	"InstanceBuffer.Stride": "instance_buffer.stride", "InstanceBuffer.Count": "instance_buffer.count",
	"InstanceBuffer.Layout": "instance_buffer.layout", "InstanceBuffer.Min": "instance_buffer.box_min",
}

// Go's messages are in lower case, so a word with a capital is a name of Go's, unless it is in properNouns or is the
// user's own text. That is either quoted or a path, whose end cannot be told.
var (
	namesAndUsersText = regexp.MustCompile(`(?s)"(\\.|[^"\\])*"|(^| )/.*|\b[A-Z][a-z]\w*(\.[A-Z]\w*)*`)
	properNouns       = regexp.MustCompile(`^(Vulkan|Vk\w+|NaN|Inf|[KMG]iB|Gaussians?)$`)
	wordBreaks        = regexp.MustCompile(`([a-z])\.?([A-Z])`)
)

// withCNames respells the names of Go's fields, constants and functions in a message about a bad argument.
func withCNames(message string) string {
	return namesAndUsersText.ReplaceAllStringFunc(message, func(word string) string {
		if name, ok := cNames[word]; ok {
			return name
		}
		if word[0] < 'A' || properNouns.MatchString(word) {
			return word
		}
		return strings.ToLower(wordBreaks.ReplaceAllString(word, "${1}_$2"))
	})
}

// deviceNames does the same for the other messages of a renderer, which may hold the device's own name.
var deviceNames = strings.NewReplacer(
	"its Instance", "its instance", "its PhysicalDevice", "its physical_device", "its Device", "its device",
	"its Queue", "its queue", "QueueFamily", "queue_family", "host's GetInstanceProcAddr", "host's get_instance_proc_addr",
	"Options.Host: leave Device and Validate unset", "its host: leave device NULL",
	"call Done", "call vkpick_frame_done",
	"use FencedFrame or TimelineFrame", "begin it with that fence, or with vkpick_frame_begin_timeline",
	"IDs ByObject", "IDs with VKPICK_QUERY_IDS_BY_OBJECT",
	"a VertexBuffer", "a buffer", "an IndexBuffer", "an index_buffer", "an InstanceBuffer", "an instance_buffer",
)

// loadNames does it for those of a load, which hold the names of files and of what is in them.
var loadNames = strings.NewReplacer(
	"the AlphaCutoff is", "alpha_cutoff is", "the PointRadius is", "point_radius is",
	"raise Limits.FileBytes", "raise max_file_bytes", "raise Limits.Expansion", "raise max_expansion",
	"raise Limits.Nodes", "raise max_nodes", "raise Limits.Depth", "raise max_depth",
	"raise Limits.LineBytes", "raise max_line_bytes", "raise Limits.Texels", "raise max_texels",
	"or allow reading outside", "or allow reading outside with VKPICK_LOAD_ALLOW_OUTSIDE",
)

// messageOf returns an error's message with C's names, which a codedError has already.
func messageOf(err error) string {
	if _, coded := errors.AsType[codedError](err); coded {
		return err.Error()
	}
	if errors.Is(err, renderer.ErrInvalidQuery) {
		return withCNames(err.Error())
	}
	return deviceNames.Replace(err.Error())
}
