package stage

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A PivotIndex is a hierarchy over objects whose place depends on the view. It serves every view, as it holds each
// object's ball. Its boxes, which are relative to Origin, have the fixed radii, and its widths are the radii on screen.
type PivotIndex struct {
	Tree   spatial.Tree
	Masks  spatial.Unions // which have no bits for what is hidden
	Origin spatial.Vec
	// Width is that of the widest line or point, in pixels. The flags say whether any object may have them.
	Width              float32
	Overlay, Unclipped bool

	labels  spatial.Box    // round the origin, and the label of each ball
	round   spatial.Unions // 1 for a ball that has a radius on screen, and no label
	objects []*pivoted     // by slot; nil where one has left
	vacant  int
	moved   []*pivoted // since the tree was built
}

// A pivoted is an object in a PivotIndex.
type pivoted struct {
	ball
	placement *Placement
	index     *PivotIndex
	instance  int32
	slot      uint32
	moved     bool
}

// Object returns the object in a slot whose box is not empty.
func (x *PivotIndex) Object(slot uint32) (p *Placement, instance int) {
	o := x.objects[slot]
	return o.placement, int(o.instance)
}

// Sized reports whether an object keeps its size on screen, so that the boxes do not hold it. The tree must have nodes.
func (x *PivotIndex) Sized() bool { return x.Tree.Width(0) > 0 }

// Reaches returns how far objects reach beyond their boxes in a view, for each unit of a radius on screen: first the
// labels, and then any. The lens may be nil.
func (x *PivotIndex) Reaches(l *spatial.Lens) [2]spatial.Box {
	round := spatial.Box{Min: mgl32.Vec3{-1, -1, -1}, Max: mgl32.Vec3{1, 1, 1}}
	if l == nil {
		return [2]spatial.Box{round, round}
	}
	turn := l.ToWorld
	for i := range turn {
		turn[i].Y *= math.Copysign(1, l.Y.Y)
		turn[i].W = 0
	}
	const rounding = 1e-5
	labels, room := new(x.labels.Bounds()).Mapped(&turn), spatial.Vec{rounding, rounding, rounding}
	labels.Min, labels.Max = labels.Min.Sub(room), labels.Max.Add(room)
	return [2]spatial.Box{labels.Box(spatial.Vec{}), round}
}

// Reach returns which of Reaches holds for a node.
func (x *PivotIndex) Reach(node uint32) int { return int(x.round[node]) }

// pivotItems are the spatial.WideItems of a PivotIndex.
type pivotItems struct{ *PivotIndex }

func (x pivotItems) Centre(slot uint32) (_, _, _ float32) {
	c := x.objects[slot].centre.Sub(x.Origin)
	return float32(c[0]), float32(c[1]), float32(c[2])
}

func (x pivotItems) Box(slots []uint32) spatial.Box { return x.objects[slots[0]].box(x.Origin) }

func (x pivotItems) Width(slots []uint32) float32 { return x.objects[slots[0]].onScreen }

func (x *PivotIndex) slotBits(slot uint32) uint64 {
	if o := x.objects[slot]; o != nil && !o.placement.Hidden {
		return o.placement.objectBits(int(o.instance))
	}
	return 0
}

func (x *PivotIndex) slotRound(slot uint32) uint64 {
	if o := x.objects[slot]; o != nil && o.onScreen > 0 && o.label.Empty() {
		return 1
	}
	return 0
}

func (x *PivotIndex) len() int { return len(x.objects) - x.vacant }

// note widens what the index says of all its objects, to allow for one.
func (x *PivotIndex) note(o *pivoted) {
	p := o.placement
	x.labels.Join(&o.label)
	x.Width = max(x.Width, p.Width())
	x.Overlay, x.Unclipped = x.Overlay || p.Overlay, x.Unclipped || p.Unclipped
}

// update gives one of the index's objects a new ball.
func (x *PivotIndex) update(o *pivoted, b ball) {
	changed := b != o.ball
	o.ball = b
	x.note(o)
	x.updateUnions(o.slot)
	if !changed {
		return
	}
	x.Tree.Touch(o.slot, new(o.box(x.Origin)), o.onScreen)
	if !o.moved {
		o.moved = true
		x.moved = append(x.moved, o)
	}
}

func (x *PivotIndex) updateUnions(slot uint32) {
	x.Tree.UpdateUnions(x.Masks, slot, x.slotBits)
	x.Tree.UpdateUnions(x.round, slot, x.slotRound)
}

func (x *PivotIndex) remove(o *pivoted) {
	x.objects[o.slot], o.index = nil, nil
	x.vacant++
	x.Tree.Touch(o.slot, new(spatial.EmptyBox()), 0)
	x.updateUnions(o.slot)
}

// takeMoved removes the objects that have moved, which leaves the tree as tight as it was built, and appends them.
func (x *PivotIndex) takeMoved(taken []*pivoted) []*pivoted {
	for _, o := range x.moved {
		if o.index == x {
			x.remove(o)
			taken = append(taken, o)
		}
	}
	x.moved = nil
	x.Tree.Refit()
	return taken
}

func (x *PivotIndex) sparse() bool { return x.vacant > len(x.objects)/2 }

// rebuild makes a new tree over the index's objects and those in more.
func (x *PivotIndex) rebuild(more []*pivoted) {
	objects := slices.DeleteFunc(append(x.objects, more...), func(o *pivoted) bool { return o == nil })
	origin := spatial.Median(len(objects), func(i int) spatial.Vec { return objects[i].centre })
	*x = PivotIndex{objects: objects, Origin: origin}
	all := spatial.EmptyBounds()
	for slot, o := range objects {
		o.index, o.slot, o.moved = x, uint32(slot), false
		x.note(o)
		all.Join(spatial.Bounds{Min: o.centre, Max: o.centre})
	}
	x.Tree = spatial.Build(len(objects), 1, all.Box(origin), pivotItems{x})
	x.Masks, x.round = x.Tree.Unions(x.slotBits), x.Tree.Unions(x.slotRound)
}

