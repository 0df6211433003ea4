package renderer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func foldedSquare(fold float32) *scene.Mesh {
	return sure(scene.NewMesh(scene.Part{
		Positions: []mgl32.Vec3{{-1, -1}, {1, -1}, {1, 1}, {-1, 1, fold}}, Indices: []uint32{0, 1, 2, 0, 2, 3},
	}))
}

func TestTheSetOfAResultFollowsWhatWasAskedFor(t *testing.T) {
	s := scene.New()
	sure(s.Add(scene.Spec{Name: "a", Mesh: foldedSquare(0)}))
	view := sure(scene.Camera{Eye: mgl64.Vec3{0, 0, 2}}.View(scene.Viewport{Width: 64, Height: 64}))
	r := sure(renderer.New(s, renderer.Options{}))
	defer func() { succeed(r.Close()) }()
	hover, ray := renderer.At(20, 20), renderer.Ray(mgl64.Vec3{-0.5, 0.5, 1}, mgl64.Vec3{0, 0, -1})
	hover.Reuse = true
	for _, q := range []renderer.Query{renderer.At(20, 20), hover, renderer.Batch([]mgl64.Vec2{{20, 20}}), renderer.Rect(20, 20, 21, 21), ray} {
		expect := func(want string) {
			t.Helper()
			result, err := r.Select(view, q)
			if q.Region.Shape == renderer.ShapeRay {
				result, err = renderer.World{Scene: s}.Select(q)
			}
			if got := fmt.Sprint(slices.Collect(result.Set().All())); got != want || err != nil {
				t.Errorf("%v gave %s, %v; want %s", q, got, err, want)
			}
		}
		expect("[/a]")
		q.ByPrimitive = true
		expect("[/a face 1]")
		if q.Region.Shape != renderer.ShapeRect {
			q.ByPrimitive, q.Target = false, scene.TargetFace
			expect("[/a face 1]")
		}
	}
}

func TestTheSetOfAResultHasTheFeaturesThatWereHit(t *testing.T) {
	s := scene.New()
	node := sure(s.Add(scene.Spec{Name: "a", Mesh: foldedSquare(-9)}))
	q := renderer.Ray(mgl64.Vec3{-0.5, 0.5, 1}, mgl64.Vec3{0, 0, -1})
	q.Target, q.Crease = scene.TargetFace, scene.DefaultCrease
	result := sure(renderer.World{Scene: s}.Select(q))
	succeed(node.SetMesh(foldedSquare(0)))
	want := []scene.Item{{Path: node.Paths()[0], Kind: scene.KindFace, Index: 1}}
	if got := slices.Collect(result.Set().All()); !slices.Equal(got, want) {
		t.Errorf("the set is %+v", got)
	}
}

func TestWhatIsLeftOfASubtreeIsTinted(t *testing.T) {
	s := scene.New()
	parent := sure(s.Add(scene.Spec{Mesh: foldedSquare(0), Transform: mgl64.Translate3D(-1, 0, 0)}))
	child := sure(parent.Add(scene.Spec{Mesh: foldedSquare(0), Transform: mgl64.Translate3D(2, 0, 0)}))
	view := sure(scene.Camera{Eye: mgl64.Vec3{0, 0, 2}}.View(scene.Viewport{Width: 64, Height: 64}))
	r := sure(renderer.New(s, renderer.Options{}))
	defer func() { succeed(r.Close()) }()
	h := pickpass.Highlight{Set: scene.SetOf(scene.Item{Path: parent.Paths()[0]})}
	h.Fill.A = 255
	h.Set.Remove(scene.Item{Path: child.Paths()[0]})
	img := sure(r.ReadOutlines(view, pickpass.Options{}, h))
	if left, right := img.RGBAAt(16, 32).A, img.RGBAAt(48, 32).A; left != 255 || right != 0 {
		t.Errorf("the parent has the alpha %d, and the child %d", left, right)
	}
}

// BenchmarkCliffSetLen times the first count of a new set, with those that follow one edit each.
func BenchmarkCliffSetLen(b *testing.B) {
	s, mesh := scene.New(), foldedSquare(0)
	sure(s.Add(scene.Spec{Name: "all", Mesh: mesh, Instances: make([]mgl64.Mat4, yardCrates)}))
	var nodes, instances []scene.Item
	for i := range yardCrates {
		nodes = append(nodes, scene.Item{Path: sure(s.Add(scene.Spec{Mesh: mesh})).Paths()[0]})
		instances = append(instances, scene.Item{Path: sure(s.Lookup(fmt.Sprint("/all#", i)))})
	}
	count := func(items []scene.Item) func() float64 {
		return func() (total float64) {
			set := scene.SetOf(items...)
			for _, item := range items[:100] {
				total += timed(func() { set.Len() })
				set.Remove(item)
			}
			return total / 100
		}
	}
	report(b, 5, count(nodes), count(instances))
}
