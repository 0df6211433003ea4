package draco

import "slices"

// Edgebreaker's encoder peels a surface one triangle at a time, and notes with a symbol which of
// the triangle's neighbours are left. The decoder takes those symbols from last to first, and
// glues each triangle to the border of what it has so far (Isenburg and Snoeyink's Spirale Reversi).
const (
	symbolC = iota // fills the notch between two edges, and so closes a fan
	symbolS        // joins two borders, and so merges two vertices
	symbolL        // adds a vertex, and is glued by the edge of its second corner
	symbolR        // adds a vertex, and is glued by the edge of its third corner
	symbolE        // starts a new patch
)

// A builder is a surface that is being glued together. Until it is finished, only corners that are
// at either end of an open fan are sure to have the right vertex.
type builder struct {
	cornerTable
	corners  uint32   // so far
	gates    []uint32 // for each unfinished patch, the edge that takes the next triangle
	leftmost []uint32 // for each vertex, the corner that starts its fan
	merged   []uint32 // the vertices that became part of another, in order
	valences []int32  // for each vertex, the edges that end there
	damaged  bool
}

func (d *decoder) readEdgebreaker() error {
	const cornerBytes, vertexBytes, splitBytes = 8, 9, 12
	coding, vertices, faces, seamSets := d.byte(), d.count(3*maxFaces), d.count(maxFaces), int(d.byte())
	symbols := d.count(faces)
	splits := d.count(symbols)
	if faces-symbols > symbols/3 { // only a closed surface has a face without a symbol
		return errDamaged
	}
	vertices = int(min(int64(vertices)+int64(splits), 3*int64(symbols))) // each split merges two
	for _, cost := range [][2]int{{3 * faces, cornerBytes}, {vertices, vertexBytes}, {splits, splitBytes}} {
		if err := d.spend(cost[0], cost[1]); err != nil {
			return err
		}
	}
	handles, err := d.readHandles(symbols)
	if err != nil {
		return err
	}
	source, err := d.readSymbolSource(coding, symbols, seamSets)
	if err != nil || d.failed {
		return err
	}
	b := &builder{
		cornerTable: cornerTable{unset(make([]uint32, 3*faces)), make([]uint32, 3*faces), make([]bool, 0, vertices)},
		leftmost:    make([]uint32, 0, vertices),
		merged:      make([]uint32, 0, splits),
		valences:    make([]int32, vertices),
	}
	b.grow(symbols, source, handles)
	b.closePatches(&source.closed)
	if b.damaged || int(b.corners) != 3*faces {
		return errDamaged
	}
	firsts := b.survivors(seamSets == 0)
	if !b.numberVertices(firsts) {
		return errDamaged
	}
	d.surface = new(b.cornerTable)
	if err := d.readSeams(source.seams); err != nil {
		return err
	}
	return d.findPoints(firsts)
}

// grow adds a triangle for each symbol.
func (b *builder) grow(symbols int, source *symbolSource, handles *handles) {
	var valence int32
	for face := 0; face < symbols && !b.damaged; face++ {
		c, symbol := b.corners, source.next(valence)
		switch symbol {
		case symbolC:
			gate := b.popGate()
			b.extend(c+1, gate)
			b.glue(c+2, b.along(gate))
		case symbolS:
			gate := b.popGate()
			other, ok := handles.gates[face]
			if !ok {
				other = b.popGate()
			}
			b.join(c, gate, other)
		case symbolL:
			b.extend(c+1, b.popGate())
			b.startFan(c + 1)
		case symbolR:
			b.extend(c+2, b.popGate())
			b.startFan(c + 2)
		case symbolE:
			b.startFan(c)
			b.startFan(c + 1)
			b.startFan(c + 2)
		default:
			b.damaged = true
		}
		if b.damaged {
			return
		}
		b.corners = c + 3
		b.gates = append(b.gates, c)
		handles.note(face)
		for i, edges := range newEdges[symbol] {
			b.valences[b.vertex[c+uint32(i)]] += edges
		}
		valence = b.valences[b.vertex[c+1]]
	}
}

