package renderer

import (
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/scene"
)

// NewOn makes a renderer on a device that the test closes, which may have a profile.
func NewOn(s *scene.Scene, dev *gpu.Device, opts Options) (*Renderer, error) {
	return newOn(s, dev, &opts, true)
}
