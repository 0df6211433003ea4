package renderer

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/world"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// A World answers the queries that have no pixel: rays, volumes and nearest points. It works on the host,
// in float64, from any goroutine, and needs no Vulkan. It holds nothing of its own, so write one where it is needed.
type World struct {
	Scene *scene.Scene
	// View, unless zero, places what is [scene.Spec.ScreenSized] or faces the eye. Without one, those stand
	// as their transforms say.
	View scene.View
}

// Pick returns the first hit of a query, and whether there is one. A [Ray] allocates nothing. If the
// error is [ErrUnseen], the answer still holds for all else in the scene.
func (w World) Pick(q Query) (hit Hit, ok bool, err error) {
	if q.shape != rayShape {
		result, err := w.Select(q)
		if err != nil {
			return hit, false, err
		}
		hit, ok = result.First()
		return hit, ok, unseenError(result.unseen)
	}
	st, err := w.read(&q)
	if err != nil {
		return hit, false, err
	}
	caster := world.NewCaster(st)
	w.translate(&q, st, &caster.Query)
	found, unseen := caster.First(q.vectors())
	if found != nil {
		item := found.Item()
		hit.set(&item, &resolve.Locator{Lens: resolve.WorldLens, Target: caster.Target, Naming: caster.Naming})
	}
	caster.Close()
	st.Done()
	return hit, found != nil, unseenError(unseen)
}

// Select returns all the hits of a query. See [Result.Unseen].
func (w World) Select(q Query) (*Result, error) {
	if err := w.check(&q); err != nil {
		return nil, err
	}
	return w.answer(&q)
}

// read checks a query, and starts to read the stage.
func (w World) read(q *Query) (*stage.Stage, error) {
	if err := w.check(q); err != nil {
		return nil, err
	}
	st := stage.Of(w.Scene)
	return st, st.Read()
}

// answer runs a checked query.
func (w World) answer(q *Query) (*Result, error) {
	st := stage.Of(w.Scene)
	if err := st.Read(); err != nil {
		return nil, err
	}
	defer st.Done()
	var ask world.Query
	var answer world.Answer
	w.translate(q, st, &ask)
	switch a, b := q.vectors(); q.shape {
	case rayShape:
		answer = world.Cast(st, &ask, []mgl64.Vec3{a}, []mgl64.Vec3{b})
	case raysShape:
		answer = world.Cast(st, &ask, q.lists.origins, q.lists.directions)
	case nearestShape:
		answer = world.Nearest(st, &ask, a)
	default:
		answer = world.Select(st, &ask, q.volume())
	}
	return &Result{selection: answer.Selection, unseen: answer.Unseen}, nil
}

func (w World) translate(q *Query, st *stage.Stage, to *world.Query) {
	settings := q.settings(resolve.WorldLens)
	to.Filter, to.Lens = settings.Filter(), stage.View(w.View).Lens()
	if to.Clip.Set(q.Clip); q.Caps {
		to.Section = st.Section(&to.Clip)
	}
	to.Near, to.Far, to.Radius, to.Limit = max(q.MinDistance, 0), cmp.Or(q.MaxDistance, math.Inf(1)), q.Radius, q.Limit
	to.Any, to.Through, to.ByPrimitive, to.Window = q.Any, q.Through, q.listsPrimitives(), q.Window
	to.Naming = q.naming()
	// A hit's position is then that of its nearest primitive, so all of those are ranked.
	if q.Locate && q.isVolume() {
		to.Limit = cmp.Or(q.Limit, unlimited)
	}
}

// check names the first field that is wrong.
func (w World) check(q *Query) error {
	if w.Scene == nil || w.Scene.Root() == nil {
		return errors.New("the World's Scene is nil, or was not made by scene.New")
	}
	settings := q.settings(resolve.WorldLens)
	if err := cmp.Or(q.checkShape(), settings.Check(), q.checkWorldModes(), q.checkGranularity()); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalidQuery, err)
	}
	return nil
}

func (q *Query) checkWorldModes() error {
	switch {
	case q.Limit < 0:
		return fmt.Errorf("its Limit is negative: %d", q.Limit)
	case q.MaxDistance < 0:
		return fmt.Errorf("its MaxDistance is negative: %g", q.MaxDistance)
	case q.Radius < 0 || !spatial.Usable(q.Radius):
		return fmt.Errorf("its Radius is %g, and must be finite and not negative", q.Radius)
	case q.Rank != RankDefault || q.snaps() || q.Subpixel:
		return errors.New("only a query with a view takes Rank, Snap or Subpixel")
	case !q.isRay() && (q.Radius != 0 || q.Any || q.MinDistance != 0):
		return fmt.Errorf("%s takes no Radius, Any or MinDistance, as a ray does", shapeNames[q.shape])
	case q.isVolume() && q.MaxDistance != 0:
		return fmt.Errorf("%s takes no MaxDistance: make the volume smaller", shapeNames[q.shape])
	case !q.isVolume() && q.Window:
		return fmt.Errorf("%s takes no Window, as a volume does", shapeNames[q.shape])
	case q.Through && q.Any:
		return errors.New("it cannot be Through, which asks for all hits, and Any")
	case q.Through && q.shape == nearestShape:
		return errors.New("it cannot be Through and Nearest: for the nearest few, give a Sphere a Limit")
	}
	return nil
}

func unseenError(objects []stage.Ref) error {
	if len(objects) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", scene.Path(objects[0]), ErrUnseen)
}