// pivotIndexes divide the objects that follow a view between two trees, so that most edits rebuild only a small one.
type pivotIndexes struct {
	static PivotIndex
	recent PivotIndex // those that have been added, or have moved far, since static was built
	spent  int        // the objects that all the rebuilds of recent have sorted since then

	entries map[*Placement]*pivotEntry
	stale   []*pivotEntry
	edited  map[*Instances][]int // moved or overridden since the last update; as many as there are stands for all
}

// A pivotEntry is what the indexes have of one placement.
type pivotEntry struct {
	placement *Placement // nil once it has no pivot
	objects   []pivoted
	stale     bool
	basis     *pivotBasis // at the last update, if it had instances
}

// A pivotBasis is all that the indexes have of an instance depends on, but for its own transform and override.
type pivotBasis struct {
	instances *Instances
	masks     *instanceMasks
	world     spatial.Affine
	pivot     Pivot
	local     spatial.Bounds
	bits      uint64
	width     float32
	flags     [4]bool
}

// PivotIndexes returns the hierarchies over the objects whose place depends on the view. Those are in no Index.
func (s *Stage) PivotIndexes() [2]*PivotIndex {
	return [...]*PivotIndex{&s.pivots.static, &s.pivots.recent}
}

// touch notes a change to a placement that has a pivot, or has had one until now.
func (xs *pivotIndexes) touch(p *Placement) {
	p.pivoted = p.Pivot != nil
	e := xs.entries[p]
	switch {
	case !p.pivoted:
		xs.drop(e)
		return
	case xs.entries == nil:
		xs.entries = map[*Placement]*pivotEntry{}
	}
	if e == nil {
		e = &pivotEntry{placement: p}
		xs.entries[p] = e
	}
	if !e.stale {
		e.stale = true
		xs.stale = append(xs.stale, e)
	}
}

func (xs *pivotIndexes) drop(e *pivotEntry) {
	delete(xs.entries, e.placement)
	e.removeObjects()
	*e = pivotEntry{}
	// Purge the stale list now and then, or adding and removing without a query would grow it for ever.
	if len(xs.stale) > 2*len(xs.entries) {
		xs.stale = slices.DeleteFunc(xs.stale, func(e *pivotEntry) bool { return e.placement == nil })
	}
}

func (e *pivotEntry) removeObjects() {
	for i := range e.objects {
		o := &e.objects[i]
		o.index.remove(o)
		o.placement = nil
	}
}

// noteInstance notes that an instance has been moved or overridden.
func (xs *pivotIndexes) noteInstance(in *Instances, instance int) {
	if in == nil || !in.pivoted || instance >= in.Transforms.Len() || len(xs.edited[in]) == in.Transforms.Len() {
		return
	}
	if xs.edited == nil {
		xs.edited = map[*Instances][]int{}
	}
	xs.edited[in] = append(xs.edited[in], instance)
}

// update refits the trees, adds new objects, and rebuilds each tree where that pays.
func (xs *pivotIndexes) update() {
	var added []*pivoted
	for _, e := range xs.stale {
		if e.placement != nil {
			added = e.update(added, xs.edited[e.placement.Instances])
		}
	}
	clear(xs.stale)
	clear(xs.edited)
	xs.stale = xs.stale[:0]
	xs.static.Tree.Refit()
	xs.recent.Tree.Refit()
	if xs.static.Tree.Degraded() {
		added = xs.static.takeMoved(added)
	}
	worn := len(added) > 0 || xs.recent.Tree.Degraded() || xs.recent.sparse()
	if worn {
		xs.spent += xs.recent.len() + len(added)
	}
	switch {
	case xs.static.sparse() || xs.spent > xs.static.len(): // the small tree has cost as much as a large one would
		xs.static.rebuild(append(xs.recent.objects, added...))
		xs.recent, xs.spent = PivotIndex{}, 0
	case worn:
		xs.recent.rebuild(added)
	}
}

// update works out the balls that may have changed, and appends the objects that are new.
func (e *pivotEntry) update(added []*pivoted, edited []int) []*pivoted {
	p, before := e.placement, e.basis
	local := p.Local()
	e.stale, e.basis = false, nil
	if in := p.Instances; in != nil {
		in.pivoted = true
		flags := [...]bool{p.OwnsPivot, p.Hidden, p.Overlay, p.Unclipped}
		e.basis = &pivotBasis{in, p.instanceMasks, p.World, *p.Pivot, local, p.usualBits(), p.Width(), flags}
	}
	switch first, end := p.Copies(); {
	case end-first != len(e.objects):
		e.removeObjects()
		e.objects = make([]pivoted, end-first)
		for i := range e.objects {
			e.objects[i] = pivoted{ball: p.ball(first+i, &local), placement: p, instance: int32(first + i)}
			added = append(added, &e.objects[i])
		}
	case before != nil && e.basis != nil && *before == *e.basis && len(edited) < len(e.objects):
		for _, i := range edited {
			o := &e.objects[i]
			o.index.update(o, p.ball(i, &local))
		}
	default:
		for i := range e.objects {
			o := &e.objects[i]
			o.instance = int32(first + i)
			o.index.update(o, p.ball(first+i, &local))
		}
	}
	return added
}
