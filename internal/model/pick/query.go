package pick

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
)

// A Query is a region, and what to find there. The zero value of each setting asks for what a user sees.
type Query struct {
	Region Region
	Filter

	// Radius widens At and Batch to the pixels within this many window units. A ray hits the lines and
	// points within this many units of the world.
	Radius float64
	// Rank orders the hits of At and Batch.
	Rank Rank
	// Snap lists the sorts of point that At snaps to, in order of preference. The first sort with a visible point
	// within Radius wins, and of its points the nearest to the cursor, and then to the eye. Snapping ignores Target
	// and Rank, and takes a Crease of zero as scene.DefaultCrease.
	Snap []Snap
	// From is the point in the world from which SnapPerpendicular is dropped.
	From mgl64.Vec3
	// FeatureLabel chooses the scene.FeatureIDSet that hits report. Empty takes the node's first set, or else the
	// part's first.
	FeatureLabel string
	// Tolerance is how far the surfaces of a pair may pass each other, and still only touch. Zero is the rounding of
	// their coordinates.
	Tolerance float64
	// Limit, unless zero, keeps only this many hits, the nearest.
	Limit int

	// ByPrimitive gives a hit for each element instead of one for each object.
	ByPrimitive bool
	// ByFeatureID gives a hit for each feature ID of each object. Geometry without an ID gives no hit, but still
	// hides what is behind it.
	ByFeatureID bool
	// ByGroup gives a hit for each nearest group at or above an object: see scene.Spec.Identity. An object in no group
	// stands for itself. With Window, all of a group must be inside.
	ByGroup bool
	// Through finds hidden things too, by their exact geometry. With At or a ray it gives all hits.
	Through bool
	// Any lets a ray return any hit, which need not be the nearest. That is quicker.
	Any bool
	// Window keeps only what lies wholly inside an area or a volume. An area is a Rect, Circle, Lasso, Stroke or Bitmap.
	Window bool
	// Subpixel makes a visible area keep what owns no pixel but is not hidden.
	Subpixel bool
	// Locate gives the hits of a visible area their positions, which other hits always have.
	// In a volume it puts each hit at its point nearest the centre, and the nearest first.
	Locate bool
	// Reuse caches IDs between queries. A visible At that needs the GPU, as with a Radius, keeps its answer for that
	// pixel. A visible area without Subpixel keeps the IDs of the whole view on the device, so that later regions draw
	// nothing. Any change to the scene, the view or the settings that decide what is there drops the cache, so the
	// answer is the same. Set it for hovering, and while a region is dragged.
	Reuse bool
}

// PassOptions returns the options under which an ID pass or an outline sees the same scene as the query.
func (q Query) PassOptions() Filter { return q.Filter }

// String lists the fields that are set, for a log. It cuts long lists short.
func (q Query) String() string { return strings.Join(appendSetFields(nil, reflect.ValueOf(q)), " ") }

func appendSetFields(to []string, fields reflect.Value) []string {
	const longest = 12
	for field, value := range fields.Fields() {
		switch {
		case value.Kind() == reflect.Struct:
			to = appendSetFields(to, value)
		case value.Kind() == reflect.Slice && value.Len() > longest:
			to = append(to, fmt.Sprintf("%s=%v...", field.Name, value.Slice(0, longest)))
		case field.Type == reflect.TypeFor[Set]() && !value.IsZero():
			if set, _ := value.Interface().(Set); given(set) {
				to = append(to, fmt.Sprintf("%s=(%d items)", field.Name, set.Len()))
			}
		case value.Kind() == reflect.Interface && !value.IsNil():
			to = append(to, fmt.Sprintf("%s=%T", field.Name, value.Interface()))
		case !value.IsZero():
			to = append(to, fmt.Sprintf("%s=%v", field.Name, value))
		}
	}
	return to
}

// Unlimited is a Limit that drops no hit. Like any Limit, it locates each hit at its nearest point.
const Unlimited = math.MaxInt32

// ObjectLimit returns how many hits of objects or elements a query needs, or 0 for all in no order. The Limit of a
// query ByGroup counts groups, which may have any number of objects.
func ObjectLimit(q *Query) int {
	if q.ByGroup && q.Limit > 0 {
		return Unlimited
	}
	return q.Limit
}

// DefaultCrease is the crease angle of a snap that sets none, in degrees.
const DefaultCrease = 30

// GoalOf returns what decides which primitives an object has for a query.
func GoalOf(q *Query) geom.Goal {
	if len(q.Snap) > 0 {
		return geom.Goal{Target: geom.TargetAny, Crease: cmp.Or(q.Crease, DefaultCrease)}
	}
	wireframe := q.Target == geom.TargetDrawn && q.Rank == RankSnap && Pixels.Has(q.Region.Shape) && !q.Through
	return geom.Goal{Target: q.Target, Crease: q.Crease, Wireframe: wireframe}.Drawing()
}

// A Rank says which of the hits near a point is best.
type Rank uint8

// The ranks. Package renderer explains them.
const (
	RankDefault Rank = iota
	RankCursor
	RankDepth
	RankSnap
)

// A Snap is a sort of point to snap to.
type Snap uint8

// The snaps. Package renderer explains them.
const (
	SnapNone Snap = iota
	SnapCorner
	SnapMidpoint
	SnapCentre
	SnapIntersection
	SnapPerpendicular
	SnapEdge
	SnapFace
)

var snapNames = [...]string{"none", "corner", "midpoint", "centre", "intersection", "perpendicular", "edge", "face"}

// String returns the snap in lower case, such as "corner".
func (s Snap) String() string {
	if int(s) < len(snapNames) {
		return snapNames[s]
	}
	return fmt.Sprintf("Snap(%d)", uint8(s))
}
