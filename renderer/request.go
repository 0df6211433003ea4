package renderer

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/scene"
)

func (q *Query) pointed() bool { return q.shape == atShape || q.shape == batchShape }

func (q *Query) goal() geom.Goal {
	if q.snaps() {
		return geom.Goal{Target: geom.TargetAny, Crease: cmp.Or(q.Crease, scene.DefaultCrease)}
	}
	wireframe := q.Target == scene.TargetDrawn && q.Rank == RankSnap && q.pointed() && !q.Through
	return geom.Goal{Target: geom.Target(q.Target), Crease: q.Crease, Wireframe: wireframe}
}

func (q *Query) naming() resolve.Naming {
	return resolve.Naming{Label: q.FeatureLabel, ByID: q.ByFeatureID}
}

// listsPrimitives reports whether the answer needs more than one primitive of an object.
func (q *Query) listsPrimitives() bool { return q.ByPrimitive || q.ByFeatureID }

func (q *Query) checkGranularity() error {
	if q.ByPrimitive && q.ByFeatureID {
		return errors.New("it cannot be both ByPrimitive and ByFeatureID")
	}
	return nil
}

func (q *Query) settings(lens *spatial.Lens) plan.Settings {
	return plan.Settings{
		Lens: lens, Goal: q.goal(), Caps: q.Caps, Cull: uint8(q.Cull), Clip: q.Clip, SkipTranslucent: q.SkipTranslucent,
		Mask: q.Mask, MinDistance: q.MinDistance, MaxDistance: q.MaxDistance,
	}
}

// check names the first field that is wrong.
func (q *Query) check(v scene.View) error {
	settings := q.settings(stage.View(v).Lens())
	if err := cmp.Or(settings.Check(), q.checkRegion(), q.checkModes(), q.checkGranularity(), q.checkSnap()); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalidQuery, err)
	}
	return nil
}

func (q *Query) checkRegion() error {
	name := shapeNames[q.shape]
	switch {
	case q.shape == noShape:
		return errors.New("it has no region: start it with At, Batch, Rect, Circle or Lasso")
	case q.inWorld():
		return fmt.Errorf("%s has no place in a view: ask a World", name)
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
	case q.Limit < 0:
		return fmt.Errorf("its Limit is negative: %d", q.Limit)
	case q.Any:
		return errors.New("only Ray and Rays take Any")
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

// pixelAt returns the pixel that holds a point of the window. All beyond the viewport are alike.
func pixelAt(lens *spatial.Lens, x, y float64) image.Point {
	p := lens.FromWindow(x, y)
	if !(p.X >= 0 && p.Y >= 0 && p.X < float64(lens.Width) && p.Y < float64(lens.Height)) {
		return outside
	}
	return image.Pt(int(p.X), int(p.Y))
}

var outside = image.Pt(-1, -1)

// A question is a checked query, ready to be written as a request.
type question struct {
	Query
	view      scene.View
	precision aperture.Precision
}

func (r *Renderer) question(v scene.View, q *Query) (question, error) {
	if err := q.check(v); err != nil {
		return question{}, errors.Join(err, r.runner.Err())
	}
	return question{*q, v, r.runner.Precision()}, nil
}

// write is a runner.Ask.
func (q *question) write(to *plan.Request) {
	settings := q.settings(stage.View(q.view).Lens())
	to.Start(&settings, q.precision)
	to.Radius, to.Rank, to.Limit = min(q.Radius*to.Lens.Scale, 2*scene.MaxViewportSize), q.rank(), q.Limit
	to.ByPrimitive, to.Through, to.Window, to.Subpixel = q.listsPrimitives(), q.Through, q.Window, q.Subpixel && !q.Through
	to.Naming = q.naming()
	to.Reuse = q.Reuse && !q.pointed() && !q.Through && !q.Subpixel
	// An object's position is that of its nearest element, so all of those are ranked.
	if to.Located = q.Locate && !q.pointed() && !q.Through; to.Located && !q.ByPrimitive {
		to.Limit = cmp.Or(q.Limit, unlimited)
	}
	q.translateRegion(to, to.Lens)
	if q.snaps() {
		to.Form = plan.Snap
		q.writeSnap(&to.Snapping, to.Lens)
	}
}

func (q *Query) rank() geom.Rank {
	switch {
	case !q.pointed() || q.Rank == RankDepth || q.Rank == RankDefault && q.Through:
		return geom.ByDepth
	case q.Rank == RankSnap:
		return geom.BySnap
	}
	return geom.ByCursor
}

func (q *Query) translateRegion(to *plan.Request, lens *spatial.Lens) {
	first, viewport := lens.FromWindow(q.numbers[0], q.numbers[1]), lens.Viewport()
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
