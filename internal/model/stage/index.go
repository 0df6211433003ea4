package stage

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// An Index is a bounding volume hierarchy over placements, in world space relative to Origin.
type Index struct {
	Placements []*Placement // some may have empty bounds
	Tree       spatial.Tree
	Masks      spatial.Unions // nil until a placement has a mask
	Origin     spatial.Vec
	// Whether any placement may have each flag.
	Overlay, Unclipped bool

	kind     indexKind
	refined  bool     // the tree is the better one for rays
	masked   bool     // a placement may have a mask
	vacant   int      // slots whose placement has left
	moved    []uint32 // slots whose bounds have changed since the tree was built
	hasMoved []bool   // by slot; made by the first move
	moves    int      // of those slots, in all
	edits    leaves   // not yet applied to the tree

	positions inverse // of the slots
}

// An indexKind names one of a stage's indexes.
type indexKind uint8

const (
	noIndex indexKind = iota
	staticIndex
	movingIndex
	recentIndex
)

// A leaf is the box and width of a slot's placement, as the tree holds them.
type leaf struct {
	slot  uint32
	box   spatial.Box
	width float32
}

// leaves are the spatial.WideItems that a tree is built over. They are far closer together in memory than placements.
type leaves []leaf

func (ls *leaves) add(slot uint32, p *Placement, bounds *spatial.Bounds, origin *spatial.Vec) {
	*ls = append(*ls, leaf{})
	l := &(*ls)[len(*ls)-1]
	l.slot, l.width = slot, p.Width()
	l.box.Enclose(bounds, origin)
}

func (ls leaves) Centre(slot uint32) (x, y, z float32) {
	b := &ls[slot].box
	return (b.Min[0] + b.Max[0]) / 2, (b.Min[1] + b.Max[1]) / 2, (b.Min[2] + b.Max[2]) / 2
}

func (ls leaves) Box(slots []uint32) spatial.Box { return ls[slots[0]].box }

func (ls leaves) Width(slots []uint32) float32 { return ls[slots[0]].width }

// editBatch is how many edits are applied to the tree together, so that their cache misses overlap.
const editBatch = 256

// vacancy fills the slot of a placement that has been removed from an index.
var vacancy = Placement{State: State{Rare: NothingRare}}

func (x *Index) len() int { return len(x.Placements) - x.vacant }

// update recomputes the bounds of one of the index's placements.
func (x *Index) update(p *Placement) {
	x.noteFlags(p)
	x.queueEdit(p.slot, p, new(p.updateBounds()))
}

func (x *Index) noteMove(slot uint32) {
	if x.hasMoved == nil {
		x.hasMoved = make([]bool, len(x.Placements))
	}
	x.moves++
	if !x.hasMoved[slot] {
		x.hasMoved[slot] = true
		x.moved = append(x.moved, slot)
	}
}

func (x *Index) noteFlags(p *Placement) {
	x.Overlay, x.Unclipped = x.Overlay || p.Overlay, x.Unclipped || p.Unclipped
	x.masked = x.masked || p.Mask != math.MaxUint64 || p.instanceMasks != nil
}

func (x *Index) remove(p *Placement) {
	x.Placements[p.slot], p.index = &vacancy, noIndex
	x.queueEdit(p.slot, &vacancy, new(spatial.EmptyBounds()))
	x.vacant++
}

func (x *Index) queueEdit(slot uint32, p *Placement, bounds *spatial.Bounds) {
	x.edits.add(slot, p, bounds, &x.Origin)
	if len(x.edits) == editBatch {
		x.refit() // so that a run of edits leaves the next query little to do
	}
}

func (x *Index) applyEdits() {
	for i := range x.edits {
		e := &x.edits[i]
		changed := x.Tree.Touch(e.slot, &e.box, e.width)
		if changed && !e.box.Empty() {
			x.noteMove(e.slot)
		}
		if x.Masks != nil {
			x.Tree.UpdateUnions(x.Masks, e.slot, x.slotBits)
		}
	}
	x.edits = x.edits[:0]
}

