package passes

import (
	"math"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/parallel"
)

// Sifting has already fetched each primitive that it keeps, and keeps few. So these travel with
// the query as plain vertices, in the stream, and their mesh need not be on the device at all.

const (
	// streamWords is the size of a vertex in stream.vert: its place in eye space, and an ID.
	streamWords = 4
	// streamGrain is how many primitives are worth a goroutine.
	streamGrain = 1 << 13
)

// streams reports whether a record needs nothing that the stream lacks.
func (w *Work) streams(r *cull.Record) bool {
	return w.list.Sifted && !r.Borrowed() && !r.Mark && r.Cutout() == nil && r.Set.Arity != 2 && r.HalfWidth() <= 0.5
}

func (w *Work) encodeStreamed(l *drawList, index int32) {
	r := &w.list.Records[index]
	s, runs := state{class: classOf(r), streamed: true}, w.list.RunsOf(r)
	before := len(l.entries)
	for i := len(runs) - 1; i >= 0; i-- {
		if runs[i].Role() != cull.Draw {
			continue
		}
		if n := len(l.draws); n == 0 || l.draws[n-1].state != s {
			w.openDraw(l, &s, r)
		}
		for end := runs[i].End(); end > runs[i].First(); end-- {
			l.entries = append(l.entries, entry{index, end - 1, 1})
		}
	}
	if added := len(l.entries) - before; added > 0 {
		l.draws[len(l.draws)-1].push.count += uint32(added)
		l.ids, l.streamed = l.ids+added, l.streamed+added*r.Set.Arity
	}
}

// writeStream writes the vertices of all streamed draws.
func (w *Work) writeStream(stream []uint32) {
	for i := range w.drawn.draws {
		switch d := &w.drawn.draws[i]; {
		case !d.streamed:
		case d.push.count <= streamGrain:
			w.writeVertices(stream, d, 0, int(d.push.count))
		default:
			parallel.Ranges(int(d.push.count), streamGrain, func(lo, hi int) { w.writeVertices(stream, d, lo, hi) })
		}
	}
}

func (w *Work) writeVertices(stream []uint32, d *draw, lo, hi int) {
	arity, origin := int(d.push.arity), depthOrigin(w.q.Lens)
	stream = stream[streamWords*(d.firstVertex+lo*arity):]
	for i, e := range w.drawn.entries[d.firstEntry+lo : d.firstEntry+hi] {
		r, id := &w.list.Records[e.record], d.push.firstID+uint32(lo+i)
		if r.Blocks {
			id = 0
		} else if w.objectIDs {
			id = objectID(e.record)
		}
		var corners [3]uint32
		corners[0], corners[1], corners[2] = r.Set.Corners(r.Set.Clusters().Order[e.last])
		for _, v := range corners[:arity] {
			p, out := &r.Set.Part.Positions[v], (*[streamWords]uint32)(stream)
			x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
			out[0], out[1] = math.Float32bits(float32(r.ToEye[0].Of(x, y, z))), math.Float32bits(float32(r.ToEye[1].Of(x, y, z)))
			out[2], out[3] = math.Float32bits(float32(r.ToEye[2].Of(x, y, z)-origin)), id
			stream = stream[streamWords:]
		}
	}
}
