package main

import (
	"regexp"
	"strings"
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

// hostNames does the same for the messages about a lent device, which may also hold the device's own name.
var hostNames = strings.NewReplacer(
	"its Instance", "its instance", "its PhysicalDevice", "its physical_device", "its Device", "its device",
	"its Queue", "its queue", "QueueFamily", "queue_family", "GetInstanceProcAddr", "get_instance_proc_addr",
	"Options.Host: leave Device and Validate unset", "its host: leave device NULL",
	"vkGetInstanceProcAddr", "vkGetInstanceProcAddr",
)

// loadNames is the same for those of a load, which hold the names of files.
var loadNames = strings.NewReplacer("the AlphaCutoff is", "alpha_cutoff is", "the PointRadius is", "point_radius is")

// A respelled is an error whose message has C's names.
type respelled struct {
	error
	spell func(string) string
}

func (r respelled) Error() string { return r.spell(r.error.Error()) }
func (r respelled) Unwrap() error { return r.error }

// hostError gives C's names to the error, if any, of adopting a device.
func hostError(err error) error {
	if err == nil {
		return nil
	}
	return respelled{err, hostNames.Replace}
}
