// Keys order what may own a pixel, and the greatest wins. internal/visibility describes them.

const uint DEPTH_MASK = (1u << 29) - 1u, OVERLAY_KEY = 1u << 31;

// A depth in 29 bits. Those below 2^-63 are all one.
uint depthBits(float depth) { return uint(clamp(floatBitsToInt(depth) - (64 << 23), 0, 63 << 23)); }

// The key of a face in a query without wireframe primitives. DepthBias and the depth pyramid hold these.
uint depthKey(float depth, bool overlay) { return depthBits(depth) << 2 | (overlay ? OVERLAY_KEY : 0u); }

// A draw says where in the key the depth goes, and what the other bits are.
uint keyOf(float depth, uvec2 shiftAndBits) { return depthBits(depth) << shiftAndBits.x | shiftAndBits.y; }

// The biased depth of a face, given what depth it gains over a pixel in x plus one in y.
uint biasedDepthOf(float depth, float slope, bool overlay) { return depthKey(depth - slope - depthEpsilon(depth), overlay); }

// The depth in the low bits of a word.
float depthFrom(uint bits) { return uintBitsToFloat((bits & DEPTH_MASK) + (64u << 23)); }
