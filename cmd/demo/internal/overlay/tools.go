package overlay

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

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

// rulerEnds returns the measured points. While there is one, the other follows the cursor.
func rulerEnds(v *viewer.Viewer) []mgl64.Vec3 {
	if len(v.Ruler) == 1 && v.Hover != nil {
		return append(slices.Clip(v.Ruler), v.Hover.Position)
	}
	return v.Ruler
}

// describeSnap names the kind of a snap, with the diameter of a hole or an arc.
func describeSnap(hit *renderer.Hit) string {
	if hit.Circle.Radius > 0 {
		return fmt.Sprintf("%v, diameter %.6g", hit.Snap, 2*hit.Circle.Radius)
	}
	return hit.Snap.String()
}

func (s *sheet) ruler(v *viewer.Viewer) {
	if v.Hover != nil && v.Hover.Snap != renderer.SnapNone {
		s.tag(v.Cursor.Add(point{0, 32}), describeSnap(v.Hover), tape)
	}
	ends := rulerEnds(v)
	if len(ends) < 2 {
		return
	}
	if at, ok := v.View.Project(ends[0].Add(ends[1]).Mul(0.5)); ok {
		s.tag(at.Sub(point{0, 20}), fmt.Sprintf("%.6g", ends[1].Sub(ends[0]).Len()), tape)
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
