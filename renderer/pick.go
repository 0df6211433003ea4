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
	if !clicks(&q) {
		return r.PickContext(context.Background(), v, q)
	}
	if err := r.check(v, &q); err != nil {
		return hit, false, err
	}
	if kept := r.hover.recall(v, &q); kept != nil {
		ok = hit.setIf(kept.selection.First(), &kept.selection.Locator)
		return hit, ok, nil
	}
	tries, settled := r.settlesAtOnce(v, &q), false
	if tries {
		ok, settled, err = hit.click(r.stage, v, &q, r.gpu.Tuning.HostSteps)
	}
	if !settled && err == nil {
		ok, err = r.pickByPlan(&hit, v, &q, tries)
	}
	return hit, ok, err
}

// settlesAtOnce reports whether to try a click on the host, without the cost of a plan. The plan would try the same.
func (r *Renderer) settlesAtOnce(v scene.View, q *Query) bool {
	byCursor := q.Radius*stage.View(v).Lens().Scale < 1 || q.Rank == RankDefault || q.Rank == RankCursor
	return byCursor && r.gpu.Tuning.HostRays > 0 && r.runner.Tidy()
}

// pickByPlan is Pick through the pipeline. unsettled says that the host has already tried.
func (r *Renderer) pickByPlan(hit *Hit, v scene.View, q *Query, unsettled bool) (ok bool, err error) {
	ask := func(to *plan.Request) {
		r.ask(v, q)(to)
		to.Unsettled = unsettled
	}
	read := r.hover.reader(v, q)
	err = r.runner.Run(ask, func(j *runner.Job) {
		if q.Reuse || j.Settled() {
			hits := read(j).selection
			ok = hit.setIf(hits.First(), &hits.Locator)
		} else {
			ok = hit.setFirst(j)
		}
	})
	return ok, err
}

// Select returns all the hits of a query. It blocks.
func (r *Renderer) Select(v scene.View, q Query) (result *Result, err error) {
	if pick.Paired.Has(q.Region.Shape) {
		return r.selectPairs(context.Background(), v, &q)
	}
	if err := r.check(v, &q); err != nil {
		return nil, err
	}
	if kept := r.hover.recall(v, &q); kept != nil {
		return kept, nil
	}
	read := r.hover.reader(v, &q)
	err = r.runner.Run(r.ask(v, &q), func(j *runner.Job) { result = read(j) })
	return result, err
}

// Submit starts a query and returns without waiting for the device. Any number may be in flight. One that the host
// settles, such as a plain click, is answered before Submit returns. So is one that does not fit what is left of
// [Options.MaxDeviceMemory].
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
	if err != nil {
		return hit, false, err
	}
	hit, ok = result.First()
	return hit, ok, unseenError(result.unseen)
}

// start is Submit, or Frame.Record if there is a frame.
func (r *Renderer) start(ctx context.Context, v scene.View, q *Query, frame *runner.Frame) (*Pending, error) {
	if pick.Paired.Has(q.Region.Shape) {
		return r.startPairs(ctx, v, q, frame)
	}
	if err := r.check(v, q); err != nil {
		return nil, err
	}
	p := &Pending{task: r.runner.NewTask(frame), result: r.hover.recall(v, q)}
	if p.result != nil {
		p.task.End(nil)
		return p, nil
	}
	read := r.hover.reader(v, q)
	p.task.Answered = func(j *runner.Job) { p.result = read(j) }
	if err := p.task.Start(ctx, r.ask(v, q)); err != nil {
		return nil, err
	}
	return p, nil
}

// ask returns what writes a checked query as a request.
func (r *Renderer) ask(v scene.View, q *Query) runner.Ask {
	return func(to *plan.Request) {
		to.Start(q, stage.View(v).Lens(), r.runner.Precision())
		to.Unsettled = r.warming
	}
}

// check returns what is wrong with a query, and why the renderer can run none.
func (r *Renderer) check(v scene.View, q *Query) error {
	lens := stage.View(v).Lens()
	err := cmp.Or(pick.CheckLens(lens), pick.Check(q, pick.InView))
	if err == nil {
		err = pick.CheckSize(&q.Region, lens.Width, lens.Height)
	}
	if err != nil {
		return errors.Join(err, r.runner.Err())
	}
	return r.runner.Err()
}
