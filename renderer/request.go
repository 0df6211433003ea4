package renderer

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/aperture"
	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/plan"
	"github.com/vkpick/vkpick/internal/reduce"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/internal/stage"
	"github.com/vkpick/vkpick/scene"
)

func (q *Query) pointed() bool { return q.shape == atShape || q.shape == batchShape }

// check names the first field that is wrong.
func (q *Query) check(v scene.View) error {
	err := cmp.Or(q.checkRegion(), q.checkModes(), q.checkFilters())
	if stage.View(v).Lens() == nil {
		err = errors.New("the View is zero: make one with Camera.View or NewView")
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalidQuery, err)
	}
	return nil
}

func (q *Query) checkRegion() error {
	name := [...]string{"", "At", "Batch", "Rect", "Circle", "Lasso"}[q.shape]
	switch {
	case q.shape == noShape:
		return errors.New("it has no region: start it with At, Batch, Rect, Circle or Lasso")
	case !spatial.Usable(q.numbers[:]...):
		return fmt.Errorf("%s has a coordinate or radius that is NaN or beyond %g", name, spatial.MaxCoordinate)
	case q.shape == circleShape && q.numbers[2] < 0:
		return fmt.Errorf("the Circle's radius is negative: %g", q.numbers[2])
	case q.Radius < 0 || !spatial.Usable(q.Radius):
		return fmt.Errorf("its Radius is %g, and must be finite and not negative", q.Radius)
	case q.shape == lassoShape && len(q.points) > MaxLassoPoints:
		return fmt.Errorf("the Lasso has %d points, and may have %d", len(q.points), MaxLassoPoints)
	case len(q.points) > MaxBatchPoints:
		return fmt.Errorf("the Batch has %d points, and may have %d", len(q.points), MaxBatchPoints)
	}
	for i, p := range q.points {
		if !spatial.Usable(p[0], p[1]) {
			return fmt.Errorf("%s point %d is NaN or beyond %g", name, i, spatial.MaxCoordinate)
		}
	}
	return nil
}

func (q *Query) checkModes() error {
	switch {
	case q.Rank > RankSnap:
		return fmt.Errorf("unknown Rank %d", q.Rank)
	case q.Target > scene.TargetAny:
		return fmt.Errorf("unknown Target %d", q.Target)
	case q.Limit < 0:
		return fmt.Errorf("its Limit is negative: %d", q.Limit)
	case q.Radius > 0 && !q.pointed():
		return errors.New("only At and Batch take a Radius")
	case q.Window && q.pointed():
		return errors.New("only Rect, Circle and Lasso take Window")
	case q.Subpixel && q.pointed():
		return errors.New("only Rect, Circle and Lasso take Subpixel")
	case q.shape == batchShape && q.Through:
		return errors.New("a Batch cannot be Through: ask for each point with At")
	case q.shape == batchShape && q.Limit > 0:
		return errors.New("a Batch has one hit for each point, and takes no Limit")
	}
	return nil
}

func (q *Query) checkFilters() error {
	switch {
	case q.Cull > CullBack:
		return fmt.Errorf("unknown Cull %d", q.Cull)
	case len(q.Clip) > MaxClipPlanes:
		return fmt.Errorf("its Clip has %d planes, and may have %d", len(q.Clip), MaxClipPlanes)
	case math.IsNaN(q.MinDistance):
		return errors.New("its MinDistance is NaN")
	case math.IsNaN(q.MaxDistance):
		return errors.New("its MaxDistance is NaN")
	case q.MaxDistance != 0 && q.MinDistance != 0 && q.MinDistance > q.MaxDistance:
		return fmt.Errorf("its MinDistance, %g, is beyond its MaxDistance, %g", q.MinDistance, q.MaxDistance)
	}
	for i, plane := range q.Clip {
		if !spatial.Usable(plane[:]...) || plane.Vec3().Len() == 0 {
			return fmt.Errorf("its Clip plane %d is %v, and must be finite and have a normal", i, plane)
		}
	}
	return nil
}

// pixelAt returns the pixel that holds a point of the window. All beyond the viewport are alike.
func pixelAt(lens *spatial.Lens, x, y float64) image.Point {
	p := lens.FromWindow(x, y)
	if !(p.X >= 0 && p.Y >= 0 && p.X < float64(lens.Width) && p.Y < float64(lens.Height)) {
		return outside
	}
	return image.Pt(int(p.X), int(p.Y))
}

var outside = image.Pt(-1, -1)

// translate writes a checked query into a request, whose memory it reuses.
func (q *Query) translate(to *plan.Request, lens *spatial.Lens, precision aperture.Precision) {
	ends := lens.Ends()
	*to = plan.Request{
		Aperture: aperture.Aperture{
			Lens: lens, Planes: append(to.Planes[:0], ends[:]...), Region: to.Region, Precision: precision,
			Near: cmp.Or(q.MinDistance, math.Inf(-1)), Far: cmp.Or(q.MaxDistance, math.Inf(1)),
		},
		Filter: cull.Filter{
			Target: geom.Target(q.Target), Mask: cmp.Or(q.Mask, math.MaxUint64),
			CullAll: q.Cull == CullBack, CullNone: q.Cull == CullNone, SkipTranslucent: q.SkipTranslucent,
		},
		Form: plan.Area, Points: to.Points[:0], Radius: min(q.Radius*lens.Scale, 2*scene.MaxViewportSize), Rank: q.rank(), Limit: q.Limit,
		ByPrimitive: q.ByPrimitive, Through: q.Through, Window: q.Window, Subpixel: q.Subpixel && !q.Through,
	}
	for _, plane := range q.Clip {
		to.Planes = append(to.Planes, spatial.RowOf(plane).Times(1/plane.Vec3().Len()).After(&lens.ToWorld))
	}
	q.translateRegion(to, lens)
}

func (q *Query) rank() reduce.Rank {
	switch {
	case !q.pointed() || q.Rank == RankDepth || q.Rank == RankDefault && q.Through:
		return reduce.ByDepth
	case q.Rank == RankSnap:
		return reduce.BySnap
	}
	return reduce.ByCursor
}

func (q *Query) translateRegion(to *plan.Request, lens *spatial.Lens) {
	first, viewport := lens.FromWindow(q.numbers[0], q.numbers[1]), lens.Viewport()
	to.Region.SetRect(spatial.Point{}, spatial.Point{}, viewport)
	switch q.shape {
	case atShape:
		if pixel := pixelAt(lens, q.numbers[0], q.numbers[1]); !q.Through {
			to.Form, to.Points = plan.Spots, append(to.Points, pixel)
		} else if pixel != outside {
			to.Form, to.Loose = plan.Ray, true
			to.Region.SetDisc(spatial.Point{X: float64(pixel.X) + 0.5, Y: float64(pixel.Y) + 0.5}, to.Radius, viewport)
		}
	case batchShape:
		to.Form = plan.Spots
		for _, p := range q.points {
			to.Points = append(to.Points, pixelAt(lens, p[0], p[1]))
		}
	case rectShape:
		to.Region.SetRect(first, lens.FromWindow(q.numbers[2], q.numbers[3]), viewport)
	case circleShape:
		to.Region.SetDisc(first, q.numbers[2]*lens.Scale, viewport)
	case lassoShape:
		points := make([]spatial.Point, len(q.points))
		for i, p := range q.points {
			points[i] = lens.FromWindow(p[0], p[1])
		}
		to.Region.SetLasso(points, viewport)
	}
}
