package scene

import (
	"fmt"
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
)

// A Shape says how a part's indices make elements.
type Shape uint8

// The shapes. A face's front is the side from which its corners run anticlockwise in
// right-handed coordinates. The corners of cells are in VTK's order.
const (
	Triangles  = Shape(geom.Triangles)  // 3 indices each
	Polygons   = Shape(geom.Polygons)   // as many indices as Part.Corners says; may be concave
	Lines      = Shape(geom.Lines)      // 2 indices each
	Points     = Shape(geom.Points)     // 1 index each
	Tetrahedra = Shape(geom.Tetrahedra) // 4 indices each
	Hexahedra  = Shape(geom.Hexahedra)  // 8 indices each: the bottom ring, then the top
	Balls      = Shape(geom.Balls)      // 1 index each: points with a size, which are hit on their surface
	Splats     = Shape(geom.Splats)     // 1 index each: 3D Gaussians, which are hit where they are densest
)

// A Part is a list of elements of one shape and material. Only its positions are required.
type Part struct {
	Shape     Shape
	Positions []mgl32.Vec3
	// Buffer replaces Positions with a buffer on the engine's device.
	Buffer *VertexBuffer
	// Origin is added to every position, so that survey coordinates keep their precision.
	Origin mgl64.Vec3
	// Indices lists the corners of each element in turn. Nil takes the positions in order.
	Indices []uint32
	// IndexBuffer replaces Indices with a buffer on the engine's device. It needs Buffer.
	IndexBuffer *IndexBuffer
	// Corners holds the number of corners of each polygon.
	Corners []uint32

	// Numbers and VertexNumbers replace the index that a hit reports for each element and
	// each vertex. Those of a part that share a number are selected as one.
	Numbers, VertexNumbers []uint32
	// Normals holds one normal for each face. It becomes the normal of hits, and its side
	// the front.
	Normals []mgl32.Vec3
	// UVs holds one texture coordinate for each vertex.
	UVs []mgl32.Vec2
	// CornerUVs, in place of UVs, holds a texture coordinate for each corner of each element, so that a seam needs no
	// second vertex. An element with a NaN among them has no UVs. A Cutout cannot use them.
	CornerUVs []mgl32.Vec2
	// FeatureIDs says which of the things in the part each vertex or texel belongs to.
	FeatureIDs []FeatureIDSet
	// Colors holds one sRGB colour for each vertex. Picking ignores it.
	Colors []color.NRGBA

	// Radii or else Scales size balls and splats, in the mesh's space: a ball's half axes, or a splat's standard
	// deviations. Rotations turn those axes. Opacities, from 0 to 1, are those of splats at their centres; nil is 1.
	// Each of the four holds one value for all vertices, or one for each.
	Radii     []float32
	Scales    []mgl32.Vec3
	Rotations []mgl32.Quat
	Opacities []float32

	// Joints holds indices into [Skin.Joints], the same number for each vertex, and JointWeights a weight for each
	// index. Only the ratios of a vertex's weights count, and a vertex whose weights are all zero does not move.
	Joints       []uint16
	JointWeights []float32
	// Morphs holds each morph target: a displacement for each vertex, or nil for none. See [Node.SetMorphWeights].
	Morphs [][]mgl32.Vec3

	Material Material
}

// A Material says how a part is drawn, as far as picking must know. The zero value is opaque
// and two-sided.
type Material struct {
	// OneSided faces are not there when seen from behind. A mirroring transform keeps the front.
	OneSided bool
	// Translucent parts are picked like others, unless a query asks to skip them.
	Translucent bool
	// Cutout makes holes in faces, by their UVs.
	Cutout *Cutout
	// AlphaCutoff is the opacity from which a splat is there, up to 1. Zero is 0.15.
	AlphaCutoff float64
	// Width is the width of lines, points, edges and vertices, in pixels, up to 1,000.
	// Less than 1 counts as 1.
	Width float64
	// Color is the sRGB base colour, or zero if there is none. Picking ignores it.
	Color color.NRGBA
}

// A Wrap says what lies beyond the edge of a texture.
type Wrap uint8

// The wraps.
const (
	WrapRepeat = Wrap(geom.Repeat)
	WrapClamp  = Wrap(geom.Clamp)
	WrapMirror = Wrap(geom.Mirror)
)

// A Cutout says where a surface is there and where it has holes. Parts may share one.
type Cutout geom.Cutout

// NewCutout makes a cutout that keeps the texels of img whose alpha, from 0 to 1, is at least
// cutoff. UV (0, 0) is the image's top left corner, and texels are not filtered.
func NewCutout(img image.Image, cutoff float64, wrapU, wrapV Wrap) (*Cutout, error) {
	c, err := geom.NewCutout(img, cutoff, geom.Wrap(wrapU), geom.Wrap(wrapV))
	if err != nil {
		return nil, fmt.Errorf("cutout: %w", err)
	}
	return (*Cutout)(c), nil
}

// Size returns the width and height in texels.
func (c *Cutout) Size() (width, height int) {
	if c == nil {
		return 0, 0
	}
	return (*geom.Cutout)(c).Size()
}

func (c *Cutout) isZero() bool {
	width, _ := c.Size()
	return width == 0
}

// Keeps reports whether the surface is there at a texture coordinate. A nil cutout has no holes.
func (c *Cutout) Keeps(u, v float64) bool { return c.isZero() || (*geom.Cutout)(c).Keeps(u, v) }
