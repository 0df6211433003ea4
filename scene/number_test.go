package scene_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func TestObjectsCountFromZeroAsTheyAreAdded(t *testing.T) {
	s := scene.New()
	group := must(s.Add(scene.Spec{Name: "group"}))
	must(s.Add(scene.Spec{Name: "a", Mesh: square, Status: scene.HideSubtree}))
	row := must(group.Add(scene.Spec{Name: "row", Mesh: square, Instances: make([]mgl64.Mat4, 2)}))
	b := must(s.Add(scene.Spec{Name: "b", Mesh: square}))
	succeeds(t, row.SetInstances(make([]mgl64.Mat4, 3)), group.Attach(b))
	for number, want := range []string{"/a", "/group/row#0", "/group/row#1", "/b", "/group/row#2", "/group/b"} {
		if got := must(s.Numbered(number)); got.String() != want || got.Number() != number {
			t.Errorf("object %d is %s, whose number is %d; want %s", number, got, got.Number(), want)
		}
	}
	if s.NumberCount() != 6 || group.Paths()[0].Number() != -1 || (scene.Path{}).Number() != -1 {
		t.Errorf("%d numbers, and the group has %d", s.NumberCount(), group.Paths()[0].Number())
	}
	fails(t, errorOf(s.Numbered(6)), "object 6")
	fails(t, errorOf(s.Numbered(-1)), "object -1")
}

func TestAnObjectKeepsItsNumberThroughEdits(t *testing.T) {
	s, random := scene.New(), rand.New(rand.NewPCG(1, 2))
	var nodes []*scene.Node
	known := map[int]scene.Path{}
	for range 400 {
		switch i := random.IntN(len(nodes) + 1); {
		case i == len(nodes) || random.IntN(4) == 0:
			nodes = append(nodes, must(s.Add(scene.Spec{Mesh: square, Instances: make([]mgl64.Mat4, random.IntN(3))})))
		case random.IntN(2) == 0:
			succeeds(t, nodes[i].SetInstances(make([]mgl64.Mat4, random.IntN(6))))
		default:
			succeeds(t, nodes[i].Remove())
			nodes = append(nodes[:i], nodes[i+1:]...)
		}
		present := map[int]bool{}
		for _, object := range must(s.AppendObjects(nil)) {
			number := object.Path.Number()
			if before, ok := known[number]; ok && before != object.Path {
				t.Fatalf("%s has the number of %s", object.Path, before)
			}
			known[number], present[number] = object.Path, true
		}
		for number := range s.NumberCount() {
			found, err := s.Numbered(number)
			if known[number].Number() != number || errors.Is(err, scene.ErrNotFound) == present[number] {
				t.Fatalf("object %d, %s, now has the number %d: %v", number, known[number], known[number].Number(), err)
			}
			if err == nil && found != known[number] {
				t.Fatalf("object %d is %s, and was %s", number, found, known[number])
			}
		}
	}
}
