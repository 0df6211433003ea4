package renderer

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/scene"
)

// Limits of a query.
const (
	MaxClipPlanes   = plan.MaxClipPlanes
	MaxLassoPoints  = 1 << 14
	MaxBatchPoints  = 1 << 20 // or rays
	MaxConvexPlanes = 1 << 8
)

// A Rank says which of the hits near a point is best.
type Rank uint8

// The ranks.
const (
	RankDefault Rank = iota // RankCursor, or RankDepth in a through query
	RankCursor              // nearest the point, then nearest the eye
	RankDepth               // nearest the eye, then nearest the point
	RankSnap                // vertices, then edges, then faces, each by RankCursor
)

// A Cull says which faces are not there when seen from behind.
type Cull uint8

// The culling modes.
const (
	CullMaterial Cull = iota // those whose material is one-sided
	CullNone
	CullBack // all
)

// A Query is a region of the window, and what to find there. Start one with [At], [Batch],
// [Rect], [Circle] or [Lasso], and then set fields. The zero value of each asks for what a
// user sees. docs/selection.md defines every answer.
//
// A query for a [World] starts with [Ray], [Rays], [Box], [OrientedBox], [Sphere], [Convex] or [Nearest].
// docs/world.md defines those.
//
// Coordinates are the window's: see [scene.View]. Slices are not kept past the call that
// takes the query.
type Query struct {
	// Radius widens At and Batch to the pixels within this many window units. A ray hits the lines and
	// points within this many units of the world.
	Radius float64
	// Rank orders the hits of At and Batch.
	Rank Rank
	// Target says which kinds of element to find.
	Target scene.Target
	// Crease, unless zero, is an angle in degrees. Triangles that meet at less than it merge into one face, and the
	// query finds whole faces, edges and corners: see [scene.Feature]. TargetDrawn and TargetCell ignore it.
	Crease float64
	// Snap lists the sorts of point that At snaps to, in order of preference. The first sort with a visible point
	// within Radius wins, and of its points the nearest to the cursor, and then to the eye. Snapping ignores Target
	// and Rank, and takes a Crease of zero as [scene.DefaultCrease].
	Snap []Snap
	// From is the point in the world from which SnapPerpendicular is dropped.
	From mgl64.Vec3
	// ByPrimitive gives a hit for each element instead of one for each object.
	ByPrimitive bool
	// ByFeatureID gives a hit for each feature ID of each object. Geometry without an ID gives no hit, but still
	// hides what is behind it.
	ByFeatureID bool
	// FeatureLabel chooses the [scene.FeatureIDSet] that hits report. Empty takes the node's first set, or else the
	// part's first.
	FeatureLabel string

	// Through finds hidden things too, by their exact geometry. With At or a ray it gives all hits.
	Through bool
	// Any lets a ray return any hit, which need not be the nearest. That is quicker.
	Any bool
	// Window keeps only what lies wholly inside a Rect, Circle, Lasso or volume.
	Window bool
	// Subpixel makes a visible Rect, Circle or Lasso keep what owns no pixel but is not hidden.
	Subpixel bool
	// Locate gives the hits of a visible Rect, Circle or Lasso their positions, which other hits always have.
	// In a volume it puts each hit at its point nearest the centre, and the nearest first.
	Locate bool
	// Limit, unless zero, keeps only this many hits, the nearest.
	Limit int

	Cull Cull
	// Clip lists section planes (a, b, c, d) in the world. What has ax+by+cz+d >= 0 stays.
	Clip []mgl64.Vec4
	// Caps closes the solids that Clip cuts, and lets the outline of every cut be picked as edges and vertices.
	Caps bool
	// SkipTranslucent sees through translucent parts.
	SkipTranslucent bool
	// Mask must share a bit with an object's for it to be picked. Zero has every bit.
	Mask uint64
	// MinDistance and MaxDistance bound [Hit.Distance]. Zero sets no bound.
	MinDistance, MaxDistance float64

	// Reuse caches IDs between queries. A visible At keeps the IDs round its pixel, and answers from them without the
	// GPU when it can. A visible Rect, Circle or Lasso without Subpixel keeps the IDs of the whole view on the
	// device, so that later regions draw nothing. Any change to the scene, the view or the settings that decide what
	// is there drops the cache, so the answer is the same. Set it for hovering, and while a region is dragged.
	Reuse bool

	shape   shape
	numbers [6]float64
	points  []mgl64.Vec2
	lists   *lists // nil unless it is Rays, OrientedBox or Convex
}

type shape uint8

const (
	noShape shape = iota
	atShape
	batchShape
	rectShape
	circleShape
	lassoShape
	rayShape
	raysShape
	nearestShape
	boxShape
	orientedBoxShape
	sphereShape
	convexShape
)

var shapeNames = [...]string{"", "At", "Batch", "Rect", "Circle", "Lasso", "Ray", "Rays", "Nearest", "Box", "OrientedBox", "Sphere", "Convex"}

// At asks what is at the pixel that holds a point.
func At(x, y float64) Query { return Query{shape: atShape, numbers: [6]float64{x, y}} }

// Batch asks what is at each of many points, in one submit. See [Hit.Point].
func Batch(points []mgl64.Vec2) Query { return Query{shape: batchShape, points: points} }

// Rect asks what is in a half-open rectangle, given two opposite corners.
func Rect(x0, y0, x1, y1 float64) Query {
	return Query{shape: rectShape, numbers: [6]float64{x0, y0, x1, y1}}
}

// Circle asks what is within a radius of a point.
func Circle(x, y, radius float64) Query {
	return Query{shape: circleShape, numbers: [6]float64{x, y, radius}}
}

// Lasso asks what is inside a closed outline, by the even-odd rule.
func Lasso(points []mgl64.Vec2) Query { return Query{shape: lassoShape, points: points} }
