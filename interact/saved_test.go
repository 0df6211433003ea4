package interact_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/scene"
)

// A thing is a node of a model that can be exported again and again. Its serial is what no export changes.
type thing struct {
	serial         int
	name, identity string
	at             mgl64.Mat4
	solid          solids.Solid
	instances      []mgl64.Mat4
	children       []thing
}

func along(x float64) mgl64.Mat4 { return mgl64.Translate3D(x, 0, 0) }

var cube = solids.Box(1, 1, 1)

// An export is a scene that was built from things.
type export struct {
	*scene.Scene
	serials map[*scene.Node]int
}

func exported(things ...thing) export {
	e := export{scene.New(), map[*scene.Node]int{}}
	e.add(e.Root(), things)
	return e
}

func (e export) add(parent *scene.Node, things []thing) {
	for _, t := range things {
		spec := scene.Spec{Name: t.name, Identity: t.identity, Transform: t.at, Instances: t.instances}
		if t.solid != nil {
			spec.Mesh = must(scene.NewMesh(t.solid.Part()))
		}
		n := must(parent.Add(spec))
		e.serials[n] = t.serial
		e.add(n, t.children)
	}
}

func savedText(items ...scene.Item) string {
	var text strings.Builder
	must(0, (&interact.Selection{Set: *scene.SetOf(items...)}).Save(&text))
	return text.String()
}

func (e export) saved(paths ...string) string {
	var items []scene.Item
	for _, path := range paths {
		items = append(items, scene.Item{Path: must(e.Lookup(path))})
	}
	return savedText(items...)
}

// loaded returns the items that a file has in the export, and then the missing ones.
func (e export) loaded(text string) string {
	var s interact.Selection
	missing := must(s.Load(strings.NewReader(text), e.Scene))
	return fmt.Sprint(listOf(&s), " ", missing)
}

