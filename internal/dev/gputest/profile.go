package gputest

import (
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
)

func retuned(t gpu.Tuning, change func(*gpu.Tuning)) gpu.Tuning {
	change(&t)
	return t
}

var (
	// Unsettled has the host find a click's few primitives, but leaves it to the device to choose among them.
	Unsettled = retuned(gpu.GPUTuning, func(t *gpu.Tuning) { t.HostRays = 0 })

	// Unnarrowed leaves all of a click to the device.
	Unnarrowed = retuned(gpu.GPUTuning, func(t *gpu.Tuning) { t.HostRays, t.HostSteps, t.HostPoints = 0, 0, 0 })

	// Discrete is a discrete GPU: it has that tuning, and stages its uploads.
	Discrete = gpu.Profile{Tuning: gpu.GPUTuning, NoUnified: true}

	// Integrated is an integrated GPU with so little memory left that even a small scene streams through it.
	Integrated = gpu.Profile{Tuning: Unsettled, Budget: 400 << 10}

	// Minimal has only what Vulkan 1.1 promises, and cuts even a small scene into many tiles, blocks,
	// chunks and rounds. It draws occluders wherever there is a large face, as Cramped does.
	Minimal = gpu.Profile{
		Limits: withOwnPrecision(gpu.MinimumLimits), NoInt64Atomics: true, NoFloatDepth: true,
		Tuning: retuned(Unnarrowed, func(t *gpu.Tuning) {
			t.ChunkSize, t.BlockSize, t.RoundPixels, t.TileSize, t.Lanes, t.SmallSide, t.SmallArea = 100, 6, 1<<16, 48, 8, 8, 12
			t.OccluderPixels, t.OcclusionSteps = math.MinInt, 3
		}),
	}

	// Cramped is far below what Vulkan promises, so that a small scene fills several pages and
	// splits its lists, and its IDs take two words.
	Cramped = gpu.Profile{
		NoUnified: true,
		Limits: gpu.Limits{
			StorageRange: 1 << 14, StorageAlignment: 256,
			ViewportSize: 48, ViewportBound: 96, FramebufferSize: 32, WorkgroupCount: 12,
		},
		Tuning: retuned(gpu.CPUTuning, func(t *gpu.Tuning) { t.HostRays, t.IDBits, t.OccluderPixels = 0, 6, math.MinInt }),
	}
)

// withOwnPrecision keeps the device's own sub-pixel bits, as a wider band would leave more undecided.
func withOwnPrecision(l gpu.Limits) gpu.Limits {
	l.SubPixelBits = 0
	return l
}

// Profiles lists the devices that every step must serve.
var Profiles = []struct {
	Name string
	gpu.Profile
}{
	{"own", gpu.Profile{}}, {"discrete", Discrete}, {"minimal", Minimal}, {"cramped", Cramped}, {"integrated", Integrated},
}
