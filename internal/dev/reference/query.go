package reference

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A Query is a valid query for the renderer, with its region in a form that can be read back.
type Query struct {
	renderer.Query

	shape  shape
	points []mgl64.Vec2 // the point, the batch, two corners, the centre or the outline
	circle float64      // the radius of a Circle
	probe
}

type shape string

const (
	at     shape = "At"
	batch  shape = "Batch"
	rect   shape = "Rect"
	circle shape = "Circle"
	lasso  shape = "Lasso"
)

// At is [renderer.At].
func At(x, y float64) Query {
	return Query{Query: renderer.At(x, y), shape: at, points: []mgl64.Vec2{{x, y}}}
}

// Batch is [renderer.Batch].
func Batch(points []mgl64.Vec2) Query {
	return Query{Query: renderer.Batch(points), shape: batch, points: points}
}

// Rect is [renderer.Rect].
func Rect(x0, y0, x1, y1 float64) Query {
	return Query{Query: renderer.Rect(x0, y0, x1, y1), shape: rect, points: []mgl64.Vec2{{x0, y0}, {x1, y1}}}
}

// Circle is [renderer.Circle].
func Circle(x, y, radius float64) Query {
	return Query{Query: renderer.Circle(x, y, radius), shape: circle, points: []mgl64.Vec2{{x, y}}, circle: radius}
}

// Lasso is [renderer.Lasso].
func Lasso(points []mgl64.Vec2) Query {
	return Query{Query: renderer.Lasso(points), shape: lasso, points: points}
}

// String describes the query by its region and the fields that are set.
func (q Query) String() string {
	text := fmt.Sprintf("%s%.4f %s", q.shape, q.points[:min(len(q.points), 12)], q.Target)
	for _, field := range []struct {
		set  bool
		text string
	}{
		{q.circle+q.Radius != 0, fmt.Sprint("Radius=", q.circle+q.Radius)},
		{q.Any, "Any"}, {q.ByPrimitive, "ByPrimitive"}, {q.Through, "Through"}, {q.Window, "Window"}, {q.Subpixel, "Subpixel"},
		{q.SkipTranslucent, "SkipTranslucent"}, {q.Reuse, "Reuse"}, {q.Locate, "Locate"},
		{q.Caps, "Caps"}, {q.Crease != 0, fmt.Sprint("Crease=", q.Crease)}, {q.Snap != nil, fmt.Sprintf("Snap=%v", q.Snap)},
		{q.Rank != 0, fmt.Sprint("Rank=", q.Rank)}, {q.Limit != 0, fmt.Sprint("Limit=", q.Limit)},
		{q.Cull != 0, fmt.Sprint("Cull=", q.Cull)}, {q.Mask != 0, fmt.Sprint("Mask=", q.Mask)},
		{q.Clip != nil, fmt.Sprintf("Clip=%.4g", q.Clip)},
		{q.ranged(), fmt.Sprintf("Distance=%g..%g", q.MinDistance, q.MaxDistance)},
	} {
		if field.set {
			text += " " + field.text
		}
	}
	return text
}

func (q *Query) crease() float64 {
	if q.Target == scene.TargetDrawn || q.Target == scene.TargetCell {
		return 0
	}
	return q.Crease
}

// depthBias reports whether lines and points take a pixel from a surface unless they are behind its biased depth.
func (q *Query) depthBias() bool {
	return q.Target != scene.TargetDrawn || q.Rank == renderer.RankSnap && q.shape == at
}

func (q *Query) ranged() bool { return q.MinDistance != 0 || q.MaxDistance != 0 }

// inRange judges a distance that is known only to lie in s.
func (q *Query) inRange(s span) verdict {
	v := yes
	if q.MinDistance != 0 {
		v = exactly(q.MinDistance).atMost(s)
	}
	if q.MaxDistance != 0 {
		v = min(v, s.atMost(exactly(q.MaxDistance)))
	}
	return v
}
