package renderer

import (
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/scene"
)

// NewOn makes a renderer on a device that may have a profile, with pipelines that may be compiled already.
func NewOn(s *scene.Scene, dev *gpu.Device, pipelines *script.Device, opts Options) (*Renderer, error) {
	o := opts.forRunner()
	o.Pipelines = pipelines
	return newOn(s, dev, o)
}
