package spatial

// mortonBits is the resolution of each axis in one round of sorting.
const mortonBits = 10

// spread holds each 10-bit number with two zeros after every bit.
var spread = func() (table [1 << mortonBits]uint32) {
	for i := range table {
		for bit := range mortonBits {
			table[i] |= uint32(i) >> bit & 1 << (3 * bit)
		}
	}
	return table
}()

const lastCell = 1<<mortonBits - 1

// A lattice numbers the cubic cells of a box along a Morton curve.
type lattice struct{ x, y, z, scale float32 }

func newLattice(b Box) lattice {
	size := b.Max.Sub(b.Min)
	return lattice{b.Min[0], b.Min[1], b.Min[2], lastCell / max(size[0], size[1], size[2], 0x1p-100)}
}

func (g lattice) code(x, y, z float32) uint32 {
	cell := func(offset float32) uint32 { return spread[min(max(int32(offset*g.scale), 0), lastCell)] }
	return cell(x-g.x)<<2 | cell(y-g.y)<<1 | cell(z-g.z)
}
