package renderer

import (
	"errors"
	"fmt"
	"math"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/host/world"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// A World answers rays, volumes and nearest points, and with a View plain clicks too. It works on the host,
// in float64, from any goroutine, and needs no Vulkan. It holds nothing of its own, so write one where it is needed.
type World struct {
	Scene *scene.Scene
	// View, unless zero, places what is [scene.Spec.ScreenSized] or faces the eye. Without one, those stand
	// as their transforms say. It also lets the world take a visible [At] or [Batch] that has no Radius, Snap or
	// RankSnap, and whose Target has no edges or vertices.
	View scene.View
}

// Pick returns the first hit of a query, and whether there is one. A [Ray] or an [At] allocates nothing. If the
// error is [ErrUnseen], the answer still holds for all else in the scene.
func (w World) Pick(q Query) (hit Hit, ok bool, err error) {
	if err := w.check(&q); err != nil {
		return hit, false, err
	}
	if q.Region.Shape == ShapeRay {
		ok, err = w.cast(&q, &hit)
		return hit, ok, err
	}
	if q.Region.Shape == ShapeAt {
		ok, settled, err := hit.click(stage.Of(w.Scene), w.View, &q, unlimitedSteps)
		if settled || err != nil {
			return hit, ok, err
		}
	}
	result, err := w.answer(&q)
	if err != nil {
		return hit, false, err
	}
	hit, ok = result.First()
	return hit, ok, unseenError(result.unseen)
}

// Select returns all the hits of a query. See [Result.Unseen].
func (w World) Select(q Query) (*Result, error) {
	if err := w.check(&q); err != nil {
		return nil, err
	}
	return w.answer(&q)
}

func (w World) check(q *Query) error {
	if w.Scene == nil || w.Scene.Root() == nil {
		return errors.New("the World's Scene is nil, or was not made by scene.New")
	}
	if w.View != (scene.View{}) && pick.Pixels.Has(q.Region.Shape) {
		return pick.CheckPlainClicks(q)
	}
	return pick.Check(q, pick.InWorld)
}

// unlimitedSteps is the budget of a click that has no device to fall back on.
const unlimitedSteps = math.MaxInt

// cast sets the first hit of a checked Ray, and reports whether there is one.
func (w World) cast(q *Query, hit *Hit) (bool, error) {
	st := stage.Of(w.Scene)
	if err := st.Read(); err != nil {
		return false, err
	}
	defer st.Done()
	caster := world.NewCaster(st)
	defer caster.Close()
	caster.Set(q, st, stage.View(w.View).Lens())
	found, unseen := caster.First(q.Region.Point, q.Region.Direction)
	if found != nil {
		item := found.Item()
		hit.set(&item, &resolve.Locator{Lens: resolve.WorldLens, Target: caster.Target, Naming: caster.Naming})
	}
	return found != nil, unseenError(unseen)
}

// answer runs a checked query.
func (w World) answer(q *Query) (*Result, error) {
	if pick.Paired.Has(q.Region.Shape) {
		return w.pairs(q, nil)
	}
	st := stage.Of(w.Scene)
	if err := st.Read(); err != nil {
		return nil, err
	}
	defer st.Done()
	answer := w.ask(q, st)
	return &Result{selection: answer.Selection, unseen: answer.Unseen, stats: Stats{OnHost: true}}, nil
}

func (w World) ask(q *Query, st *stage.Stage) world.Answer {
	lens := stage.View(w.View).Lens()
	if !pick.Pixels.Has(q.Region.Shape) {
		return world.Ask(q, st, lens)
	}
	look := sight.NewLook(q, st, lens, unlimitedSteps)
	defer look.Close()
	return world.NewAnswer(look.Answer())
}

func unseenError(objects []stage.Ref) error {
	if len(objects) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", scene.Path(objects[0]), ErrUnseen)
}