func (x *Index) refit() {
	x.applyEdits()
	x.Tree.Refit()
	x.fitMasks()
}

// takeMoved removes the placements that have moved, which leaves the tree as tight as it was built.
func (x *Index) takeMoved() (moved []*Placement) {
	for _, slot := range x.moved {
		if p := x.Placements[slot]; p != &vacancy {
			x.remove(p)
			moved = append(moved, p)
		}
	}
	x.moved, x.moves = nil, 0
	x.refit()
	return moved
}

// restless reports whether a minority keeps moving, and has cost more in refits than a tree of its own would. others is
// how many placements that tree has already.
func (x *Index) restless(others int) bool {
	const usualMoves = 4
	few := len(x.moved) < x.len()/4
	return few && float64(len(x.moved)) > spatial.Slack(x.len()) && x.moves > usualMoves*(len(x.moved)+others)
}

func (x *Index) sparse() bool { return x.vacant > len(x.Placements)/2 }

// rebuild makes a new tree over the index's placements and those in more.
func (x *Index) rebuild(more ...*Placement) { x.rebuildWith(false, more) }

// rebuildWith is rebuild, and takes longer to make a tree that is better for rays if refined is set.
func (x *Index) rebuildWith(refined bool, more []*Placement) {
	placements := slices.DeleteFunc(append(x.Placements, more...), func(p *Placement) bool {
		if p != &vacancy {
			p.index = noIndex
		}
		return p.Empty()
	})
	origin := spatial.Median(len(placements), func(i int) spatial.Vec { return new(placements[i].Bounds()).Centre() })
	*x = Index{Placements: placements, Origin: origin, kind: x.kind, refined: refined}
	defer x.fitMasks()
	all, boxes := spatial.EmptyBox(), make(leaves, 0, len(placements))
	for slot, p := range placements {
		p.index, p.slot = x.kind, uint32(slot)
		x.noteFlags(p)
		boxes.add(p.slot, p, new(p.Bounds()), &x.Origin)
	}
	if refined {
		x.Tree = spatial.BuildSAH(len(boxes), 1, boxes)
		return
	}
	for i := range boxes {
		all.Join(&boxes[i].box)
	}
	x.Tree = spatial.Build(len(boxes), 1, all, boxes)
}

// indexes divide the placements among three trees, so that frequent edits rebuild only a small one.
type indexes struct {
	static Index // most placements
	moving Index // those taken out of static, because they keep moving or had degraded its tree
	recent Index // those added since static was built
}

// of returns the index that holds a placement.
func (xs *indexes) of(p *Placement) *Index {
	return [...]*Index{staticIndex: &xs.static, movingIndex: &xs.moving, recentIndex: &xs.recent}[p.index]
}

// update refits the trees, adds new placements, and rebuilds each tree where that pays. It reports whether it has
// rebuilt the static one.
func (xs *indexes) update(added []*Placement, rebuild bool) bool {
	xs.static.kind, xs.moving.kind, xs.recent.kind = staticIndex, movingIndex, recentIndex
	var moved []*Placement
	if !rebuild {
		xs.moving.refit()
		xs.recent.refit()
		xs.static.refit()
		if xs.static.Tree.Degraded() || xs.static.restless(xs.moving.len()) {
			moved = xs.static.takeMoved()
		}
	}
	if rebuild || xs.static.sparse() || float64(xs.recent.len()+len(added)) > spatial.Slack(xs.static.len()) {
		xs.static.rebuild(slices.Concat(moved, xs.moving.Placements, xs.recent.Placements, added)...)
		xs.moving, xs.recent = Index{}, Index{}
		return true
	}
	xs.moving.add(moved)
	xs.recent.add(added)
	return false
}

// add adds placements. It rebuilds the tree if there are any, or if the tree is degraded or half empty.
func (x *Index) add(more []*Placement) {
	if len(more) > 0 || x.Tree.Degraded() || x.sparse() {
		x.rebuild(more...)
	}
}
