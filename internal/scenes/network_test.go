package scenes_test

import (
	"testing"

	"github.com/vkpick/vkpick/internal/scenes"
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
