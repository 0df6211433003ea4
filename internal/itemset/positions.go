package itemset

import (
	"cmp"
	"slices"
	"weak"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/stage"
)

// A Word is 32 consecutive positions in the hierarchy over some primitives, with a bit for each that is meant.
type Word struct{ First, Mask uint32 }

// placed is what Positions last returned.
type placed struct {
	of    weak.Pointer[geom.Set]
	words []Word
}

// Goal returns the one under which the group's primitives are numbered: TargetAny for edges and
// vertices, and else TargetDrawn.
func (k Key) Goal() geom.Goal {
	if k.Kind == geom.Edge || k.Kind == geom.Vertex {
		return geom.Goal{Target: geom.TargetAny, Crease: k.Crease}
	}
	return geom.Goal{}
}

// In returns the primitives that a key's elements are among, and the number in their object of the
// first. It returns nil if the occurrence's placement has no such.
func (k Key) In(p *stage.Placement, section *stage.Section) (set *geom.Set, first uint32) {
	if first, end := p.Copies(); k.Instance < first || k.Instance >= end {
		return nil, 0
	}
	own := p.Sources(k.Goal(), !p.Unpickable)
	source, part := own[0], k.Part
	if k.Cut {
		source, first = section.Source(&p.State, k.Instance, k.Goal(), !p.Unpickable), own[0].Count()+own[1].Count()
		part = slices.IndexFunc(source.Mesh.Parts(), func(cut *geom.Part) bool { return cut.Cut.Part == k.Part })
	}
	if part < 0 || part >= len(source.Mesh.Parts()) {
		return nil, 0
	}
	for pieces := source.Pieces(part); pieces.Next(); {
		if set = pieces.Set; k.Kind == geom.Face {
			set = set.Part.Sets(geom.Detail{Crease: k.Crease})[0]
		}
		if set.Kind == k.Kind || set.Kind == geom.Cell && k.Kind == geom.Face {
			return set, first + source.First(part) + pieces.First
		}
	}
	return nil, 0
}

// Positions returns where the primitives of a group of elements are, in rising order. It remembers
// that until the group changes, so a selection that stands still costs little to draw again.
func (g *Group) Positions(of *geom.Set) []Word {
	if p := g.placed.Load(); p != nil && p.of.Value() == of {
		return p.words
	}
	var positions Bits
	for first, count := range g.Runs() {
		for _, at := range of.Positions(g.Kind, first, first+count) {
			positions.editRun(Add, uint64(at), 1)
		}
	}
	var words []Word
	for at, word := range positions.words {
		for half, mask := range [2]uint32{uint32(word), uint32(word >> 32)} {
			if mask != 0 {
				words = append(words, Word{64*uint32(at) + 32*uint32(half), mask})
			}
		}
	}
	slices.SortFunc(words, func(a, b Word) int { return cmp.Compare(a.First, b.First) })
	g.placed.Store(&placed{weak.Make(of), words})
	return words
}