func TestWhatASavedPathNamesIsChecked(t *testing.T) {
	box := func(name string, x float64) thing { return thing{name: name, at: along(x), solid: cube} }
	group := func(name, identity string, x float64, children ...thing) thing {
		return thing{name: name, identity: identity, at: along(x), children: children}
	}
	brace := func(angle float64) thing {
		return thing{name: "brace", at: mgl64.HomogRotate3DZ(angle), solid: solids.Box(9, 1, 1)}
	}
	type things = []thing
	for _, c := range []struct {
		name          string
		before, after things
		paths, want   string
	}{
		{
			"a like-named sibling is removed", things{box("a", 0), box("a", 2), box("a", 4)}, things{box("a", 0), box("a", 4)},
			"/a[1] /a[2]", "[/a[1]] [/a[1]]",
		},
		{"siblings in one box are swapped", things{brace(1), brace(-1)}, things{brace(-1), brace(1)}, "/brace", "[/brace[1]] []"},
		{"it is renamed", things{box("a", 0), box("b", 2)}, things{box("a", 0), box("c", 2)}, "/b", "[/c] []"},
		{"it is moved", things{box("a", 0), box("b", 2)}, things{box("b", 7)}, "/b", "[/b] []"},
		{"one of several of its name is moved", things{box("a", 0), box("a", 2)}, things{box("a", 0), box("a", 7)}, "/a[1]", "[] [/a[1]]"},
		{"it is replaced", things{box("a", 0)}, things{{name: "a", solid: solids.Washer(2, 1, 1, 8)}}, "/a", "[] [/a]"},
		{
			"names are numbered afresh", things{box("a1", 0), box("a2", 2), box("a3", 4)}, things{box("a1", 0), box("a2", 4)},
			"/a2 /a3", "[/a2] [/a2]",
		},
		{"name and place disagree", things{box("a", 0), box("b", 2)}, things{box("a", 2), box("b", 0)}, "/a", "[] [/a]"},
		{"an empty node takes the place of another", things{{name: "a"}}, things{{name: "b"}}, "/a", "[] [/a]"},
		{"near twins are swapped", things{box("a", 0), box("a", 1e-4)}, things{box("a", 1e-4), box("a", 0)}, "/a", "[/a[1]] []"},
		{"twins stay", things{box("a", 0), box("a", 0)}, things{box("a", 0), box("a", 0)}, "/a[1]", "[/a[1]] []"},
		{"one of two twins gets a sibling", things{box("a", 0), box("a", 0)}, things{box("a", 2), box("a", 0), box("a", 0)}, "/a", "[] [/a]"},
		{"both twins get a sibling", things{box("a", 0), box("a", 0)}, things{box("a", 2), box("a", 0), box("a", 0)}, "/a /a[1]", "[/a[1] /a[2]] []"},
		{"one of two twins is removed", things{box("a", 0), box("a", 0)}, things{box("a", 0)}, "/a", "[] [/a]"},
		{"only its twin is left", things{box("a", 0), box("b", 0)}, things{box("b", 0)}, "/a", "[] [/a]"},
		{
			"its parent moves and loses a child", things{group("g", "", 0, box("", 0), box("", 2), box("", 4))},
			things{group("g", "", 2, box("", 2), box("", 4))}, "/g /g/[0] /g/[1]", "[/g /g/[0]] [/g/[0]]",
		},
		{
			"its parent is renamed and loses a child", things{group("g", "", 1, box("", 0), box("", 2))},
			things{group("h", "", 1, box("", 2))}, "/g /g/[1]", "[/h/[0]] [/g]",
		},
		{
			"identities are swapped, renamed and moved", things{group("g", "x", 0, box("", 0)), group("g", "y", 2, box("", 0))},
			things{group("top", "", 0, group("h", "y", 0, box("", 0)), group("i", "x", 2, box("", 0)))}, "/g /g/[0]", "[/top/i /top/i/[0]] []",
		},
		{
			"another identity takes its place", things{group("g", "x", 0, box("", 0))}, things{group("g", "y", 0, box("", 0))},
			"/g /g/[0]", "[] [/g /g/[0]]",
		},
		{"the scene has no identities", things{group("g", "x", 0, box("", 0))}, things{group("g", "", 0, box("", 0))}, "/g", "[/g] []"},
		{
			"one of two with an identity is removed", things{group("g", "x", 0, box("", 0)), group("g", "x", 2, box("", 0))},
			things{group("g", "x", 2, box("", 0))}, "/g /g[1]", "[/g] [/g]",
		},
		{
			"instances are removed and reordered", things{{name: "a", solid: cube, instances: []mgl64.Mat4{along(0), along(2), along(4), along(4)}}},
			things{{name: "a", solid: cube, instances: []mgl64.Mat4{along(4), along(9), along(0)}}}, "/a#0 /a#1 /a#2", "[/a#2] [/a#1-2]",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, exported(c.after...).loaded(exported(c.before...).saved(strings.Fields(c.paths)...)), c.want)
		})
	}
}

// randomThings returns a model in which many things share their names and their meshes, but none its place.
func randomThings(random *rand.Rand, depth int, serial *int) (things []thing) {
	for range 2 + random.IntN(4) {
		*serial++
		t := thing{serial: *serial, name: []string{"", "wall", "wall", fmt.Sprint("part", *serial)}[random.IntN(4)]}
		t.at = mgl64.Translate3D(float64(*serial), float64(*serial**serial)/8, 0).Mul4(mgl64.HomogRotate3DX(random.Float64()))
		if random.IntN(5) == 0 {
			t.identity = fmt.Sprint("id", *serial)
		}
		if depth > 0 && random.IntN(4) > 0 {
			t.children = randomThings(random, depth-1, serial)
		} else {
			t.solid = solids.Box(1, 2, float64(1+random.IntN(2)))
		}
		things = append(things, t)
	}
	return things
}

// reworked removes, reorders and renames things, and bakes the transforms of some into their vertices.
func reworked(random *rand.Rand, things []thing) (kept []thing) {
	for _, i := range random.Perm(len(things)) {
		t := things[i]
		t.children = reworked(random, t.children)
		switch fate := random.IntN(8); {
		case fate == 0:
			continue
		case fate == 1:
			t.name += " (old)"
		case fate == 2 && t.solid != nil:
			t.solid, t.at = t.solid.Moved(t.at), mgl64.Ident4()
			slices.Reverse(t.solid)
		}
		kept = append(kept, t)
	}
	return kept
}

