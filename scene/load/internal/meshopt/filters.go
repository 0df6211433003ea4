package meshopt

import (
	"fmt"
	"math"
	"math/bits"
)

// filter returns what restores each decoded element in place, or nil.
func (s *Stream) filter() (func(element []byte), error) {
	quad := s.Stride == 4 || s.Stride == 8
	switch {
	case s.Filter == "" || s.Filter == "NONE":
		return nil, nil
	case s.Mode != "ATTRIBUTES":
	case s.Filter == "OCTAHEDRAL" && quad:
		return octahedral, nil
	case s.Filter == "QUATERNION" && s.Stride == 8:
		return quaternion, nil
	case s.Filter == "EXPONENTIAL":
		return exponential, nil
	case s.Filter == "COLOR" && quad:
		return lumaChroma, nil
	}
	return nil, fmt.Errorf("there is no meshopt filter %.40q for mode %s and a byteStride of %d",
		s.Filter, s.Mode, s.Stride)
}

// signed returns a component of an element of four bytes or four shorts.
func signed(element []byte, i int) int {
	if len(element) == 4 {
		return int(int8(element[i]))
	}
	return int(int16(le.Uint16(element[2*i:])))
}

// full returns the largest unsigned component of such an element.
func full(element []byte) int { return 1<<(2*len(element)) - 1 }

func store(element []byte, i int, x float64) {
	if n := int(math.Round(x)); len(element) == 4 {
		element[i] = byte(n)
	} else {
		le.PutUint16(element[2*i:], uint16(n))
	}
}

func octahedral(e []byte) {
	x, y := float64(signed(e, 0)), float64(signed(e, 1))
	z := float64(signed(e, 2)) - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = x-math.Copysign(z, x), y-math.Copysign(z, y)
	}
	scale := float64(full(e)/2) / math.Sqrt(x*x+y*y+z*z)
	for i, c := range [3]float64{x, y, z} {
		store(e, i, c*scale)
	}
}

func quaternion(e []byte) {
	largest, scale := signed(e, 3)&3, 1/(math.Sqrt2*float64(signed(e, 3)|3))
	x, y, z := float64(signed(e, 0))*scale, float64(signed(e, 1))*scale, float64(signed(e, 2))*scale
	for i, c := range [4]float64{math.Sqrt(max(0, 1-x*x-y*y-z*z)), x, y, z} {
		store(e, (largest+i)%4, c*math.MaxInt16)
	}
}

func exponential(e []byte) {
	for ; len(e) > 0; e = e[4:] {
		word := int32(le.Uint32(e))
		le.PutUint32(e, math.Float32bits(float32(math.Ldexp(float64(word<<8>>8), int(word>>24)))))
	}
}

// lumaChroma turns YCoCg into RGB. The top bit that is set in alpha tells the precision.
func lumaChroma(e []byte) {
	luma, orange, green, alpha := signed(e, 0)&full(e), signed(e, 1), signed(e, 2), signed(e, 3)&full(e)
	one := max(1<<bits.Len(uint(alpha))-1, 1)
	alpha = alpha<<1&one | alpha&1
	for i, c := range [4]int{luma + orange - green, luma + green, luma - orange - green, alpha} {
		store(e, i, float64(c)*float64(full(e))/float64(one))
	}
}
