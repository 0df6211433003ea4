package load

import (
	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/gltf"
)

// A parser reads one format.
type parser func(*draft.Input) (*draft.Model, error)

func recognise(*draft.Input, string) (parser, error) { return gltf.Read, nil }
