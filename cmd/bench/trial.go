package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/vkpick/vkpick/renderer"
)

const (
	// A round is short, so that cases which take turns meet the same noise.
	roundReadings  = 20 // even, so that every move is undone
	roundTime      = 10 * time.Millisecond
	mostReadings   = 200_000
	profiledSteps  = 50
	fewestProfiled = 5
)

// A trial is one case on one scene. Only step is required.
type trial struct {
	name string
	// step is what is timed. Its argument counts up from 0.
	step func(i int) error
	// before and after run round each reading, and close runs at the end. None of them is timed.
	before, after func() error
	close         func()

	cycle int  // steps that take every input once
	run   int  // steps in one reading of the clock
	picks int  // answers from one step
	cold  bool // it needs no warming up

	// queries are what the steps ask of the subject's renderer, each after a step of the mover
	// if there is one. They are asked again for the profile and the check.
	queries []renderer.Query
	mover   *mover
	// rays replace queries in a trial that casts rays in the world.
	rays *rays
	// lent replaces them in a trial that picks a copy of the scene.
	lent *lentModel

	readings           []time.Duration
	steps, allocations int
	result             result
}

// time runs a group of cases in alternating rounds, for about budget each, and then measures the memory held.
func (s *subject) time(group []string, budget time.Duration) ([]*trial, error) {
	trials, err := s.start(group)
	if err == nil {
		err = alternate(trials, budget)
	}
	for _, t := range trials {
		t.end()
	}
	if err != nil {
		return nil, err
	}
	for _, t := range trials {
		t.result, t.readings = s.summarise(t), nil
	}
	held, floor := s.held(), slices.Index(group, "floor")
	for _, t := range trials {
		if t.queries == nil {
			continue
		}
		t.result.memory = held
		if floor >= 0 {
			t.result.OverFloor = ratio(t.result.P50, trials[floor].result.P50)
		}
	}
	return trials, nil
}

// start makes trials and warms them up. It returns those that it made, even with an error.
func (s *subject) start(group []string) (trials []*trial, err error) {
	for _, name := range group {
		t, err := cases[slices.Index(caseNames(), name)].trial(s)
		if err != nil {
			return trials, fmt.Errorf("%s: %w", name, err)
		}
		t.name, t.cycle, t.run, t.picks = name, max(t.cycle, 1), max(t.run, 1), max(t.picks, 1)
		trials = append(trials, t)
		if err := t.warmUp(); err != nil {
			return trials, fmt.Errorf("%s: %w", name, err)
		}
	}
	return trials, nil
}

// warmUp runs a trial through its inputs once, so that no reading pays for indexing, uploading or compiling.
func (t *trial) warmUp() error {
	for i := 0; !t.cold && (i < t.cycle || t.mover != nil && !t.mover.atHome()); i++ {
		if err := t.step(i); err != nil {
			return err
		}
	}
	return nil
}

func alternate(trials []*trial, budget time.Duration) error {
	runtime.GC()
	end := now() + budget*time.Duration(len(trials))
	unfinished := func(t *trial) bool { return t.steps < t.cycle || now() < end && len(t.readings) < mostReadings }
	for slices.ContainsFunc(trials, unfinished) {
		for _, t := range trials {
			if err := t.round(); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
		}
	}
	return nil
}

func (t *trial) round() (err error) {
	readings := roundReadings
	if t.before != nil {
		if err := t.before(); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, t.after()) }()
		readings = 1
	}
	t.readings = slices.Grow(t.readings, readings)
	allocated := memStats().Mallocs
	for end := now() + roundTime; readings > 0; readings-- {
		start := now()
		for range t.run {
			if err := t.step(t.steps); err != nil {
				return err
			}
			t.steps++
		}
		stop := now()
		t.readings = append(t.readings, stop-start)
		// The next case must find the scene as it was.
		if stop > end && (t.mover == nil || t.mover.atHome()) {
			break
		}
	}
	t.allocations += int(memStats().Mallocs - allocated)
	return nil
}

// end frees what the trial holds, such as a second copy of the model.
func (t *trial) end() {
	if t.close != nil {
		t.close()
	}
	t.step, t.before, t.after, t.close = nil, nil, nil, nil
}

// quantile sorts values, and returns the least that a share of them do not exceed.
func quantile[T cmp.Ordered](values []T, share float64) T {
	slices.Sort(values)
	return values[int(math.Ceil(share*float64(len(values))))-1]
}

// profile asks the trials' queries again of a second renderer, which keeps timestamps, so that
// they cost the timed runs nothing.
func (s *subject) profile(trials []*trial) (err error) {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return t.queries == nil })
	if len(trials) == 0 {
		return nil
	}
	options := s.options
	options.Timestamps = true
	r, err := renderer.New(s.scene, options)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.Close()) }()
	known := map[string]*passes{}
	for _, t := range trials {
		if known[t.name] == nil {
			stats, err := t.stats(s, r)
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			known[t.name] = passesOf(stats)
		}
		t.result.passes = known[t.name]
	}
	return nil
}

// stats runs a sample of the queries once to warm up, and returns the statistics of running them again.
func (t *trial) stats(s *subject, r *renderer.Renderer) (stats []callStats, err error) {
	sample := t.queries[:min(len(t.queries), profiledSteps)]
	for _, q := range slices.Repeat(sample, 1+max(1, fewestProfiled/len(sample))) {
		if t.mover != nil {
			if err := t.mover.move(); err != nil {
				return nil, err
			}
		}
		call, err := s.profileCall(r, q)
		if err != nil {
			return nil, err
		}
		stats = append(stats, call)
	}
	return stats[len(sample):], nil
}

// profileCall asks one query. Only Reuse keeps anything of a view, so for the others each call is
// as if the view had just changed.
func (s *subject) profileCall(r *renderer.Renderer, q renderer.Query) (callStats, error) {
	start := now()
	pending, err := r.Submit(s.view, q)
	if err != nil {
		return callStats{}, err
	}
	submit := now() - start
	answer, err := pending.Wait(context.Background())
	if err != nil {
		return callStats{}, err
	}
	start = now()
	err = resolveAll(answer)
	return callStats{answer.Stats(), submit, now() - start, answer.Len()}, err
}
