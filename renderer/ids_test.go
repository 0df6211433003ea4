package renderer_test

import (
	"errors"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// owners returns the owner of each pixel under the settings of a query. The reference must admit
// every step-th of them, and each must have the depth of its primitive.
func (g *rig) owners(like renderer.Query, step int) []scene.Item {
	g.t.Helper()
	g.told.View = g.view
	m, picker, port := sure(g.ReadIDs(g.view, like.PassOptions())), sure(reference.New(g.scene, g.told)), g.view.Viewport()
	toEye, projection := g.view.Matrices()
	items := make([]scene.Item, len(m.IDs))
	for i, id := range m.IDs {
		owner, ok := m.Lookup(id)
		if items[i] = owner.Item; ok != (id != 0) {
			g.t.Fatalf("pixel %d has ID %d, and Lookup gives %t", i, id, ok)
		}
		least, most := math.Inf(1), math.Inf(-1)
		for _, corner := range hullOf(owner) {
			p := projection.Mul4x1(toEye.Mul4x1(corner.Vec4(1)))
			if least, most = min(least, p.Z()/p.W()), max(most, p.Z()/p.W()); p.W() <= 0 {
				least, most = math.Inf(-1), math.Inf(1)
			}
		}
		if depth := float64(m.Depths[i]); ok && (depth < least-1e-5 || depth > most+1e-5) {
			g.t.Fatalf("pixel %d has depth %g, and %v is from %g to %g", i, depth, owner.Item, least, most)
		}
		if i%step != 0 {
			continue
		}
		q := renderer.At((float64(port.X+i%m.Width)+0.5)/port.Scale, (float64(port.Y+i/m.Width)+0.5)/port.Scale)
		q.Filter = like.Filter
		if !picker.Answer(g.view, q).Admits(owner.Item) {
			g.t.Fatalf("%v: the reference does not admit %q", q, owner.Item)
		}
	}
	return items
}

// hullOf returns points that an owner lies between: its corners, or for a ball or a splat those of its object's box.
func hullOf(owner pickpass.Owner) (hull []mgl64.Vec3) {
	if owner.Kind != scene.KindPoint || owner.Mesh.Parts()[owner.Part].Shape == scene.Points {
		return owner.Corners
	}
	box := sure(owner.Path.Bounds())
	ends := [2]mgl64.Vec3{box.Min, box.Max}
	for i := range 8 {
		hull = append(hull, mgl64.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]})
	}
	return hull
}

func TestTheIDsOfRandomScenesAreTheReferences(t *testing.T) {
	for i, c := range gputest.Profiles {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			g, d, owned := forcedRig(t, c.Profile), &dice{Rand: rand.New(rand.NewPCG(*firstSeed, uint64(i))), editor: true}, 0
			d.fill(g.scene)
			for _, what := range []scene.Target{scene.TargetDrawn, scene.TargetDrawn, scene.TargetAny} {
				like := renderer.Query{Filter: renderer.Filter{Target: what}}
				d.settings(&like)
				g.view = d.view()
				for _, item := range g.owners(like, 7) {
					owned += int(min(item.Path.Node().ID(), 1))
				}
			}
			if owned < 500 {
				t.Errorf("only %d pixels have an owner", owned)
			}
		})
	}
}

func TestIDsNameObjectsOrElementsHoweverManyBitsThoseNeed(t *testing.T) {
	g := newRig(t)
	crowd := make([]mgl64.Mat4, 1<<15)
	for i := range crowd {
		crowd[i] = mgl64.Translate3D(float64(i%256)*3, float64(i/256)*3, 0)
	}
	g.add("before", panel(0, 90, 50, 100, 1))
	sure(g.scene.Add(scene.Spec{Name: "crowd", Mesh: sure(scene.NewMesh(panel(0, 0, 2, 2, 5))), Instances: crowd}))
	g.add("sheet", sheet(260, 9)) // 18 bits, beside the 16 of the objects
	g.add("after", panel(50, 90, 100, 100, 1))
	items := g.owners(renderer.Query{}, 97)
	objects := sure(g.ReadIDs(g.view, pickpass.Options{ByObject: true}))
	ids, paths := map[uint32]bool{}, map[scene.Path]bool{}
	for i, id := range objects.IDs {
		if owner, _ := objects.Lookup(id); owner.Item != (scene.Item{Path: items[i].Path}) {
			t.Fatalf("pixel %d has %v by object, and %v by element", i, owner.Item, items[i])
		}
		ids[id], paths[items[i].Path] = true, true
	}
	if len(ids) != len(paths) || len(paths) != 3+34*30 {
		t.Errorf("%d IDs for %d objects", len(ids), len(paths))
	}
	for _, id := range []uint32{0, 1 << 31, math.MaxUint32} {
		if owner, ok := objects.Lookup(id); ok {
			t.Errorf("ID %d is %v", id, owner)
		}
	}
}

func TestTheReducerTakesTheIDsOfAFrame(t *testing.T) {
	g := newRig(t)
	g.add("wall", panel(0, 0, 50, 100, 9))
	gone := g.add("card", panel(10, 10, 30, 20, 5))
	reducer, commands := sure(pickpass.New(pickpass.Host(g.device.Host()))), g.commands()
	defer func() { g.check(reducer.Close()) }()
	cmd := uintptr(sure(commands.Begin()).Cmd)
	frame := g.Frame(cmd)
	ids := sure(frame.DrawIDs(g.view, pickpass.Options{}))
	reduction := sure(reducer.Rect(cmd, ids.Image, image.Rect(0, 0, 100, 50)))
	g.check(gone.Remove()) // the legend keeps the scene as it was
	g.check(commands.Submit())
	sure(commands.Wait(1 << 40))
	frame.Done()
	got := map[string]int{}
	for _, found := range sure(reduction.Collect()) {
		owner, _ := ids.Lookup(found.ID)
		got[owner.String()] += found.Pixels
	}
	if want := map[string]int{"/wall face 0": 2300, "/card face 0": 200}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := frame.DrawIDs(g.view, pickpass.Options{}); err == nil {
		t.Error("a frame that is over took a pass")
	}
	if _, err := g.ReadIDs(scene.View{}, pickpass.Options{}); !errors.Is(err, renderer.ErrInvalidQuery) {
		t.Errorf("the zero view gives %v", err)
	}
}

func TestADraggedRegionDrawsOnlyOnce(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(20, 9))
	card := g.add("card", panel(30, 30, 40, 40, 5))
	step := func(to float64, reused bool, options ...option) {
		t.Helper()
		lasso := renderer.Lasso([]mgl64.Vec2{{5, 5}, {to, 8}, {to, to}, {9, to}})
		for _, q := range []renderer.Query{renderer.Rect(5, 5, to, to), lasso} {
			if stats := g.run(q, append(options, reuse)...).Stats(); stats.Reused != reused || (stats.Drawn == 0) != reused {
				t.Errorf("%v: %+v", q, stats)
			}
			reused = true
		}
	}
	step(10, false)
	step(35, true, byPrimitive)
	step(60, true, window)
	g.check(card.SetTransform(mgl64.Translate3D(30, 30, 0)))
	step(60, false)
	step(90, true, limit(1))
	step(90, false, clipped(mgl64.Vec4{1, 0, 0, -20}))

	// Under a moving camera it soon stops drawing the whole view.
	var drawn int
	for i := range 5 {
		g.view = pannedView(float64(i+1) / 8)
		drawn = g.run(renderer.Rect(5, 5, 9, 9), reuse).Stats().Drawn
	}
	if drawn > 200 {
		t.Errorf("a small rectangle drew %d triangles", drawn)
	}
}
