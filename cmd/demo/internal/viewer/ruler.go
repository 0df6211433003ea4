package viewer

import (
	"fmt"

	"github.com/vkpick/vkpick/renderer"
)

func (v *Viewer) switchRuler() { v.Measuring, v.Ruler = !v.Measuring, nil }

// measure puts one end of the ruler on a hit, which has snapped to what was near the cursor. A third click starts again.
func (v *Viewer) measure(hit *renderer.Hit) {
	if v.Ruler = append(v.Ruler[:len(v.Ruler)%2], hit.Position); len(v.Ruler) == 2 {
		fmt.Fprintf(v.out, "distance %.6g\n", v.Ruler[1].Sub(v.Ruler[0]).Len())
	}
}
