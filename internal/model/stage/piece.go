package stage

import (
	"iter"
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
)

// A Piece is one set of primitives of one part of an object, such as its faces or its edges, as queries for one target
// see it.
type Piece struct {
	Mesh      *geom.Mesh
	Set       *geom.Set
	Part      int32
	Kind      geom.Kind // that hits report
	Wireframe bool      // drawn over the surfaces, unless behind their biased depth
	Blocks    bool      // it hides others and cannot be hit
}

// HalfWidth returns how far a line or point is drawn beyond its geometry, in pixels.
func (p *Piece) HalfWidth() float64 { return p.Set.HalfWidth() }

// Cutout returns the holes in the piece's faces, or nil.
func (p *Piece) Cutout() *geom.Cutout { return p.Set.Cutout() }

// Borrowed reports whether the positions are in the engine's buffer.
func (p *Piece) Borrowed() bool { return p.Set.Part.Buffer != nil }

// Cut reports whether the piece is a cap or a cap's outline. The section planes that made it do not clip it.
func (p *Piece) Cut() bool { return p.Set.Part.Cut != nil }

// kindsOf lists, as bits, the kinds that each target finds.
var kindsOf = [geom.Targets]uint8{
	geom.TargetDrawn:  1<<geom.Face | 1<<geom.Cell | 1<<geom.Line | 1<<geom.Point | 1<<geom.Cap,
	geom.TargetFace:   1<<geom.Face | 1<<geom.Cell | 1<<geom.Cap,
	geom.TargetEdge:   1<<geom.Edge | 1<<geom.Line,
	geom.TargetVertex: 1<<geom.Vertex | 1<<geom.Point,
	geom.TargetCell:   1 << geom.Cell,
	geom.TargetAny:    0xff,
}

func finds(t geom.Target, kind geom.Kind) bool { return kindsOf[t]>>kind&1 != 0 }

// FindsAllFaces reports whether a target finds every kind of triangle.
func FindsAllFaces(t geom.Target) bool {
	return finds(t, geom.Face) && finds(t, geom.Cell) && finds(t, geom.Cap)
}

// DetailOf returns the sets that a goal finds.
func DetailOf(g geom.Goal) geom.Detail {
	return geom.Detail{Edges: finds(g.Target, geom.Edge), Vertices: finds(g.Target, geom.Vertex), Crease: g.Crease}
}

// SetsOf yields the sets of a part that queries for a goal may draw.
func SetsOf(part *geom.Part, g geom.Goal) iter.Seq[*geom.Set] {
	return func(yield func(*geom.Set) bool) {
		for _, set := range part.Sets(DetailOf(g)) {
			if set != nil && set.Count > 0 && !yield(set) {
				return
			}
		}
	}
}

// A Source is one mesh of an object, as queries for one target see it.
type Source struct {
	Mesh *geom.Mesh // may be nil

	whole               *geom.Mesh // the mesh that Mesh was cut or lazily deformed from, or nil
	detail              geom.Detail
	target              geom.Target
	wireframe, pickable bool
	emitted             bool // a custom node emitted it for the target, so the target finds all of it
}

// Crease returns the angle of the source's features, or 0.
func (s *Source) Crease() float64 { return s.detail.Crease }

// DeformLazily makes a posed source deform only the patches that a walk passes to geom.Clusters.Reach. It does nothing
// if the source needs edges, vertices or features.
func (s *Source) DeformLazily() {
	if s.Mesh.Pose() != nil && !s.detail.Edges && !s.detail.Vertices && s.detail.Crease == 0 {
		s.Mesh, s.whole = s.Mesh.LazilyDeformed(), s.Mesh
	}
}

// Sources returns an object's meshes in the order that breaks ties. For a custom node, the first is the mesh that it
// emits for the target, and the mesh that it draws only occludes. An object that is not pickable has no edges or
// vertices.
func (s *State) Sources(g geom.Goal, pickable bool) (sources [2]Source) {
	s.SetSources(&sources, g, pickable)
	return sources
}

// SetSources is Sources in place.
func (s *State) SetSources(sources *[2]Source, g geom.Goal, pickable bool) {
	*sources = [2]Source{}
	own := &sources[0]
	if s.Emitted != nil && g.Target != geom.TargetDrawn {
		sources[0] = Source{Mesh: s.Emitted[g.Target], target: g.Target, wireframe: true, pickable: pickable, emitted: true}
		own, pickable = &sources[1], false
	}
	own.Mesh, own.target, own.wireframe, own.pickable = s.Mesh, g.Target, g.HasWireframe(), pickable
	if pickable {
		own.detail = DetailOf(g)
	}
}

