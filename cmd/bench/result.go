package main

import (
	"cmp"
	"math"
	"time"

	"github.com/vkpick/vkpick/renderer"
)

// A result is one case on one scene. Its JSON is the output of -json.
type result struct {
	Tool  string `json:"tool"`
	Scene string `json:"scene"`
	Case  string `json:"case"`

	P50       float64 `json:"p50_us"`
	P99       float64 `json:"p99_us"`
	N         int     `json:"n"`
	PerSecond float64 `json:"per_second"`
	OverFloor float64 `json:"over_floor,omitempty"`
	Allocs    float64 `json:"allocs"`

	*passes
	*memory

	Primitives int    `json:"primitives"`
	Objects    int    `json:"objects"`
	Device     string `json:"device"`
	Driver     string `json:"driver"`
	Software   bool   `json:"software"`

	family string
}

// passes holds medians of what one call did.
type passes struct {
	Cull         float64 `json:"cull_us"`
	Submit       float64 `json:"submit_us"`
	Upload       float64 `json:"gpu_upload_us"`
	DeviceCull   float64 `json:"gpu_cull_us"`
	Draw         float64 `json:"gpu_draw_us"`
	Reduce       float64 `json:"gpu_reduce_us"`
	Through      float64 `json:"gpu_through_us"`
	Resolve      float64 `json:"resolve_us"`
	Hits         int     `json:"hits"`
	Drawn        int     `json:"drawn"`
	Tested       int     `json:"tested"`
	Barriers     int     `json:"barriers"`
	BytesRead    int     `json:"bytes_read"`
	BytesWritten int     `json:"bytes_uploaded"`
	Reused       float64 `json:"reused"`  // the share of calls
	Settled      float64 `json:"on_host"` // likewise
}

// memory is what the scene and its renderer hold. Each Per field divides the sum of host and device.
type memory struct {
	OnHost      int64   `json:"host_bytes"`
	OnDevice    int64   `json:"device_bytes"`
	PerTriangle float64 `json:"bytes_per_triangle,omitempty"`
	PerPoint    float64 `json:"bytes_per_point,omitempty"`
	PerInstance float64 `json:"bytes_per_instance"`
}

func (s *subject) summarise(t *trial) result {
	var total time.Duration
	for _, reading := range t.readings {
		total += reading
	}
	device := s.renderer.Device()
	perReading, picks := float64(t.run*t.picks), float64(t.steps*t.picks)
	return result{
		Tool: "vkpick", Scene: s.name, Case: t.name, family: s.family, N: len(t.readings),
		P50:       ratio(microseconds(quantile(t.readings, 0.5)), perReading),
		P99:       ratio(microseconds(quantile(t.readings, 0.99)), perReading),
		PerSecond: ratio(picks, total.Seconds()),
		Allocs:    ratio(float64(t.allocations), picks),

		Primitives: s.census.Shown.Total(), Objects: s.census.Objects,
		Device: device.Name, Driver: device.Driver, Software: device.Software,
	}
}

func (s *subject) held() *memory {
	m := &memory{OnHost: max(liveHeap()-s.heapBefore, 0), OnDevice: s.renderer.DeviceMemory()}
	each := func(n int) float64 { return ratio(float64(m.OnHost+m.OnDevice), float64(n)) }
	m.PerTriangle = each(s.census.Stored.Triangles)
	m.PerPoint = each(s.census.Stored.Points)
	m.PerInstance = each(s.census.Objects)
	return m
}

// callStats is what one call cost.
type callStats struct {
	renderer.Stats
	submit, resolve time.Duration
	hits            int
}

// medianOf returns the median of one figure of some calls.
func medianOf[T cmp.Ordered](calls []callStats, figure func(*callStats) T) T {
	values := make([]T, len(calls))
	for i := range calls {
		values[i] = figure(&calls[i])
	}
	return quantile(values, 0.5)
}

func passesOf(calls []callStats) *passes {
	took := func(step func(*callStats) time.Duration) float64 { return microseconds(medianOf(calls, step)) }
	share := func(holds func(*callStats) bool) float64 {
		n := 0
		for i := range calls {
			if holds(&calls[i]) {
				n++
			}
		}
		return ratio(float64(n), float64(len(calls)))
	}
	return &passes{
		Cull:         took(func(c *callStats) time.Duration { return c.Cull }),
		Submit:       took(func(c *callStats) time.Duration { return c.submit }),
		Upload:       took(func(c *callStats) time.Duration { return c.Upload }),
		DeviceCull:   took(func(c *callStats) time.Duration { return c.DeviceCull }),
		Draw:         took(func(c *callStats) time.Duration { return c.Draw }),
		Reduce:       took(func(c *callStats) time.Duration { return c.Reduce }),
		Through:      took(func(c *callStats) time.Duration { return c.Through }),
		Resolve:      took(func(c *callStats) time.Duration { return c.resolve }),
		Hits:         medianOf(calls, func(c *callStats) int { return c.hits }),
		Drawn:        medianOf(calls, func(c *callStats) int { return c.Drawn }),
		Tested:       medianOf(calls, func(c *callStats) int { return c.Tested }),
		Barriers:     medianOf(calls, func(c *callStats) int { return c.Barriers }),
		BytesRead:    medianOf(calls, func(c *callStats) int { return c.BytesRead }),
		BytesWritten: medianOf(calls, func(c *callStats) int { return c.BytesWritten }),
		Reused:       share(func(c *callStats) bool { return c.Reused }),
		Settled:      share(func(c *callStats) bool { return c.OnHost }),
	}
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// ratio returns a over b to four decimals, or 0 if b is.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return math.Round(a/b*1e4) / 1e4
}
