package renderer

import (
	"cmp"
	"context"
	"errors"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// Pick returns the first hit of a query, and whether there is one. It blocks. A visible [At] without
// Snap allocates nothing, once the renderer has warmed up.
func (r *Renderer) Pick(v scene.View, q Query) (hit Hit, ok bool, err error) {
	if q.Region.Shape != ShapeAt || q.Through || len(q.Snap) > 0 {
		return r.PickContext(context.Background(), v, q)
	}
	if tile, pixel := r.hover.recall(v, &q); tile != nil {
		ok = tile.hit(&hit, pixel)
	} else if fill := r.hover.widen(v, &q); fill != nil {
		err = r.run(v, &fill.batch, func(j *runner.Job) { hit, ok = fill.keep(j).First() })
	} else {
		err = r.run(v, &q, func(j *runner.Job) { ok = hit.setFirst(j) })
	}
	return hit, ok, err
}

// Select returns all the hits of a query. It blocks.
func (r *Renderer) Select(v scene.View, q Query) (result *Result, err error) {
	if tile, pixel := r.hover.recall(v, &q); tile != nil {
		result = tile.result(pixel, Stats{Reused: true})
	} else if fill := r.hover.widen(v, &q); fill != nil {
		err = r.run(v, &fill.batch, func(j *runner.Job) { result = fill.keep(j) })
	} else {
		err = r.run(v, &q, func(j *runner.Job) { result = resultOf(j) })
	}
	return result, err
}

// Submit starts a query and returns without waiting for the device. Any number may be in flight. Only
// one that does not fit what is left of [Options.MaxDeviceMemory] is answered before Submit returns.
func (r *Renderer) Submit(v scene.View, q Query) (*Pending, error) {
	return r.start(context.Background(), v, &q, nil)
}

// SelectContext is [Renderer.Select], but cancels the query and returns ctx's error as soon as that ends.
// An index that the query is building is finished in the background, and kept for the next.
func (r *Renderer) SelectContext(ctx context.Context, v scene.View, q Query) (*Result, error) {
	if ctx.Done() == nil {
		return r.Select(v, q)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p, err := r.start(ctx, v, &q, nil)
	if err != nil {
		return nil, err
	}
	defer p.Cancel()
	return p.Wait(ctx)
}

// PickContext is [Renderer.Pick] with a context, as for [Renderer.SelectContext].
func (r *Renderer) PickContext(ctx context.Context, v scene.View, q Query) (hit Hit, ok bool, err error) {
	result, err := r.SelectContext(ctx, v, q)
	hit, ok = result.First()
	return hit, ok, err
}

// start is Submit, or Frame.Record if there is a frame.
func (r *Renderer) start(ctx context.Context, v scene.View, q *Query, frame *runner.Frame) (*Pending, error) {
	if tile, pixel := r.hover.recall(v, q); tile != nil {
		p := &Pending{task: r.runner.NewTask(frame), result: tile.result(pixel, Stats{Reused: true})}
		p.task.End(nil)
		return p, nil
	}
	if fill := r.hover.widen(v, q); fill != nil {
		return r.launch(ctx, v, &fill.batch, frame, fill.keep)
	}
	return r.launch(ctx, v, q, frame, resultOf)
}

// run sends a query through the pipeline and waits. It then calls read, which must not keep the job.
func (r *Renderer) run(v scene.View, q *Query, read func(*runner.Job)) error {
	if err := check(v, q); err != nil {
		return errors.Join(err, r.runner.Err())
	}
	return r.runner.Run(r.ask(v, q), read)
}

// launch sends a query through the pipeline without waiting. When it is answered, read makes its result.
func (r *Renderer) launch(
	ctx context.Context, v scene.View, q *Query, frame *runner.Frame, read func(*runner.Job) *Result,
) (*Pending, error) {
	if err := check(v, q); err != nil {
		return nil, errors.Join(err, r.runner.Err())
	}
	p := &Pending{task: r.runner.NewTask(frame)}
	p.task.Answered = func(j *runner.Job) { p.result = read(j) }
	if err := p.task.Start(ctx, r.ask(v, q)); err != nil {
		return nil, err
	}
	return p, nil
}

// ask returns what writes a checked query as a request.
func (r *Renderer) ask(v scene.View, q *Query) runner.Ask {
	return func(to *plan.Request) { to.Start(q, stage.View(v).Lens(), r.runner.Precision()) }
}

func check(v scene.View, q *Query) error {
	lens := stage.View(v).Lens()
	if err := cmp.Or(pick.CheckLens(lens), pick.Check(q, pick.InView)); err != nil {
		return err
	}
	return pick.CheckSize(&q.Region, lens.Width, lens.Height)
}
