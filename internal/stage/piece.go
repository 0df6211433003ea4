package stage

import "github.com/vkpick/vkpick/internal/geom"

// A Piece is one set of an object's primitives, as queries for one target see it.
type Piece struct {
	Mesh   *geom.Mesh
	Set    *geom.Set
	Part   int32
	Kind   geom.Kind // that hits report
	Mark   bool      // drawn over the surfaces, unless behind their veil
	Blocks bool      // it hides others and cannot be hit
}

// HalfWidth returns how far a line or point is drawn beyond its geometry, in pixels.
func (p *Piece) HalfWidth() float64 { return p.Set.HalfWidth() }

// Cutout returns the holes in the piece's faces, or nil.
func (p *Piece) Cutout() *geom.Cutout { return p.Set.Cutout() }

// Borrowed reports whether the positions are in the engine's buffer.
func (p *Piece) Borrowed() bool { return p.Set.Part.Buffer != nil }

// Each part of an object has a slot for each set that it may contribute.
const (
	drawnSlot = iota
	edgeSlot
	vertexSlot
	slotsPerPart
)

// kindsOf lists, as bits, the kinds that each target finds.
var kindsOf = [geom.Targets]uint8{
	geom.TargetDrawn:  1<<geom.Face | 1<<geom.Cell | 1<<geom.Line | 1<<geom.Point,
	geom.TargetFace:   1<<geom.Face | 1<<geom.Cell,
	geom.TargetEdge:   1<<geom.Edge | 1<<geom.Line,
	geom.TargetVertex: 1<<geom.Vertex | 1<<geom.Point,
	geom.TargetCell:   1 << geom.Cell,
	geom.TargetAny:    0xff,
}

func finds(t geom.Target, kind geom.Kind) bool { return kindsOf[t]>>kind&1 != 0 }

// Pieces goes through an object's pieces in the order that breaks ties.
type Pieces struct {
	Piece
	// First numbers the piece's first primitive among all of the object's.
	First uint32

	state    *State
	target   geom.Target
	pickable bool
	slot     int // the next
}

// Pieces starts before the first piece for a target. What is not pickable has no edges or vertices.
func (s *State) Pieces(t geom.Target, pickable bool) Pieces {
	return Pieces{state: s, target: t, pickable: pickable}
}

// End returns the number after that of the piece's last primitive.
func (p *Pieces) End() uint32 {
	if p.Set == nil {
		return p.First
	}
	return p.First + uint32(p.Set.Count)
}

// Next moves to the next piece, and reports whether there is one.
func (p *Pieces) Next() bool {
	p.First = p.End()
	var emitted *geom.Mesh // a custom node says itself what the target finds, and what it draws only hides
	if p.state.Emitted != nil && p.target != geom.TargetDrawn {
		emitted = p.state.Emitted[p.target]
	}
	step := slotsPerPart
	if p.state.Emitted == nil && (finds(p.target, geom.Edge) || finds(p.target, geom.Vertex)) {
		step = 1
	}
	for own := len(emitted.Parts()); p.slot < slotsPerPart*(own+len(p.state.Mesh.Parts())); {
		part, slot := p.slot/slotsPerPart, p.slot%slotsPerPart
		p.slot += step
		if part < own {
			p.take(emitted, part, slot, p.pickable)
			p.Blocks = !p.pickable
		} else {
			p.take(p.state.Mesh, part-own, slot, p.pickable && (p.state.Emitted == nil || p.target == geom.TargetDrawn))
		}
		if p.Set != nil && p.Set.Count > 0 && (!p.Blocks || !p.Mark) {
			return true
		}
	}
	p.Set = nil
	return false
}

// take sets the piece to what a part has in a slot, or its Set to nil.
func (p *Pieces) take(mesh *geom.Mesh, index, slot int, pickable bool) {
	part := mesh.Parts()[index]
	p.Piece = Piece{Mesh: mesh, Part: int32(index)}
	switch {
	case slot == drawnSlot:
		p.Set = part.Drawn
	case slot == edgeSlot && pickable && part.Drawn.Arity == 3 && finds(p.target, geom.Edge):
		p.Set = part.Edges()
	case slot == vertexSlot && pickable && part.Drawn.Arity > 1 && finds(p.target, geom.Vertex):
		p.Set = part.Vertices()
	default:
		return
	}
	p.Kind, p.Mark = p.Set.Kind, p.Set.Arity < 3 && p.target != geom.TargetDrawn
	if p.Blocks = !pickable || !finds(p.target, p.Kind); p.Kind == geom.Cell && p.target == geom.TargetFace {
		p.Kind = geom.Face
	}
}
