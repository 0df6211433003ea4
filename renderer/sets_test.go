package renderer_test

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func onlyOf(set *scene.Set) option   { return func(q *renderer.Query) { q.Only = set } }
func exceptOf(set *scene.Set) option { return func(q *renderer.Query) { q.Except = set } }

// sets gives some queries an Only, an Except or both.
func (d *dice) sets(q *renderer.Query) {
	if d.oneIn(6) {
		q.Only = d.set(anyOf(d, 0.1, 0.5, 0.9))
	}
	if d.oneIn(5) {
		q.Except = d.set(anyOf(d, 0.05, 0.3))
	}
}

// set returns about a share of the objects, and elements of some others.
func (d *dice) set(share float64) *scene.Set {
	set, objects := new(scene.Set), sure(d.top.Scene().AppendObjects(nil))
	for _, o := range objects {
		switch {
		case d.Float64() < share:
			_, instance := o.Path.Instance()
			set.Add(scene.Item{Path: o.Path, Alone: !instance && d.oneIn(2)})
		case d.oneIn(2 + len(objects)/30):
			d.addElements(set, o)
		}
	}
	if paths := anyOf(d, d.nodes...).Paths(); len(paths) > 0 && d.oneIn(3) {
		set.Add(scene.Item{Path: paths[0]})
	}
	return set
}

// addElements adds runs of elements of every kind, many of which the object lacks.
func (d *dice) addElements(set *scene.Set, o scene.Object) {
	for kind := scene.KindFace; kind <= scene.KindCap; kind++ {
		for range 3 {
			item := scene.Item{Path: o.Path, Part: d.IntN(len(o.Mesh.Parts())), Kind: kind}
			item.Index = anyOf(d, 0, 0, 0, 1000) + d.IntN(anyOf(d, 3, 20, 300))
			if d.cad && kind <= scene.KindVertex {
				item.Crease, item.Cut = anyOf[float64](d, 0, 30, 10), kind != scene.KindFace && d.oneIn(3)
			}
			set.AddRun(item, 1+d.IntN(anyOf(d, 1, 6, 100)))
		}
	}
}

func elementIn(n *scene.Node, kind scene.Kind, index int) scene.Item {
	return scene.Item{Path: n.Paths()[0], Kind: kind, Index: index}
}

func TestWhatTheSetsLeaveOutHidesNothing(t *testing.T) {
	g := newRig(t)
	front, back := g.add("front", fullPanel(1)), g.add("back", fullPanel(2))
	succeed(front.SetBlocks(true))
	face := scene.SetOf(elementIn(front, scene.KindFace, 0))
	g.expectAround(50, 50, "back", "back", exceptOf(whole(front)))
	g.expectAround(50, 50, "back", "back", exceptOf(face))
	g.expectAround(50, 50, "back", "back", onlyOf(whole(back)))
	g.expectAround(50, 50, "", "", onlyOf(face), exceptOf(whole(front)))
	g.expect("", renderer.At(50, 50), onlyOf(new(scene.Set)))
	g.expect("front", renderer.At(50, 50), onlyOf(nil), exceptOf(new(scene.Set)))
}

func TestKeptViewsServeOnlyTheSetsAsTheyWere(t *testing.T) {
	g := newRig(t)
	nodes := []*scene.Node{g.add("a", fullPanel(1)), g.add("b", fullPanel(2)), g.add("c", fullPanel(3))}
	for _, q := range []renderer.Query{asking(renderer.At(50, 50), radius(2)), renderer.At(50, 50), renderer.Rect(9, 9, 90, 90)} {
		var peeled interact.Selection
		q.Reuse, q.Except = true, &peeled
		for _, n := range nodes {
			for range 3 {
				if got := namesOf(sure(g.Select(g.view, q))); got != n.Spec().Name {
					t.Fatalf("%v: got %q, want %q", q, got, n.Spec().Name)
				}
			}
			peeled.Apply(interact.Add, whole(n))
		}
	}
	q := asking(renderer.Rect(9, 9, 90, 90), reuse, exceptOf(whole(nodes[0])))
	for range 3 {
		g.run(q)
	}
	if !g.run(q).Stats().Reused {
		t.Error("the same sets do not reuse a view")
	}
}

func TestASetMayChangeWhileItsQueryIsPending(t *testing.T) {
	g := newRig(t)
	wall := g.add("wall", sheet(4, 1), wire(mgl32.Vec3{30, 30, 5}, mgl32.Vec3{45, 32, 5}))
	hole := new(scene.Set)
	hole.AddRun(elementIn(wall, scene.KindFace, 10), 2)
	q := asking(renderer.Rect(0, 0, 100, 100), target(scene.TargetEdge), byPrimitive, exceptOf(hole))
	want, pending := g.run(q).Len(), sure(g.Submit(g.view, q))
	hole.Clear()
	if got := sure(pending.Wait(t.Context())).Len(); got != want || g.run(q).Len() != want-1 {
		t.Errorf("%d hits with the hole, %d after it has gone, and %d without it", want, got, g.run(q).Len())
	}
}

func TestADraggedCornerDoesNotSnapToItself(t *testing.T) {
	g := newRig(t)
	part := panel(20, 20, 60, 60, 5)
	n := g.add("plate", part)
	q := renderer.At(0, 0)
	q.Radius, q.Snap = 8, []renderer.Snap{renderer.SnapCorner}
	q.Except = scene.SetOf(elementIn(n, scene.KindVertex, 0))
	for x := float32(22); x < 58; x += 4 {
		q.Region = renderer.At(float64(x), 20).Region
		hit, snapped := g.run(q).First()
		if snapped != (x > 52) || snapped && hit.Index != 3 {
			t.Errorf("at %g it has snapped %t, to %d", x, snapped, hit.Index)
		}
		moved := append([]mgl32.Vec3{{x, 20, 5}}, part.Positions[1:]...)
		succeed(n.SetMesh(sure(n.Spec().Mesh.WithPositions(0, moved))))
	}
}

