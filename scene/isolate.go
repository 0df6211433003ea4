package scene

import (
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/internal/stage"
)

// An isolation lists the instances that stay shown of each occurrence, in rising order. It has -1 for all.
type isolation map[*occurrence][]int

// Isolate shows only the objects and subtrees of a set as it is now, those that its elements are in, and
// the overlay. An empty or nil set ends that. It changes no other setting, so what was hidden before
// stays hidden during and after it. It visits every occurrence in the scene.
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

// of says what is shown of an occurrence, given whether its parent is kept whole.
func (x isolation) of(o *occurrence, inside bool) (whole bool, instances []int) {
	if len(x) == 0 || inside {
		return inside, nil
	}
	if instances = x[o]; len(instances) > 0 && instances[0] < 0 {
		return true, nil
	}
	return false, instances
}
