package geom

import "fmt"

// A Kind says what sort of element a primitive belongs to.
type Kind uint8

// The kinds of element.
const (
	Object Kind = iota
	Face
	Edge
	Vertex
	Line
	Point
	Cell
	Cap
	FeatureID // everything in an object that has one feature ID
)

// A Target says which kinds of element a query looks for.
type Target uint8

// The targets, and how many there are.
const (
	TargetDrawn Target = iota
	TargetFace
	TargetEdge
	TargetVertex
	TargetCell
	TargetAny
	Targets
)

var targetNames = [Targets]string{"drawn", "face", "edge", "vertex", "cell", "any"}

// String returns the target in lower case, such as "edge".
func (t Target) String() string {
	if t < Targets {
		return targetNames[t]
	}
	return fmt.Sprintf("Target(%d)", uint8(t))
}

// A Goal is a target with all else that decides which primitives an object has, and how they are drawn.
type Goal struct {
	Target Target
	// Wireframe draws lines and points over surfaces under TargetDrawn, as the other targets always do.
	Wireframe bool
	// Crease, unless zero, puts features in place of faces, edges and vertices. It is in degrees.
	Crease float64
}

// Drawing returns the goal with Crease cleared if its target ignores creases.
func (g Goal) Drawing() Goal {
	if g.Target == TargetDrawn || g.Target == TargetCell {
		g.Crease = 0
	}
	return g
}

// HasWireframe reports whether lines and points are drawn as a wireframe: over the surfaces, unless they are
// behind a surface's biased depth.
func (g Goal) HasWireframe() bool { return g.Target != TargetDrawn || g.Wireframe }

// A Shape says how a part's indices make elements.
type Shape uint8

// The shapes, and how many there are.
const (
	Triangles Shape = iota
	Polygons
	Lines
	Points
	Tetrahedra
	Hexahedra
	Balls
	Splats
	Shapes
)

// A layout describes the elements of one shape by the numbers of their corners.
type layout struct {
	name    string
	kind    Kind
	corners int // of an element; 0 if it varies
	arity   int // corners of a primitive
	faces   [][]uint32
}

// Cell corners are in VTK's order, and their faces wind outwards.
var layouts = [Shapes]layout{
	Triangles:  {"triangles", Face, 3, 3, [][]uint32{{0, 1, 2}}},
	Polygons:   {"polygons", Face, 0, 3, nil},
	Lines:      {"lines", Line, 2, 2, nil},
	Points:     {"points", Point, 1, 1, nil},
	Tetrahedra: {"tetrahedra", Cell, 4, 3, [][]uint32{{0, 1, 3}, {1, 2, 3}, {2, 0, 3}, {0, 2, 1}}},
	Hexahedra: {"hexahedra", Cell, 8, 3, [][]uint32{
		{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4}, {3, 7, 6, 2}, {0, 3, 2, 1}, {4, 5, 6, 7},
	}},
	Balls:  {"balls", Point, 1, 1, nil},
	Splats: {"splats", Point, 1, 1, nil},
}
