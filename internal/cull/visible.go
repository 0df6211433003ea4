package cull

import (
	"image"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
)

// findVisible lists what may own a pixel of the tiles.
func (w *walker) findVisible(tiles []image.Rectangle) {
	w.through, w.ranged = false, w.q.Ranged()
	for _, tile := range tiles {
		w.focus = spatial.RectOf(tile).Grown(-0.5)
		if w.q.Form == Area && w.q.Region.Locate(spatial.RectOf(tile)) == spatial.Outside {
			continue
		}
		firstVisit, firstRun := len(w.visits), len(w.runs)
		w.depths.reset(tile, w.sift)
		w.walkStage()
		if w.sift {
			w.dropHidden(firstVisit, firstRun)
		}
	}
}

// settleVisible deals with a whole subtree if it can.
func (w *walker) settleVisible(l level, v *sight, first, end uint32) bool {
	pixels, ok := w.depths.centres(&v.rect)
	switch {
	case !ok:
		return true
	case w.sift:
		return w.canHide(l) && w.depths.hides(pixels, v.nearest)
	case l == clusters && v.whole && w.focus.Holds(v.rect):
		w.emit(Draw, first, end)
		return true
	}
	return false
}

// canHide reports whether all at this level is drawn into one depth buffer, that of the scene's
// own surfaces. Marks and the overlay have others.
func (w *walker) canHide(l level) bool {
	switch l {
	case clusters:
		return !w.piece.Mark && !w.placement.Overlay
	case instances:
		return w.unmarked() && !w.placement.Overlay
	}
	return w.unmarked() && !w.index.Overlay
}

func (w *walker) unmarked() bool { return w.q.Target == geom.TargetDrawn }

// dropHidden drops the primitives of the last tile that nearer ones came to hide after they were
// listed. Until then they have a count of 0.
func (w *walker) dropHidden(firstVisit, firstRun int) {
	for _, f := range w.depths.fragments {
		if f.depth >= w.depths.sure[f.pixel] {
			w.runs[f.run] |= 1
		}
	}
	visits, runs := w.visits[:firstVisit], w.runs[:firstRun]
	for _, v := range w.visits[firstVisit:] {
		start := uint32(len(runs))
		for _, run := range w.runs[v.firstRun:v.endRun] {
			if Run(run).Count() > 0 {
				runs = append(runs, run)
			}
		}
		if v.firstRun, v.endRun = start, uint32(len(runs)); v.endRun > start {
			visits = append(visits, v)
		}
	}
	clear(w.visits[len(visits):])
	w.visits, w.runs = visits, runs
}
