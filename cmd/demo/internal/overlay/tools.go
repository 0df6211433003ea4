package overlay

import (
	"fmt"
	"image/color"
	"math"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/renderer"
)

// region draws a window in solid blue, and a crossing in dashed green.
func (s *sheet) region(r *interact.Region) {
	if r == nil {
		return
	}
	colour, name := crossing, "crossing"
	if r.Window {
		colour, name = hovered, "window"
	}
	if !r.Lasso {
		s.add(draw.Box, r.Outline[0], r.Outline[2], 0, faded(colour, 36))
	}
	s.outline(r.Outline, false, 4, panel)
	s.outline(r.Outline, !r.Window, 2, colour)
	s.tag(r.Outline[0].Sub(point{0, 20}), name, colour)
}

// brush draws the brush at the cursor, and the stroke that it has made so far.
func (s *sheet) brush(v *viewer.Viewer) {
	for i := 1; v.Region != nil && i < len(v.Region.Outline); i++ {
		s.line(v.Region.Outline[i-1], v.Region.Outline[i], 2, crossing)
	}
	ring := make([]point, 48)
	for i := range ring {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(ring)))
		ring[i] = v.Cursor.Add(point{cos, sin}.Mul(v.BrushRadius()))
	}
	s.outline(ring, false, 3.5, panel)
	s.outline(ring, false, 1.5, crossing)
}

func (s *sheet) outline(corners []point, dashed bool, width float64, c color.NRGBA) {
	gone := 0.0
	for i, from := range corners {
		if to := corners[(i+1)%len(corners)]; dashed {
			gone = s.dashes(from, to, gone, width, c)
		} else {
			s.line(from, to, width, c)
		}
	}
}

// describeSnap names the kind of a snap, with the diameter of a hole or an arc.
func describeSnap(hit *renderer.Hit) string {
	if hit.Circle.Radius > 0 {
		return fmt.Sprintf("%v, diameter %.6g", hit.Snap, 2*hit.Circle.Radius)
	}
	return hit.Snap.String()
}

// snap names what the ruler has snapped to.
func (s *sheet) snap(v *viewer.Viewer) {
	if v.Hover != nil && v.Hover.Snap != renderer.SnapNone {
		s.tag(v.Cursor.Add(point{0, 32}), describeSnap(v.Hover), tape)
	}
}

// pointer draws cross hairs, light on dark.
func (s *sheet) pointer(at point) {
	hairs := func(width float64, c color.NRGBA) {
		for _, way := range [4]point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			s.line(at.Add(way.Mul(4)), at.Add(way.Mul(11)), width, c)
		}
	}
	hairs(4, panel)
	hairs(1.8, ink)
}
