package main

import (
	"io"
	"testing"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
)

// BenchmarkHarbour times whole frames at 1280x720, with the cursor on the lighthouse.
func BenchmarkHarbour(b *testing.B) {
	device, err := gpu.Open(gpu.Options{})
	check(b, err)
	defer device.Close()
	model, err := viewer.Harbour()
	check(b, err)
	s := setup{device: device}
	first, err := s.newContent(b.Context(), model, nil)
	check(b, err)
	e, err := newEngine(s, first, scene.Viewport{Width: 1280, Height: 720}, quality{samples: 1, budget: 1 << 20}, io.Discard)
	check(b, err)
	defer e.close()
	frame := func(step float64) {
		e.viewer.Post(viewer.Move{250, 290})
		check(b, e.viewer.SetTime(e.viewer.Time+step))
		check(b, e.frame(e.paint, func() {}))
	}
	frame(0)
	frame(0)
	for _, c := range []struct {
		name string
		step float64
	}{{"moving", 0.01}, {"paused", 0}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				frame(c.step)
			}
		})
	}
}
