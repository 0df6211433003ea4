package scene_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func TestSetTransformsMovesAllNodesOrNone(t *testing.T) {
	s, front, _, wheel := truck(t)
	gone := must(s.Add(scene.Spec{Name: "gone"}))
	succeeds(t, gone.Remove())
	up, along := mgl64.Translate3D(0, 2, 0), mgl64.Translate3D(0, 0, 3)
	succeeds(t, s.SetTransforms([]*scene.Node{wheel, front, wheel}, []mgl64.Mat4{along, along, up}), s.SetTransforms(nil, nil))
	for says, other := range map[string]*scene.Node{"nodes[1]: it is not": nil, "of this scene": scene.New().Root(), "removed": gone} {
		fails(t, s.SetTransforms([]*scene.Node{front, other}, []mgl64.Mat4{up, up}), says)
	}
	fails(t, s.SetTransforms([]*scene.Node{front, wheel}, []mgl64.Mat4{up, mgl64.Translate3D(math.NaN(), 0, 0)}), `node "wheel"`)
	fails(t, s.SetTransforms([]*scene.Node{front}, nil), "0 transforms for 1 nodes")
	objects := shows(t, s, "/axle/wheel /axle[1]/wheel")
	near(t, origin(objects[0].Transform), mgl64.Vec3{0, 2, 3})
	near(t, origin(objects[1].Transform), mgl64.Vec3{10, 2, 0})
	if front.Transform() != along {
		t.Errorf("a failed edit has left the axle at %v", front.Transform())
	}
}

// So many siblings have some hashes in common.
func TestEachOfVeryManySiblingsIsFoundAfterRemovals(t *testing.T) {
	s, nodes := scene.New(), make([]*scene.Node, 250_000)
	for i := range nodes {
		nodes[i] = must(s.Add(scene.Spec{Name: strconv.Itoa(i)}))
	}
	for i := 0; i < len(nodes); i += 3 {
		succeeds(t, nodes[i].Remove())
	}
	for i, n := range nodes {
		path, err := s.Lookup("/" + strconv.Itoa(i))
		if gone := i%3 == 0; gone != (err != nil) || gone != (s.Node(n.ID()) == nil) || !gone && path.Node() != n {
			t.Fatalf("node %d is found as %v, with the error %v", i, path, err)
		}
	}
}

// A modelNode is what a test knows of a node.
type modelNode struct {
	*scene.Node
	x        float64
	children []*modelNode
}

// places appends where each node of a subtree should be, in the order of the hierarchy.
func (m *modelNode) places(to []string, above float64) []string {
	for _, child := range m.children {
		to = append(to, fmt.Sprint(child.ID(), " at ", above+child.x))
		to = child.places(to, above+child.x)
	}
	return to
}

func TestRandomEditsOfAHierarchyKeepItsPathsAndPlaces(t *testing.T) {
	random, s := rand.New(rand.NewPCG(1, 2)), scene.New()
	nodes := []*modelNode{{Node: s.Root()}}
	for step := range 3000 {
		a, b := nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))]
		name, x := strconv.Itoa(random.IntN(3)), float64(random.IntN(2)*random.IntN(9))
		switch edit := random.IntN(8); {
		case len(nodes) < 14:
			child := &modelNode{Node: must(a.Add(scene.Spec{Name: name, Mesh: square, Transform: mgl64.Translate3D(x, 0, 0)})), x: x}
			nodes, a.children = append(nodes, child), append(a.children, child)
		case edit < 2 && a.Attach(b.Node) == nil:
			a.children = append(a.children, b)
		case edit < 5 && len(a.children) > 0:
			succeeds(t, a.Detach(a.children[len(a.children)-1].Node))
			a.children = a.children[:len(a.children)-1]
		case edit == 5 && b != nodes[0]:
			succeeds(t, b.SetName(name))
		case edit == 6:
			succeeds(t, b.SetTransform(mgl64.Translate3D(x, 0, 0)))
			b.x = x
		case b != nodes[0]:
			succeeds(t, b.Remove())
			removed := func(m *modelNode) bool { return s.Node(m.ID()) == nil }
			nodes = slices.DeleteFunc(nodes, removed)
			for _, m := range nodes {
				m.children = slices.DeleteFunc(m.children, removed)
			}
		}
		var got []string
		for _, o := range must(s.AppendObjects(nil)) {
			got = append(got, fmt.Sprint(o.Path.Node().ID(), " at ", o.Transform[12]))
			if found, err := s.Lookup(o.Path.String()); found != o.Path || !slices.Contains(o.Path.Node().Paths(), found) {
				t.Fatalf("step %d: %v is not found: %v", step, o.Path, err)
			}
		}
		if want := nodes[0].places(nil, nodes[0].x); !slices.Equal(got, want) {
			t.Fatalf("step %d: got %q, want %q", step, got, want)
		}
	}
	if _, err := s.Lookup("/0[4294967296]"); !errors.Is(err, scene.ErrNotFound) {
		t.Errorf("an ordinal past 32 bits gives %v", err)
	}
}
