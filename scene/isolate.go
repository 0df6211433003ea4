package scene

import (
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// An isolation lists, for each occurrence, the instances that stay shown, sorted. -1 stands for the whole occurrence.
type isolation map[*occurrence][]int

// Isolate hides everything but the overlay and what the set holds now: its objects, its subtrees, and the objects
// that its elements are in. An empty or nil set ends the isolation. It changes no other setting, so what was hidden
// before stays hidden during and after it. It visits every occurrence in the scene.
func (s *Scene) Isolate(only *Set) error {
	if s.root == nil {
		return errZeroScene
	}
	kept := isolation{}
	for first, count := range only.Runs() {
		o, instance := first.Path.step().occurrence, stage.Ref(first.Path).Instance()
		if o.node.scene != s {
			return fmt.Errorf("%s is in another scene", first.Path)
		}
		if first.Kind != KindObject {
			count = 1
		}
		for i := range count {
			kept[o] = append(kept[o], instance+i)
		}
	}
	for o, instances := range kept {
		slices.Sort(instances)
		kept[o] = slices.Compact(instances)
	}
	s.withLock(func() {
		if len(kept)+len(s.isolation) > 0 {
			s.isolation = kept
			s.top().refresh(subtree)
		}
	})
	return nil
}

// of returns whether an occurrence is shown whole, or else which of its instances are. Inside says that its parent is
// shown whole.
func (x isolation) of(o *occurrence, inside bool) (whole bool, instances []int) {
	if len(x) == 0 || inside {
		return inside, nil
	}
	if instances = x[o]; len(instances) > 0 && instances[0] < 0 {
		return true, nil
	}
	return false, instances
}
