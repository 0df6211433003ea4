package cull

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/spatial"
)

// siftCut settles a primitive of a cluster that planes cut, unless it is whole itself.
func (w *walker) siftCut(at uint32) (settled bool) {
	var v sight
	box := w.piece.Set.Box(w.clusters.Order[at : at+1])
	if w.see(&w.spaces[clusters], &box, &v); v.whole {
		return false
	}
	if p, ok := w.depths.centres(&v.rect); ok && !v.gone && !w.culled(at) && (!w.canHide(clusters) || !w.depths.hides(p, v.nearest)) {
		w.emitSeen(&v, at, at+1)
	}
	return true
}

// culled reports whether a triangle, which may pass behind the eye, is one-sided and faces away.
func (w *walker) culled(at uint32) bool {
	if w.backSign == 0 {
		return false
	}
	s, set := &w.spaces[clusters], w.piece.Set
	i, j, k := set.Corners(w.clusters.Order[at])
	var rows spatial.Affine
	for n, v := range [3]uint32{i, j, k} {
		p := spatial.Widen(set.Part.Positions[v])
		rows[n] = spatial.Row{X: s.X.At(p), Y: s.Y.At(p), Z: s.W.At(p)}
	}
	return rows.Det()*w.backSign > 0
}

// list lists a primitive if any of its fragments could win. Those after the first `from` are its own.
func (w *walker) list(at uint32, from int) {
	d := &w.depths
	switch fragments := len(d.fragments) - from; {
	case fragments > 0 && w.degenerate(at):
		d.fragments = d.fragments[:from]
	case fragments > maxFragments:
		d.fragments = d.fragments[:from]
		w.runs = append(w.runs, uint64(newRun(Draw, at, 1)))
	case fragments > 0:
		w.runs = append(w.runs, uint64(newRun(Draw, at, 0)))
	}
}

func (w *walker) degenerate(at uint32) (found bool) {
	if len(w.clusters.Degenerate) > 0 {
		_, found = slices.BinarySearch(w.clusters.Degenerate, at)
	}
	return found
}

// siftThin lists the lines or points that may own a pixel. Only points hide others here.
func (w *walker) siftThin(l *leaf) {
	d, hides, lines := &w.depths, w.canHide(clusters), w.piece.Set.Arity == 2
	margin, core := gridMargin(w.spaces[clusters].margin), w.piece.HalfWidth()-w.band
	if w.q.Subpixel {
		core = 0 // the surfaces behind points are needed for their veil
	}
	for n := range l.corners {
		at := l.first + uint32(n)
		if !l.whole && w.siftCut(at) {
			continue
		}
		a, b, _ := l.primitive(n)
		p := pixels{d.columns(min(a.gx, b.gx)-margin, max(a.gx, b.gx)+margin), d.rows(min(a.gy, b.gy)-margin, max(a.gy, b.gy)+margin)}
		switch {
		case p.empty():
		case !hides || lines && !d.hides(p, max(a.z, b.z)):
			w.emit(Draw, at, at+1)
		case !lines:
			from := len(d.fragments)
			d.point(uint32(len(w.runs)), a, p, core)
			w.list(at, from)
		}
	}
}

// siftFaces lists the triangles that may own a pixel.
func (w *walker) siftFaces(l *leaf) {
	d, hides, margin := &w.depths, w.canHide(clusters), gridMargin(w.spaces[clusters].margin)
	d.solid = w.piece.Cutout() == nil
	for n := range l.corners {
		at := l.first + uint32(n)
		if !l.whole && w.siftCut(at) {
			continue
		}
		a, b, c := l.primitive(n)
		x0, x1, y0, y1 := min(a.gx, b.gx, c.gx), max(a.gx, b.gx, c.gx), min(a.gy, b.gy, c.gy), max(a.gy, b.gy, c.gy)
		p := pixels{d.columns(x0-margin, x1+margin), d.rows(y0-margin, y1+margin)}
		if p.empty() {
			continue
		}
		size := area(a, b, c)
		switch {
		case size*w.backSign > 0 || size == 0:
		case !hides || max(-x0, x1, -y0, y1) == gridLimit:
			w.emit(Draw, at, at+1)
		case d.hides(p, max(a.z, b.z, c.z)):
		default:
			if size < 0 {
				b, c = c, b
			}
			// The device clips large triangles in float32, which moves their edges further.
			band := int64(margin) + int64(math.Ceil(floatError*(float64(x1-x0)+float64(y1-y0))))
			from := len(d.fragments)
			d.face(uint32(len(w.runs)), a, b, c, p, band)
			w.list(at, from)
		}
	}
}

// gridMargin puts a margin on the grid, with a step to spare for what onGrid cuts off.
func gridMargin(pixels float64) int32 { return onGrid(pixels) + 2 }
