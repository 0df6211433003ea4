package query

import (
	"fmt"
	"math"

	"github.com/vkpick/vkpick/scene"
)

// A Type is a set of bit flags that says what a result is.
type Type uint32

// The type of each kind of hit. TypeUser and the bits above it are the user's.
const (
	TypeObject    Type = 1 << scene.KindObject
	TypeFace      Type = 1 << scene.KindFace
	TypeEdge      Type = 1 << scene.KindEdge
	TypeVertex    Type = 1 << scene.KindVertex
	TypeLine      Type = 1 << scene.KindLine
	TypePoint     Type = 1 << scene.KindPoint
	TypeCell      Type = 1 << scene.KindCell
	TypeCap       Type = 1 << scene.KindCap
	TypeFeatureID Type = 1 << scene.KindFeatureID
	TypeUser      Type = 1 << 16
)

// A Range is a closed interval of distances. It is empty if Start is beyond End.
type Range struct{ Start, End float64 }

var everywhere = Range{math.Inf(-1), math.Inf(1)}

// Empty reports whether the range holds no distance.
func (r Range) Empty() bool { return !(r.Start <= r.End) }

func (r Range) overlaps(s Range) bool { return max(r.Start, s.Start) <= min(r.End, s.End) }

// An Element ends the path of a result that is a piece of an object. The zero value is no piece.
type Element struct {
	Part  int
	Kind  scene.Kind
	Index int
	Cut   bool // as in a scene.Item
}

// A Result is one thing that was found, or a group of results.
type Result[T any] struct {
	// Type, Range and Mask of a group cover those of its members.
	Type  Type
	Range Range
	// Mask is the object's query mask. Zero has every bit.
	Mask uint64
	// Path and Element say where the result is. With the zero Path, as a group has, it is
	// nobody's ancestor or descendant.
	Path    scene.Path
	Element Element
	// Value is what the result carries, such as a hit.
	Value T
	// Members holds the two or more results of a group, in the order in which they were added.
	Members []Result[T]
}

// A place is a path with its element.
type place struct {
	path    scene.Path
	element Element
}

// withAncestors yields p and then its ancestors.
func (p place) withAncestors(yield func(place) bool) {
	if p.path == (scene.Path{}) || p.element != (Element{}) && !yield(p) {
		return
	}
	for path, more := p.path, true; more && yield(place{path: path}); {
		path, more = path.Parent()
	}
}

// A Filter says which results to keep. The zero value keeps all.
type Filter struct {
	// AnyOf, unless zero, keeps the single results whose type shares a bit with it.
	AnyOf Type
	// AllOf keeps the groups that hold every type in it. The root is not such a group.
	AllOf Type
	// Distance, unless nil, keeps the results whose range overlaps it.
	Distance *Range
	// Nearest keeps the results that start at or before the least end added so far.
	Nearest bool
	// Mask, unless zero, keeps the results whose mask shares a bit with it.
	Mask uint64
}

func checkRange(what string, r Range) error {
	if r.Empty() {
		return fmt.Errorf("%s from %g to %g is empty", what, r.Start, r.End)
	}
	return nil
}
