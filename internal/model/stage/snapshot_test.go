package stage_test

import (
	"testing"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

type tag string

func (tag) Removed() bool { return false }

func (tag) Occurrence() stage.Occurrence { return nil }
func (tag) Number(int) int               { return -1 }

func place(st *stage.Stage, name string, instances int) *stage.Placement {
	p := &stage.Placement{State: stage.State{Rare: stage.NothingRare, Tag: tag(name)}}
	st.Touch(p)
	if instances > 0 {
		st.SetInstances(p, &stage.Instances{Transforms: stage.MakeVector[spatial.Affine](instances)})
	}
	return p
}

func snapshot(t *testing.T, st *stage.Stage) stage.Snapshot {
	t.Helper()
	if err := st.Read(); err != nil {
		t.Fatal(err)
	}
	defer st.Done()
	return st.Snapshot()
}

// objects spells out the first letter of each object's tag, by ordinal.
func objects(s stage.Snapshot) (letters string) {
	for ordinal := range s.Ordinals {
		if state, _, ok := s.Object(ordinal); ok {
			name, _ := state.Tag.(tag)
			letters += string(name[:1])
		}
	}
	return letters
}

func TestOrdinalsKeepTheOrderOfAddingThroughEdits(t *testing.T) {
	st := new(stage.Stage)
	place(st, "a", 0)
	b, c := place(st, "b", 2), place(st, "c", 0)
	place(st, "d", 0)
	first := snapshot(t, st)
	st.SetInstances(b, &stage.Instances{Transforms: stage.MakeVector[spatial.Affine](5)})
	st.Remove(c)
	place(st, "e", 0)
	if before, after := objects(first), objects(snapshot(t, st)); before != "abbcd" || after != "abbbbbde" {
		t.Errorf("%s and then %s", before, after)
	}
	for range 1000 {
		p := place(st, "x", 0)
		snapshot(t, st)
		st.Remove(p)
	}
	if last := snapshot(t, st); objects(last) != "abbbbbde" || last.Ordinals > 100 {
		t.Errorf("after many that came and went, %s take %d ordinals", objects(last), last.Ordinals)
	}
}

func TestNoEditChangesASnapshot(t *testing.T) {
	const instance = 700 // in a later page
	st := new(stage.Stage)
	p := place(st, "a", 1000)
	var all []stage.Snapshot
	for i := range 3 {
		st.Move(p.Instances, instance, spatial.Translation(spatial.Vec{float64(i)}))
		st.Override(p, instance, stage.Override{HasKey: true, Key: uint64(i)})
		p.Mask = uint64(i)
		st.Touch(p)
		all = append(all, snapshot(t, st))
	}
	for i, s := range all {
		state, got, _ := s.Object(instance)
		if key, mask, _ := state.Settings(got); got != instance || int(key) != i || int(mask) != i || int(state.Transforms.At(got)[0].W) != i {
			t.Errorf("snapshot %d has instance %d with key %d and mask %d, at %v", i, got, key, mask, state.Transforms.At(got))
		}
	}
}
