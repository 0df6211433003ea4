package interact_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/go-cmp/cmp"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// meant is testdata/version1.meant.json. A program built against commit 955527f wrote it together with version1.json:
// it has the scene, what Item.Feature gave for each selected feature, and the other items.
type meant struct {
	Nodes []struct {
		Name      string
		Instances int
		Parts     []scene.Part
	}
	Features []struct {
		Path, Kind string
		Part       int
		Crease     float64
		Slots      []int
	}
	Others []string
}

func readMeant() (m meant) {
	must(0, json.Unmarshal(must(os.ReadFile("testdata/version1.meant.json")), &m))
	return m
}

func (m *meant) scene() *scene.Scene {
	s := scene.New()
	for _, n := range m.Nodes {
		spec := scene.Spec{Name: n.Name, Mesh: must(scene.NewMesh(n.Parts...))}
		for i := range n.Instances {
			spec.Instances = append(spec.Instances, mgl64.Translate3D(5*float64(i), 0, 0))
		}
		must(s.Add(spec))
	}
	return s
}

// A geometry is primitives of features, each written as what it belongs to and where its corners are.
type geometry map[string]bool

func (g geometry) add(of string, positions []mgl32.Vec3, slots []int) {
	var corners []string
	for _, slot := range slots {
		x, y, z := positions[slot].Mul(1000).Elem()
		corners = append(corners, fmt.Sprint(math.Round(float64(x))+0, math.Round(float64(y))+0, math.Round(float64(z))+0))
	}
	slices.Sort(corners)
	g[of+": "+strings.Join(corners, ", ")] = true
}

func (m *meant) geometry(in *scene.Scene) geometry {
	g := geometry{}
	for _, f := range m.Features {
		positions := must(in.Lookup(f.Path)).Node().Spec().Mesh.Rest().Parts()[f.Part].Positions
		size, step := map[string]int{"face": 3, "edge": 2, "vertex": 1}[f.Kind], 1
		if f.Kind == "face" {
			step = 3
		}
		for i := 0; i+size <= len(f.Slots); i += step {
			g.add(fmt.Sprintln(f.Path, f.Part, f.Kind, f.Crease), positions, f.Slots[i:i+size])
		}
	}
	return g
}

// held returns the geometry of a selection's features, and its other items. It derives no feature.
func held(s *interact.Selection) (g geometry, others []string) {
	g, rest := geometry{}, new(scene.Set)
	for _, group := range itemset.Held((*itemset.Set)(&s.Set)) {
		if !group.OfFeatures() {
			itemset.Add((*itemset.Set)(rest), group.Key, &group.Set)
			continue
		}
		mesh, _, _ := group.Occurrence.Contents()
		set := group.PartIn(mesh).ElementsOf(group.Kind)
		path := scene.Path(stage.NewRef(group.Occurrence.Now(), group.Instance))
		of := fmt.Sprintln(path, group.Part, scene.Kind(group.Kind), group.Crease)
		for prim := range set.Primitives(group.Kind, &group.Set) {
			a, b, c := set.Corners(prim)
			g.add(of, set.Part.Positions, []int{int(a), int(b), int(c)}[:set.Arity])
		}
	}
	for item := range rest.All() {
		others = append(others, item.String())
	}
	return g, others
}

func TestVersion1OpensWholeAndKeepsItsGeometry(t *testing.T) {
	m := readMeant()
	file := bytes.NewBuffer(must(os.ReadFile("testdata/version1.json")))
	for _, version := range []int{1, 2} {
		var s interact.Selection
		in := m.scene()
		if missing, err := s.Load(file, in); err != nil || missing != nil {
			t.Fatal(version, missing, err)
		}
		features, others := held(&s)
		if diff := cmp.Diff(m.geometry(in), features) + cmp.Diff(m.Others, others); diff != "" {
			t.Errorf("version %d differs from what was meant:\n%s", version, diff)
		}
		must(0, s.Save(file))
	}
}

func TestVersion1ReportsWhatAMeshLacks(t *testing.T) {
	const text = `{"format":"vkpick selection","version":1,"items":[{"path":"/slab","part":7,"kind":"face","indices":"900000"},` +
		`{"path":"/slab","kind":"face","indices":"75-80"},{"path":"/slab","kind":"face","indices":"10-12","crease":30},` +
		`{"path":"/slab","kind":"feature ID","indices":"1","label":"rooms"}]}`
	var s interact.Selection
	m := readMeant()
	expect(t, strings.Join(must(s.Load(strings.NewReader(text), m.scene())), ", "),
		`/slab face 900000 of part 7, /slab face 76-80, /slab face 10-12, /slab feature ID 1 of "rooms"`)
	expect(t, listOf(&s), "[/slab face 75]")
}
