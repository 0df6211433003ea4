package meshopt

const (
	trianglesV1 = 0xe1
	indicesV1   = 0xd1
	fifoSize    = 16
	explicit    = 0xf // in place of a position in a fifo
)

func putIndex(out []byte, stride int, index uint32) {
	if stride == 2 {
		le.PutUint16(out, uint16(index))
	} else {
		le.PutUint32(out, index)
	}
}

func decodeIndices(out, data []byte, stride int) bool {
	const padding = 4
	if len(data) < 1+padding || data[0] != indicesV1 {
		return false
	}
	c := cursor{rest: data[1 : len(data)-padding]}
	var last [2]uint32
	for at := 0; at < len(out); at += stride {
		v := c.varint()
		last[v&1] += unzigzag(v >> 1)
		putIndex(out[at:], stride, last[v&1])
	}
	return c.done()
}

// A fifo remembers the latest things pushed.
type fifo[T any] struct {
	items  [fifoSize]T
	pushed uint8
}

func (f *fifo[T]) push(item T)   { f.items[f.pushed%fifoSize], f.pushed = item, f.pushed+1 }
func (f *fifo[T]) at(age byte) T { return f.items[(f.pushed-1-age)%fifoSize] }

type triangleDecoder struct {
	cursor
	table      []byte
	next, last uint32 // the first vertex not yet seen, and the latest explicit index
	edges      fifo[[2]uint32]
	vertices   fifo[uint32]
}

func decodeTriangles(out, data []byte, stride int) bool {
	const tableSize = 16
	count := len(out) / stride / 3
	if len(data) < 1+count+tableSize || data[0] != trianglesV1 {
		return false
	}
	d := triangleDecoder{cursor: cursor{rest: data[1+count : len(data)-tableSize]}, table: data[len(data)-tableSize:]}
	for i, code := range data[1 : 1+count] {
		var t [3]uint32
		if code>>4 == explicit {
			t = d.withoutEdge(code & 0xf)
		} else {
			t = d.onEdge(d.edges.at(code>>4), code&0xf)
		}
		d.edges.push([2]uint32{t[2], t[1]})
		d.edges.push([2]uint32{t[0], t[2]})
		for corner, index := range t {
			putIndex(out[(3*i+corner)*stride:], stride, index)
		}
	}
	return d.done()
}

func (d *triangleDecoder) nextVertex() uint32 {
	d.next++
	return d.next - 1
}

func (d *triangleDecoder) explicitVertex() uint32 {
	d.last += unzigzag(d.varint())
	return d.last
}

// onEdge decodes a triangle that shares an edge with a recent one.
func (d *triangleDecoder) onEdge(edge [2]uint32, code byte) [3]uint32 {
	const before, after = 0xd, 0xe // the vertex next to d.last
	var third uint32
	switch code {
	case 0:
		third = d.nextVertex()
	case before:
		d.last--
		third = d.last
	case after:
		d.last++
		third = d.last
	case explicit:
		third = d.explicitVertex()
	default:
		return [3]uint32{edge[0], edge[1], d.vertices.at(code)}
	}
	d.vertices.push(third)
	return [3]uint32{edge[0], edge[1], third}
}

// withoutEdge decodes a triangle that shares no recent edge.
func (d *triangleDecoder) withoutEdge(code byte) (t [3]uint32) {
	const untabled = 0xe
	others := d.table[code]
	if code >= untabled {
		others = d.byte()
		if others == 0 {
			d.next = 0
		}
	}
	sources := [3]byte{0, others >> 4, others & 0xf}
	if code == explicit {
		sources[0] = explicit
	}
	for i, source := range sources {
		switch source {
		case 0:
			t[i] = d.nextVertex()
		case explicit:
			t[i] = d.explicitVertex()
		default:
			t[i] = d.vertices.at(source - 1)
		}
	}
	for i, source := range sources {
		if source == 0 || source == explicit {
			d.vertices.push(t[i])
		}
	}
	d.edges.push([2]uint32{t[1], t[0]})
	return t
}
