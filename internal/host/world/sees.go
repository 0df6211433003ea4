package world

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Sees sets seen[i] to whether the query's lens sees points[i], on all cores. It returns the objects that might hide a
// seen point, but are in the engine's buffer. The stage must be between Read and Done.
func Sees(st *stage.Stage, q *Query, points []spatial.Vec, tolerance float64, seen []bool) []stage.Ref {
	unseen := make([][]stage.Ref, (len(points)+raysPerJob-1)/raysPerJob)
	parallel.Ranges(len(points), raysPerJob, func(first, end int) {
		w := witness{Caster: NewCaster(st), tolerance: tolerance}
		defer w.Close()
		w.Query = *q
		w.Through = true // so that a surface that hides nothing does not end the ray
		for i := first; i < end; i++ {
			seen[i] = w.aim(&points[i]) && !w.hidden()
			if refs := w.appendUnseen(nil, w.TMax); seen[i] && refs != nil {
				unseen[first/raysPerJob] = refs
			}
		}
	})
	return slices.Concat(unseen...)
}

// A witness casts a ray from where sight begins to a point, and stops at any surface that hides the point.
type witness struct {
	*Caster
	tolerance float64
	reach     float64 // the distance along the ray to the point
}

// aim sets the ray to a point, and reports whether that is in view.
func (w *witness) aim(point *spatial.Vec) bool {
	p := w.Lens.ToEye.Point(*point)
	ends, distance := w.Lens.Ends(), w.Lens.Distance(p)
	x, y, _ := w.Lens.Pixel(p)
	onScreen := x >= 0 && x < float64(w.Lens.Width) && y >= 0 && y < float64(w.Lens.Height)
	inDepth := ends[0].At(p) >= 0 && ends[1].At(p) >= 0 && distance <= w.Far && (w.Near == 0 || distance >= w.Near)
	cutAway := slices.ContainsFunc(w.Clip.All(), func(plane spatial.Row) bool { return plane.At(*point) < 0 })
	if !onScreen || !inDepth || cutAway || !pick.UsablePoint(point) {
		return false
	}

	sight := spatial.Unit(w.Lens.Sight(p))
	w.reach = ends[0].At(p) / ends[0].Normal().Dot(sight)
	if w.Near != 0 {
		w.reach = min(w.reach, distance-w.Near)
	}
	direction := w.Lens.ToWorld.Direction(sight)
	origin := point.Sub(direction.Mul(w.reach))
	w.Line.SetUnit(&origin, &direction)
	w.shear.Set(&direction)
	return true
}

// hidden casts the ray.
func (w *witness) hidden() bool {
	w.TMin, w.Thickness, w.thin, w.Done = 0, 0, false, false
	w.shorten(w.reach - w.tolerance)
	w.start(w)
	w.Trace(&w.Walker, w)
	return w.Done
}

// WantsPiece implements walk.Probe.
func (w *witness) WantsPiece() bool {
	w.recorded = false
	return !w.Piece.Set.IsThin()
}

// Try implements walk.LineProbe.
func (w *witness) Try(position uint32) {
	clear(w.found)
	w.found = w.found[:0]
	w.Caster.Try(position)
	w.Done = len(w.found) > 0 && w.found[0].place.Hides(&w.Line, w.reach)
}
