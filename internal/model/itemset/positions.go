package itemset

import (
	"iter"
	"math/bits"
	"slices"
	"sync"
	"weak"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Word selects among 32 consecutive positions in a set's hierarchy: bit i of Mask is position First+i.
type Word struct{ First, Mask uint32 }

// A Share is the primitives that a group selects in one geom.Set of an object.
type Share struct {
	Set  *geom.Set
	Part int // as hits report it
	// First is the number in the object of the set's first primitive.
	First uint32
	// IDs are the feature IDs of the set's part, if the group holds feature IDs.
	IDs geom.PartIDs
	Places
}

// Places lists the primitives of a share by their positions in the set's hierarchy.
type Places struct {
	// All says that the share has every primitive. Otherwise Words lists the primitives that it has whole, in
	// rising order.
	All   bool
	Words []Word
	// Partly lists the primitives of which only a part has the group's feature IDs. If the IDs come from a
	// texture, Texels masks that part.
	Partly []uint32
	Texels *geom.Cutout
}

// Each yields the positions in Words and Partly.
func (p *Places) Each(yield func(uint32) bool) {
	for _, w := range p.Words {
		for mask := w.Mask; mask != 0; mask &= mask - 1 {
			if !yield(w.First + uint32(bits.TrailingZeros32(mask))) {
				return
			}
		}
	}
	slices.Values(p.Partly)(yield)
}

// placed is a cached Places, with the set that it was computed for.
type placed struct {
	of weak.Pointer[geom.Set]
	Places
}

// Goal returns the goal under which the group's primitives are numbered: TargetAny for edges and vertices, and
// else TargetDrawn.
func (k Key) Goal() geom.Goal {
	if k.Kind == geom.Edge || k.Kind == geom.Vertex {
		return geom.Goal{Target: geom.TargetAny, Crease: k.Crease}
	}
	return geom.Goal{}
}

// in returns the set of primitives that holds the key's elements, and the number in the object of that set's
// first primitive. The set is nil if the placement has none that matches.
func (k Key) in(p *stage.Placement, section *stage.Section) (set *geom.Set, first uint32) {
	own := p.Sources(k.Goal(), !p.Unpickable)
	source, part := own[0], k.Part
	if k.Cut { // the cut's primitives are numbered after the object's own
		source = section.Source(&p.State, k.Instance, k.Goal(), !p.Unpickable)
		first = own[0].Count() + own[1].Count()
		part = slices.IndexFunc(source.Mesh.Parts(), func(cut *geom.Part) bool { return cut.Cut.Part == k.Part })
	}
	if part < 0 || part >= len(source.Mesh.Parts()) {
		return nil, 0
	}
	for pieces := source.Pieces(part); pieces.Next(); {
		set = pieces.Set
		if k.Kind == geom.Face {
			set = set.Part.Sets(geom.Detail{Crease: k.Crease})[0]
		}
		if set.Kind == k.Kind || set.Kind == geom.Cell && k.Kind == geom.Face {
			return set, first + source.First(part) + pieces.First
		}
	}
	return nil, 0
}

// Shares yields the shares that a group of elements or feature IDs has in p, its occurrence's placement.
func (g *Group) Shares(p *stage.Placement, section *stage.Section) iter.Seq[*Share] {
	return func(yield func(*Share) bool) {
		if first, end := p.Copies(); g.Instance < first || g.Instance >= end {
			return
		}
		if g.Kind == geom.FeatureID {
			g.yieldIDShares(p, section, yield)
		} else if set, first := g.in(p, section); set != nil {
			yield(g.withPlaces(&Share{Set: set, Part: g.Part, First: first}, func() Places { return g.elementPlaces(set) }))
		}
	}
}

// withPlaces sets the Places of s, and returns s. It caches what find returns until the group changes, so an
// unchanged selection costs little to draw again.
func (g *Group) withPlaces(s *Share, find func() Places) *Share {
	known := g.placed.Load()
	if known == nil {
		known = new(sync.Map)
		g.placed.Store(known)
	}
	value, _ := known.Load(s.First)
	p, ok := value.(*placed)
	if !ok || p.of.Value() != s.Set {
		p = &placed{weak.Make(s.Set), find()}
		known.Store(s.First, p)
	}
	s.Places = p.Places
	return s
}

func (g *Group) elementPlaces(of *geom.Set) Places {
	var positions bitset.Set
	for first, count := range g.Runs() {
		for _, at := range of.Positions(g.Kind, first, first+count) {
			positions.Add(int(at))
		}
	}
	return Places{Words: wordsOf(&positions)}
}

func (g *Group) yieldIDShares(p *stage.Placement, section *stage.Section, yield func(*Share) bool) {
	texels := map[*geom.IDTexture]*geom.Cutout{}
	ids := p.IDs(g.Instance, p.Mesh)
	pieces := p.Pieces(geom.Goal{}, !p.Unpickable)
	yieldPieces := func() bool {
		for pieces.Next() {
			s := &Share{Set: pieces.Set, Part: int(pieces.Part), First: pieces.First}
			s.IDs = ids.Part(s.Part, g.Label)
			switch {
			case s.IDs.Varies:
				g.withPlaces(s, func() Places { return g.idPlaces(s, texels) })
			case g.HasID(s.IDs.Only):
				s.All = true
			default:
				continue
			}
			if !yield(s) {
				return false
			}
		}
		return true
	}
	if yieldPieces() {
		cut := section.Source(&p.State, g.Instance, geom.Goal{}, !p.Unpickable)
		pieces.Continue(&cut)
		yieldPieces()
	}
}

// HasID reports whether a group of feature IDs contains id.
func (g *Group) HasID(id uint32) bool { return id != geom.NoID && g.Has(int(id)) }

func (g *Group) idPlaces(s *Share, texels map[*geom.IDTexture]*geom.Cutout) (places Places) {
	var positions bitset.Set
	for first, count := range g.Runs() {
		for at, whole := range s.IDs.Positions(s.Set, first, first+count) {
			if whole {
				positions.Add(int(at))
			} else {
				places.Partly = append(places.Partly, at)
			}
		}
	}
	slices.Sort(places.Partly)
	places.Words, places.Partly = wordsOf(&positions), slices.Compact(places.Partly)
	if t := s.IDs.Set.Texture; t != nil && places.Partly != nil {
		if texels[t] == nil {
			texels[t] = t.Cutout(g.HasID)
		}
		places.Texels = texels[t]
	}
	return places
}

func wordsOf(positions *bitset.Set) (words []Word) {
	for first, count := range positions.Runs() {
		for at := uint32(first); at < uint32(first+count); at++ {
			if start := at - at%32; len(words) == 0 || words[len(words)-1].First != start {
				words = append(words, Word{First: start})
			}
			words[len(words)-1].Mask |= 1 << (at % 32)
		}
	}
	return words
}
