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
	KindPoint  = Kind(geom.Point)  // a point of a part whose shape is Points, Balls or Splats
	KindCell   = Kind(geom.Cell)   // a tetrahedron or a hexahedron
	KindCap    = Kind(geom.Cap)    // where a section plane cuts a closed solid
	// KindFeatureID is all of an object that has one feature ID.
	KindFeatureID = Kind(geom.FeatureID)
)

// String returns the kind in lower case, such as "face".
func (k Kind) String() string {
	return nameOf("Kind", uint8(k), "object", "face", "edge", "vertex", "line", "point", "cell", "cap", "feature ID")
}

// A Target says which kinds of element a query looks for. It prints in lower case, such as "edge".
type Target = geom.Target

// The targets.
const (
	TargetDrawn  = geom.TargetDrawn  // faces, cells, lines and points, as an engine draws them
	TargetFace   = geom.TargetFace   // faces, with the sides of cells
	TargetEdge   = geom.TargetEdge   // edges and lines
	TargetVertex = geom.TargetVertex // vertices and points
	TargetCell   = geom.TargetCell   // cells
	TargetAny    = geom.TargetAny    // what is drawn, with its edges and vertices
)

func nameOf(enum string, value uint8, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprintf("%s(%d)", enum, value)
}
