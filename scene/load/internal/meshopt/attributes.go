package meshopt

import (
	"math/bits"
	"slices"
)

const (
	attributesV0 = 0xa0
	attributesV1 = 0xa1
	maxStride    = 256
	maxBlock     = 256 // elements
	blockBytes   = 8192
	groupSize    = 16
)

// How a channel, four bytes of an element, differs from the previous element's.
const (
	byteDeltas = iota
	shortDeltas
	rotatedXOR
)

// The bits in each delta of a group, by the group's code.
var (
	widthsV0 = [4]int{0, 2, 4, 8}
	widthsV1 = [2][4]int{{0, 1, 2, 4}, {1, 2, 4, 8}}
)

// A plane is one byte of the deltas of each element in a block.
type plane [maxBlock]byte

func decodeAttributes(out, data []byte, stride int) bool {
	if len(data) == 0 || data[0] != attributesV0 && data[0] != attributesV1 {
		return false
	}
	v1, channels := data[0] == attributesV1, stride/4
	tail, padded := stride, max(stride, 32)
	if v1 {
		tail = stride + channels
		padded = max(stride+channels, 24)
	}
	if len(data) < 1+padded {
		return false
	}
	previous, modes := data[len(data)-tail:][:stride], zeros[:channels]
	if v1 {
		modes = data[len(data)-channels:]
	}
	if slices.ContainsFunc(modes, func(m byte) bool { return m > shortDeltas && m&0xf != rotatedXOR }) {
		return false
	}
	c := &cursor{rest: data[1 : len(data)-padded]}
	for block := range slices.Chunk(out, stride*min(blockBytes/stride&^(groupSize-1), maxBlock)) {
		c.block(block, previous, modes, v1)
		if c.overrun {
			return false
		}
		previous = block[len(block)-stride:]
	}
	return c.done()
}

func (c *cursor) block(out, previous, modes []byte, v1 bool) {
	stride := len(previous)
	count := len(out) / stride
	var controls []byte
	if v1 {
		controls = c.take(len(modes))
	}
	var planes [4]plane
	for channel, mode := range modes {
		for b := range planes {
			if v1 {
				c.controlledPlane(&planes[b], count, controls[channel]>>(2*b)&3)
			} else {
				c.plane(&planes[b], count, &widthsV0)
			}
		}
		value := le.Uint32(previous[4*channel:])
		for i := range count {
			value = advance(value, [4]byte{planes[0][i], planes[1][i], planes[2][i], planes[3][i]}, mode)
			le.PutUint32(out[i*stride+4*channel:], value)
		}
	}
}

// advance applies a delta to a channel.
func advance(value uint32, delta [4]byte, mode byte) uint32 {
	switch mode {
	case byteDeltas:
		for b := range delta {
			delta[b] = byte(value>>(8*b)) + unzigzag(delta[b])
		}
		return le.Uint32(delta[:])
	case shortDeltas:
		low, high := uint16(value)+unzigzag(le.Uint16(delta[:])), uint16(value>>16)+unzigzag(le.Uint16(delta[2:]))
		return uint32(low) | uint32(high)<<16
	}
	return value ^ bits.RotateLeft32(le.Uint32(delta[:]), -int(mode>>4))
}

func (c *cursor) controlledPlane(p *plane, count int, control byte) {
	const allZero, literal = 2, 3
	switch control {
	case allZero:
		clear(p[:count])
	case literal:
		copy(p[:], c.take(count))
	default:
		c.plane(p, count, &widthsV1[control])
	}
}

func (c *cursor) plane(p *plane, count int, widths *[4]int) {
	groups := (count + groupSize - 1) / groupSize
	codes := c.take((groups + 3) / 4)
	for g := range groups {
		c.group(p[g*groupSize:][:groupSize], widths[codes[g/4]>>(g%4*2)&3])
	}
}

// group unpacks deltas of a width in bits. One with every bit set stands for a byte that follows.
func (c *cursor) group(out []byte, width int) {
	packed := c.take(groupSize * width / 8)
	if width%8 == 0 {
		clear(out[copy(out, packed):])
		return
	}
	escape := byte(1<<width - 1)
	for i := range out {
		shift := 8 - width - i*width%8
		if width == 1 {
			shift = i % 8 // single bits run the other way
		}
		out[i] = packed[i*width/8] >> shift & escape
		if out[i] == escape {
			out[i] = c.byte()
		}
	}
}
