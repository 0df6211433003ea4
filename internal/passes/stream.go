package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/parallel"
	"github.com/vkpick/vkpick/internal/spatial"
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
	switch {
	case !w.list.Sifted || r.Borrowed() || r.Mark || r.PassesEye || w.sections():
		return false
	case r.Set.Arity == 3:
		return r.Cutout() == nil
	}
	return r.Set.Arity == 1 && r.HalfWidth() <= 0.5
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
	var prims [geom.MaxClusterVertices / 3]uint32
	var room [geom.MaxClusterVertices]mgl32.Vec3
	entries, arity := w.drawn.entries[d.firstEntry:], int(d.push.arity)
	for n := 0; lo < hi; lo += n {
		record := entries[lo].record
		r := &w.list.Records[record]
		order := r.Set.Clusters().Order
		for n = 0; n < len(prims) && lo+n < hi && entries[lo+n].record == record; n++ {
			prims[n] = order[entries[lo+n].last]
		}
		id, step := d.push.firstID+uint32(lo), uint32(1)
		if r.Blocks {
			id, step = 0, 0
		} else if w.objectIDs {
			id, step = objectID(record), 0
		}
		toEye := r.ToEye
		toEye[2].W -= depthOrigin(w.q.Lens)
		out, vertices := stream[streamWords*(d.firstVertex+lo*arity):], r.Set.Gather(&room, prims[:n]).Vertices
		for ; len(vertices) > 0; id += step {
			for range arity {
				writeVertex((*[streamWords]uint32)(out), &toEye, &vertices[0], id)
				out, vertices = out[streamWords:], vertices[1:]
			}
		}
	}
}

func writeVertex(out *[streamWords]uint32, toEye *spatial.Affine, p *mgl32.Vec3, id uint32) {
	x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
	out[0], out[1] = math.Float32bits(float32(toEye[0].Of(x, y, z))), math.Float32bits(float32(toEye[1].Of(x, y, z)))
	out[2], out[3] = math.Float32bits(float32(toEye[2].Of(x, y, z))), id
}
