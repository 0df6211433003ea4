package resolve

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// underCursor places a primitive at its point nearest the cursor, and reports whether that is a hit of a through query
// with this radius.
func (l *Locator) underCursor(p *Place, cursor spatial.Point, radius float64) (hit bool) {
	switch set := p.Record.Set; {
	case set.Arity == 3:
		hit = l.pierces(p, cursor) || radius > 0 && l.faceInRadius(p, cursor, radius)
	case set.IsEllipsoids():
		hit = l.Meets(p, cursor) || radius > 0 && l.lineOrPointInRadius(p, cursor, radius)
	default:
		hit = l.lineOrPointInRadius(p, cursor, radius)
	}
	p.Distance = l.Lens.Distance(p.Eye())
	return hit
}

func (l *Locator) pierces(p *Place, cursor spatial.Point) (inside bool) {
	inside = l.Lens.Pierce(&p.Weights, &p.Corners, cursor)
	if !inside {
		return false
	}
	eye := p.Eye()
	p.Offset = 0
	return keeps(l.ends(), eye) && p.KeptBy(l.sections(), eye) && p.Solid()
}

// faceInRadius reports whether the part of a face that is in view comes within the radius. The point that it places,
// the one nearest the cursor, may still be outside the view.
func (l *Locator) faceInRadius(p *Place, cursor spatial.Point, radius float64) bool {
	l.placeNearCursor(p, cursor, l.Bounds)
	if p.Offset > radius {
		return false
	}
	if nearer := spatial.Around(cursor).Grown(p.Offset + l.Band); !l.Bounds.Holds(nearer) {
		l.placeNearCursor(p, cursor, nearer)
	}
	return true
}

// placeNearCursor places a face at its point in a rectangle that is nearest the cursor. If it has none, Offset is
// infinite.
func (l *Locator) placeNearCursor(p *Place, cursor spatial.Point, in spatial.Rect) {
	var f spatial.Facet
	p.Offset = math.Inf(1)
	if !l.clip(&f, p) || !l.clipToRect(&f, in) {
		return
	}
	if p.Record.Cutout() == nil {
		p.Weights, p.Offset = f.Beside(cursor, l.Lens)
		return
	}
	var outline []spatial.Point
	weights, gap := cheapestSolid(&f, p, math.Inf(1), func(piece *spatial.Facet) (spatial.Vec, float64) {
		weights, _ := piece.Beside(cursor, l.Lens)
		outline = piece.AppendPixels(outline[:0], l.Lens)
		return weights, spatial.Gap(outline, cursor)
	})
	if gap < p.Offset {
		p.Weights, p.Offset = weights, gap
	}
}

// lineOrPointInRadius is faceInRadius for a line or a point, which is also hit where it is drawn.
func (l *Locator) lineOrPointInRadius(p *Place, cursor spatial.Point, radius float64) bool {
	var f spatial.Facet
	if !l.clip(&f, p) {
		return false
	}
	half := p.Record.HalfWidth()
	shape := drawnQuad(f.AppendPixels(make([]spatial.Point, 0, 2), l.Lens), half)
	p.Weights, p.Offset = f.Beside(cursor, l.Lens)
	if spatial.Gap(shape[:], cursor) == 0 || half > 0.5 && spatial.Gap(l.Bounds.Crop(shape[:]), cursor) <= radius {
		return true
	}
	if !l.clipToRect(&f, l.Bounds) {
		return false
	}
	_, inView := f.Beside(cursor, l.Lens)
	return inView <= radius
}

// DrawnOver reports whether a line or a point is drawn over a point on screen, and places it nearest that.
func (l *Locator) DrawnOver(p *Place, cursor spatial.Point) bool {
	var f spatial.Facet
	if !l.clip(&f, p) {
		return false
	}
	shape := drawnQuad(f.AppendPixels(make([]spatial.Point, 0, 2), l.Lens), p.Record.HalfWidth())
	p.Weights, p.Offset = f.Beside(cursor, l.Lens)
	p.Distance = l.Lens.Distance(p.Eye())
	// A line often lies right between two rows. A step right and down, well within the band, gives it the row that the
	// device's fill rule does, whichever way rounding has gone.
	const step = 0x1p-12
	return spatial.Gap(shape[:], spatial.Point{X: cursor.X + step, Y: cursor.Y + step}) == 0
}

// drawnQuad returns the rectangle that a line or point of this half width is drawn as.
func drawnQuad(ends []spatial.Point, half float64) [4]spatial.Point {
	a, b := ends[0], ends[len(ends)-1]
	dx, dy := half, 0.0
	if length := math.Hypot(b.X-a.X, b.Y-a.Y); length > 1e-4 {
		dx, dy = (b.X-a.X)/length*half, (b.Y-a.Y)/length*half
	}
	return [4]spatial.Point{
		{X: a.X - dx + dy, Y: a.Y - dy - dx}, {X: b.X + dx + dy, Y: b.Y + dy - dx},
		{X: b.X + dx - dy, Y: b.Y + dy + dx}, {X: a.X - dx - dy, Y: a.Y - dy + dx},
	}
}
