package main

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/renderer"
)

// imageTrial fills the same arrays at each step. It checks them once, before it is timed.
func imageTrial(s *subject) (*trial, error) {
	pixels := s.view.Viewport().Width * s.view.Viewport().Height
	images := renderer.Images{
		Objects: make([]int32, pixels), Indices: make([]int32, pixels),
		Depths: make([]float32, pixels), Barycentrics: make([]mgl32.Vec3, pixels),
	}
	render := func(int) error {
		return s.renderer.Render(s.view, renderer.ImageOptions{Filter: s.shared.Filter}, images)
	}
	if err := render(0); err != nil {
		return nil, err
	}
	return &trial{step: render}, s.checkImages(&images)
}

// checkImages holds the images against the whole view's rectangle, which the case rectfull checks: each object must
// have as many pixels in both. Just those pixels must have a depth, and weights that sum to 1.
func (s *subject) checkImages(images *renderer.Images) error {
	answer, err := s.renderer.Select(s.view, s.fullFrame())
	if err != nil {
		return err
	}
	surplus := map[int32]int{}
	for i, object := range images.Objects {
		weights := images.Barycentrics[i]
		placed := !math.IsInf(float64(images.Depths[i]), 0) && mgl32.Abs(weights[0]+weights[1]+weights[2]-1) < 1e-5
		if placed != (object >= 0) {
			return fmt.Errorf("%w: pixel %d has object %d, depth %g and weights %v",
				errWrong, i, object, images.Depths[i], weights)
		}
		if placed {
			surplus[object]++
		}
	}
	for hit := range answer.Hits() {
		surplus[int32(hit.Path.Number())] -= hit.Pixels
	}
	for object, pixels := range surplus {
		if pixels != 0 {
			return fmt.Errorf("%w: object %d has %d more pixels in the image than in the rectangle", errWrong, object, pixels)
		}
	}
	return nil
}
