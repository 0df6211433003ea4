package stage

import (
	"slices"

	"github.com/vkpick/vkpick/internal/spatial"
)

// An Index is a bounding volume hierarchy over placements, in world space relative to Origin.
type Index struct {
	Placements []*Placement // some may have empty bounds
	Tree       spatial.Tree
	Origin     spatial.Vec
	// Whether any placement may have each flag.
	Overlay, Unclipped bool

	vacant int      // slots whose placement has left
	moved  []uint32 // slots whose bounds have changed since the tree was built
	edits  []edit   // not yet applied to the tree
}

// An edit is a new box and width for a slot's leaf. Edits are applied in batches, so that their cache misses overlap.
type edit struct {
	slot  uint32
	box   spatial.Box
	width float32
}

const editBatch = 256

// vacancy fills the slot of a placement that has been removed from an index.
var vacancy = Placement{Bounds: spatial.EmptyBounds()}

// Centre implements spatial.Items.
func (x *Index) Centre(slot uint32) (float32, float32, float32) {
	b, o := &x.Placements[slot].Bounds, &x.Origin
	return float32((b.Min[0]+b.Max[0])/2 - o[0]), float32((b.Min[1]+b.Max[1])/2 - o[1]), float32((b.Min[2]+b.Max[2])/2 - o[2])
}

// Box implements spatial.Items. A leaf has one placement.
func (x *Index) Box(slots []uint32) spatial.Box { return x.Placements[slots[0]].Bounds.Box(x.Origin) }

// Width implements spatial.WideItems.
func (x *Index) Width(slots []uint32) float32 { return x.Placements[slots[0]].Width }

func (x *Index) len() int { return len(x.Placements) - x.vacant }

// update recomputes the bounds of one of the index's placements.
func (x *Index) update(p *Placement) {
	before := p.Bounds
	moved := p.computeBounds() && p.Bounds != before
	x.noteFlags(p)
	if x.queueEdit(p.slot, p); moved && !p.moved {
		p.moved, x.moved = true, append(x.moved, p.slot)
	}
}

func (x *Index) noteFlags(p *Placement) {
	x.Overlay, x.Unclipped = x.Overlay || p.Overlay, x.Unclipped || p.Unclipped
}

func (x *Index) remove(p *Placement) {
	x.Placements[p.slot], p.index = &vacancy, nil
	x.queueEdit(p.slot, &vacancy)
	x.vacant++
}

func (x *Index) queueEdit(slot uint32, p *Placement) {
	if x.edits = append(x.edits, edit{slot, p.Bounds.Box(x.Origin), p.Width}); len(x.edits) == editBatch {
		x.applyEdits()
	}
}

func (x *Index) applyEdits() {
	for i := range x.edits {
		e := &x.edits[i]
		x.Tree.Touch(e.slot, &e.box, e.width)
	}
	x.edits = x.edits[:0]
}

func (x *Index) refit() {
	x.applyEdits()
	x.Tree.Refit()
}

// takeMoved removes the placements that have moved, which leaves the tree as tight as it was built.
func (x *Index) takeMoved() (moved []*Placement) {
	for _, slot := range x.moved {
		if p := x.Placements[slot]; p != &vacancy {
			x.remove(p)
			moved = append(moved, p)
		}
	}
	x.moved = nil
	x.refit()
	return moved
}

func (x *Index) sparse() bool { return x.vacant > len(x.Placements)/2 }

// rebuild makes a new tree over the index's placements and those in more.
func (x *Index) rebuild(more ...*Placement) {
	placements := slices.DeleteFunc(append(x.Placements, more...), func(p *Placement) bool {
		if p != &vacancy {
			p.index = nil
		}
		return p.Bounds.Empty()
	})
	*x = Index{Placements: placements, Origin: spatial.Median(len(placements), func(i int) spatial.Vec { return placements[i].Bounds.Centre() })}
	all := spatial.EmptyBounds()
	for slot, p := range placements {
		p.index, p.slot, p.moved = x, uint32(slot), false
		x.noteFlags(p)
		all.Join(p.Bounds)
	}
	x.Tree = spatial.Build(len(placements), 1, all.Box(x.Origin), x)
}

// indexes divide the placements among three trees, so that frequent edits rebuild only a small one.
type indexes struct {
	static Index // most placements
	moving Index // those taken out of static, because their moves had degraded its tree
	recent Index // those added since static was built
}

// update refits the trees, adds new placements, and rebuilds each tree where that pays.
func (xs *indexes) update(added []*Placement, rebuild bool) {
	var moved []*Placement
	if !rebuild {
		xs.moving.refit()
		xs.recent.refit()
		if xs.static.refit(); xs.static.Tree.Degraded() {
			moved = xs.static.takeMoved()
		}
	}
	if rebuild || xs.static.sparse() || float64(xs.recent.len()+len(added)) > spatial.Slack(xs.static.len()) {
		xs.static.rebuild(slices.Concat(moved, xs.moving.Placements, xs.recent.Placements, added)...)
		xs.moving, xs.recent = Index{}, Index{}
		return
	}
	xs.moving.add(moved)
	xs.recent.add(added)
}

// add adds placements. It rebuilds the tree if there are any, or if the tree is degraded or half empty.
func (x *Index) add(more []*Placement) {
	if len(more) > 0 || x.Tree.Degraded() || x.sparse() {
		x.rebuild(more...)
	}
}
