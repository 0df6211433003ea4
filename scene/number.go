package scene

import (
	"fmt"
	"slices"
	"sort"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// Number returns the number of the object that the path names, or -1 if its node has never had anything to show.
// Images and columns of hits name objects by these numbers.
//
// Numbers count from 0 as objects come into the scene, and each instance has its own. An object keeps its number
// whatever is hidden, renamed or removed, and no other ever gets it. An instance's stays with its index. The path of a
// node with instances has the number of the first.
func (p Path) Number() int { return stage.Ref(p).Number() }

// Number implements stage.Tag.
func (s *step) Number(instance int) int { return s.occurrence.numberOf(max(instance, 0)) }

// NumberCount returns how many numbers objects have been given: see [Path.Number].
func (s *Scene) NumberCount() int {
	s.stage().RLock()
	defer s.stage().RUnlock()
	return s.numbering.count
}

// Numbered finds the object that has a [Path.Number]. If it has left the scene, or there never was one, the error
// wraps [ErrNotFound].
func (s *Scene) Numbered(number int) (Path, error) {
	s.stage().RLock()
	defer s.stage().RUnlock()
	if grant := s.numbering.grantAtOrBelow(number); grant != nil && grant.to != nil {
		o := grant.to
		switch instance := o.instanceNumbered(number); {
		case instance == 0 && o.node.instances == nil:
			return o.step.path(-1), nil
		case instance >= 0 && instance < o.node.instanceCount():
			return o.step.path(instance), nil
		}
	}
	return Path{}, fmt.Errorf("object %d: %w", number, ErrNotFound)
}

// A numberRun gives consecutive numbers to consecutive instances. A node that gains instances gains a run.
type numberRun struct{ instance, number, count int }

// numbers returns the runs of the occurrence's objects. Like the two methods below, it needs no lock.
func (o *occurrence) numbers() []numberRun {
	if o.has(hasRuns) {
		return *o.numberRuns.Load()
	}
	if first := o.numberOf(0); first >= 0 {
		return []numberRun{{number: first, count: 1}}
	}
	return nil
}

// numberedInstances returns how many instances have numbers.
func (o *occurrence) numberedInstances() int {
	if !o.has(hasRuns) {
		return int(min(o.contents.number.Load(), 1))
	}
	runs := *o.numberRuns.Load()
	last := runs[len(runs)-1]
	return last.instance + last.count
}

// numberOf returns the number of an instance, or -1.
func (o *occurrence) numberOf(instance int) int {
	if instance == 0 {
		return int(o.contents.number.Load()) - 1
	}
	if instance >= o.numberedInstances() {
		return -1
	}
	runs := *o.numberRuns.Load()
	run := runs[sort.Search(len(runs), func(i int) bool { return runs[i].instance > instance })-1]
	return run.number + instance - run.instance
}

// instanceNumbered returns the instance that has a number, or -1.
func (o *occurrence) instanceNumbered(number int) int {
	runs := o.numbers()
	i := sort.Search(len(runs), func(i int) bool { return runs[i].number > number }) - 1
	if i < 0 || number >= runs[i].number+runs[i].count {
		return -1
	}
	return runs[i].instance + number - runs[i].number
}

// A numbering gives out a scene's numbers, and remembers who has them.
type numbering struct {
	count   int
	grants  []grant // by rising number
	revoked int     // how many of them are to nobody
}

// A grant is the first number of a run, with its occurrence until that leaves the scene.
type grant struct {
	first int
	to    *occurrence
}

func (m *numbering) grantAtOrBelow(number int) *grant {
	i := sort.Search(len(m.grants), func(i int) bool { return m.grants[i].first > number }) - 1
	if i < 0 {
		return nil
	}
	return &m.grants[i]
}

// grant gives numbers to those of an occurrence's objects that have none.
func (m *numbering) grant(o *occurrence) {
	has, needs := o.numberedInstances(), o.node.objectCount()
	if has >= needs {
		return
	}
	if needs > 1 {
		runs := append(o.numbers(), numberRun{instance: has, number: m.count, count: needs - has})
		o.own().numberRuns.Store(&runs)
		o.contents.flags.Or(hasRuns)
	}
	if has == 0 {
		o.contents.number.Store(int64(m.count) + 1)
	}
	m.grants = append(m.grants, grant{m.count, o})
	m.count += needs - has
}

// revoke forgets an occurrence that has left the scene.
func (m *numbering) revoke(o *occurrence) {
	for _, run := range o.numbers() {
		m.grantAtOrBelow(run.number).to = nil
		m.revoked++
	}
	if m.revoked > len(m.grants)/2 {
		m.grants = slices.Clone(slices.DeleteFunc(m.grants, func(g grant) bool { return g.to == nil }))
		m.revoked = 0
	}
}
