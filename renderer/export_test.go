package renderer

import (
	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/scene"
)

// Sift says when the host tests single primitives.
type Sift int

// The policies. SiftAuto is the device's own, and SiftNever sends whole clusters, as a real GPU
// gets for a large region.
const (
	SiftAuto Sift = iota
	SiftAlways
	SiftNever
)

// NewOn makes a renderer on a device that the test closes, whose limits may have been forced down.
func NewOn(s *scene.Scene, dev *gpu.Device, sift Sift) (*Renderer, error) {
	r, err := newOn(s, dev)
	if err == nil && sift != SiftAuto {
		r.traits.Sift = map[Sift]cull.Sift{SiftAlways: cull.SiftAlways, SiftNever: cull.SiftNever}[sift]
	}
	return r, err
}