func TestASavedSelectionNeverNamesAnotherThing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 40 {
		things := randomThings(random, 2, new(int))
		before, after := exported(things...), exported(reworked(random, things)...)
		var items []scene.Item
		selected := map[int]bool{}
		for _, n := range slices.SortedFunc(maps.Keys(before.serials), func(a, b *scene.Node) int { return int(a.ID()) - int(b.ID()) }) {
			if random.IntN(2) == 0 {
				items = append(items, scene.Item{Path: n.Paths()[0]})
				selected[before.serials[n]] = true
			}
		}
		var s interact.Selection
		missing := must(s.Load(strings.NewReader(savedText(items...)), after.Scene))
		if s.Len()+len(missing) != len(items) {
			t.Errorf("round %d: of %d items, %d came back and %d are missing", round, len(items), s.Len(), len(missing))
		}
		for n, serial := range after.serials {
			has, findable := s.Has(scene.Item{Path: n.Paths()[0]}), n.Spec().Mesh != nil || n.Identity() != ""
			if has && !selected[serial] || !has && selected[serial] && findable {
				t.Errorf("round %d: %v was selected: %t, and is: %t", round, n.Paths()[0], selected[serial], has)
			}
		}
	}
}

func TestSavedElementsAreCheckedAgainstTheMesh(t *testing.T) {
	washer := solids.Washer(2, 1, 1, 12)
	before := exported(thing{name: "a", solid: washer})
	path := must(before.Lookup("/a"))
	text := savedText(
		scene.Item{Path: path, Kind: scene.KindFace}, scene.Item{Path: path, Kind: scene.KindFace, Index: 900_000},
		scene.Item{Path: path, Kind: scene.KindVertex, Index: 1}, scene.Item{Path: path, Part: 7, Kind: scene.KindFace},
	)
	const kept = "[/a face 0 /a vertex 1] [/a face 900000 /a face 0 of part 7]"
	const lost = "[] [/a face 0,900000 /a vertex 1 /a face 0 of part 7]"
	changed := func(edit func(s solids.Solid)) string {
		s := slices.Clone(washer)
		edit(s)
		return exported(thing{name: "a", solid: s}).loaded(text)
	}
	expect(t, changed(func(solids.Solid) {}), kept)
	expect(t, changed(func(s solids.Solid) { slices.Reverse(s[1:]) }), kept)
	expect(t, changed(func(s solids.Solid) { slices.Reverse(s) }), lost)
	expect(t, changed(func(s solids.Solid) { copy(s, s.Moved(mgl64.HomogRotate3DZ(2))) }), lost)
	expect(t, changed(func(s solids.Solid) {
		for i := range s {
			if corner := slices.Index(s[i][:], washer[0][1]); corner >= 0 {
				s[i][corner][2] += 0.001
			}
		}
	}), kept)
}

func TestSavedFeatureIDsAreCheckedAgainstTheirGeometry(t *testing.T) {
	tile := func(ids [2]uint32, places ...float64) export {
		var part scene.Part
		numbers := scene.FeatureIDSet{Label: "houses"}
		for i, x := range places {
			part.Positions = append(part.Positions, cube.Moved(along(x)).Part().Positions...)
			numbers.IDs = append(numbers.IDs, slices.Repeat(ids[i:i+1], 3*len(cube))...)
		}
		part.FeatureIDs = []scene.FeatureIDSet{numbers}
		e := exported()
		must(e.Add(scene.Spec{Identity: "tile", Name: "a", Mesh: must(scene.NewMesh(part))}))
		return e
	}
	text := savedText(scene.Item{Path: must(tile([2]uint32{0, 1}, 0, 5).Lookup("/a")), Kind: scene.KindFeatureID, Index: 1, Label: "houses"})
	expect(t, tile([2]uint32{1}, 5).loaded(text), `[/a feature ID 1 of "houses"] []`)
	expect(t, tile([2]uint32{0, 1}, 5, 0).loaded(text), `[] [/a feature ID 1 of "houses"]`)
}

