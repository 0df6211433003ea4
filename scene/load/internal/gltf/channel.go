package gltf

import (
	"strconv"
	"strings"

	"github.com/vkpick/vkpick/scene"
)

type channelDef struct {
	Sampler ref
	Target  struct {
		Node       ref
		Path       string
		Extensions struct {
			Pointer *struct{ Pointer string } `json:"KHR_animation_pointer"`
		}
	}
}

// A property is something of a node that can be animated, with the accessor type of its values.
type property struct {
	scene.Property
	values string
}

// properties holds each property under its path below a node.
var properties = map[string]property{
	"translation": {scene.PropertyTranslation, "VEC3"},
	"rotation":    {scene.PropertyRotation, "VEC4"},
	"scale":       {scene.PropertyScale, "VEC3"},
	"weights":     {scene.PropertyMorphWeights, "SCALAR"},

	"extensions/KHR_node_visibility/visible":       {scene.PropertyVisible, "SCALAR"},
	"extensions/KHR_node_selectability/selectable": {scene.PropertySelectable, "SCALAR"},
}

// A target is what a channel animates.
type target struct {
	property
	node  ref
	morph int // of scene.PropertyMorphWeight
}

func (c *channelDef) hasPointer() bool {
	return c.Target.Path == "pointer" && c.Target.Extensions.Pointer != nil
}

// path returns the channel's JSON pointer, or else its path below its node.
func (c *channelDef) path() string {
	if c.hasPointer() {
		return c.Target.Extensions.Pointer.Pointer
	}
	return c.Target.Path
}

// target returns what the channel animates, and whether that is one of a node's properties.
func (c *channelDef) target() (t target, ok bool) {
	if !c.hasPointer() {
		p, known := properties[c.Target.Path]
		return target{property: p, node: c.Target.Node}, known && c.Target.Node.given()
	}
	node, below, ok := cutIndex(c.path(), "/nodes/")
	if !ok {
		return t, false
	}
	t.node = ref(node) + 1
	if morph, rest, single := cutIndex(below, "weights/"); single && rest == "" {
		t.property = property{scene.PropertyMorphWeight, "SCALAR"}
		t.morph = morph
		return t, true
	}
	t.property, ok = properties[below]
	return t, ok
}

// cutIndex splits a JSON pointer that starts with the path of a list into the index in the list, and the path below.
func cutIndex(pointer, list string) (index int, below string, ok bool) {
	rest, inList := strings.CutPrefix(pointer, list)
	digits, below, _ := strings.Cut(rest, "/")
	n, err := strconv.ParseUint(digits, 10, 31)
	return int(n), below, inList && err == nil
}
