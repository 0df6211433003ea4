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
	// Alone, on an item with only the Path of a node without instances, leaves out the nodes below it.
	Alone bool
}

// String returns the path, followed by the kind and index of an element, as in "/truck/wheel face 12".
func (i Item) String() string {
	if i.Kind == KindObject && i.Alone {
		return i.Path.String() + " alone"
	}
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
	if i.Kind == KindObject && i.Alone && instance < 0 {
		_, instances, _ := s.occurrence.Contents()
		return k, itemset.ObjectNumber(instance), instances < 0
	}
	if i.Kind == KindObject {
		return k, instance + 1, true
	}
	k.Instance, k.Kind, k.Part, k.Cut, k.Crease, k.Label = instance, geom.Kind(i.Kind), i.Part, i.Cut, i.Crease, i.Label
	k = k.Canonical()
	inRange := i.Index >= 0 && i.Index < maxIndex && i.Kind <= KindFeatureID && k.Part >= 0
	return k, i.Index, inRange && geom.CheckCrease(k.Crease) == nil
}

// held returns the key and the members under which a set holds count items from i on. An invalid item has no members.
func (i Item) held(count int) (itemset.Key, *bitset.Set) {
	k, n, ok := i.member()
	if !ok {
		return k, new(bitset.Set)
	}
	mesh, _, _ := k.Occurrence.Contents()
	return itemset.Hold(k, mesh, bitset.Run(n, min(count, maxIndex-n)))
}

// A Set is a set of items. The zero value is empty, and a nil set reads as empty. Elements and instances take
// a few bits each. Like a map, a set may be read by several goroutines, or changed by one, and must
// not be copied: use Clone.
//
// Items stay in a set when their nodes are moved, renamed or given another mesh. Items whose nodes have left the
// scene are skipped, and count again after [Node.Restore]. An invalid item, such as one with the zero Path, is
// never added.
//
// A [Feature] is held as the plain faces, edges or vertices that it has when it is added, so it stays on them when
// the mesh changes. The set then lists the features that those make in the new mesh, under their new numbers, and lists
// what makes no whole feature as plain elements. A feature that the mesh lacks is never added.
type Set itemset.Set

func (s *Set) impl() *itemset.Set { return (*itemset.Set)(s) }

// SetOf returns a new set that holds items.
func SetOf(items ...Item) *Set {
	s := new(Set)
	s.Add(items...)
	return s
}

// Add adds items to the set.
func (s *Set) Add(items ...Item) {
	for _, item := range items {
		s.AddRun(item, 1)
	}
}

// AddRun adds count consecutive elements or instances, starting with first. A long run costs no more than a short
// one. The numbers of elements are not checked against the mesh, which may change: [Set.Len] and [Set.All] count them
// all, and outlines and bounds skip those that the mesh lacks.
func (s *Set) AddRun(first Item, count int) {
	if _, instance := first.Path.Instance(); first.Kind == KindObject && !instance {
		count = min(count, 1)
	}
	switch k, n, ok := first.member(); {
	case !ok || count <= 0:
	case k.OfFeatures():
		k, members := first.held(count)
		itemset.Add(s.impl(), k, members)
	default:
		itemset.AddRun(s.impl(), k, n, min(count, maxIndex-n))
	}
}

// AddAll adds every item of other.
func (s *Set) AddAll(other *Set) { itemset.AddAll(s.impl(), other.impl()) }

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
	switch {
	case !ok || item.Path.Removed():
		return false
	case !k.OfFeatures() && itemset.Holds(s.impl(), k, n):
		return true
	case item.Kind == KindObject:
		return false
	}
	k, members := item.held(1)
	return itemset.Has(s.impl(), k, members)
}

// Covers reports whether the set has an item, or the object or any subtree that it is in. A feature also covers its
// elements, and all of a feature's elements cover it.
func (s *Set) Covers(item Item) bool {
	k, members := item.held(1)
	if members.Empty() || item.Path.Removed() {
		return false
	}
	return s.hasAbove(k) || itemset.Common(s.impl(), k, members).HasAll(members)
}

// Len returns the number of items. It counts again only what has changed in the set since the last call, or all of it
// after a node that is in some set has left the scene, come back, or been given another mesh or other instances.
func (s *Set) Len() int { return itemset.Len(s.impl()) }

// Runs yields the first item and the length of each run of consecutive elements or instances. Any other
// item is a run of one. Objects come in the order in which they were first added, under the paths
// that they have now.
func (s *Set) Runs() iter.Seq2[Item, int] {
	return func(yield func(Item, int) bool) {
		for _, g := range itemset.Groups(s.impl()) {
			if !yieldRuns(g, yield) {
				return
			}
		}
	}
}

func yieldRuns(g *itemset.Group, yield func(Item, int) bool) bool {
	tag := g.Occurrence.Now()
	_, instances, _ := g.Occurrence.Contents()
	path := func(instance int) Path { return Path(stage.NewRef(tag, instance)) }
	for first, count := range g.Present() {
		if g.Kind == geom.Object && first == itemset.Subtree {
			if !yield(Item{Path: path(-1)}, 1) {
				return false
			}
			first, count = first+1, count-1
		}
		var item Item
		switch {
		case g.Kind != geom.Object:
			item = Item{Path: path(g.Instance), Part: g.Part, Kind: Kind(g.Kind), Index: first}
			item.Crease, item.Cut, item.Label = g.Crease, g.Cut, g.Label
		case instances < 0:
			item = Item{Path: path(-1), Alone: true}
		default:
			item = Item{Path: path(first - 1)}
		}
		if count > 0 && !yield(item, count) {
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
		if g.Kind != geom.Object {
			all = all.Union(elementBounds(g))
			continue
		}
		tag := g.Occurrence.Now()
		for first, count := range g.Present() {
			// Path.Bounds takes the one object of a node without instances as its instance 0.
			for instance := first - 1; instance < first-1+count; instance++ {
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
		if o.placement() == nil || o.step.Removed() {
			return
		}
		if _, _, shown := o.placed.Settings(g.Instance); !shown {
			return
		}
		if o.placed.LentInstances() != nil {
			all.JoinMapped(new(new(o.placed.Instances.Tree.Box()).Bounds()), &o.placed.World)
			return
		}
		for share := range g.Shares(o.placement(), nil) {
			set, world := share.Set, o.placed.Transform(g.Instance)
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
