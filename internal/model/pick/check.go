package pick

import (
	"cmp"
	"image"
	"math"
	"reflect"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Limits of a query.
const (
	MaxClipPlanes   = 8
	MaxLassoPoints  = 1 << 14 // or those of a stroke
	MaxBatchPoints  = 1 << 20 // or rays, or nearest points
	MaxConvexPlanes = 1 << 8
)

// Check returns a [*Fault] for the first thing that is wrong with a query, or nil. Its region must be among some
// shapes: InView, InWorld or both.
func Check(q *Query, among Shapes) error {
	if !among.Has(q.Region.Shape) {
		return wrongShape(q.Region.Shape, among)
	}
	if fault := cmp.Or(q.Region.check(), q.checkFilter(), q.checkValues(), q.checkTaken(), q.checkPairs()); fault != nil {
		return fault
	}
	return nil
}

// CheckPlainClicks is [Check] for an At or a Batch that the host must answer alone.
func CheckPlainClicks(q *Query) error {
	const problem = "needs the ID pass, which a World does not have: ask a Renderer"
	switch {
	case q.Radius != 0:
		return faultf("Radius", problem)
	case q.Rank == RankSnap:
		return faultf("RankSnap", problem)
	case q.Target == geom.TargetEdge || q.Target == geom.TargetVertex || q.Target == geom.TargetAny:
		return faultf("a Target with edges or vertices", problem)
	case q.Through || len(q.Snap) > 0:
		return faultf("Through or Snap", "on a point of a view is for a Renderer: a World takes a Ray with Through")
	}
	return Check(q, Pixels)
}

// CheckFilter is [Check] for a filter alone.
func CheckFilter(f *Filter) error {
	if fault := f.checkFilter(); fault != nil {
		return fault
	}
	return nil
}

// CheckLens returns a [*Fault] if the lens is that of the zero View.
func CheckLens(lens *spatial.Lens) error {
	if lens == nil {
		return faultf("the View", "is zero: make one with Camera.View or NewView")
	}
	return nil
}

// CheckSize returns a [*Fault] if a checked region is a Bitmap of another size than its viewport.
func CheckSize(r *Region, width, height int) error {
	if r.Shape != Bitmap {
		return nil
	}
	if size := r.Image.Bounds().Size(); size != image.Pt(width, height) {
		return faultf("Bitmap", "has %dx%d pixels, and must have the viewport's %dx%d", size.X, size.Y, width, height)
	}
	return nil
}

// CheckTyped is [Check] for a query that a person has typed. It also refuses a Rank that would be ignored, which a
// program may leave set while it changes regions.
func CheckTyped(q *Query) error {
	s := shapeCheck{shape: q.Region.Shape}
	s.takes(q.Rank != RankDefault, "Rank", Pixels)
	if s.fault != nil {
		return s.fault
	}
	return Check(q, InView|InWorld)
}

func wrongShape(s Shape, among Shapes) *Fault {
	switch {
	case InWorld.Has(s):
		return faultf(s.String(), "has no place in a view: ask a World")
	case Pixels.Has(s):
		return faultf(s.String(), "needs a view: set the World's View, or ask a Renderer")
	case InView.Has(s):
		return faultf(s.String(), "needs the ID pass, which a World does not have: ask a Renderer")
	}
	return faultf("it", "has no region: start it with one of %v", among.names())
}

// checkTaken lists which shapes take each setting. A setting that is not here goes with every shape.
func (q *Query) checkTaken() *Fault {
	const all = InView | InWorld
	s := shapeCheck{shape: q.Region.Shape}
	s.takes(q.Radius != 0, "Radius", Pixels|Casts)
	s.takes(q.Rank != RankDefault, "Rank", InView)
	s.takes(len(q.Snap) > 0, "Snap", 1<<At)
	s.takes(q.Limit != 0, "Limit", all&^(1<<Batch))
	s.takes(q.Through, "Through", all&^(1<<Batch|Nearests|Paired))
	s.takes(len(q.Region.Ranges) > 0, "Ranges", 1<<Rays)
	s.takes(q.Any, "Any", Casts)
	s.takes(q.Window, "Window", Areas|Volumes)
	s.takes(q.Subpixel, "Subpixel", Areas)
	s.takes(q.MinDistance != 0, "MinDistance", InView|Casts)
	s.takes(q.MaxDistance != 0, "MaxDistance", all&^(Volumes|1<<Pairs))
	s.takes(q.Tolerance != 0, "Tolerance", Paired)
	s.takes(q.ByPrimitive, "ByPrimitive", all&^Paired)
	s.takes(q.ByFeatureID, "ByFeatureID", all&^Paired)
	s.takes(q.Target != geom.TargetDrawn, "Target", all&^Paired)
	return s.fault
}

// A shapeCheck notes a setting that a shape does not take.
type shapeCheck struct {
	shape Shape
	fault *Fault
}

// takes notes a fault if a field is set, and the shape is not among those that take it.
func (s *shapeCheck) takes(set bool, field string, takers Shapes) {
	if set && !takers.Has(s.shape) {
		s.fault = &Fault{subject: field, problem: "does not go with", other: shapeNames[s.shape], takers: takers}
	}
}

// checkPairs lists the settings that rule each other out.
func (q *Query) checkPairs() *Fault {
	switch {
	case q.ByPrimitive && q.ByFeatureID:
		return &Fault{subject: "ByPrimitive", problem: "conflicts with", other: "ByFeatureID"}
	case q.ByGroup && q.ByPrimitive:
		return &Fault{subject: "ByGroup", problem: "conflicts with", other: "ByPrimitive"}
	case q.ByGroup && q.ByFeatureID:
		return &Fault{subject: "ByGroup", problem: "conflicts with", other: "ByFeatureID"}
	case q.Any && q.Through:
		return &Fault{subject: "Any", problem: "asks for one hit, and conflicts with", other: "Through"}
	case len(q.Snap) > 0 && q.Through:
		return &Fault{subject: "Snap", problem: "never takes what is hidden, and conflicts with", other: "Through"}
	}
	return nil
}

func (q *Query) checkValues() *Fault {
	switch {
	case q.Radius < 0 || !spatial.Usable(q.Radius):
		return faultf("Radius", "must be 0 or more, and finite, not %g", q.Radius)
	case q.Tolerance < 0 || !spatial.Usable(q.Tolerance):
		return faultf("Tolerance", "must be 0 or more, and finite, not %g", q.Tolerance)
	case q.Rank > RankSnap:
		return faultf("Rank", "is unknown: %d", q.Rank)
	case q.Limit < 0:
		return faultf("Limit", "is negative: %d", q.Limit)
	case q.MaxDistance < 0 && InWorld.Has(q.Region.Shape):
		return faultf("MaxDistance", "is negative: %g", q.MaxDistance)
	case len(q.Snap) > 0 && !spatial.Usable(q.From[:]...):
		return unusable("From")
	}
	for _, snap := range q.Snap {
		if snap == SnapNone || snap > SnapFace {
			return faultf("Snap", "has %v, which is nothing to snap to", snap)
		}
	}
	return nil
}

func (f *Filter) checkFilter() *Fault {
	switch {
	case f.Target > geom.TargetAny:
		return faultf("Target", "is unknown: %d", f.Target)
	case f.Cull > CullBack:
		return faultf("Cull", "is unknown: %d", f.Cull)
	case math.IsNaN(f.MinDistance):
		return faultf("MinDistance", "is NaN")
	case math.IsNaN(f.MaxDistance):
		return faultf("MaxDistance", "is NaN")
	case f.MinDistance != 0 && f.MaxDistance != 0 && f.MaxDistance < f.MinDistance:
		return &Fault{subject: "MaxDistance", problem: "is less than", other: "MinDistance"}
	}
	if err := geom.CheckCrease(f.Crease); err != nil {
		return faultf("Crease", "%v", err)
	}
	return checkPlanes("Clip", f.Clip, MaxClipPlanes)
}

func (r *Region) check() *Fault {
	name := shapeNames[r.Shape]
	switch {
	case !usable(&r.Point), !usable(&r.Opposite), !usable(&r.Direction), !spatial.Usable(r.Radius):
		return unusable(name)
	case r.Radius < 0 && r.Shape == Pairs:
		return faultf(name, "has a negative distance: %g", r.Radius)
	case r.Radius < 0:
		return faultf(name, "has a negative radius: %g", r.Radius)
	}
	switch r.Shape {
	case Batch:
		return checkPoints(name, r.Points, MaxBatchPoints)
	case Lasso, Stroke:
		return checkPoints(name, r.Points, MaxLassoPoints)
	case Bitmap:
		if img := reflect.ValueOf(r.Image); !img.IsValid() || img.Kind() == reflect.Pointer && img.IsNil() {
			return faultf(name, "has no image")
		}
	case Ray:
		if r.Direction == (mgl64.Vec3{}) {
			return faultf(name, "has a direction of no length")
		}
	case Rays:
		return r.checkRays()
	case NearestEach:
		if len(r.Origins) > MaxBatchPoints {
			return faultf(name, "has %d points, and the limit is %d", len(r.Origins), MaxBatchPoints)
		}
	case Box:
		return checkTransform(r.Transform)
	case Convex:
		if len(r.Planes) == 0 {
			return faultf(name, "is empty, and needs at least one plane")
		}
		return checkPlanes(name, r.Planes, MaxConvexPlanes)
	}
	return nil
}

// usable is spatial.Usable for a vector. Nearly all are so short that one test serves for their three numbers.
func usable(v *mgl64.Vec3) bool {
	return v[0]*v[0]+v[1]*v[1]+v[2]*v[2] <= spatial.MaxCoordinate*spatial.MaxCoordinate || spatial.Usable(v[:]...)
}

func unusable(subject string) *Fault {
	return faultf(subject, "has a number that is NaN or beyond %g", spatial.MaxCoordinate)
}

func checkPoints(subject string, points []mgl64.Vec2, most int) *Fault {
	if len(points) > most {
		return faultf(subject, "has %d points, and the limit is %d", len(points), most)
	}
	for i, p := range points {
		if !spatial.Usable(p[:]...) {
			return faultf(subject, "point %d is NaN or beyond %g", i, spatial.MaxCoordinate)
		}
	}
	return nil
}

func checkPlanes(subject string, planes []mgl64.Vec4, most int) *Fault {
	if len(planes) > most {
		return faultf(subject, "has %d planes, and the limit is %d", len(planes), most)
	}
	for _, plane := range planes {
		if !spatial.Usable(plane[:]...) || plane.Vec3().Len() == 0 {
			return faultf(subject, "has the plane %v, which must be finite and have a normal", plane)
		}
	}
	return nil
}

// checkRays leaves the rays themselves to UsableRay, so that a bad one does not fail the rest.
func (r *Region) checkRays() *Fault {
	switch rays := len(r.Origins); {
	case rays != len(r.Directions):
		return faultf("Rays", "has %d origins and %d directions", rays, len(r.Directions))
	case rays > MaxBatchPoints:
		return faultf("Rays", "has %d rays, and the limit is %d", rays, MaxBatchPoints)
	case len(r.Ranges) > 0 && len(r.Ranges) != rays:
		return faultf("Ranges", "has %d ranges for %d rays", len(r.Ranges), rays)
	}
	return nil
}

// UsablePoint reports whether a point of a batch can have an answer.
func UsablePoint(point *mgl64.Vec3) bool { return usable(point) }

// UsableRay reports whether a ray of a batch can hit anything.
func UsableRay(origin, direction *mgl64.Vec3) bool {
	return usable(origin) && usable(direction) && *direction != mgl64.Vec3{}
}

func checkTransform(matrix *mgl64.Mat4) *Fault {
	if matrix == nil {
		return nil
	}
	transform, err := spatial.AffineOf(matrix)
	if err != nil {
		return faultf("Box", "has a bad transform: %v", err)
	}
	if transform.Singular() {
		return faultf("Box", "has a matrix that flattens space")
	}
	return nil
}
