package draft

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/reclaim"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
)

// SplatBytes is about the memory that one splat takes.
const SplatBytes = 64

// A Splat is one Gaussian, decoded from whatever form its file has.
type Splat struct {
	Centre   mgl64.Vec3
	Scale    mgl64.Vec3 // standard deviations
	Rotation mgl64.Quat // of any length; zero is no turn
	Opacity  float64
	Color    color.NRGBA
}

// Splats collects the splats of one part.
type Splats struct {
	centres   Vertices
	scales    []mgl32.Vec3
	rotations []mgl32.Quat
	opacities []float32
}

// NewSplats makes room for count splats, which the file must be known to hold.
func NewSplats(count int, coloured bool) *Splats {
	s := &Splats{
		centres:   Vertices{Positions: make([]mgl64.Vec3, 0, count)},
		scales:    make([]mgl32.Vec3, 0, count),
		rotations: make([]mgl32.Quat, 0, count),
		opacities: make([]float32, 0, count),
	}
	if coloured {
		s.centres.Colors = make([]color.NRGBA, 0, count)
	}
	return s
}

// Add appends a splat. One that has no usable shape takes a number, and Part leaves it out.
func (s *Splats) Add(splat *Splat) {
	turn := splat.Rotation
	length := math.Sqrt(turn.Dot(turn))
	if length == 0 {
		turn = mgl64.QuatIdent()
	} else {
		turn = turn.Scale(1 / length)
	}
	centre := splat.Centre
	scale := mgl64.Vec3{math.Abs(splat.Scale[0]), math.Abs(splat.Scale[1]), math.Abs(splat.Scale[2])}
	reach := 4 * (scale[0] + scale[1] + scale[2]) // more than any cutoff gives it
	furthest := math.Abs(centre[0]) + math.Abs(centre[1]) + math.Abs(centre[2]) + reach
	if !spatial.Usable(furthest) || !(length <= math.MaxFloat64) || math.IsNaN(splat.Opacity) {
		centre[0] = math.NaN()
	}
	s.centres.Add(nil, centre, nil)
	if s.centres.Colors != nil {
		s.centres.Colors = append(s.centres.Colors, splat.Color)
	}
	s.scales = append(s.scales, Single(scale))
	s.rotations = append(s.rotations, mgl32.Quat{W: float32(turn.W), V: Single(turn.V)})
	s.opacities = append(s.opacities, float32(min(max(splat.Opacity, 0), 1)))
}

// Len returns how many have been added.
func (s *Splats) Len() int { return len(s.scales) }

// Part returns the splats as a part. Its Numbers are their places in the order of adding.
func (s *Splats) Part(in *Input) (scene.Part, error) {
	reclaim.Note(SplatBytes * s.Len()) // a mesh takes a copy
	kept := s.centres.usable()
	in.WarnOf(s.Len()-kept.Count, "a splat with a value that is NaN or infinite is left out")
	return s.centres.place(in, scene.Part{
		Shape: scene.Splats, Numbers: kept.Numbers,
		Scales: Gather(s.scales, kept), Rotations: Gather(s.rotations, kept), Opacities: Gather(s.opacities, kept),
		Material: scene.Material{AlphaCutoff: in.SplatCutoff},
	}, kept)
}

// ScaleOfLog returns the scale whose logarithms a file holds.
func ScaleOfLog(log mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{math.Exp(log[0]), math.Exp(log[1]), math.Exp(log[2])}
}

// Diffuse returns the colour of a splat's constant spherical harmonic, from 0 to 1.
func Diffuse(coefficients mgl64.Vec3) mgl64.Vec3 {
	const harmonic = 0.5 / math.SqrtPi
	return coefficients.Mul(harmonic).Add(mgl64.Vec3{0.5, 0.5, 0.5})
}

// Opaque returns a colour whose channels are from 0 to 1 as bytes.
func Opaque(c mgl64.Vec3) color.NRGBA {
	return color.NRGBA{R: Byte(c[0]), G: Byte(c[1]), B: Byte(c[2]), A: math.MaxUint8}
}

// SmallestThree unpacks a unit quaternion from 32 bits. The top two say which component is largest, and is left out.
// The others follow in order, in ten bits each, which decode turns into a number from -1 to 1.
func SmallestThree(word uint32, decode func(tenBits uint32) float64) (q [4]float64) {
	largest, squares := int(word>>30), 0.0
	for i := 3; i >= 0; i-- {
		if i != largest {
			q[i] = decode(word&1023) / math.Sqrt2
			squares += q[i] * q[i]
			word >>= 10
		}
	}
	q[largest] = math.Sqrt(max(1-squares, 0))
	return q
}
