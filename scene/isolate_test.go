package scene_test

import (
	"testing"

	"github.com/vkpick/vkpick/scene"
)

func TestIsolatingAnEmptySetShowsNothing(t *testing.T) {
	s := scene.New()
	must(s.Add(scene.Spec{Name: "a", Mesh: square}))
	gone := must(s.Add(scene.Spec{Name: "gone", Mesh: square}))
	emptied := scene.SetOf(scene.Item{Path: gone.Paths()[0]})
	succeeds(t, gone.Remove())
	for _, empty := range []*scene.Set{new(scene.Set), emptied} {
		succeeds(t, s.Isolate(empty))
		shows(t, s, "")
		succeeds(t, s.Isolate(nil))
		shows(t, s, "/a")
	}
}

func TestWhatIsAddedDuringAnIsolationShows(t *testing.T) {
	s := scene.New()
	kept, left := must(s.Add(scene.Spec{Name: "kept", Mesh: square})), must(s.Add(scene.Spec{Name: "left", Mesh: square}))
	loose, only := must(s.NewNode(scene.Spec{Name: "loose"})), scene.SetOf(scene.Item{Path: kept.Paths()[0]})
	must(loose.Add(scene.Spec{Name: "part", Mesh: square}))
	succeeds(t, s.Isolate(only), s.Root().Attach(loose))
	must(left.Add(scene.Spec{Name: "new", Mesh: square}))
	succeeds(t, s.Root().SetMask(1)) // which refreshes everything
	shows(t, s, "/kept /left/new /loose/part")
	succeeds(t, s.Isolate(only))
	shows(t, s, "/kept")
}
