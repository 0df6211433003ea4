package displaylist

import (
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// WalkIsQueued reports whether the scene's next query will walk the network.
func (d *Display) WalkIsQueued() bool { return d.stale }

// PickIn runs pick with the view pinned, as Renderer.PickSegment does.
func (d *Display) PickIn(v scene.View, pick func() error) error {
	return stage.PinView(d, stage.View(v), pick)
}
