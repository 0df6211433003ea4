package scene

import (
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// An isolation says what stays shown while a set is isolated.
type isolation struct {
	// kept lists, for each occurrence, the instances that stay shown, sorted. -1 stands for the whole occurrence,
	// and without instances 0 for its own object.
	kept map[*occurrence][]int
	// serial was the scene's when the isolation began. What has been linked since is shown.
	serial uint64
}

// Isolate hides everything but the overlay and what the set holds now: its objects, its subtrees, and the objects
// that its elements are in. So an empty set hides everything else, and only nil ends the isolation. Nodes that are
// added or attached meanwhile are shown. It changes no other setting, so what was hidden before stays hidden during and
// after it. It visits every occurrence in the scene.
func (s *Scene) Isolate(only *Set) error {
	if s.root == nil {
		return errZeroScene
	}
	kept, err := s.objectsOf(only)
	if err != nil {
		return err
	}
	s.withLock(func() {
		switch {
		case only != nil:
			s.isolation = &isolation{kept: kept, serial: s.serial}
		case s.isolation != nil:
			s.isolation = nil
		default:
			return
		}
		s.top().refresh(subtree)
	})
	return nil
}

// objectsOf returns the objects and subtrees that a set's items are in, in the form of isolation.kept.
func (s *Scene) objectsOf(set *Set) (map[*occurrence][]int, error) {
	objects := map[*occurrence][]int{}
	for first, count := range set.Runs() {
		o, instance := first.Path.step().occurrence, stage.Ref(first.Path).Instance()
		if o.node.scene != s {
			return nil, fmt.Errorf("%s is in another scene", first.Path)
		}
		if first.Alone {
			instance = 0
		}
		if first.Kind != KindObject {
			count = 1
		}
		for i := range count {
			objects[o] = append(objects[o], instance+i)
		}
	}
	for o, instances := range objects {
		slices.Sort(instances)
		objects[o] = slices.Compact(instances)
	}
	return objects, nil
}

// shows returns whether an occurrence is shown whole, or else which of its instances are. Inside says that its parent
// is shown whole. A nil isolation shows everything.
func (x *isolation) shows(o *occurrence, inside bool) (whole bool, instances []int) {
	if x == nil || inside || o.link.serial > x.serial {
		return true, nil
	}
	instances = x.kept[o]
	if len(instances) > 0 && instances[0] < 0 {
		return true, nil
	}
	if len(instances) > 0 && instances[0] == 0 && o.node.instances == nil {
		return false, []int{-1}
	}
	return false, instances
}
