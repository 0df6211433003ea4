package renderer_test

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// newBuffer returns a storage buffer of the engine's. It is full of set bits, which are NaN or an index out of range.
func (g *rig) newBuffer(size int) (handle uint64, bytes []byte) {
	words := max((size+3)/4, 1)
	buffer := sure(g.device.NewBuffer(uint64(4*words), vk.BufferUsageStorageBufferBit, gpu.Upload))
	g.t.Cleanup(buffer.Destroy)
	bytes = unsafe.Slice((*byte)(unsafe.Pointer(&buffer.Words()[0])), 4*words)
	for i := range bytes {
		bytes[i] = 0xff
	}
	return uint64(buffer.Handle), bytes
}

// putBits writes the low bits of a value, some bits into an array.
func putBits(to []byte, at, bits int, value uint32) {
	for i := range bits {
		b, shift := &to[(at+i)/8], (at+i)%8
		*b = *b&^(1<<shift) | byte(value>>i&1)<<shift
	}
}

// A storedFormat restates a position format from Vulkan's rules.
type storedFormat struct {
	scene.PositionFormat
	bits, size, alignment int
	least, most           float32 // of the integers
}

var storedFormats = []storedFormat{
	{scene.Float32, 32, 12, 4, 0, 0}, {scene.Float16, 16, 6, 2, 0, 0},
	{scene.Snorm16, 16, 6, 2, -32767, 32767}, {scene.Unorm16, 16, 6, 2, 0, 65535},
	{scene.Snorm8, 8, 3, 1, -127, 127}, {scene.Unorm8, 8, 3, 1, 0, 255},
	{scene.Snorm10, 10, 4, 4, -511, 511}, {scene.Unorm10, 10, 4, 4, 0, 1023},
}

// encode returns the bits of a coordinate that is near to some multiple of a scale, and that coordinate.
func (f *storedFormat) encode(x, scale float32) (stored uint32, coordinate float32) {
	switch f.PositionFormat {
	case scene.Float32:
		return math.Float32bits(x), x * scale
	case scene.Float16:
		fraction, exponent := math.Frexp(max(math.Abs(float64(x)), 0x1p-14))
		mantissa := uint32(fraction * 2048)
		size := math.Ldexp(float64(mantissa), exponent-11)
		stored = math.Float32bits(x)>>31<<15 | uint32(exponent+14)<<10 | mantissa&1023
		return stored, float32(math.Copysign(size, float64(x))) * scale
	}
	n := int32(min(max(x*f.most, f.least), f.most))
	return uint32(n), float32(n) * (scale / f.most)
}

// A lentPart is a part in the engine's buffers, and what the host would be given for the same primitives.
type lentPart struct {
	lent, host        scene.Part
	format            *storedFormat
	arity             int
	vertices, indices []byte
}

// lendPart describes a part of about some primitives. Its buffers are yet to be written.
func (d *dice) lendPart(g *rig, f *storedFormat, primitives int) *lentPart {
	p := &lentPart{format: f, arity: anyOf(d, 3, 3, 3, 3, 2, 1)}
	b := &scene.VertexBuffer{
		Format: f.PositionFormat, Offset: f.alignment * d.IntN(300), Stride: f.size + f.alignment*d.IntN(4),
		Count: primitives + 5, Scale: mgl32.Vec3{3, anyOf[float32](d, 2.5, -3), 2}, Tracked: !d.oneIn(3),
	}
	if f.most == 0 {
		b.Max = mgl32.Vec3{1, 1, 1}.Mul(anyOf[float32](d, 3.1, 20))
		b.Min = b.Max.Mul(-1)
	}
	p.lent = scene.Part{
		Shape: []scene.Shape{1: scene.Points, scene.Lines, scene.Triangles}[p.arity], Buffer: b, Origin: d.within(1),
		Material: scene.Material{OneSided: d.oneIn(2), Width: anyOf(d, 0, 0, 2.5)},
	}
	switch d.IntN(6) {
	case 0:
		b.Count = p.arity * primitives
	case 1:
		for i := range p.arity * primitives {
			p.lent.Indices = append(p.lent.Indices, uint32(i/p.arity+i%p.arity))
		}
	default:
		d.lendIndices(g, p, primitives)
	}
	b.Handle, p.vertices = g.newBuffer(b.Offset + (b.Count-1)*b.Stride + f.size)
	return p
}

func indexBytes(b *scene.IndexBuffer) int {
	return map[scene.IndexFormat]int{scene.Uint16: 2, scene.Uint32: 4}[b.Format]
}

func (d *dice) lendIndices(g *rig, p *lentPart, primitives int) {
	b := &scene.IndexBuffer{
		Format: anyOf(d, scene.Uint16, scene.Uint32), Count: p.arity*primitives + d.IntN(p.arity),
		BaseVertex: anyOf(d, 0, -70, 2), Tracked: p.lent.Buffer.Tracked && !d.oneIn(6),
	}
	if p.arity > 1 && d.oneIn(2) {
		b.Strip, b.Restart, b.Count = true, !d.oneIn(3), primitives+2
	}
	b.Offset = indexBytes(b) * d.IntN(300)
	b.Handle, p.indices = g.newBuffer(b.Offset + b.Count*indexBytes(b))
	p.lent.IndexBuffer, p.lent.Buffer.Count = b, p.lent.Buffer.Count+2
}

