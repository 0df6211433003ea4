package viewer

import (
	"fmt"

	"github.com/vkpick/vkpick/renderer"
)

func (v *Viewer) switchRuler() { v.Measuring, v.Ruler = !v.Measuring, nil }

// measure snaps one end of the ruler to what is near the cursor. A third click starts again.
func (v *Viewer) measure() {
	v.ask(v.pointQuery(), func(result *renderer.Result) {
		hit, ok := result.First()
		if !ok {
			return
		}
		v.Ruler = append(v.Ruler[:len(v.Ruler)%2], hit.Position)
		if len(v.Ruler) == 2 {
			fmt.Fprintf(v.out, "distance %.6g\n", v.Ruler[1].Sub(v.Ruler[0]).Len())
		}
	})
}
