package scene

import (
	"fmt"
	"iter"
	"strconv"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// An Item is something that can be selected. With only a Path, it is that path's whole subtree.
// With a Kind, it is one element of an object, named as a hit names it.
type Item struct {
	Path  Path
	Part  int
	Kind  Kind
	Index int
	// Crease, unless zero, makes the item a [Feature] under that crease angle, in degrees. Cut makes it a cap, or a
	// piece of the outline, where section planes cut the object. Index then numbers the features or the pieces.
	Crease float64
	Cut    bool
	// Label names the [FeatureIDSet] of an item of KindFeatureID. Index is then the ID, and Part is ignored.
	Label string
}

// String returns the path, followed by the kind and index of an element, as in "/truck/wheel face 12".
func (i Item) String() string {
	if i.Kind == KindObject {
		return i.Path.String()
	}
	text := fmt.Sprintf("%v %v %d", i.Path, i.Kind, i.Index)
	if i.Cut && i.Kind != KindCap {
		text += " of the cut"
	}
	if i.Kind == KindFeatureID && i.Label != "" {
		text += " of " + strconv.Quote(i.Label)
	}
	if i.Part > 0 {
		text += fmt.Sprint(" of part ", i.Part)
	}
	return text
}

// maxIndex is more than the index of any element.
const maxIndex = 1 << 36

// member returns the key and the number under which a set stores the item, and whether the item is valid.
func (i Item) member() (k itemset.Key, n int, ok bool) {
	s, instance := i.Path.step(), stage.Ref(i.Path).Instance()
	if s == nil {
		return k, 0, false
	}
	k = itemset.Key{Occurrence: s.occurrence}
	if i.Kind == KindObject {
		return k, instance + 1, true
	}
	k.Instance, k.Kind = instance, geom.Kind(i.Kind)
	inRange := i.Index >= 0 && i.Index < maxIndex
	if i.Kind == KindFeatureID {
		k.Label = i.Label
		return k, i.Index, inRange
	}
	k.Part, k.Cut, k.Crease = i.Part, i.Cut, i.Crease
	if i.Kind == KindCap {
		k.Cut, k.Crease = true, 0
	}
	return k, i.Index, inRange && i.Kind <= KindCap && i.Part >= 0 && geom.CheckCrease(i.Crease) == nil
}

// A Set is a set of items. The zero value is empty, and a nil set reads as empty. Elements and instances take
// a few bits each. Like a map, a set may be read by several goroutines, or changed by one, and must
// not be copied: use Clone.
//
// Items stay in a set when their nodes are moved, renamed or given another mesh. Items whose nodes have left the
// scene are skipped, and count again after [Node.Restore]. An invalid item, such as one with the zero Path, is
// never added.
type Set itemset.Set

func (s *Set) impl() *itemset.Set { return (*itemset.Set)(s) }

// SetOf returns a new set that holds items.
func SetOf(items ...Item) *Set {
	s := new(Set)
	s.Add(items...)
	return s
}

func (s *Set) editRun(op bitset.Op, first Item, count int) {
	if k, n, ok := first.member(); ok && count > 0 {
		itemset.EditRun(s.impl(), op, k, n, min(count, maxIndex-n))
	}
}

// Add adds items to the set.
func (s *Set) Add(items ...Item) {
	for _, item := range items {
		s.editRun(bitset.Union, item, 1)
	}
}

// AddRun adds count consecutive elements or instances, starting with first. A long run costs no more than a short
// one. The numbers of elements are not checked against the mesh, which may change: [Set.Len] and [Set.All] count them
// all, and outlines and bounds skip those that the mesh lacks.
func (s *Set) AddRun(first Item, count int) {
	if _, instance := first.Path.Instance(); first.Kind == KindObject && !instance {
		count = min(count, 1)
	}
	s.editRun(bitset.Union, first, count)
}

// Remove removes exactly the given items. Their ancestors and descendants stay in the set.
func (s *Set) Remove(items ...Item) {
	for _, item := range items {
		s.editRun(bitset.Difference, item, 1)
	}
}

// AddAll adds every item of other.
func (s *Set) AddAll(other *Set) { itemset.EditAll(s.impl(), bitset.Union, other.impl()) }

// RemoveAll removes every item of other.
func (s *Set) RemoveAll(other *Set) { itemset.EditAll(s.impl(), bitset.Difference, other.impl()) }

// ToggleAll removes each item of other that the set has, and adds each that it lacks.
func (s *Set) ToggleAll(other *Set) { itemset.EditAll(s.impl(), bitset.Toggle, other.impl()) }

// Clear empties the set.
func (s *Set) Clear() {
	if s != nil {
		*s = Set{}
	}
}

// Clone returns a copy of the set.
func (s *Set) Clone() *Set {
	c := new(Set)
	c.AddAll(s)
	return c
}

// Has reports whether the set has exactly this item. See also [Set.Covers].
func (s *Set) Has(item Item) bool {
	k, n, ok := item.member()
	return ok && !item.Path.Removed() && itemset.Has(s.impl(), k, n)
}

// Covers reports whether the set has an item, or the object or any subtree that it is in.
func (s *Set) Covers(item Item) bool {
	covers := s.Has(item)
	for path, ok := item.Path, !item.Path.Removed(); ok && !covers; path, ok = path.Parent() {
		covers = s.Has(Item{Path: path})
	}
	return covers
}

// Len returns the number of items. Its cost is proportional to the number of [Set.Runs].
func (s *Set) Len() (n int) {
	for _, count := range s.Runs() {
		n += count
	}
	return n
}

// Runs yields the first item and the length of each run of consecutive elements or instances. Any other
// item is a run of one. Objects come in the order in which they were first added, under the paths
// that they have now.
func (s *Set) Runs() iter.Seq2[Item, int] {
	return func(yield func(Item, int) bool) {
		for _, g := range itemset.Groups(s.impl()) {
			if tag, instances := g.Occurrence.Now(); !tag.Removed() && !yieldRuns(g, tag, instances, yield) {
				return
			}
		}
	}
}

func yieldRuns(g *itemset.Group, tag stage.Tag, instances int, yield func(Item, int) bool) bool {
	path := func(instance int) Path { return Path(stage.NewRef(tag, instance)) }
	for first, count := range g.Runs() {
		item := Item{path(g.Instance), g.Part, Kind(g.Kind), first, g.Crease, g.Cut, g.Label}
		if g.Kind == geom.Object {
			if first == 0 {
				if !yield(Item{Path: path(-1)}, 1) {
					return false
				}
				first, count = 1, count-1
			}
			item, count = Item{Path: path(first - 1)}, min(count, instances+1-first)
		}
		if count > 0 && stage.Ref(item.Path).Instance() < instances && !yield(item, count) {
			return false
		}
	}
	return true
}

// All yields each item of [Set.Runs].
func (s *Set) All() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for item, count := range s.Runs() {
			for range count {
				if !yield(item) {
					return
				}
				if ref := stage.Ref(item.Path); item.Kind == KindObject {
					item.Path = Path(stage.NewRef(ref.Tag(), ref.Instance()+1))
				} else {
					item.Index++
				}
			}
		}
	}
}

