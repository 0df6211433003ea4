package displaylist_test

import (
	"errors"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/scene"
	list "github.com/vkpick/vkpick/scene/displaylist"
)

func says(t *testing.T, err, is error, text string) {
	t.Helper()
	if err == nil || is != nil && !errors.Is(err, is) || !strings.Contains(err.Error(), text) {
		t.Errorf("the error is %v, and should say %s", err, text)
	}
}

func TestEditsMoveRowsAndKeepScenePaths(t *testing.T) {
	n, d := show(t, []list.Element{list.Label(4), list.Call(2), list.Label(4), list.Call(2)}, []list.Element{list.Primitive("mast", tile)})
	root, second := n.Segment(1), drawn(t, d)[1].Path
	at, found := root.FindLabel(4, 1)
	_, more := root.FindLabel(4, at)
	if at != 3 || !found || more || root.ID() != 1 {
		t.Fatal(at, found, more)
	}
	noError(t, root.Insert(at, list.Element{}), root.Delete(2, 1), root.Replace(4, list.Execute(2)), n.Segment(2).Replace(1, list.Primitive("mast", tile)))
	draws(t, d, "/1/2[1]/mast [(1,4,2) (2,0,1)]")
	if drawn(t, d)[0].Path != second || d.Rows(second)[0].Position != 4 || root.Len() != 4 {
		t.Error(d.Rows(second))
	}
	root.SetName("harbour")
	n.Segment(2).SetName("boat")
	draws(t, d, "/harbour/boat/mast [(1,4,2) (2,0,1)]")
	noError(t, n.Segment(2).Remove())
	draws(t, d)
	if d.Rows(second) != nil || !second.Removed() {
		t.Error("a removed primitive is still known")
	}
}

func TestBadEditsAreNamedAndChangeNothing(t *testing.T) {
	n, d := show(t, []list.Element{list.Primitive("A", tile)})
	s, nan := n.Segment(1), math.NaN()
	for text, bad := range map[string]list.Element{
		"a label cannot be 0": list.Label(0), `primitive "B" has no mesh`: list.Primitive("B", nil), "unknown Condition": list.CondReturn(7, true),
		"the extent": list.Extent(scene.Box{Min: mgl64.Vec3{1}}), "the cull size": list.CullSize(nan), "unknown PickAction": list.PickControl(7),
		"the matrix": list.Push(mgl64.Translate3D(nan, 0, 0)), `node "lamp"`: list.Node(scene.Spec{Name: "lamp", Light: &scene.Light{}}),
	} {
		says(t, s.Insert(0, list.Pop(), bad), nil, "segment 1: position 2: "+text)
	}
	for _, err := range []error{s.Insert(2), s.Insert(-1), s.Delete(0, 1), s.Delete(1, 2), s.Delete(1, -1), s.Delete(math.MinInt, 1), s.Replace(2, list.Pop())} {
		says(t, err, nil, "among its 1")
	}
	if _, ok := s.Element(2); ok || d.WalkIsQueued() {
		t.Error(ok, d.WalkIsQueued())
	}
	draws(t, d, "/1/A [(1,0,1)]")
}

func TestACycleNamesItsSegments(t *testing.T) {
	n, d := show(t, []list.Element{list.Call(2)}, []list.Element{list.CondCall(list.False, true, 3), list.Primitive("A", tile)})
	n.Segment(2).SetName("boat")
	says(t, n.Segment(3).Append(list.Execute(1)), scene.ErrCycle, `segment 3 calls segment 1 calls segment 2 "boat" calls segment 3`)
	says(t, n.Segment(3).Append(list.Call(3)), scene.ErrCycle, "segment 3 calls segment 3")
	draws(t, d, "/1/boat/A [(1,0,1) (2,0,2)]")
	noError(t, n.Segment(2).Delete(1, 1), n.Segment(3).Append(list.Execute(1)))
}

func TestSixtyDoublingLevelsAreRefusedFromEitherEnd(t *testing.T) {
	for _, level := range []func(int) int{func(i int) int { return i }, func(i int) int { return 60 - i }} {
		var n list.Network
		var err error
		for i := 0; i < 60 && err == nil; i++ {
			err = n.Segment(level(i)).Append(list.Call(level(i)+1), list.Call(level(i)+1))
		}
		says(t, err, scene.ErrTooLarge, "would expand past MaxExpanded, 8388608 elements")
	}
}

