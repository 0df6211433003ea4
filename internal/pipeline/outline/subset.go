package outline

import (
	"cmp"
	"image"
	"slices"
	"sort"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// A Layer is one way in which highlighted primitives reach the stencil. tag.comp numbers them alike.
type Layer uint32

// The layers.
const (
	Scene  Layer = iota // primitives that own pixels in a view of the whole scene
	Hidden              // the primitives of highlights that show through what hides them, drawn alone
	Wires               // edges and vertices, which a view of the scene lacks, drawn alone
)

// A Subset is some of what a layer highlights: as much as the device can take at once.
type Subset struct {
	Layer Layer
	// Goal is the goal under which the subset's primitives are numbered.
	Goal geom.Goal
	cull.Subset
	// patches, unless nil, says which part of each triangle is highlighted. The table then holds offsets into
	// patches instead of styles.
	patches []uint32
}

// Tables says where a subset is in a script's input.
type Tables struct{ Rows, patches script.Range }

// Append writes the subset to a script's input.
func (u *Subset) Append(s *script.Script) Tables {
	tables := Tables{Rows: u.Table.Append(s)}
	if u.patches != nil {
		at := s.Align()
		s.Input = append(s.Input, u.patches...)
		tables.patches = s.Given(at)
	}
	return tables
}

// A View is what highlights are found in. Its stage must be between Read and Done.
type View struct {
	Stage   *stage.Stage
	Section *stage.Section
	Lens    *spatial.Lens
	// Pixels returns bounds on the pixels of the view that the drawn primitives of a subset may cover.
	Pixels func(*cull.Subset) image.Rectangle
}

// Subsets returns what the highlights cover, in the order in which to tag it. Each subset takes at most room words.
func Subsets(v View, highlights []Highlight, room int) []Subset {
	subsets := wholePrimitives(v, geom.Goal{}, highlights, 0).subsets(Scene, room)
	subsets = append(subsets, hiddenSubsets(v, highlights, room)...)
	// Two highlights may have different parts of one triangle.
	for i := range highlights {
		h := &highlights[i]
		for _, label := range idLabels(h) {
			for _, subset := range partsOfTriangles(v, h, i, label).subsets(room) {
				subsets = append(subsets, subset)
				if h.Hidden > 0 {
					subset.Layer = Hidden
					subsets = append(subsets, subset)
				}
			}
		}
	}
	for _, goal := range wireGoals(highlights) {
		subsets = append(subsets, wholePrimitives(v, goal, highlights, 0).subsets(Wires, room)...)
	}
	return subsets
}

// wireGoals returns a goal for each crease angle among the highlighted edges and vertices.
func wireGoals(highlights []Highlight) (goals []geom.Goal) {
	for _, h := range highlights {
		for g := range itemset.Unordered(h.Set) {
			if goal := g.Goal(); goal.HasWireframe() && !slices.Contains(goals, goal) {
				goals = append(goals, goal)
			}
		}
	}
	slices.SortFunc(goals, func(a, b geom.Goal) int { return cmp.Compare(a.Crease, b.Crease) })
	return goals
}

// idLabels returns the distinct labels of a highlight's feature IDs, sorted.
func idLabels(h *Highlight) (labels []string) {
	for g := range itemset.Unordered(h.Set) {
		if g.Kind == geom.FeatureID && !slices.Contains(labels, g.Label) {
			labels = append(labels, g.Label)
		}
	}
	slices.Sort(labels)
	return labels
}

// An objectSet holds the instances that are highlighted of each placement. It stops growing past fewInstances.
type objectSet map[*stage.Placement][]int

// fewInstances is the most instances of one placement that the host lists. Beyond it, all are drawn and the
// device filters them.
const fewInstances = 256

func (s objectSet) add(p *stage.Placement, first, end int) {
	for i := first; i < end && len(s[p]) <= fewInstances; i++ {
		s[p] = append(s[p], i)
	}
}

// sorted lists the objects by their ordinals.
func (s objectSet) sorted() (objects []cull.Object) {
	for p, instances := range s {
		if len(instances) > fewInstances && p.Instances != nil {
			instances = []int{cull.EveryInstance}
		}
		for _, instance := range instances {
			objects = append(objects, cull.Object{Placement: p, Instance: instance})
		}
	}
	return sortObjects(objects)
}

// sortObjects sorts objects by their ordinals, and drops each that an earlier one holds.
func sortObjects(objects []cull.Object) []cull.Object {
	slices.SortFunc(objects, func(a, b cull.Object) int {
		return cmp.Or(cmp.Compare(firstOrdinal(a), firstOrdinal(b)), cmp.Compare(a.Instance, b.Instance))
	})
	kept := objects[:0]
	for _, o := range objects {
		if len(kept) == 0 || firstOrdinal(o) > lastOrdinal(kept[len(kept)-1]) {
			kept = append(kept, o)
		}
	}
	return kept
}

func firstOrdinal(o cull.Object) uint64 { return o.Placement.First + uint64(max(o.Instance, 0)) }

func lastOrdinal(o cull.Object) uint64 {
	if o.Instance == cull.EveryInstance {
		return o.Placement.First + uint64(o.Placement.Transforms.Len()-1)
	}
	return firstOrdinal(o)
}

// subsetOf joins a table with those of some sorted objects that lie within its rows.
func subsetOf(table cull.Table, objects []cull.Object) cull.Subset {
	start := table[0].First
	if table[0].Values[0] == 0 && len(table) > 1 {
		start = table[1].First
	}
	least, most := start>>32, table[len(table)-1].First>>32
	first := sort.Search(len(objects), func(i int) bool { return lastOrdinal(objects[i]) >= least })
	end := sort.Search(len(objects), func(i int) bool { return firstOrdinal(objects[i]) > most })
	return cull.Subset{Objects: objects[first:end], Table: table}
}