// newEdges holds, by symbol, how many edges a triangle adds at each of its corners.
var newEdges = [...][3]int32{
	symbolC: {0, 1, 1},
	symbolS: {0, 1, 1},
	symbolL: {1, 2, 1},
	symbolR: {1, 1, 2},
	symbolE: {2, 2, 2},
}

// closePatches adds the triangle that the encoder started from, to each patch that has no border.
func (b *builder) closePatches(closed *flagReader) {
	for len(b.gates) > 0 && !b.damaged {
		gate := b.popGate()
		if !closed.next() {
			continue
		}
		if int(b.corners) == len(b.vertex) {
			b.damaged = true
			return
		}
		for range 3 {
			b.glue(b.corners, gate)
			b.corners++
			gate = b.along(gate)
		}
	}
}

// popGate takes the edge at which the latest patch grows, or none.
func (b *builder) popGate() uint32 {
	if len(b.gates) == 0 {
		return none
	}
	gate := b.gates[len(b.gates)-1]
	b.gates = b.gates[:len(b.gates)-1]
	return gate
}

// along returns the edge that follows another along a border.
func (b *builder) along(edge uint32) uint32 {
	if b.damaged {
		return none
	}
	return next(b.leftmost[b.vertex[next(edge)]])
}

// glue makes the edge of the new corner c one with an edge of the border.
func (b *builder) glue(c, edge uint32) {
	if edge == none || b.opposite[edge] != none {
		b.damaged = true
		return
	}
	b.opposite[c], b.opposite[edge] = edge, c
	b.vertex[next(c)], b.vertex[previous(c)] = b.vertex[previous(edge)], b.vertex[next(edge)]
}

// extend is glue where the fan that grows to the left stays open.
func (b *builder) extend(c, edge uint32) {
	b.glue(c, edge)
	if !b.damaged {
		b.leftmost[b.vertex[next(c)]] = next(c)
	}
}

// join glues a new triangle to two borders. Their vertices that meet at its corner c become one.
func (b *builder) join(c, gate, other uint32) {
	b.extend(c+1, gate)
	gone := b.vertex[c]
	b.glue(c+2, other)
	kept := b.vertex[c]
	if b.damaged || kept == gone || len(b.merged) == cap(b.merged) {
		b.damaged = true
		return
	}
	b.leftmost[kept] = b.leftmost[gone]
	b.vertex[b.leftmost[kept]] = kept
	b.valences[kept] += b.valences[gone]
	b.merged = append(b.merged, gone)
}

// startFan puts a new vertex at a corner.
func (b *builder) startFan(c uint32) {
	if len(b.leftmost) == cap(b.leftmost) {
		b.damaged = true
		return
	}
	b.vertex[c] = uint32(len(b.leftmost))
	b.leftmost = append(b.leftmost, c)
}

// survivors returns the first corner of each vertex that was not merged, in the order that points
// take. With fillGaps, the last vertex takes the place of each merged one. Otherwise all move up.
func (b *builder) survivors(fillGaps bool) []uint32 {
	firsts := b.leftmost
	for _, v := range b.merged {
		firsts[v] = none
	}
	if fillGaps {
		last := len(firsts) - 1
		for _, gap := range b.merged {
			for last > int(gap) && firsts[last] == none {
				last--
			}
			if last > int(gap) {
				firsts[gap], firsts[last] = firsts[last], firsts[gap]
			}
		}
	}
	return slices.DeleteFunc(firsts, func(c uint32) bool { return c == none })
}

// numberVertices gives each corner its final vertex. It reports whether firsts start every fan
// exactly once, which later steps rely on.
func (b *builder) numberVertices(firsts []uint32) bool {
	unset(b.vertex)
	for _, first := range firsts {
		if b.vertex[first] != none {
			return false
		}
		b.addVertex(first)
		if left := b.swingLeft(first); left != none && b.vertex[left] != b.vertex[first] {
			return false
		}
	}
	return !slices.Contains(b.vertex, none)
}
