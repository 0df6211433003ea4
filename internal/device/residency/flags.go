package residency

import (
	"math"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Flags mirror the flags of flags.glsl, which explains each. The lowest two bits are geom.Set.DrawnArity.
type Flags uint32

// The flags.
const (
	OneSided Flags = 4 << iota
	HasCutout
	Borrowed
	Translucent
	Wireframe
	Overlay
	Blocks
	Unpickable
	MayBlock
	Mirrored
	Singular
	NoFaces
	Collapsed
	Clockwise
	Unclipped
)

// If returns f if a condition holds, and else no flags.
func (f Flags) If(condition bool) Flags { return f * Flags(script.Bit(condition)) }

// WithSlack returns the flags with a geom.Part.Slack in the bits above them, as withSlack in flags.glsl does.
func (f Flags) WithSlack(slack float64) Flags {
	const slackBits = ^(Unclipped<<1 - 1)
	return f | Flags(math.Float32bits(float32(slack))<<1)&slackBits
}

// Arity returns the number of corners of a primitive, which is 0 for an ellipsoid.
func (f Flags) Arity() int { return int(f & 3) }

// PieceFlags returns the flags of a piece that do not depend on the query.
func PieceFlags(p *stage.Piece) Flags {
	part := p.Set.Part
	return Flags(p.Set.DrawnArity()) | OneSided.If(part.OneSided) | HasCutout.If(p.Cutout() != nil) |
		Borrowed.If(p.Borrowed()) | Translucent.If(part.Translucent) | Wireframe.If(p.Wireframe) |
		Blocks.If(p.Blocks) | Unclipped.If(p.Cut())
}

// StateFlags returns the flags of a placement that do not depend on the query.
func StateFlags(s *stage.State) Flags {
	return Overlay.If(s.Overlay) | Unpickable.If(s.Unpickable) | MayBlock.If(s.Blocks) | Unclipped.If(s.Unclipped)
}

// RecordFlags returns the flags of a piece that the host has already found to be there.
func RecordFlags(r *stage.Record) Flags {
	return Overlay.If(r.Overlay) | Unclipped.If(r.Unclipped) | PieceFlags(&r.Piece)
}

// TransformFlags returns whether a transform mirrors or collapses geometry.
func TransformFlags(a *spatial.Affine) Flags {
	if !a.Singular() {
		return Mirrored.If(a.Det() < 0)
	}
	faces := a.Cofactors()
	return Singular | NoFaces.If(faces.Collapses()) | Collapsed.If(a.Collapses())
}

// TransformWords is the size of a transform on the device.
const TransformWords = 24

// AppendTransform appends the three rows of a transform rounded to float32, and then the rounding error of
// each element, as precise.glsl reads them.
func AppendTransform(words []uint32, a *spatial.Affine) []uint32 {
	words = append(words, make([]uint32, TransformWords)...)
	out := (*[TransformWords]uint32)(words[len(words)-TransformWords:])
	for i, r := range a {
		for j, x := range [4]float64{r.X, r.Y, r.Z, r.W} {
			out[4*i+j], out[12+4*i+j] = math.Float32bits(float32(x)), math.Float32bits(float32(x-float64(float32(x))))
		}
	}
	return words
}

// A Class is primitives that one pipeline draws. Classes are drawn in their order: the faces, ellipsoids,
// lines and points of the scene, then of the overlay, then the edges and vertices of each.
type Class uint8

const (
	firstOverlay   Class = 4
	firstWireframe Class = 8
	// Classes is how many there are.
	Classes Class = 12
)

// arities holds the arity of each class of the scene, and places the class of each arity.
var arities, places = [firstOverlay]int{3, 0, 2, 1}, [firstOverlay]Class{1, 3, 2, 0}

// Class returns the class of primitives that have these flags.
func (f Flags) Class() Class {
	overlay := Class(script.Bit(f&Overlay != 0))
	if f&Wireframe != 0 {
		return firstWireframe + 2*overlay + Class(2-f.Arity())
	}
	return firstOverlay*overlay + places[f.Arity()]
}

// IsWireframe reports whether the class is edges or vertices, which are tested only against the faces' biased depths.
func (c Class) IsWireframe() bool { return c >= firstWireframe }

// IsOverlay reports whether the class is in the overlay.
func (c Class) IsOverlay() bool {
	return c >= firstOverlay && c < firstWireframe || c >= firstWireframe+2
}

// Arity returns the number of corners of a primitive, which is 0 for an ellipsoid.
func (c Class) Arity() int {
	if c.IsWireframe() {
		return 2 - int(c-firstWireframe)%2
	}
	return arities[c%firstOverlay]
}

// IsSurface reports whether the class is faces or ellipsoids.
func (c Class) IsSurface() bool { return c.Arity() == 3 || c.Arity() == 0 }

// Layer numbers, from 0 to 5, the groups of classes that are compared by depth. A later layer
// covers an earlier one.
func (c Class) Layer() int {
	if c.IsWireframe() {
		return 2 + int(c-firstWireframe)
	}
	return int(c / firstOverlay)
}
