package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/vkpick/vkpick/cmd/internal/baseline"
	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// hoverRun is how many hovers share one reading of the clock, which costs about as much as one.
const hoverRun = 32

// cases lists what can be timed, in the order in which it runs. docs/bench.md defines each.
var cases = []struct {
	name  string
	trial func(*subject) (*trial, error)
}{
	{"point", pointTrial},
	{"move", moveTrial},
	{"aperture", apertureTrial},
	{"floor", floorTrial},
	{"lent", lentTrial},
	{"naive", naiveTrial},
	{"hover", hoverTrial},
	{"batch", batchTrial},
	{"ray", rayTrial},
	{"rays", raysTrial},
	{"rect512", func(s *subject) (*trial, error) { return s.queryTrial(over(s.shared, s.rect)), nil }},
	{"rectfull", fullFrameTrial},
	{"image", imageTrial},
	{"rect512-prims", func(s *subject) (*trial, error) { return s.primitivesTrial(false), nil }},
	{"through512-prims", func(s *subject) (*trial, error) { return s.primitivesTrial(true), nil }},
	{"drag", dragTrial},
	{"outline", outlineTrial},
	{"first-pick", firstPickTrial},
	{"network", pointTrial},
}

func caseNames() (names []string) {
	for _, c := range cases {
		names = append(names, c.name)
	}
	return names
}

// queryTrial returns a trial that runs queries in turn, and resolves all the hits of each.
func (s *subject) queryTrial(queries ...renderer.Query) *trial {
	return &trial{queries: queries, cycle: len(queries), step: func(i int) error {
		q := &queries[i%len(queries)]
		if q.Region.Shape == renderer.ShapeAt {
			_, _, err := s.renderer.Pick(s.view, *q)
			return err
		}
		answer, err := s.renderer.Select(s.view, *q)
		if err != nil {
			return err
		}
		return resolveAll(answer)
	}}
}

// resolveAll resolves every hit to its path and index, which a result does only on demand.
func resolveAll(answer *renderer.Result) error {
	hits := 0
	for e := range answer.Elements() {
		hits += max(len(e.Indices), 1)
	}
	if hits != answer.Len() {
		return fmt.Errorf("%w: %d of %d hits were resolved", errWrong, hits, answer.Len())
	}
	return nil
}

func pointTrial(s *subject) (*trial, error) { return s.queryTrial(s.points...), nil }

// apertures returns the points with a radius. They rank by depth, so that the host cannot settle one by the pixel under
// it.
func (s *subject) apertures() []renderer.Query {
	const radius = 4
	queries := slices.Clone(s.points)
	for i := range queries {
		queries[i].Radius, queries[i].Rank = radius, renderer.RankDepth
	}
	return queries
}

func apertureTrial(s *subject) (*trial, error) { return s.queryTrial(s.apertures()...), nil }

func floorTrial(s *subject) (*trial, error) {
	floor, err := baseline.NewFloor(s.options.Device)
	if err != nil {
		return nil, err
	}
	return &trial{cycle: len(s.points), step: func(int) error { return floor.Pick() }, close: floor.Close}, nil
}

func naiveTrial(s *subject) (*trial, error) {
	naive, err := baseline.NewNaive(s.scene, s.view, s.options.Device)
	if err != nil {
		return nil, err
	}
	viewport := s.view.Viewport()
	return &trial{close: naive.Close, step: func(i int) error {
		x, y := s.points[i%len(s.points)].Region.Point.Vec2().Elem()
		_, err := naive.Pick(int(min(max(x, 0), float64(viewport.Width-1))), int(min(max(y, 0), float64(viewport.Height-1))))
		return err
	}}, nil
}

func hoverTrial(s *subject) (*trial, error) {
	queries := make([]renderer.Query, len(s.points))
	for i, q := range s.points {
		q.Reuse = true
		queries[i] = q
	}
	t := s.queryTrial(queries...)
	t.run = hoverRun
	return t, nil
}

func batchTrial(s *subject) (*trial, error) {
	points, err := s.sampleClicks(s.points[0], batchCount)
	t := s.queryTrial(over(s.points[0], renderer.Batch(points)))
	t.picks = len(points)
	return t, err
}

func (s *subject) fullFrame() renderer.Query {
	viewport := s.view.Viewport()
	return over(s.shared, renderer.Rect(0, 0, float64(viewport.Width), float64(viewport.Height)))
}

func fullFrameTrial(s *subject) (*trial, error) { return s.queryTrial(s.fullFrame()), nil }

func (s *subject) primitivesTrial(through bool) *trial {
	q := over(s.shared, s.rect)
	q.ByPrimitive, q.Through = true, through
	return s.queryTrial(q)
}

// firstPickTrial builds the scene anew for each step. Its point is one that hits, as a miss
// might need no index at all.
func firstPickTrial(s *subject) (*trial, error) {
	hits, err := s.pointHits()
	if err != nil {
		return nil, err
	}
	blueprint, want := scenes.BlueprintOf(s.scene), hits[0].hit
	var empty *scene.Scene
	var fresh *renderer.Renderer
	var got renderer.Hit
	t := &trial{cold: true}
	t.before = func() (err error) {
		empty = scene.New()
		fresh, err = renderer.New(empty, s.options)
		runtime.GC() // the step before left a whole scene behind
		return err
	}
	t.step = func(int) (err error) {
		if err := blueprint.Build(empty); err != nil {
			return err
		}
		got, _, err = fresh.Pick(s.view, hits[0].query)
		return err
	}
	t.after = func() (err error) {
		if got.Mesh == nil || got.Position.Sub(want.Position).Len() > 1e-6*want.Distance {
			err = fmt.Errorf("%w: the rebuilt scene gives %v at %v, not %v at %v",
				errWrong, got.Path, got.Position, want.Path, want.Position)
		}
		err = errors.Join(err, fresh.Close())
		empty, fresh, got = nil, nil, renderer.Hit{}
		return err
	}
	return t, nil
}
