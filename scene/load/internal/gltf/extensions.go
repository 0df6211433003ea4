package gltf

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// knownExtensions holds name prefixes of the extensions that are read, or that neither move, hide nor name geometry.
var knownExtensions = []string{
	dracoExtension, "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_mesh_quantization",
	"EXT_mesh_gpu_instancing", "EXT_mesh_features", "EXT_instance_features", structuralMetadata,
	"KHR_node_visibility", "KHR_node_selectability",
	"KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "MSFT_packing_", "KHR_lights_", "EXT_lights_",
	"KHR_animation_", "KHR_xmp", "KHR_audio", "MSFT_audio_", "CESIUM_primitive_outline",
}

func isKnown(extension string) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(extension, prefix) }
	return extension == "" || extension == splatExtension || extension == spzExtension ||
		slices.ContainsFunc(knownExtensions, begins)
}

// readExtensions reads the document's top-level extensions. It warns of every unknown extension, required or not,
// since an optional one may still say where the geometry is.
func (r *reader) readExtensions() {
	var used []string
	var own map[string]json.RawMessage
	_ = json.Unmarshal(r.doc.ExtensionsUsed, &used) // a value of the wrong type names no extensions
	_ = json.Unmarshal(r.doc.Extensions, &own)
	all := slices.Concat(used, r.doc.ExtensionsRequired, slices.Collect(maps.Keys(own)))
	slices.Sort(all)
	if ignored := slices.DeleteFunc(slices.Compact(all), isKnown); len(ignored) > 0 {
		const most = 12
		var names []string
		for _, name := range ignored[:min(len(ignored), most)] {
			names = append(names, draft.Quote(name))
		}
		r.in.WarnOf(len(ignored), "an extension that may move, hide or name geometry is not applied: %s",
			strings.Join(names, ", "))
	}
	if extension := own[structuralMetadata]; extension != nil {
		r.readTables(extension)
	}
}

// selectability returns what a node's own KHR_node_selectability says.
func (r *reader) selectability(n ref, def *nodeDef) scene.Selectability {
	if def.Extensions.Selectability == nil {
		return scene.SelectableIfVisible
	}
	var extension *struct{ Selectable *bool }
	err := unmarshal(def.Extensions.Selectability, &extension)
	if err != nil {
		r.in.Warn("%s: its KHR_node_selectability is ignored: %v", r.nodeLabel(n), err)
	}
	switch {
	case err != nil || extension == nil:
		return scene.SelectableIfVisible
	case extension.Selectable == nil || *extension.Selectable:
		return scene.Selectable
	}
	return scene.Unselectable
}

// markUnpickable makes each node of an unselectable subtree Unpickable instead, so that a program can turn the nodes
// on one by one. It leaves the subtrees that a clip turns on and off.
func (r *reader) markUnpickable() {
	slices.Sort(r.switched)
	for i := range r.model.Nodes {
		n := &r.model.Nodes[i]
		n.Unpickable = n.Parent != draft.Top && r.model.Nodes[n.Parent].Unpickable
		if _, animated := slices.BinarySearch(r.switched, i); n.Selectability == scene.Unselectable && !animated {
			n.Unpickable = true
			n.Selectability = scene.SelectableIfVisible
		}
	}
}
