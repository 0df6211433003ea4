package gltf

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// A count is the length of a JSON list, found without keeping its items.
type count int

func (c *count) UnmarshalJSON(b []byte) error {
	var items []skipped
	_ = json.Unmarshal(b, &items) // faults are reported when the document is decoded
	*c += count(len(items))
	return nil
}

type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// checkLists refuses a document whose lists pass the limits, before any is decoded.
func checkLists(data []byte, limits *draft.Limits) error {
	// An item takes about itemBytes once decoded, however short its text. In a sound file that
	// is far less than the share of Expansion that the document is allowed.
	const itemBytes, share = 160, 16
	most := float64(limits.Expansion) * float64(max(len(data)/share, 1<<20)) / itemBytes
	if commas := bytes.Count(data, []byte(",")); commas < limits.Nodes && float64(commas) < most {
		return nil
	}
	var lists struct {
		Nodes, Scenes, Meshes, Skins, Accessors, BufferViews, Buffers count
		Materials, Textures, Images, Samplers, Cameras                count
	}
	_ = json.Unmarshal(data, &lists)
	if int(lists.Nodes) > limits.Nodes {
		return draft.Over("Nodes", limits.Nodes, "nodes")
	}
	items := lists.Nodes + lists.Scenes + lists.Meshes + lists.Skins +
		lists.Accessors + lists.BufferViews + lists.Buffers +
		lists.Materials + lists.Textures + lists.Images + lists.Samplers + lists.Cameras
	if float64(items) <= most {
		var below struct{ Meshes []struct{ Primitives count } }
		_ = json.Unmarshal(data, &below)
		for _, mesh := range below.Meshes {
			items += mesh.Primitives
		}
	}
	if float64(items) > most {
		over := draft.Over("Expansion", limits.Expansion, "times the file's size")
		return fmt.Errorf("its lists have %d items, nearly all empty, and expand %w", items, over)
	}
	return nil
}
