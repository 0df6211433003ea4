package stage

import (
	"slices"

	"github.com/vkpick/vkpick/internal/spatial"
)

// An Index is a hierarchy over placements, in world space less Origin.
type Index struct {
	Placements []*Placement // some may have empty bounds
	Tree       spatial.Tree
	Origin     spatial.Vec
	// Whether any placement may have each flag.
	Overlay, Unclipped bool

	vacant int      // slots whose placement has left
	moved  []uint32 // slots whose bounds have changed since the tree was built
	edits  []edit   // that the tree is yet to be told of
}

// An edit is the new leaf of a slot. Some are passed on together, so that their cache misses overlap.
type edit struct {
	slot  uint32
	box   spatial.Box
	width float32
}

const mostEdits = 256

// vacancy stands in an index for a placement that has left it.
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

// update measures one of the index's placements again.
func (x *Index) update(p *Placement) {
	before := p.Bounds
	moved := p.measure() && p.Bounds != before
	x.noteFlags(p)
	if x.note(p.slot, p); moved && !p.moved {
		p.moved, x.moved = true, append(x.moved, p.slot)
	}
}

func (x *Index) noteFlags(p *Placement) {
	x.Overlay, x.Unclipped = x.Overlay || p.Overlay, x.Unclipped || p.Unclipped
}

func (x *Index) remove(p *Placement) {
	x.Placements[p.slot], p.index = &vacancy, nil
	x.note(p.slot, &vacancy)
	x.vacant++
}

func (x *Index) note(slot uint32, p *Placement) {
	if x.edits = append(x.edits, edit{slot, p.Bounds.Box(x.Origin), p.Width}); len(x.edits) == mostEdits {
		x.passOnEdits()
	}
}

func (x *Index) passOnEdits() {
	for i := range x.edits {
		e := &x.edits[i]
		x.Tree.Touch(e.slot, &e.box, e.width)
	}
	x.edits = x.edits[:0]
}

func (x *Index) refit() {
	x.passOnEdits()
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

// rebuild makes a new tree over the index's placements, and some more.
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

// indexes share the placements, so that an edit rebuilds a tree of no more than its own kind.
type indexes struct {
	still  Index // most placements
	moving Index // those that wore that out by moving
	recent Index // those added since it was built
}

// settle refits the trees, takes in some new placements, and rebuilds each tree where that pays.
func (xs *indexes) settle(added []*Placement, rebuild bool) {
	var moved []*Placement
	if !rebuild {
		xs.moving.refit()
		xs.recent.refit()
		if xs.still.refit(); xs.still.Tree.Worn() {
			moved = xs.still.takeMoved()
		}
	}
	if rebuild || xs.still.sparse() || float64(xs.recent.len()+len(added)) > spatial.Slack(xs.still.len()) {
		xs.still.rebuild(slices.Concat(moved, xs.moving.Placements, xs.recent.Placements, added)...)
		xs.moving, xs.recent = Index{}, Index{}
		return
	}
	xs.moving.take(moved)
	xs.recent.take(added)
}

// take adds some placements, and rebuilds the tree if there are any or it is worn.
func (x *Index) take(more []*Placement) {
	if len(more) > 0 || x.Tree.Worn() || x.sparse() {
		x.rebuild(more...)
	}
}