func TestASavedFeatureStaysOnItsGeometryWhenItIsRenumbered(t *testing.T) {
	// Lifting the first corner parts the first two triangles, and so gives the third another face number.
	sheet := func(lift float32) scene.Path {
		part := scene.Part{
			Positions: []mgl32.Vec3{{0, 0, lift}, {1, 0}, {0, 1}, {1, 1}, {1, 1, 1}},
			Indices:   []uint32{0, 1, 2, 1, 3, 2, 2, 3, 4},
		}
		return must(scene.New().Add(scene.Spec{Name: "a", Mesh: must(scene.NewMesh(part))})).Paths()[0]
	}
	text := savedText(scene.Item{Path: sheet(0), Kind: scene.KindFace, Index: 1, Crease: scene.DefaultCrease})
	expect(t, export{Scene: sheet(3).Node().Scene()}.loaded(text), "[/a face 2] []")
}

func TestANodeAloneAndAnElementOfAnInstanceAreSaved(t *testing.T) {
	model := func(places ...mgl64.Mat4) export {
		return exported(thing{name: "a", solid: cube, children: []thing{{name: "b", solid: cube, instances: places}}})
	}
	before := model(along(2), along(4))
	text := savedText(scene.Item{Path: must(before.Lookup("/a")), Alone: true}, scene.Item{Path: must(before.Lookup("/a/b#1")), Kind: scene.KindEdge})
	expect(t, model(along(4)).loaded(text), "[/a alone /a/b#0 edge 0] []")
	expect(t, model(along(2), along(3)).loaded(text), "[/a alone] [/a/b#1]")
}

// testdata/version2.json is version1.json saved again. It must open whole in every later release, also in a scene that
// has changed so that its nodes are found by their shapes and its elements by their sums.
func TestVersion2KeepsItsMeaning(t *testing.T) {
	m := readMeant()
	m.Nodes[3], m.Nodes[4] = m.Nodes[4], m.Nodes[3]
	m.Nodes[0].Name = "plate"
	for i := range m.Nodes[1].Parts[0].Positions {
		m.Nodes[1].Parts[0].Positions[i][2] += 0.001
	}
	var s interact.Selection
	if missing, err := s.Load(must(os.Open("testdata/version2.json")), m.scene()); missing != nil || err != nil {
		t.Fatal(missing, err)
	}
	if _, others := held(&s); len(others) != len(m.Others) || others[0] != "/ell" {
		t.Errorf("it has %q", others)
	}
}

func TestABadVersion2IsRefused(t *testing.T) {
	in := exported(thing{name: "a", solid: cube, instances: []mgl64.Mat4{along(1), along(2)}})
	text := in.saved("/a#1")
	for _, c := range [][3]string{
		{`"node":1`, `"node":2`, `"node"`}, {`"node":1,`, ``, `"node"`}, {`"parent":0`, `"parent":1`, "earlier"},
		{`"instances":"1"`, `"instances":"0-1"`, "places"}, {`"layout":"`, `"layout":"x`, "hash"},
		{`"/a","instances":"1"`, `"/a#x"`, "neither"}, {`"node"`, `"alone":true,"node"`, "alone"}, {`"version":2`, `"version":1`, "version 1"},
	} {
		_, err := new(interact.Selection).Load(strings.NewReader(strings.Replace(text, c[0], c[1], 1)), in.Scene)
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s the error is %v, and should say %s", c[1], err, c[2])
		}
	}
}

func FuzzLoad(f *testing.F) {
	m := readMeant()
	in := m.scene()
	f.Add(string(must(os.ReadFile("testdata/version1.json"))))
	f.Add(string(must(os.ReadFile("testdata/version2.json"))))
	f.Add(export{Scene: in}.saved("/washer#1", "/ell[1]"))
	f.Fuzz(func(t *testing.T, text string) {
		var s, again interact.Selection
		var saved strings.Builder
		if _, err := s.Load(strings.NewReader(text), in); err != nil || s.Save(&saved) != nil {
			return
		}
		if missing, err := again.Load(strings.NewReader(saved.String()), in); err != nil || missing != nil || again.Len() != s.Len() {
			t.Errorf("%d items came back as %d: %v, %v", s.Len(), again.Len(), missing, err)
		}
	})
}
