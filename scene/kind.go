package scene

import (
	"fmt"

	"github.com/vkpick/vkpick/internal/model/geom"
)

// A Kind says what was hit.
type Kind uint8

// The kinds of hit.
const (
	KindObject = Kind(geom.Object) // a whole mesh, in a selection by object
	KindFace   = Kind(geom.Face)   // a triangle, a polygon or a side of a cell
	KindEdge   = Kind(geom.Edge)   // a side of a face
	KindVertex = Kind(geom.Vertex) // a corner of a face, or an end of a line
	KindLine   = Kind(geom.Line)   // a segment of a part whose shape is Lines
	KindPoint  = Kind(geom.Point)  // a point of a part whose shape is Points
	KindCell   = Kind(geom.Cell)   // a tetrahedron or a hexahedron
	KindCap    = Kind(geom.Cap)    // where a section plane cuts a closed solid
	// KindFeatureID is all of an object that has one feature ID.
	KindFeatureID = Kind(geom.FeatureID)
)

// String returns the kind in lower case, such as "face".
func (k Kind) String() string {
	return nameOf("Kind", uint8(k), "object", "face", "edge", "vertex", "line", "point", "cell", "cap", "feature ID")
}

// A Target says which kinds of element a query looks for.
type Target uint8

// The targets.
const (
	TargetDrawn  = Target(geom.TargetDrawn)  // faces, cells, lines and points, as an engine draws them
	TargetFace   = Target(geom.TargetFace)   // faces, with the sides of cells
	TargetEdge   = Target(geom.TargetEdge)   // edges and lines
	TargetVertex = Target(geom.TargetVertex) // vertices and points
	TargetCell   = Target(geom.TargetCell)   // cells
	TargetAny    = Target(geom.TargetAny)    // what is drawn, with its edges and vertices
)

// String returns the target in lower case, such as "edge".
func (t Target) String() string {
	return nameOf("Target", uint8(t), "drawn", "face", "edge", "vertex", "cell", "any")
}

func nameOf(enum string, value uint8, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprintf("%s(%d)", enum, value)
}
