// Package plan turns a query into the passes that answer it, and reads their answer.
//
// A query's options are read here. Each step below is given only its own parameters.
package plan

import (
	"image"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Form says what sort of answer a request wants.
type Form uint8

// The forms.
const (
	Spots    Form = iota // the best hit around each of Points
	Area                 // all that Region selects
	Ray                  // all that is under Region, which is a disc round a pixel's centre
	IDs                  // an image of the whole view's IDs: of objects, unless ByPrimitive
	Outlines             // a picture of the Highlights
	Snap                 // the point that Snapping asks for, near Points[0]
)

// A Request is a checked query, in pixels and eye space.
type Request struct {
	aperture.Aperture
	stage.Filter

	Form           Form
	Points         []image.Point // of Spots; those outside the viewport miss
	Radius         float64       // round each of Points
	Rank           geom.Rank
	Limit          int
	Snapping       resolve.Snapping
	resolve.Naming // its ByID implies ByPrimitive
	// Caps holds the section planes, in the world, if their cuts have caps and outlines.
	Caps stage.Planes

	ByPrimitive, Through, Window, Subpixel, Located bool
	// WholeView draws every pixel, whichever are asked for.
	WholeView bool
	// Reuse lets a visible Area without Subpixel read a capture of the view, or make one.
	Reuse bool
	Output
}

// pixels returns the rectangle that the rasterisers must draw.
func (q *Request) pixels() (area image.Rectangle) {
	switch {
	case q.Through || q.Form == Snap:
	case q.WholeView || q.isPicture():
		area = q.Viewport()
	case q.Form == Spots:
		for _, p := range q.Points {
			area = area.Union(q.Around(p, q.Radius))
		}
	case !q.Region.Empty():
		area = q.Region.Pixels()
	}
	return area
}

func (q *Request) isPicture() bool { return q.Form == IDs || q.Form == Outlines }

// byObject reports whether the answer depends only on which objects are selected.
func (q *Request) byObject() bool {
	return q.Form == Area && !q.ByPrimitive && q.Limit == 0 && (q.Through || q.Target != geom.TargetEdge)
}

// listsEdges reports whether a region's answer may name single edges.
func (q *Request) listsEdges() bool {
	return q.Form == Area && !q.byObject() && stage.DetailOf(q.Goal).Edges
}

// needsThroughPass reports whether the through pass runs.
func (q *Request) needsThroughPass() bool {
	return q.Form == Ray || q.Form == Area && (q.Through || q.Window) && !q.Region.Empty()
}

// needsPositions reports whether the host will need the vertices of the primitives that are found.
func (q *Request) needsPositions() bool {
	return q.Form == Spots || q.Through || q.Subpixel || q.Located || q.Limit > 0 || q.listsEdges() || q.ByID
}

// Locator returns the Locator for the request's hits. It shares the request's planes.
func (q *Request) Locator() resolve.Locator {
	return resolve.NewLocator(&q.Aperture, q.Target, q.Naming)
}

func (q *Request) rules() resolve.Rules {
	return resolve.Rules{
		Aperture: &q.Aperture, Filter: &q.Filter, HiddenEdges: q.listsEdges() && !q.Through, Ray: q.Form == Ray, Rank: q.Rank, Limit: q.Limit,
		ByPrimitive: q.ByPrimitive, Through: q.Through, Window: q.Window, Subpixel: q.Subpixel, Located: q.Located, Naming: q.Naming,
	}
}
