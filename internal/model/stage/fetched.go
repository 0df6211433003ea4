package stage

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Fetched holds those primitives of a part in the engine's buffer that one query has read back. Nil holds none.
type Fetched struct{ byArity [3]FetchedSet }

// A FetchedSet is those of one of the part's sets.
type FetchedSet struct {
	numbers    []uint32 // rising
	primitives []fetchedPrimitive

	build sync.Once
	tree  spatial.Tree
}

type fetchedPrimitive struct {
	vertices [3]uint32
	corners  [3]mgl32.Vec3
}

// Of returns what there is of a set.
func (f *Fetched) Of(set *geom.Set) *FetchedSet {
	if f == nil {
		return new(FetchedSet)
	}
	return &f.byArity[set.Arity-1]
}

// Add adds a primitive whose number is higher than any so far.
func (s *FetchedSet) Add(prim uint32, vertices [3]uint32, corners *[3]mgl32.Vec3) {
	s.numbers = append(s.numbers, prim)
	s.primitives = append(s.primitives, fetchedPrimitive{vertices, *corners})
}

// Has reports whether a primitive is there.
func (s *FetchedSet) Has(prim uint32) bool {
	_, found := slices.BinarySearch(s.numbers, prim)
	return found
}

// At returns a primitive's vertices and their positions, or zeros if it is not there.
func (s *FetchedSet) At(prim uint32) (vertices [3]uint32, corners [3]mgl32.Vec3) {
	if i, found := slices.BinarySearch(s.numbers, prim); found {
		return s.primitives[i].vertices, s.primitives[i].corners
	}
	return vertices, corners
}

// Tree returns a hierarchy whose items are the numbers of the primitives. The first call builds it.
func (s *FetchedSet) Tree() *spatial.Tree {
	const leafSize = 8
	s.build.Do(func() {
		boxes := make([]spatial.Box, len(s.primitives))
		for i := range boxes {
			boxes[i] = spatial.BoxOf(s.primitives[i].corners[:])
		}
		s.tree = spatial.TreeOf(boxes, leafSize)
		for position, i := range s.tree.Order {
			s.tree.Order[position] = s.numbers[i]
		}
	})
	return &s.tree
}
