package gpu

import "cmp"

// A Profile is all that may differ between devices. Its zero value leaves a device as it is.
type Profile struct {
	// Limits tightens the device's limits by its non-zero fields, timestamps aside.
	Limits Limits
	// Tuning, unless zero, replaces the device's thresholds.
	Tuning Tuning
	// Budget, unless zero, replaces the default budget. It may be below MinBudget.
	Budget uint64
	// NoUnified treats the device's memory as a discrete GPU's.
	NoUnified bool
	// NoInt64Atomics does without 64-bit atomics, as MoltenVK must.
	NoInt64Atomics bool
	// NoFloatDepth takes a depth buffer of 24 bits, if the device has one.
	NoFloatDepth bool
}

// Tuning holds the thresholds that a device chooses. They move work between the steps of the one pipeline, and
// change no answer, except within the rasteriser's tolerance (see Aperture.Band).
type Tuning struct {
	// HostRays is the most points of a query whose owners the host settles by itself, where it can.
	HostRays int
	// HostPoints is the most points for which the host narrows a query (finds its candidate primitives). For
	// one point it gives up after testing HostSteps boxes and primitives, or finding HostPrimitives. Each
	// further point adds HostSteps/8 and HostPrimitives/32 to these budgets.
	HostPoints, HostSteps, HostPrimitives int

	// ChunkSize is the most primitives, and BlockSize the most objects, that are uploaded together
	// and that the host culls as one.
	ChunkSize, BlockSize int

	// Rounds is how many times at most the depth pyramid is brought up to date while the fine
	// primitives of one class are drawn. A round has at least a cluster for every RoundPixels pixels of its tile.
	Rounds, RoundPixels int
	// Occluders are drawn first where large faces would otherwise be drawn over OccluderPixels pixels in vain.
	// OcclusionSteps is the most blocks of the depth pyramid that one large face is tested against, up to 1,024.
	OccluderPixels, OcclusionSteps int
	// BatchSize is the most clusters that are culled at once. It sizes a query's lists.
	BatchSize int
	// TileSize is the longest side of what is drawn at once, in pixels.
	TileSize int

	// Lanes is how many threads share the 32 primitives of a cluster: a power of two from 2 to 32.
	Lanes int
	// The compute rasteriser takes a primitive whose box has sides of at most SmallSide pixels,
	// which is at most 256, and that covers at most SmallArea pixels, which is at most 128.
	SmallSide, SmallArea int
	// CountPixels is how many pixels of a row one thread counts: a multiple of 4, up to 32.
	CountPixels int
	// IDBits is the most bits of an ID that a pixel keeps in one word. It is at most 31.
	IDBits int
}

// The tunings that devices start with.
var (
	// GPUTuning follows published compute rasterisers, and has not been measured on hardware.
	GPUTuning = Tuning{
		HostRays: 1 << 10, HostPoints: 64, HostSteps: 4096, HostPrimitives: 256, ChunkSize: 8192, BlockSize: 4096,
		Rounds: 6, RoundPixels: 256, BatchSize: 1 << 18, TileSize: 2048, Lanes: 16, SmallSide: 32, SmallArea: 64, IDBits: 31,
		OccluderPixels: 1 << 21, OcclusionSteps: 64, CountPixels: 8,
	}
	// CPUTuning was measured on lavapipe. There a triangle costs the render pass as much as hundreds
	// of pixels cost the compute rasteriser, and the host's cores are as quick as the device's.
	CPUTuning = Tuning{
		HostRays: 1 << 15, HostPoints: 8192, HostSteps: 4096, HostPrimitives: 256, ChunkSize: 8192, BlockSize: 4096,
		Rounds: 6, RoundPixels: 32, BatchSize: 3 << 17, TileSize: 2048, Lanes: 2, SmallSide: 256, SmallArea: 80, IDBits: 31,
		OccluderPixels: 1 << 17, OcclusionSteps: 1024, CountPixels: 32,
	}
)

func tuningFor(t Type) Tuning {
	if t == CPU {
		return CPUTuning
	}
	return GPUTuning
}

// As returns a device that borrows this one's handles, has its own memory and faults, and passes for another.
func (d *Device) As(p Profile) (*Device, error) {
	other, err := Adopt(d.host)
	if err == nil {
		other.applyProfile(p)
	}
	return other, err
}

// applyProfile applies a profile, so that the device behaves as a lesser or different one would.
func (d *Device) applyProfile(p Profile) {
	d.Limits.tighten(p.Limits)
	d.memory.budget.Store(cmp.Or(p.Budget, d.Budget()))
	if p.Tuning != (Tuning{}) {
		d.Tuning = p.Tuning
	}
	d.Unified = d.Unified && !p.NoUnified
	d.host.Int64Atomics = d.host.Int64Atomics && !p.NoInt64Atomics
	if p.NoFloatDepth && d.canAttach(fixedDepth) {
		d.DepthFormat = fixedDepth
	}
}
