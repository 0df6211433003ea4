package main

import (
	"fmt"
	"time"

	"github.com/vkpick/vkpick/cmd/internal/baseline"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
)

// thresholds lists the fields of gpu.Tuning to tune, with the values to try and the case that each affects.
var thresholds = []struct {
	name, shownBy string
	values        []int
	field         func(*gpu.Tuning) *int
}{
	{"HostSteps", "aperture", []int{0, 1024, 4096}, func(t *gpu.Tuning) *int { return &t.HostSteps }},
	{"Lanes", "rectfull", []int{2, 8, 16, 32}, func(t *gpu.Tuning) *int { return &t.Lanes }},
	{"SmallArea", "rectfull", []int{8, 24, 48, 64, 128}, func(t *gpu.Tuning) *int { return &t.SmallArea }},
	{"SmallSide", "rectfull", []int{8, 32, 256}, func(t *gpu.Tuning) *int { return &t.SmallSide }},
	{"Rounds", "rectfull", []int{1, 3, 6, 12}, func(t *gpu.Tuning) *int { return &t.Rounds }},
	{"RoundPixels", "rectfull", []int{16, 64, 256, 1024}, func(t *gpu.Tuning) *int { return &t.RoundPixels }},
}

// A setting is the time of a case with one threshold changed.
type setting struct {
	threshold string
	value     int
	usual     bool
	p50       float64 // in microseconds
}

// tune times each value of each threshold, with the others as the device has them.
func (s *subject) tune(budget time.Duration) (all []setting, err error) {
	device, err := openDevice(&s.options)
	if err != nil {
		return nil, err
	}
	defer device.Close()
	tuner, err := baseline.NewTuner(device, s.options.MaxDeviceMemory)
	if err != nil {
		return nil, err
	}
	defer tuner.Close()

	queries := map[string][]renderer.Query{"aperture": s.apertures(), "rectfull": {s.fullFrame()}}
	for _, t := range thresholds {
		for _, value := range t.values {
			tuning := device.Tuning
			*t.field(&tuning) = value
			p50, err := s.timeTuned(tuner, tuning, queries[t.shownBy], budget)
			if err != nil {
				return nil, fmt.Errorf("%s %d: %w", t.name, value, err)
			}
			all = append(all, setting{t.name, value, tuning == device.Tuning, p50})
		}
	}
	return all, nil
}

// timeTuned returns the median time of some queries under a set of thresholds, in microseconds.
func (s *subject) timeTuned(
	tuner *baseline.Tuner, tuning gpu.Tuning, queries []renderer.Query, budget time.Duration,
) (float64, error) {
	run, err := tuner.Start(s.scene, s.view, tuning)
	if err != nil {
		return 0, err
	}
	defer run.Close()
	t := &trial{name: "tuning", cycle: len(queries), run: 1, picks: 1, step: func(i int) error {
		_, err := run.Ask(&queries[i%len(queries)])
		return err
	}}
	if err := t.warmUp(); err != nil {
		return 0, err
	}
	if err := alternate([]*trial{t}, budget); err != nil {
		return 0, err
	}
	return s.summarise(t).P50, nil
}
