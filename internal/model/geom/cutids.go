package geom

import (
	"encoding/binary"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// classes numbers the combinations of feature IDs that a cut meets. Each has an ID, or NoID, for each label.
// Without labels there is only class 0.
type classes struct {
	labels  []string
	ids     [][]uint32
	numbers map[string]uint32

	key     []byte
	current []uint32
}

// at returns the class of a point of a triangle.
func (c *classes) at(p *Part, prim uint32, weights spatial.Vec) uint32 {
	return c.number(func(label int) uint32 {
		own := slices.IndexFunc(p.FeatureIDs, func(s IDSet) bool { return s.Label == c.labels[label] })
		if own < 0 {
			return NoID
		}
		ids := PartIDs{Set: &p.FeatureIDs[own], Varies: true}
		return ids.At(p.Drawn, prim, weights)
	})
}

// common returns the class that has the IDs on which two classes agree.
func (c *classes) common(a, b uint32) uint32 {
	return c.number(func(label int) uint32 {
		if c.ids[a][label] != c.ids[b][label] {
			return NoID
		}
		return c.ids[a][label]
	})
}

func (c *classes) number(id func(label int) uint32) uint32 {
	if c.labels == nil {
		return 0
	}
	c.key, c.current = c.key[:0], c.current[:0]
	for label := range c.labels {
		c.current = append(c.current, id(label))
		c.key = binary.LittleEndian.AppendUint32(c.key, c.current[label])
	}
	n, known := c.numbers[string(c.key)]
	if !known {
		n = uint32(len(c.ids))
		c.numbers[string(c.key)] = n
		c.ids = append(c.ids, slices.Clone(c.current))
	}
	return n
}

// id returns the feature ID of a vertex of a cut, under a label that its mesh has.
func (c *Cut) id(vertex uint32, label string) uint32 {
	column, _ := slices.BinarySearch(c.classes.labels, label)
	return c.classes.ids[c.classOf[vertex]][column]
}
