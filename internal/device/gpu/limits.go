package gpu

import "github.com/vkpick/vkpick/vk"

// Limits holds the bounds of a device that picking can reach. Where Vulkan gives
// one for each axis, this is the tightest.
type Limits struct {
	StorageRange     uint64 // bytes in one storage buffer binding
	TexelCount       int    // texels in one view of a buffer
	StorageAlignment uint64 // of a storage buffer binding's offset
	UniformAlignment uint64 // of a uniform buffer binding's offset
	ViewportSize     int    // pixels across a viewport
	ViewportBound    int    // a viewport lies within -ViewportBound..ViewportBound-1
	FramebufferSize  int    // pixels across a framebuffer or an image
	WorkgroupCount   int    // groups along an axis of a dispatch
	SubPixelBits     int    // precision of the rasteriser, of which at most 8 bits are used

	TimestampPeriod float64 // nanoseconds a tick
	TimestampBits   int     // valid bits; 0 if the queue has no timestamps
}

// MinimumLimits is what Vulkan promises of every device, for a Profile.
var MinimumLimits = Limits{
	StorageRange: 1 << 27, TexelCount: 1 << 16, StorageAlignment: 256, UniformAlignment: 256,
	ViewportSize: 4096, ViewportBound: 8192, FramebufferSize: 4096, WorkgroupCount: 65535, SubPixelBits: 4,
}

func limitsOf(l *vk.PhysicalDeviceLimits, family vk.QueueFamilyProperties) Limits {
	groups := l.MaxComputeWorkGroupCount
	return Limits{
		StorageRange:     uint64(l.MaxStorageBufferRange),
		TexelCount:       int(l.MaxTexelBufferElements),
		StorageAlignment: l.MinStorageBufferOffsetAlignment,
		UniformAlignment: l.MinUniformBufferOffsetAlignment,
		ViewportSize:     int(min(l.MaxViewportDimensions[0], l.MaxViewportDimensions[1])),
		ViewportBound:    int(min(-l.ViewportBoundsRange[0], l.ViewportBoundsRange[1]+1)),
		FramebufferSize:  int(min(l.MaxFramebufferWidth, l.MaxFramebufferHeight, l.MaxImageDimension2D)),
		WorkgroupCount:   int(min(groups[0], groups[1], groups[2])),
		SubPixelBits:     int(min(l.SubPixelPrecisionBits, 8)),
		TimestampPeriod:  float64(l.TimestampPeriod),
		TimestampBits:    int(family.TimestampValidBits),
	}
}

// tighten replaces each limit of l with the same field of to, where that is non-zero and stricter.
func (l *Limits) tighten(to Limits) {
	l.StorageAlignment = max(l.StorageAlignment, to.StorageAlignment)
	l.UniformAlignment = max(l.UniformAlignment, to.UniformAlignment)
	lower(&l.StorageRange, to.StorageRange)
	lower(&l.TexelCount, to.TexelCount)
	lower(&l.ViewportSize, to.ViewportSize)
	lower(&l.ViewportBound, to.ViewportBound)
	lower(&l.FramebufferSize, to.FramebufferSize)
	lower(&l.WorkgroupCount, to.WorkgroupCount)
	lower(&l.SubPixelBits, to.SubPixelBits)
}

func lower[T int | uint64](limit *T, to T) {
	if to > 0 {
		*limit = min(*limit, to)
	}
}
