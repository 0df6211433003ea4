package main

import (
	"time"

	"github.com/vkpick/vkpick/internal/device/gpu"
)

// thresholds lists the fields of gpu.Tuning to tune, with the values to try and the case that each affects.
var thresholds = []struct {
	name, shownBy string
	values        []int
	field         func(*gpu.Tuning) *int
}{
	{"HostSteps", "point", []int{0, 1024, 4096}, func(t *gpu.Tuning) *int { return &t.HostSteps }},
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
	tuning := &gpu.Of(s.renderer).Tuning
	usual := *tuning
	defer func() { *tuning = usual }()
	for _, t := range thresholds {
		for _, value := range t.values {
			*tuning = usual
			*t.field(tuning) = value
			trials, err := s.time([]string{t.shownBy}, budget)
			if err != nil {
				return nil, err
			}
			all = append(all, setting{t.name, value, *tuning == usual, trials[0].result.P50})
		}
	}
	return all, nil
}
