package viewer

import (
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/renderer"
)

// What each end of the ruler snaps to. The second may be square to the first.
var (
	firstSnaps = []renderer.Snap{
		renderer.SnapCorner, renderer.SnapIntersection, renderer.SnapMidpoint,
		renderer.SnapCentre, renderer.SnapEdge, renderer.SnapFace,
	}
	secondSnaps = slices.Insert(slices.Clone(firstSnaps), 4, renderer.SnapPerpendicular)
)

func (v *Viewer) switchRuler() { v.Measuring, v.Ruler = !v.Measuring, nil }

// measure puts one end of the ruler on a hit, which has snapped to what was near the cursor.
// A third click starts again.
func (v *Viewer) measure(hit *renderer.Hit) {
	if hit.Circle.Radius > 0 {
		fmt.Fprintf(v.out, "diameter %.6g\n", 2*hit.Circle.Radius)
	}
	if len(v.Ruler) == 2 {
		v.Ruler = v.Ruler[:0]
	}
	v.Ruler = append(v.Ruler, hit.Position)
	if len(v.Ruler) == 2 {
		fmt.Fprintln(v.out, describeSpan(v.Ruler[0], v.Ruler[1]))
	}
}
