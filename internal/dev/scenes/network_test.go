package scenes_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func TestNetworkHasItsCalls(t *testing.T) {
	n, err := scenes.NewNetwork(1000)
	if err != nil {
		t.Fatal(err)
	}
	objects, err := n.Scene.AppendObjects(nil)
	if err != nil || len(objects) != 1000 || objects[0].Mesh != objects[999].Mesh || len(n.Display.Rows(objects[999].Path)) != 2 {
		t.Error(len(objects), err)
	}
	if _, err := scenes.NewNetwork(0); err == nil {
		t.Error("a network of no calls was made")
	}
}

// BenchmarkNetworkPick compares a plain pick with the two ways to a pick path.
func BenchmarkNetworkPick(b *testing.B) {
	n, err := scenes.NewNetwork(100_000)
	if err != nil {
		b.Fatal(err)
	}
	view, err := n.Camera.View(scene.Viewport{Width: 1921, Height: 1081})
	r, openErr := renderer.New(n.Scene, renderer.Options{})
	if err != nil || openErr != nil {
		b.Fatal(err, openErr)
	}
	defer func() { _ = r.Close() }()
	hit, _, _ := r.Pick(view, renderer.At(960, 540))
	measure := func(name string, pick func() bool) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if !pick() {
					b.Fatal("the pick failed")
				}
			}
		})
	}
	measure("Pick", func() bool {
		_, found, _ := r.Pick(view, renderer.At(960, 540))
		return found
	})
	measure("Rows", func() bool { return len(n.Display.Rows(hit.Path)) == 2 })
	measure("PickSegment", func() bool {
		_, found, _ := r.PickSegment(view, n.Display, renderer.SegmentQuery{Min: mgl64.Vec2{960, 540}, Max: mgl64.Vec2{961, 541}})
		return found
	})
}
