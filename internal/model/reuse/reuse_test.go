package reuse_test

import (
	"testing"

	"github.com/vkpick/vkpick/internal/model/reuse"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

type settings int

func (s settings) Same(other settings) bool { return s == other }

type (
	key   = reuse.Key[settings]
	entry = reuse.Entry[settings, int]
	cache struct{ reuse.Cache[settings, int] }
)

// view returns a key that differs from the others by its lens.
func view(n int) *key { return &key{Version: 1, Lens: &spatial.Lens{Width: n}} }

func (c *cache) find(k *key) *int {
	return c.Find(k.Version, k.Lens, func(e *entry) bool { return e.Settings.Same(k.Settings) })
}

// add keeps the width of a view, and returns what that replaces, or 0.
func (c *cache) add(k *key, stateOf func(*entry) reuse.State) int {
	added, replaced := c.Add(k, stateOf)
	*added = k.Lens.Width
	if replaced == nil {
		return 0
	}
	return *replaced
}

func full() *cache {
	c := new(cache)
	for n := 1; n <= reuse.Views; n++ {
		c.add(view(n), nil)
	}
	return c
}

func TestOnlyTheSameSceneViewAndSettingsFindAnEntry(t *testing.T) {
	c := full()
	if got := c.find(view(2)); got == nil || *got != 2 {
		t.Errorf("an equal key finds %v", got)
	}
	edited, otherwise := view(2), view(2)
	edited.Version++
	otherwise.Settings++
	for _, k := range []*key{edited, otherwise, view(9)} {
		if c.find(k) != nil || c.Peek(k) != nil {
			t.Errorf("%+v finds an entry", k)
		}
	}
}

func TestUnderAMovingCameraOnlyAViewThatIsAskedAboutAgainIsAdmitted(t *testing.T) {
	var c cache
	admitted := 0
	for n := 1; n <= 20; n++ {
		if c.Admit(view(n)) {
			c.add(view(n), nil)
			admitted++
		}
	}
	if admitted != 2 {
		t.Errorf("%d views of a moving camera were admitted", admitted)
	}
	for n := 20; n > 20-reuse.Views; n-- {
		if !c.Admit(view(n)) {
			t.Errorf("view %d, of one of the panes, was refused twice", n)
		}
	}
	c.Peek(view(1))
	if c.Admit(view(21)) {
		t.Error("a peek counted as a use")
	}
	c.find(view(1))
	if !c.Admit(view(22)) {
		t.Error("a new view was refused after reuse had paid")
	}
}

func TestWhatIsReplaced(t *testing.T) {
	only := func(n int, state reuse.State) func(*entry) reuse.State {
		return func(e *entry) reuse.State {
			if e.Kept == n {
				return state
			}
			return reuse.Idle
		}
	}
	for name, c := range map[string]struct {
		stateOf func(*entry) reuse.State
		want    int
	}{
		"the least recently used": {nil, 2},
		"not one that is busy":    {only(2, reuse.Busy), 3},
		"a spare one first":       {only(4, reuse.Spare), 4},
		"none if all are busy":    {func(*entry) reuse.State { return reuse.Busy }, 0},
	} {
		kept := full()
		kept.find(view(1))
		if got := kept.add(view(9), c.stateOf); got != c.want {
			t.Errorf("%s: view %d was replaced, want %d", name, got, c.want)
		}
	}

	var roomy cache
	roomy.add(view(1), nil)
	edited := view(3)
	edited.Version++
	if kept, outdated := roomy.add(view(2), nil), roomy.add(edited, nil); kept != 0 || outdated != 1 {
		t.Errorf("with room to spare, another view replaced %d, and an edit %d", kept, outdated)
	}
}
