package scene_test

import (
	"fmt"
	"testing"

	"github.com/vkpick/vkpick/scene"
)

func findsGroups(t *testing.T, s *scene.Scene, want string, identities ...string) {
	t.Helper()
	if got := fmt.Sprint(s.FindGroups(identities...)); got != want {
		t.Errorf("%q finds %s, want %s", identities, got, want)
	}
}

func TestTheNearestGroupIsFoundFromANodeOrAPath(t *testing.T) {
	s := scene.New()
	floor := must(s.Add(scene.Spec{Name: "floor", Identity: "F"}))
	door := must(floor.Add(scene.Spec{Name: "door", Identity: "D"}))
	leaf := must(door.Add(scene.Spec{Name: "leaf", Mesh: square}))
	succeeds(t, floor.Attach(leaf), s.Root().Attach(leaf))
	for from, want := range map[string]string{
		"/floor/door/leaf": "/floor/door true", "/floor/door": "/floor/door true", "/floor/leaf": "/floor true",
		"/leaf": "/leaf false", "/": "/ false",
	} {
		if got := fmt.Sprint(must(s.Lookup(from)).Group()); got != want {
			t.Errorf("the group of %s is %s, want %s", from, got, want)
		}
	}
	if _, found := (scene.Path{}).Group(); found || leaf.Group() != door || s.Root().Group() != nil {
		t.Errorf("the leaf's group is %q, and the root's %q", leaf.Group().Identity(), s.Root().Group().Identity())
	}
	succeeds(t, door.SetIdentity(""))
	if leaf.Group() != floor || floor.Spec().Identity != "F" {
		t.Errorf("without the door, the leaf's group is %q", leaf.Group().Identity())
	}
	fails(t, s.Root().SetIdentity("R"), "root")
}

func TestFindingGroupsFollowsEdits(t *testing.T) {
	s := scene.New()
	a := must(s.Add(scene.Spec{Name: "a", Identity: "X"}))
	b := must(s.Add(scene.Spec{Name: "b", Identity: "X"}))
	c := must(s.NewNode(scene.Spec{Name: "c", Identity: "Y"}))
	findsGroups(t, s, "[/a /b]", "Y", "X", "")
	succeeds(t, a.Attach(c), b.Attach(c))
	findsGroups(t, s, "[/a/c /b/c /a /b]", "Y", "X")
	succeeds(t, a.SetIdentity("Z"), b.Withdraw())
	findsGroups(t, s, "[/a/c /a]", "X", "Y", "Z")
	succeeds(t, b.Restore(), a.Remove())
	findsGroups(t, s, "[/b /b/c]", "X", "Y", "Z")
}
