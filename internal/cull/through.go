package cull

import "github.com/vkpick/vkpick/internal/spatial"

// findThrough lists what the through pass must test, and settles the rest by its bounds, so
// that the cost follows the region's outline.
func (w *walker) findThrough() {
	// What is out of range still counts against a window.
	w.through, w.ranged, w.focus = true, w.q.Ranged() && !w.q.Window, w.q.Region.Bounds
	w.walkStage()
}

// wantsThrough reports whether the current piece takes part. A visible query with a limit needs
// the pass only to fetch positions from the engine's buffer.
func (w *walker) wantsThrough() bool {
	return !w.piece.Blocks && (w.q.Through || w.q.Window || w.q.Subpixel || w.piece.Borrowed())
}

// settleThrough deals with a whole subtree if it can.
func (w *walker) settleThrough(l level, v *sight, first, end uint32) bool {
	if w.decided {
		return true
	}
	side := w.q.Region.Locate(v.rect)
	switch {
	case side == spatial.Outside && (l != clusters || !w.q.Window):
		return true
	case side == spatial.Across || l != clusters || !v.whole || w.piece.Borrowed():
		return false
	case side == spatial.Outside:
		w.emit(Leaves, first, end)
	case w.q.Subpixel:
		w.emit(Test, first, end)
	case w.q.Through && w.piece.OneSided:
		return false
	case w.q.Through:
		w.emit(Touches, first, end)
	}
	return true
}

// siftThrough settles by their corners the primitives of a leaf that no plane cuts.
func (w *walker) siftThrough(l *leaf) {
	s := &w.spaces[clusters]
	for n := 0; n < len(l.corners) && !w.decided; n++ {
		at := l.first + uint32(n)
		a, b, c := l.primitive(n)
		side := w.q.Region.Locate(bound(a, b, c, s.margin))
		if side == spatial.Across && w.anyCorner(a, b, c) {
			if side = spatial.Inside; w.q.Window {
				side = spatial.Outside
			}
		}
		switch culled := area(a, b, c)*w.backSign > 0; {
		case side == spatial.Outside && w.q.Window:
			w.emit(Leaves, at, at+1)
		case side == spatial.Outside || culled && (side == spatial.Inside || !w.q.Window):
		case side == spatial.Across || w.q.Subpixel:
			w.emit(Test, at, at+1)
		case w.q.Through:
			w.emit(Touches, at, at+1)
		}
	}
}

// anyCorner reports whether one corner settles a primitive: a window by being outside it, and
// a crossing by being inside.
func (w *walker) anyCorner(a, b, c *corner) bool {
	settles := spatial.Inside
	if w.q.Window {
		settles = spatial.Outside
	}
	is := func(p *corner) bool {
		return w.q.Region.Locate(spatial.Around(spatial.Point{X: p.x, Y: p.y}).Grown(2*Grace)) == settles
	}
	return is(a) || is(b) || is(c)
}
