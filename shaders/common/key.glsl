// Keys order what may own a pixel, and the greatest wins. internal/pipeline/visibility describes them.

const uint DEPTH_MASK = (1u << 29) - 1u, OVERLAY_KEY = 1u << 31;

// A depth in 29 bits. Depths below 2^-63 all become 0.
uint depthBits(float depth) { return uint(clamp(floatBitsToInt(depth), 64 << 23, 127 << 23) - (64 << 23)); }

// The key of a face in a query without a wireframe. The plane of surfaces and the depth pyramid hold keys of this form.
uint depthKey(float depth, bool overlay) { return (depthBits(depth) << 2) | (overlay ? OVERLAY_KEY : 0u); }

// The key of a depth, given the draw's shift and class bits: see visibility.Layout.Key.
uint keyOf(float depth, uvec2 shiftAndBits) { return (depthBits(depth) << shiftAndBits.x) | shiftAndBits.y; }

// The key of a face's depth after a slope-scaled bias away from the eye. Slope is |dz/dx| + |dz/dy| over one pixel.
uint biasedDepthOf(float depth, float slope, bool overlay) {
    return depthKey(depth - slope - depthEpsilon(depth), overlay);
}

// The depth in the low bits of a word.
float depthFrom(uint bits) { return uintBitsToFloat((bits & DEPTH_MASK) + (64u << 23)); }