func TestLimitsFollowDeletions(t *testing.T) {
	n := list.Network{MaxDepth: 3, MaxExpanded: 6}
	noError(t, n.Segment(1).Append(list.Call(2), list.Call(2)), n.Segment(2).Append(list.Call(3)), n.Segment(3).Append(list.Pop()))
	says(t, n.Segment(3).Append(list.Pop()), scene.ErrTooLarge, "segment 1 would expand")
	says(t, n.Segment(3).Replace(1, list.Call(4)), scene.ErrTooLarge, "segment 1 would nest")
	noError(t, n.Segment(2).Replace(1, list.Pop()), n.Segment(0).Append(list.Call(1)), n.Segment(3).Append(list.Call(4)))
}

func TestShowingAndClosing(t *testing.T) {
	n, d := show(t, []list.Element{list.Call(2), list.Primitive("A", tile)})
	_, err := n.Show(d.Scene(), 2)
	says(t, err, list.ErrNoSegment, "segment 2")
	_, err = n.Show(nil, 1)
	says(t, err, nil, "the scene is nil")
	noError(t, n.Segment(3).Append(list.Primitive("B", tile), list.Pop()))
	_, err = n.Show(d.Scene(), 3)
	says(t, err, nil, "segment 3: position 2: a Pop has no Push")
	draws(t, d, "/1/A [(1,0,2)]")

	noError(t, n.Segment(1).Insert(0, list.Pop()))
	says(t, d.Scene().Update(), nil, "segment 1: position 1")
	draws(t, d, "/1/A [(1,0,3)]")
	noError(t, n.Segment(1).Remove())
	says(t, d.PickIn(overhead(0), nil), list.ErrNoSegment, "segment 1")
	noError(t, n.Segment(1).Append(list.Primitive("C", tile)), d.Close(), d.Close())
	says(t, d.PickIn(overhead(0), nil), nil, "closed")
	draws(t, d)
}

func TestTenThousandCallsHoldTheirGeometryOnce(t *testing.T) {
	var calls []list.Element
	for i := range 10_000 {
		calls = append(calls, list.Color(color.NRGBA{R: uint8(i), G: uint8(i >> 8), A: 255}), list.Call(2))
	}
	_, d := show(t, calls, []list.Element{list.Primitive("A", tile)})
	objects := drawn(t, d)
	for i, o := range objects {
		if (*geom.Mesh)(o.Mesh).Parts()[0] != (*geom.Mesh)(tile).Parts()[0] || o.Mesh.Parts()[0].Material.Color.R != uint8(i) {
			t.Fatalf("call %d has geometry of its own, or the wrong colour", i)
		}
	}
	if len(objects) != 10_000 {
		t.Error(len(objects))
	}
}

func TestTheNetworkIsWalkedOnlyWhenItCouldDiffer(t *testing.T) {
	n, d := show(t, []list.Element{list.Primitive("A", tile)})
	walks := func(want bool) {
		t.Helper()
		if d.WalkIsQueued() != want {
			t.Errorf("a walk is queued: %t", !want)
		}
		drawn(t, d)
	}
	pickWalks := func(view scene.View, want bool) {
		t.Helper()
		noError(t, d.PickIn(view, func() error { walks(want); return nil }))
	}
	pickWalks(overhead(3), false)
	d.SetView(overhead(1))
	noError(t, n.Segment(9).Append(list.Pop()))
	walks(false)
	noError(t, n.Segment(1).Insert(0, list.CondReturn(list.Prune, true)), n.Segment(1).Insert(0, list.Extent(tile.Bounds())))
	walks(true)
	d.SetView(overhead(1))
	walks(false)
	pickWalks(overhead(1), false)
	pickWalks(overhead(3), true)
	d.SetView(overhead(2))
	walks(true)
	noError(t, d.Node().SetTransform(mgl64.Translate3D(60, 0, 0)))
	d.SetView(overhead(2))
	walks(true)
	draws(t, d)
}