// writePositions stores a random walk.
func (d *dice) writePositions(p *lentPart) {
	b, low := p.lent.Buffer, -1.0
	if p.format.least == 0 && p.format.most > 0 {
		low = 0
	}
	at, step := d.within(0.5), 0.1+1/math.Sqrt(float64(b.Count))
	p.host.Positions = make([]mgl32.Vec3, b.Count)
	for v := range p.host.Positions {
		for axis := range 3 {
			at[axis] = math.Abs(at[axis]+d.between(-step, step)-low) + low
			at[axis] = 1 - math.Abs(1-at[axis])
			stored, x := p.format.encode(float32(at[axis]), b.Scale[axis])
			putBits(p.vertices[b.Offset+v*b.Stride:], axis*p.format.bits, p.format.bits, stored)
			p.host.Positions[v][axis] = x
		}
	}
}

// writeIndices stores indices that follow the walk, with some restarts and some that are out of range.
func (d *dice) writeIndices(p *lentPart) {
	b := p.lent.IndexBuffer
	bits, count, first := 8*indexBytes(b), p.lent.Buffer.Count, 2+d.IntN(2)
	allSet := uint32(1<<bits - 1)
	var window []uint32 // the vertices of the strip so far, or of the primitive
	p.host.Indices, p.host.Numbers = []uint32{}, nil
	for place := range b.Count {
		vertex, number := first+place, place+1-p.arity
		if !b.Strip {
			vertex, number = first+place/p.arity+place%p.arity, place/p.arity
		}
		stored := uint32(vertex - b.BaseVertex)
		if place >= p.arity && d.oneIn(15) {
			stored, vertex = anyOf(d, allSet-2, allSet/2, uint32(count-b.BaseVertex)), count
		}
		window = append(window, uint32(vertex))
		if b.Restart && place >= p.arity && d.oneIn(20) {
			stored, window = allSet, nil
		}
		putBits(p.indices[b.Offset:], bits*place, bits, stored)
		if len(window) < p.arity {
			continue
		}
		corners := slices.Clone(window[len(window)-p.arity:])
		if p.arity == 3 && len(window)%2 == 0 {
			corners[1], corners[2] = corners[2], corners[1]
		}
		if !slices.Contains(corners, uint32(count)) {
			p.host.Indices, p.host.Numbers = append(p.host.Indices, corners...), append(p.host.Numbers, uint32(number))
		}
		if !b.Strip {
			window = nil
		}
	}
}

// rewrite writes new positions, and perhaps new indices. It tells the scene only of the buffers that are tracked.
func (d *dice) rewrite(p *lentPart, s *scene.Scene) {
	if p.host.Positions == nil {
		p.host = p.lent
		p.host.Buffer, p.host.IndexBuffer = nil, nil
	}
	d.writePositions(p)
	if p.lent.Buffer.Tracked {
		s.BufferChanged(p.lent.Buffer.Handle)
	}
	if b := p.lent.IndexBuffer; b != nil && (p.host.Indices == nil || d.oneIn(2)) {
		d.writeIndices(p)
		if b.Tracked {
			s.BufferChanged(b.Handle)
		}
	}
}

// hostEdges returns the distinct sides of the triangles, in the order in which the host numbers them.
func (p *lentPart) hostEdges() (edges [][2]int) {
	vertex := func(i int) int {
		if p.host.Indices == nil {
			return i
		}
		return int(p.host.Indices[i])
	}
	corners := len(p.host.Indices)
	if p.host.Indices == nil {
		corners = len(p.host.Positions)
	}
	for i := range corners / 3 * 3 {
		a, b := vertex(i), vertex(i/3*3+(i+1)%3)
		edges = append(edges, [2]int{min(a, b), max(a, b)})
	}
	slices.SortFunc(edges, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(edges)
}

// lentMatrices is instances in the engine's buffer.
type lentMatrices struct {
	scene.InstanceBuffer
	bytes []byte
}

func (g *rig) lendMatrices(layout scene.MatrixLayout, count, offset, stride int, reach float32) *lentMatrices {
	m := &lentMatrices{InstanceBuffer: scene.InstanceBuffer{
		Layout: layout, Count: count, Offset: offset, Stride: stride,
		Min: mgl32.Vec3{-reach, -reach, -reach}, Max: mgl32.Vec3{reach, reach, reach},
	}}
	m.Handle, m.bytes = g.newBuffer(offset + count*stride)
	return m
}

// put stores a matrix, and returns it as it was rounded.
func (m *lentMatrices) put(instance int, matrix mgl64.Mat4) mgl64.Mat4 {
	for row := range 3 {
		for column := range 4 {
			word := map[scene.MatrixLayout]int{
				scene.Columns4x4: 4*column + row, scene.Rows3x4: 4*row + column, scene.Columns4x3: 3*column + row,
			}[m.Layout]
			x := float32(matrix.At(row, column))
			binary.LittleEndian.PutUint32(m.bytes[m.Offset+instance*m.Stride+4*word:], math.Float32bits(x))
			matrix.Set(row, column, float64(x))
		}
	}
	return matrix
}
