package viewer

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
)

// slop is how far the cursor may stray, in window units, and still be in the same place.
const slop = 4

// A gesture lasts while a button is down.
type gesture struct {
	Press
	start mgl64.Vec2
}

func (g *gesture) selects() bool { return g.Button == Left && !g.Alt }

func (v *Viewer) drag(by mgl64.Vec2) {
	switch g := v.gesture; {
	case g.Button == Middle || !g.selects() && g.Shift:
		v.pan(by)
	case !g.selects():
		v.orbit(by)
	case v.Region != nil || v.Cursor.Sub(g.start).Len() > slop:
		if v.Region == nil {
			v.Region = &Region{Lasso: v.Lasso, Outline: []mgl64.Vec2{g.start}}
		}
		v.Region.extend(v.Cursor)
		v.changed = true
	}
}

func (v *Viewer) endGesture() {
	g, region := v.gesture, v.Region
	v.gesture, v.Region = nil, nil
	v.touch()
	switch {
	case region != nil:
		v.selectRegion(region, g.Held)
	case g.selects() && v.Measuring:
		v.measure()
	case g.selects():
		v.click(g.Held)
	}
}

// A Region is a rectangle or lasso, in window coordinates.
type Region struct {
	Lasso   bool
	Outline []mgl64.Vec2
	// Window is set if it was dragged to the right: a lasso at its start, a rectangle in all.
	Window bool

	headed bool // a lasso has gone far enough sideways to have a direction
}

func (r *Region) extend(to mgl64.Vec2) {
	start, last := r.Outline[0], r.Outline[len(r.Outline)-1]
	if !r.headed {
		r.Window = to.X() >= start.X()
		r.headed = r.Lasso && max(to.X()-start.X(), start.X()-to.X()) > slop
	}
	switch {
	case !r.Lasso:
		r.Outline = []mgl64.Vec2{start, {to.X(), start.Y()}, to, {start.X(), to.Y()}}
	case to.Sub(last).Len() > slop && len(r.Outline) < renderer.MaxLassoPoints:
		r.Outline = append(r.Outline, to)
	}
}

func (r *Region) query() renderer.Query {
	if r.Lasso {
		return renderer.Lasso(r.Outline)
	}
	return renderer.Rect(r.Outline[0].X(), r.Outline[0].Y(), r.Outline[2].X(), r.Outline[2].Y())
}