// Sets returns the sets of a part, in the order that breaks ties. Some may be nil.
func (s *Source) Sets(part int) [3]*geom.Set { return s.Mesh.Part(part).Sets(s.detail) }

// OnlySet returns the set of a part if the source has nothing derived from that, and otherwise nil.
func (s *Source) OnlySet(part int) *geom.Set {
	if s.detail.Edges || s.detail.Vertices || s.detail.Crease > 0 {
		return nil
	}
	return s.Mesh.Part(part).Drawn
}

// SetPiece describes one of the Sets of a part, and reports whether it is there for the query.
func (s *Source) SetPiece(p *Piece, part int, set *geom.Set) bool {
	p.Mesh, p.Set, p.Part = s.Mesh, set, int32(part)
	if s.whole != nil {
		p.Mesh = s.whole
		if cut := s.Mesh.Part(part).Cut; cut != nil {
			p.Part = int32(cut.Part)
		}
	}
	p.Kind, p.Wireframe = set.Kind, s.wireframe && set.IsThin()
	p.Blocks = !s.pickable || !s.emitted && !finds(s.target, p.Kind)
	if p.Kind == geom.Cell && s.target == geom.TargetFace {
		p.Kind = geom.Face
	}
	return set.Count > 0 && (!p.Blocks || !p.Wireframe)
}

// First returns how many of the source's primitives come before a part.
func (s *Source) First(part int) (n uint32) {
	if x := s.Mesh.PartIndex(); x != nil {
		return x.Firsts(s.detail)[part]
	}
	for _, p := range s.Mesh.Parts()[:part] {
		n += p.Primitives(s.detail)
	}
	return n
}

// Count returns how many primitives the source has.
func (s *Source) Count() uint32 { return s.First(len(s.Mesh.Parts())) }

// Pieces iterates over pieces in the order that breaks ties.
type Pieces struct {
	Piece
	// First is the number of the piece's first primitive, counted over all the pieces so far.
	First uint32

	sources   [2]Source
	part, end int // in sources[0]: the next part, and the part to stop at
	sets      [3]*geom.Set
}

// Pieces returns an iterator over an object's pieces. Call Next for the first.
func (s *State) Pieces(g geom.Goal, pickable bool) Pieces {
	sources := s.Sources(g, pickable)
	return Pieces{sources: sources, end: len(sources[0].Mesh.Parts())}
}

// Pieces returns an iterator over the pieces of one part. Call Next for the first.
func (s *Source) Pieces(part int) Pieces {
	return Pieces{sources: [2]Source{*s}, part: part, end: part + 1}
}

// Continue makes a finished iterator go on over another source, without restarting the numbering.
func (p *Pieces) Continue(s *Source) {
	*p = Pieces{First: p.End(), sources: [2]Source{*s}, end: len(s.Mesh.Parts())}
}

// End returns one more than the number of the piece's last primitive.
func (p *Pieces) End() uint32 {
	if p.Set == nil {
		return p.First
	}
	return p.First + uint32(p.Set.Count)
}

// Next moves to the next piece, and reports whether there is one.
func (p *Pieces) Next() bool {
	for {
		p.First, p.Set = p.End(), nil
		if p.sets == [3]*geom.Set{} && !p.nextPart() {
			return false
		}
		set := p.sets[0]
		p.sets = [3]*geom.Set{p.sets[1], p.sets[2]}
		if set != nil && p.sources[0].SetPiece(&p.Piece, p.part-1, set) {
			return true
		}
	}
}

func (p *Pieces) nextPart() bool {
	if p.part == p.end {
		p.sources, p.part, p.end = [2]Source{p.sources[1]}, 0, len(p.sources[1].Mesh.Parts())
	}
	if p.part == p.end {
		return false
	}
	p.sets = p.sources[0].Sets(p.part)
	p.part++
	return true
}

// Seek moves on to the first piece that ends after a primitive, and reports whether there is one.
func (p *Pieces) Seek(primitive uint32) bool {
	for primitive >= p.End() {
		// If the mesh has an index of its parts, skip to the right one by binary search.
		if s := &p.sources[0]; p.sets == [3]*geom.Set{} && s.Mesh.PartIndex() != nil {
			firsts := s.Mesh.PartIndex().Firsts(s.detail)[p.part : p.end+1]
			passed, _ := slices.BinarySearch(firsts[1:], primitive-p.End()+firsts[0]+1)
			p.First, p.Set, p.part = p.End()+firsts[passed]-firsts[0], nil, p.part+passed
		}
		if !p.Next() {
			return false
		}
	}
	return true
}
