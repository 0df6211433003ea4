package spz

import (
	"io"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// The columns, in the order of the file. Each holds one attribute of every splat.
const (
	centres = iota
	opacities
	colours
	scales
	rotations
	harmonics
	columnCount
)

var columnNames = [columnCount]string{
	"positions", "opacities", "colours", "scales", "rotations", "spherical harmonics",
}

// columns is a file that has been decompressed, less its spherical harmonics.
type columns struct {
	header
	data [harmonics][]byte
}

// width returns the bytes that one splat has in a column.
func (h *header) width(column int) int {
	switch {
	case column == centres && h.Version == 1:
		return 6
	case column == centres:
		return 9
	case column == opacities:
		return 1
	case column == rotations && h.Version >= 3:
		return 4
	case column == harmonics:
		return 3 * int(h.Degree) * (int(h.Degree) + 2)
	}
	return 3
}

func (h *header) bytesOf(column int) int64 { return int64(h.Count) * int64(h.width(column)) }

func (c *columns) read(column int, r io.Reader) (err error) {
	want := c.bytesOf(column)
	if column == harmonics {
		_, err = io.CopyN(io.Discard, r, want)
	} else {
		c.data[column], err = io.ReadAll(io.LimitReader(r, want))
		if err == nil && int64(len(c.data[column])) < want {
			err = io.ErrUnexpectedEOF
		}
	}
	if err != nil {
		return damaged("its "+columnNames[column], err)
	}
	return nil
}

func (c *columns) splats() *draft.Splats {
	// A byte of scale is a logarithm, and one of colour a harmonic's coefficient.
	var scaleOf, coefficientOf [256]float64
	for b := range 256 {
		scaleOf[b] = math.Exp(float64(b)/16 - 10)
		coefficientOf[b] = (float64(b)/255 - 0.5) / 0.15
	}
	splats := draft.NewSplats(int(c.Count), true)
	for i := range int(c.Count) {
		scale, colour := c.data[scales][3*i:], c.data[colours][3*i:]
		coefficients := mgl64.Vec3{coefficientOf[colour[0]], coefficientOf[colour[1]], coefficientOf[colour[2]]}
		splats.Add(&draft.Splat{
			Centre:   mgl64.Vec3{c.coordinate(3 * i), c.coordinate(3*i + 1), c.coordinate(3*i + 2)},
			Scale:    mgl64.Vec3{scaleOf[scale[0]], scaleOf[scale[1]], scaleOf[scale[2]]},
			Rotation: c.rotation(i),
			Opacity:  float64(c.data[opacities][i]) / math.MaxUint8,
			Color:    draft.Opaque(draft.Diffuse(coefficients)),
		})
	}
	return splats
}

// coordinate returns a number of the column of centres: a half float in version 1, and since then 24 bits of fixed
// point.
func (c *columns) coordinate(i int) float64 {
	if c.Version == 1 {
		return half(le.Uint16(c.data[centres][2*i:]))
	}
	b := c.data[centres][3*i:]
	fixed := int32(int8(b[2]))<<16 | int32(le.Uint16(b))
	return float64(fixed) / float64(int32(1)<<c.FractionBits)
}

// half converts an IEEE float of 16 bits. Infinity becomes NaN.
func half(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	x := math.Ldexp(1024+fraction, exponent-25)
	switch exponent {
	case 0:
		x = math.Ldexp(fraction, -24)
	case 31:
		x = math.NaN()
	}
	if bits>>15 == 1 {
		return -x
	}
	return x
}

func (c *columns) rotation(i int) mgl64.Quat {
	if c.Version >= 3 {
		q := draft.SmallestThree(le.Uint32(c.data[rotations][4*i:]), signAndMagnitude)
		return mgl64.Quat{W: q[3], V: mgl64.Vec3(q[:3])}
	}
	var v mgl64.Vec3
	for axis := range v {
		v[axis] = float64(c.data[rotations][3*i+axis])/127.5 - 1
	}
	return mgl64.Quat{W: math.Sqrt(max(1-v.Dot(v), 0)), V: v}
}

func signAndMagnitude(tenBits uint32) float64 {
	magnitude := float64(tenBits&511) / 511
	if tenBits>>9 == 1 {
		return -magnitude
	}
	return magnitude
}
