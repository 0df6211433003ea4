package runner

import (
	"context"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
)

// Overlap calls do for each number below n, two at a time, so that the device draws for one while the host reads for
// the other. It starts no more once one has failed or ctx has ended. It returns the first error, when none is running.
func Overlap(ctx context.Context, n int, do func(i int) error) error {
	rest, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	parallel.Each(min(n, 2), n, func(_, i int) {
		err := ctx.Err()
		if err == nil && rest.Err() == nil {
			err = do(i)
		}
		if err != nil {
			stop(err)
		}
	})
	return context.Cause(rest)
}

// RunSeries runs n queries whose plans deliver their own answers, as Overlap does. All of them see the scene as it is
// at the start, so if there are several, edits wait for the last.
func (r *Runner) RunSeries(ctx context.Context, n int, ask func(i int, to *plan.Request)) error {
	r.enter()
	defer r.leave()
	var scene reading
	defer scene.end()
	if n > 1 {
		if err := scene.start(r.stage); err != nil {
			return err
		}
	}
	return Overlap(ctx, n, func(i int) error {
		return r.run(func(to *plan.Request) {
			ask(i, to)
			to.SceneHeld = n > 1
		}, func(*Job) {})
	})
}