// Bounds returns a box in the world round what is shown of the items, as [Path.Bounds] does. It ignores items with
// Cut set, which have no position without their section planes.
func (s *Set) Bounds() (Box, error) {
	all := Box(spatial.EmptyBounds())
	for _, g := range itemset.Groups(s.impl()) {
		tag, instances := g.Occurrence.Now()
		if tag.Removed() {
			continue
		}
		if g.Kind != geom.Object {
			all = all.Union(elementBounds(g))
			continue
		}
		for first, count := range g.Runs() {
			for instance := first - 1; instance < min(first-1+count, instances); instance++ {
				box, err := Path(stage.NewRef(tag, instance)).Bounds()
				all = all.Union(box)
				if err != nil {
					return all, err
				}
			}
		}
	}
	return all, nil
}

func elementBounds(g *itemset.Group) Box {
	all, o := spatial.EmptyBounds(), g.Occurrence.(*occurrence)
	o.node.read(func() {
		if o.placement == nil {
			return
		}
		if _, _, shown := o.placement.Settings(g.Instance); !shown {
			return
		}
		for share := range g.Shares(o.placement, nil) {
			set, world := share.Set, o.placement.Transform(g.Instance)
			world = world.Shifted(set.Part.Origin)
			if share.All || set.Part.Buffer != nil && len(share.Words)+len(share.Partly) > 0 {
				all.JoinMapped(new(set.Part.Box.Bounds()), &world)
				continue
			}
			for at := range share.Each {
				all.JoinMapped(new(new(set.Box(set.Clusters().Order[at:at+1])).Bounds()), &world)
			}
		}
	})
	return Box(all)
}

// Now implements stage.Occurrence.
func (o *occurrence) Now() (tag stage.Tag, instances int) {
	o.node.read(func() { tag, instances = o.step, o.node.instanceCount() })
	return tag, instances
}

// Placements implements stage.Occurrence.
func (o *occurrence) Placements(on *stage.Stage, below bool, visit func(*stage.Placement)) {
	if o.node.scene.stage() != on {
		return
	}
	if o.placement != nil {
		visit(o.placement)
	}
	for i := 0; below && i < len(o.children); i++ {
		o.children[i].Placements(on, below, visit)
	}
}