func TestPruneAndCullInPerspective(t *testing.T) {
	view, err := scene.Camera{Target: mgl64.Vec3{0, 0, -1}, FovY: 90, Near: 1, Far: 50}.View(scene.Viewport{Width: 200, Height: 200, Scale: 2})
	noError(t, err)
	cube := scene.Box{Min: mgl64.Vec3{-1, -1, -1}, Max: mgl64.Vec3{1, 1, 1}}
	for name, c := range map[string]struct {
		place mgl64.Mat4
		want  string
	}{
		"ahead, 28.3 units across": {mgl64.Translate3D(0, 0, -6), ""},
		"ahead, 23.6 units across": {mgl64.Translate3D(0, 0, -7), "culled"},
		"behind the eye":           {mgl64.Translate3D(0, 0, 5), "pruned"},
		"past the far plane":       {mgl64.Translate3D(0, 0, -52), "prunedculled"},
		"round the whole view":     {mgl64.Scale3D(99, 99, 99), ""},
		"a rod across the view":    {mgl64.Translate3D(0, 0, -9).Mul4(mgl64.Scale3D(99, 1, 1)), ""},
		"a rod past its corner":    {mgl64.Translate3D(14, 14, -9).Mul4(mgl64.HomogRotate3DZ(-math.Pi / 4)).Mul4(mgl64.Scale3D(99, 1, 1)), "pruned"},
	} {
		_, d := show(t, []list.Element{
			list.CullSize(25), list.Push(c.place), list.Extent(cube), list.Pop(), list.CondCall(list.Prune, true, 2), list.CondCall(list.Cull, true, 3),
		}, []list.Element{list.Primitive("pruned", tile)}, []list.Element{list.Primitive("culled", tile)})
		draws(t, d)
		d.SetView(view)
		got := ""
		for _, o := range drawn(t, d) {
			got += o.Path.Name()
		}
		if got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestNodeElementsKeepTheirSpec(t *testing.T) {
	_, d := show(t, []list.Element{
		list.Concat(mgl64.Scale3D(2, 2, 2)), list.Node(scene.Spec{Name: "hidden", Mesh: tile, Status: scene.HideNode}),
		list.Node(scene.Spec{Name: "bolts", Mesh: tile, Key: 5, Transform: mgl64.Translate3D(1, 0, 0), Instances: make([]mgl64.Mat4, 2)}),
		list.Node(scene.Spec{Name: "invisible", Mesh: tile, Status: scene.Invisible}),
	})
	draws(t, d, "/1/bolts#0 [(1,0,3)]", "/1/bolts#1 [(1,0,3)]")
	if o := drawn(t, d)[1]; o.Key != 5 || o.Transform[12] != 2 {
		t.Error(o)
	}
}

func TestConcurrentEditsAndReads(t *testing.T) {
	n, d := show(t, []list.Element{list.Extent(tile.Bounds()), list.CondCall(list.Prune, false, 2)})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 25 {
				err := errors.Join(n.Segment(2).Append(list.Primitive("A", tile)), d.PickIn(overhead(float64(i)), d.Scene().Update))
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	if got := len(drawn(t, d)); got != 100 {
		t.Error(got)
	}
}

func TestAPannedDisplayOfManyConditionsDrawsWhatIsInView(t *testing.T) {
	const count = 400
	random, places := rand.New(rand.NewPCG(1, 2)), make([]float64, count)
	place := func(i int) list.Element {
		places[i] = float64(random.IntN(600) - 300)
		return list.Push(mgl64.Translate3D(places[i], 0, 0))
	}
	var calls []list.Element
	for i := range count {
		calls = append(calls, place(i), list.Extent(scene.Box{Min: mgl64.Vec3{-20, -1, -1}, Max: mgl64.Vec3{20, 1, 1}}), list.CondExecute(list.Prune, false, 2), list.Pop())
	}
	// The inner tests come and go with the outer ones.
	inner := []list.Element{list.Extent(scene.Box{Min: mgl64.Vec3{-1, -1, -1}, Max: mgl64.Vec3{1, 1, 1}}), list.CondReturn(list.Prune, true), list.Primitive("tile", tile)}
	n, d := show(t, calls, inner)
	x := 0.5
	for step := range 200 {
		if i := random.IntN(count); step%3 == 0 {
			noError(t, n.Segment(1).Replace(1+4*i, place(i)))
		}
		x = math.Mod(x+300+float64(random.IntN(30)), 600) - 300
		d.SetView(overhead(x))
		want, got := slices.DeleteFunc(slices.Clone(places), func(at float64) bool { return math.Abs(at-x) > 51 }), []float64{}
		for _, o := range drawn(t, d) {
			got = append(got, o.Transform.At(0, 3))
		}
		slices.Sort(want)
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("step %d, from %g: drew %v, want %v", step, x, got, want)
		}
	}
}
