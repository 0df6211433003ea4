// Package plan turns a query into the passes that answer it, and reads their answer.
//
// Each form of query has a planner in a file of its own, whose encode lists its passes. They share the steps in
// walk.go, draw.go and read.go. A feed brings the geometry to the device, at once or in a stream, and a capture keeps a
// view that has been drawn. A query's options are read here: each step below is given only its own parameters.
package plan

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Form says what sort of answer a request wants.
type Form uint8

// The forms.
const (
	Spots     Form = iota // the best hit around each of Points
	Area                  // all that Region selects
	Ray                   // all that is under Region, which is a disc round a pixel's centre
	IDs                   // an image of the whole view's IDs: of objects, unless ByPrimitive
	Channels              // a rectangle of the caller's Arrays
	Outlines              // a picture of the Highlights
	Snap                  // the point that Snapping asks for, near Points[0]
	ImageSpot             // the ID nearest Points[0] in the Source
	ImageArea             // the IDs that Region holds in the Source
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
	// Sets make the filter's Scope, once the stage can be read.
	Sets pick.Sets

	ByPrimitive, Through, Window, Subpixel, Located bool
	// Unsettled leaves the Points to the device, as when the host has already tried to settle them.
	Unsettled bool
	// SceneHeld says that the caller keeps the stage between Read and Done until the query has ended.
	SceneHeld bool
	// Reuse lets IDs, Outlines and a visible Area without Subpixel read a capture of the view, or make one.
	Reuse  bool
	Source EngineImage
	Output
}

// aroundPoints returns the bounds of the pixels that are within the radius of any point.
func (q *Request) aroundPoints() (area image.Rectangle) {
	for _, p := range q.Points {
		area = area.Union(q.Around(p, q.Radius))
	}
	return area
}

// regionPixels returns the bounds of the region's pixels.
func (q *Request) regionPixels() image.Rectangle {
	if q.Region.Empty() {
		return image.Rectangle{}
	}
	return q.Region.Pixels()
}

// appendRegionMask appends a bit for each pixel of regionPixels, which is set if the region has it. A rectangle needs
// no mask, and gets the zero Range.
func (q *Request) appendRegionMask(s *script.Script) script.Range {
	if q.Region.Outline == spatial.Rectangle {
		return script.Range{}
	}
	at := s.Align()
	s.Input = q.Region.AppendMask(s.Input)
	return s.Given(at).AsStorage()
}

// byObject reports whether the answer depends only on which objects are selected.
func (q *Request) byObject() bool {
	return q.Form == Area && !q.ByPrimitive && q.Limit == 0 && (q.Through || q.Target != geom.TargetEdge)
}

// listsEdges reports whether a region's answer may name single edges.
func (q *Request) listsEdges() bool {
	return q.Form == Area && !q.byObject() && stage.DetailOf(q.Goal).Edges
}

// Locator returns the Locator for the request's hits. It shares the request's planes.
func (q *Request) Locator() resolve.Locator {
	return resolve.NewLocator(&q.Aperture, q.Target, q.Naming)
}

func (q *Request) rules() resolve.Rules {
	return resolve.Rules{
		Aperture: &q.Aperture, Filter: &q.Filter, Naming: q.Naming, Rank: q.Rank, Limit: q.Limit, View: q.Lens,
		ByPrimitive: q.ByPrimitive, Through: q.Through, Window: q.Window, Subpixel: q.Subpixel, Located: q.Located,
		HiddenEdges: q.listsEdges() && !q.Through,
		Ray:         q.Form == Ray,
	}
}
