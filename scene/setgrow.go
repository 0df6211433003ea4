package scene

import (
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Grow adds the neighbours of the set's elements, each in its own part: the faces or cells across an edge, the edges or
// lines that share an end, and the vertices along an edge or a line. Vertices in one place count as one, so a seam
// stops nothing. A [Feature] adds its [Feature.Neighbours]. Other items stay as they are. After an error the set is as
// it was.
func (s *Set) Grow() error {
	added := new(Set)
	err := s.eachWithNeighbours(
		func(g *itemset.Group, part *geom.Part) { itemset.Add(added.impl(), g.Key, part.Around(g.Kind, &g.Set)) },
		func(f *Feature) { added.AddAll(f.Neighbours()) })
	if err == nil {
		s.AddAll(added)
	}
	return err
}

// Shrink removes each element that has a neighbour, as [Set.Grow] finds them, which is not in the set. So a whole
// surface stays, even an open one. After an error the set is as it was.
func (s *Set) Shrink() error {
	rim := new(Set)
	elements := func(g *itemset.Group, part *geom.Part) {
		around := part.Around(g.Kind, &g.Set)
		outside := around.Without(itemset.Common(s.impl(), g.Key, around))
		itemset.Add(rim.impl(), g.Key, g.Intersection(part.Around(g.Kind, outside)))
	}
	feature := func(f *Feature) {
		for neighbour := range f.Neighbours().All() {
			k, members := neighbour.held(1)
			if !itemset.Common(s.impl(), k, members).HasAll(members) {
				rim.Add(f.Item)
				return
			}
		}
	}
	if err := s.eachWithNeighbours(elements, feature); err != nil {
		return err
	}
	for _, g := range itemset.Held(rim.impl()) {
		itemset.Subtract(s.impl(), g.Key, &g.Set)
	}
	return nil
}

// eachWithNeighbours visits each group of plain elements with its part, and each feature.
func (s *Set) eachWithNeighbours(elements func(*itemset.Group, *geom.Part), feature func(*Feature)) error {
	for _, g := range itemset.Groups(s.impl()) {
		mesh, instances, present := g.Occurrence.Contents()
		part, exists := g.PartIn(mesh), g.Instance < instances && g.Instance >= 0 || g.Instance < 0 && instances < 0
		switch {
		case !present || !exists || part == nil || g.Cut || g.Kind == geom.Object || g.Kind == geom.FeatureID:
		case g.OfFeatures():
			if err := eachFeature(g, feature); err != nil {
				return err
			}
		default:
			elements(g, part)
		}
	}
	return nil
}

func eachFeature(g *itemset.Group, do func(*Feature)) error {
	path := Path(stage.NewRef(g.Occurrence.Now(), g.Instance))
	for index := range g.All {
		f, err := Item{Path: path, Part: g.Part, Kind: Kind(g.Kind), Index: index, Crease: g.Crease}.Feature()
		if err != nil {
			return err
		}
		do(f)
	}
	return nil
}