func TestARayLeavesTheFaceThatItStartsOn(t *testing.T) {
	w := worldOf(solids.Box(2, 2, 2).Part())
	for _, crease := range []float64{0, 30} {
		q := renderer.Ray(mgl64.Vec3{0.3, 0.1, 9}, mgl64.Vec3{0, 0, -1})
		q.Target, q.Crease = scene.TargetFace, crease
		top, _, _ := w.Pick(q)
		q.Region.Point, q.Except, q.Crease = top.Position, scene.SetOf(top.Item()), 0
		if bottom, ok, err := w.Pick(q); err != nil || !ok || bottom.Distance != 2 {
			t.Errorf("under a crease of %g the wall is %g thick: %v", crease, bottom.Distance, err)
		}
		if allocations := testing.AllocsPerRun(9, func() { _, _, _ = w.Pick(q) }); allocations > 0 && !gputest.Race {
			t.Errorf("the same ray again allocates %g times", allocations)
		}
	}
}

func TestSetsTakeFeatureIDsAndTheElementsOfManyParts(t *testing.T) {
	g := forcedRig(t, gputest.Minimal)
	var tiles []scene.Part
	for i := range 50 {
		x := float32(2 * i)
		tile := panel(x, 0, x+2, 100, 5)
		id := uint32(i % 5)
		tile.FeatureIDs = []scene.FeatureIDSet{{Label: "kind", IDs: []uint32{id, id, id, id}}}
		tiles = append(tiles, tile)
	}
	path, all := g.add("floor", tiles...).Paths()[0], asking(renderer.Rect(0, 0, 100, 100), byPrimitive)
	for want, item := range map[int]scene.Item{
		1: {Path: path, Part: 7, Kind: scene.KindFace}, 10: {Path: path, Kind: scene.KindFeatureID, Index: 3, Label: "kind"},
	} {
		for _, visibility := range []option{plain, through} {
			kept := sure(g.Select(g.view, asking(all, visibility, onlyOf(scene.SetOf(item))))).Len()
			rest := sure(g.Select(g.view, asking(all, visibility, exceptOf(scene.SetOf(item))))).Len()
			if kept != want || rest != 50-want {
				t.Errorf("%v keeps %d faces, and leaves %d", item, kept, rest)
			}
		}
	}
}

func TestOutlinesSeeWhatTheSetsLeave(t *testing.T) {
	g := newRig(t)
	front, back := g.add("front", fullPanel(1)), g.add("back", panel(40, 40, 60, 60, 2))
	tint := pickpass.Highlight{Set: whole(back), Fill: red}
	for except, shows := range map[*scene.Set]bool{nil: false, whole(front): true} {
		got := sure(g.ReadOutlines(g.view, pickpass.Options{Except: except}, tint))
		if middle := image.Pt(50, 50); (got.RGBAAt(middle.X, middle.Y).A > 0) != shows {
			t.Errorf("with %d left out, the middle is %v", except.Len(), got.At(middle.X, middle.Y))
		}
	}
}

// BenchmarkCliffOfSets compares a query that has an Only with the same in a scene where that set is isolated.
func BenchmarkCliffOfSets(b *testing.B) {
	for _, layout := range []string{"nodes", "instances"} {
		free, isolated := newYard(b), newYard(b)
		for _, y := range []*yard{free, isolated} {
			if layout == "nodes" {
				y.withCrates()
				continue
			}
			places := make([]mgl64.Mat4, yardCrates)
			for i := range places {
				places[i] = mgl64.Translate3D(placeOf(i).Elem())
			}
			sure(y.scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(crate)), Instances: places}))
		}
		for _, c := range []struct {
			name  string
			oneIn int
		}{{"100", 1000}, {"10000", 10}, {"50000", 2}} {
			scattered := func(y *yard) *scene.Set {
				succeed(y.scene.Isolate(nil))
				set := new(scene.Set)
				for i, o := range sure(y.scene.AppendObjects(nil)) {
					if int(uint32(i)*2654435761>>12)%c.oneIn == 0 {
						set.Add(scene.Item{Path: o.Path})
					}
				}
				return set
			}
			only := onlyOf(scattered(free))
			succeed(isolated.scene.Isolate(scattered(isolated)))
			b.Run(layout+"-"+c.name+"-rect", func(b *testing.B) { report(b, 2, free.wholeView(only), isolated.wholeView()) })
			for name, ask := range map[string]func(at mgl64.Vec3) renderer.Query{
				"ray":     func(at mgl64.Vec3) renderer.Query { return renderer.Ray(at, mgl64.Vec3{1, 0.3, 0}) },
				"nearest": renderer.Nearest,
			} {
				reading := func(y *yard, options ...option) func() float64 {
					return usual(200, func() {
						at := placeOf(y.random.IntN(yardCrates)).Add(mgl64.Vec3{0.9, 0.9, 0.5})
						_, _, err := renderer.World{Scene: y.scene}.Pick(asking(ask(at), options...))
						succeed(err)
					})
				}
				b.Run(layout+"-"+c.name+"-"+name, func(b *testing.B) { report(b, 2, reading(free, only), reading(isolated)) })
			}
		}
	}
}
