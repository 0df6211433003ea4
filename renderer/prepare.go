package renderer

import (
	"context"
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
)

// PrepareOptions says what [Renderer.Prepare] gets ready for. The zero value works.
type PrepareOptions struct {
	// Queries are examples of the queries to come. Their kinds and settings matter, and their positions do not. The
	// default is a click and a rectangle.
	Queries []Query
	// Outlines has the VkFormat of each canvas that [Frame.DrawOutlines] will draw on, or 0 for
	// [Renderer.ReadOutlines]. Each is made ready for highlights of objects and of whatever Queries find, under
	// those queries' filters.
	Outlines []uint32
	// Progress is told how much is done, on the calling goroutine. After success its last call has done equal to
	// total.
	Progress func(done, total int64)
}

// Prepare does now what the first queries would otherwise wait for: it indexes the scene, uploads as much as the
// device's memory takes, bounds the engine's tracked buffers, and compiles pipelines. It blocks, so call it on a
// goroutine of its own; queries and edits go on meanwhile. If ctx ends, it soon returns that error, and keeps what it
// has done.
//
// It submits to the device. If that is the engine's, set [Host.QueueLock] when other goroutines use the queue
// meanwhile.
func (r *Renderer) Prepare(ctx context.Context, opts PrepareOptions) error {
	queries := opts.Queries
	if len(queries) == 0 {
		queries = []Query{At(0, 0), Rect(0, 0, 1, 1)}
	}
	p := preparation{Renderer: r, progress: opts.Progress}
	var warmUps []func() error
	for i, q := range queries {
		if err := pick.Check(&q, pick.InView); err != nil {
			return fmt.Errorf("query %d: %w", i, err)
		}
		p.addGoal(pick.GoalOf(&q))
		warmUps = append(warmUps, func() error { return r.warmUpQuery(ctx, q, p.contents) })
	}
	for i, format := range opts.Outlines {
		if err := p.step(ctx, func() error { return r.checkCanvasFormat(format) }); err != nil {
			return fmt.Errorf("outlines %d: %w", i, err)
		}
		p.addGoal(geom.Goal{})
		for _, q := range queries {
			warmUps = append(warmUps, func() error { return r.warmUpOutlines(ctx, format, q, p.contents) })
		}
	}
	if err := p.index(ctx); err != nil {
		return err
	}
	if err := p.upload(ctx); err != nil {
		return err
	}
	for i, warmUp := range warmUps {
		if err := p.step(ctx, warmUp); err != nil {
			return err
		}
		p.report(compiling, float64(i+1)/float64(len(warmUps)))
	}
	return nil
}

// PipelineCache returns the driver's cache of the pipelines compiled so far. Save it, and give it to
// [Options.PipelineCache] in the next run.
func (r *Renderer) PipelineCache() ([]byte, error) { return r.runner.PipelineCache() }

// A preparation is one call of Prepare.
type preparation struct {
	*Renderer
	progress func(done, total int64)
	done     int64
	goals    []geom.Goal
	contents contents
}

func (p *preparation) addGoal(goal geom.Goal) {
	if !slices.Contains(p.goals, goal) {
		p.goals = append(p.goals, goal)
	}
}

// A phase is the range of the progress, in thousandths, that one stage of a preparation covers.
type phase struct{ from, to float64 }

var indexing, uploading, compiling = phase{0, 500}, phase{500, 800}, phase{800, 1000}

func (p *preparation) report(s phase, fraction float64) {
	p.done = max(p.done, int64(s.from+fraction*(s.to-s.from)))
	if p.progress != nil {
		p.progress(p.done, int64(compiling.to))
	}
}

// step calls do, and keeps the renderer from closing meanwhile. It fails if the renderer is closed or ctx has ended.
func (p *preparation) step(ctx context.Context, do func() error) error {
	return p.runner.WhileOpen(func() error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return do()
	})
}

// index builds the spatial indices of the meshes. Meshes never change, so it holds no lock meanwhile. If ctx ends, the
// indices that it has started are finished in the background.
func (p *preparation) index(ctx context.Context) error {
	const stepPrimitives = 1 << 18
	var found inventory
	take := func() error { return found.take(p.stage) }
	if err := parallel.Await(ctx, func() error { return p.step(ctx, take) }); err != nil {
		return err
	}
	p.contents = found.contents
	p.contents.goals = p.goals
	parts, total := found.parts, found.counts[0]+found.counts[1]+found.counts[2]+found.counts[3]
	for done := 0; len(parts) > 0; {
		n := 0
		for end := done + stepPrimitives; n < len(parts) && done < end; n++ {
			done += parts[n].Drawn.Count
		}
		if err := buildEach(ctx, parts[:n], p.indexPart); err != nil {
			return err
		}
		parts = parts[n:]
		p.report(indexing, float64(done)/float64(max(total, 1)))
	}
	return buildEach(ctx, found.meshes, func(m *geom.Mesh) { m.PartIndex() })
}

func (p *preparation) indexPart(part *geom.Part) {
	for _, goal := range p.goals {
		for set := range stage.SetsOf(part, goal) {
			set.Clusters()
		}
	}
}

// buildEach calls build with each item, on all cores. Once ctx ends it starts no more, and returns at once.
func buildEach[T any](ctx context.Context, items []T, build func(T)) error {
	return parallel.Await(ctx, func() error {
		parallel.Ranges(len(items), 1, func(i, _ int) {
			if ctx.Err() == nil {
				build(items[i])
			}
		})
		return ctx.Err()
	})
}

// An inventory is the geometry that a scene has.
type inventory struct {
	contents
	parts  []*geom.Part
	meshes []*geom.Mesh
}

func (v *inventory) take(st *stage.Stage) error {
	if err := st.Read(); err != nil {
		return err
	}
	defer st.Done()
	v.parts, v.meshes = slices.Collect(st.Parts()), slices.Collect(st.Meshes())
	hasCutout := func(p *geom.Part) bool { return p.Drawn.Cutout() != nil }
	v.contents = contents{counts: st.Primitives, cutouts: slices.ContainsFunc(v.parts, hasCutout), loans: loansOf(st)}
	return nil
}

func (p *preparation) upload(ctx context.Context) error {
	for i, goal := range p.goals {
		for most, left := 0, 1; left > 0; {
			if err := p.step(ctx, func() (err error) {
				left, err = p.runner.UploadSome(goal)
				return err
			}); err != nil {
				return err
			}
			most = max(most, left+runner.StepWords)
			p.report(uploading, (float64(i+1)-float64(left)/float64(most))/float64(len(p.goals)))
		}
	}
	return p.step(ctx, func() error { return p.fitLent(p.goals) })
}
