package walk

import (
	"cmp"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// An Order sorts primitives as ties go.
type Order struct {
	Object uint64 // its ordinal
	Number uint64 // its mesh, its part, and its place there, from the highest bits down
}

// Compare is negative if o wins a tie with p.
func (o Order) Compare(p Order) int {
	if o.Object != p.Object {
		return cmp.Compare(o.Object, p.Object)
	}
	return cmp.Compare(o.Number, p.Number)
}

// Ordinal returns that of the current object.
func (p *Position) Ordinal() uint64 { return p.Placement.First + uint64(max(p.Instance, 0)) }

// Order returns that of the primitive at a position of the current piece.
func (p *Position) Order(position uint32) Order {
	return Order{p.Ordinal(), uint64(p.rank)<<62 | uint64(p.part)<<32 | uint64(p.inPart+position)}
}

// InCut reports whether the current mesh is the object's section cut.
func (p *Position) InCut() bool { return p.rank == cutRank }

// Unclipped reports whether section planes leave whole anything of the tree that is being entered.
func (p *Position) Unclipped(l Level) bool {
	switch l {
	case Placements:
		return p.Index.Unclipped
	case Pivots:
		return p.pivots.Unclipped
	}
	return p.Placement.Unclipped || l >= Parts && p.InCut()
}

// Overlay reports whether anything of the current tree of a level is in the overlay.
func (p *Position) Overlay(l Level) bool {
	switch l {
	case Placements:
		return p.Index.Overlay
	case Pivots:
		return p.pivots.Overlay
	}
	return p.Placement.Overlay
}

// Degenerate reports whether the primitive at a position of the current piece is a triangle with no area.
func (p *Position) Degenerate(position uint32) bool {
	return len(p.Clusters.DegenerateIn(position, position+1)) > 0
}

// Record describes the current piece, with the probe's space as its eye space.
func (p *Position) Record(r *stage.Record) {
	r.Name(&p.Placement.State, p.Instance, &p.Piece)
	r.ToEye.Set(&p.Frames[Primitives])
	r.Mirrored = p.Mirrored
}

// BeforeMesh returns how many of the object's primitives come before the current mesh.
func (w *Walker) BeforeMesh() (n uint32) {
	for i := range w.rank {
		n += w.sources[i].Count()
	}
	return n
}

// BeforePiece returns how many of the current mesh's primitives come before the current piece.
func (p *Position) BeforePiece() uint32 { return p.Source.First(p.part) + p.inPart }
