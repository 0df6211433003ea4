package cull

import (
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/stage"
)

// Each part of an object has a slot for each set that it may contribute.
const (
	drawnSlot = iota
	edgeSlot
	vertexSlot
	slotsPerPart
)

// slots returns how many slots to try for an object, and the step between them.
func (q *Request) slots(p *stage.Placement) (n, step int) {
	n, step = len(p.Mesh.Parts())*slotsPerPart, slotsPerPart
	if p.Emitted != nil && q.Target != geom.TargetDrawn {
		return n + len(p.Emitted[q.Target].Parts())*slotsPerPart, step
	}
	if q.wants(geom.Edge) || q.wants(geom.Vertex) {
		step = 1
	}
	return n, step
}

// kindsOf lists, as bits, the kinds that each target finds.
var kindsOf = [geom.Targets]uint8{
	geom.TargetDrawn:  1<<geom.Face | 1<<geom.Cell | 1<<geom.Line | 1<<geom.Point,
	geom.TargetFace:   1<<geom.Face | 1<<geom.Cell,
	geom.TargetEdge:   1<<geom.Edge | 1<<geom.Line,
	geom.TargetVertex: 1<<geom.Vertex | 1<<geom.Point,
	geom.TargetCell:   1 << geom.Cell,
	geom.TargetAny:    0xff,
}

func (q *Request) wants(kind geom.Kind) bool { return kindsOf[q.Target]>>kind&1 != 0 }

// piece returns what an object has in a slot, if that matters to the request.
func (q *Request) piece(p *stage.Placement, slot int, pickable bool) (piece Piece, ok bool) {
	mesh, index, emitted := p.Mesh, slot/slotsPerPart, false
	if p.Emitted != nil && q.Target != geom.TargetDrawn {
		// A custom node says itself what the target finds. What it draws only hides.
		own := p.Emitted[q.Target]
		if emitted = index < len(own.Parts()); emitted {
			mesh = own
		} else {
			index, pickable = index-len(own.Parts()), false
		}
	}
	part := mesh.Parts()[index]
	piece = Piece{Mesh: mesh, Part: int32(index), Set: q.set(part, slot%slotsPerPart, pickable)}
	if piece.Set == nil || piece.Set.Count == 0 || part.Translucent && q.SkipTranslucent {
		return piece, false
	}
	piece.Kind = piece.Set.Kind
	piece.Blocks = !pickable || !emitted && !q.wants(piece.Kind)
	piece.Mark = piece.Set.Arity < 3 && q.Target != geom.TargetDrawn
	piece.OneSided = piece.Set.Arity == 3 && !q.CullNone && (q.CullAll || part.OneSided)
	if piece.Kind == geom.Cell && q.Target == geom.TargetFace {
		piece.Kind = geom.Face
	}
	return piece, !piece.Blocks || !piece.Mark
}

func (q *Request) set(part *geom.Part, slot int, pickable bool) *geom.Set {
	switch {
	case slot == drawnSlot:
		return part.Drawn
	case slot == edgeSlot && pickable && part.Drawn.Arity == 3 && q.wants(geom.Edge):
		return part.Edges()
	case slot == vertexSlot && pickable && part.Drawn.Arity > 1 && q.wants(geom.Vertex):
		return part.Vertices()
	}
	return nil
}
