// What the render pass and the compute rasteriser share, so that they agree on every pixel.

#include "common/layout.glsl"
#include "common/view.glsl"

// These are fixed for each pipeline, as a software driver runs both sides of every branch.
layout(constant_id = 0) const uint ARITY = 3u; // as in ARITY_MASK
layout(constant_id = 1) const uint CARE = 0u;
const bool SECTIONS = (CARE & 1u) != 0u; // there are section planes, or a range of distances
const bool TRIMS = (CARE & 2u) != 0u;    // a triangle may reach beyond the guard band
const bool BIASED = (CARE & 4u) != 0u;   // faces write a biased depth, or this wireframe is tested against it
const bool WIDE = (CARE & 8u) != 0u;     // an ID takes two words
const bool FILTERS = (CARE & 16u) != 0u; // only some primitives of an entry are drawn
const bool CUTOUTS = (CARE & 32u) != 0u; // some faces have cutouts
const bool MERGES = (CARE & 64u) != 0u;    // the attachment is a copy of the visibility buffer, which is not empty
const bool OCCLUDED = (CARE & 128u) != 0u; // the tile's occluders have been drawn
const bool CHOOSES = (CARE & 256u) != 0u;  // the list is of candidates for those
const bool DISCARDS = SECTIONS || CUTOUTS;

// visibility.Occluders
struct Occluders {
    ivec2 across; // the samples of the grid
    uint samples; // in words
    uint table;   // in vec4
    uint buckets;
};

// `push` in internal/pipeline/idpass.
struct Push {
    Canvas canvas;
    List list;
    vec4 toClip;     // scale and offset from pixels to the viewport's clip space
    uvec2 key;       // for keyOf
    uint idShift;    // the bits of an ID that name the primitive, if only objects matter
    uint sweep;
    int smallSide;   // the largest primitive that the compute rasteriser takes
    float smallArea;
    uint listed;     // all ones, unless the host knows that nothing in the tile is large
    uint masks;      // offset of the entries' masks for FILTERS, in words
    uint steps;      // gpu.Tuning.OcclusionSteps
    uint spare;      // offset of the second large list, in words
    Occluders occluders;
};
PUSH_CONSTANTS

const float FARTHEST_PIXEL = 65536.0; // corners beyond this are not snapped

vec4 project(vec3 eye) {
    mat4 m = view.toPixels;
    precise vec4 p = m[0] * eye.x + m[1] * eye.y + m[2] * eye.z + m[3];
    return p;
}

// Rounds a place on screen to the device's sub-pixel grid. Rounding it onto a row or column of pixel centres
// could give a whole run of them to the wrong side of an edge, so a point that is truly off that row or column
// stays off it.
vec2 snap(vec2 p) {
    precise vec2 centre = floor(p) + 0.5;
    precise vec2 gap = p - centre;
    float least = max(view.snap / 8.0, max(view.size.x, view.size.y) / 4194304.0);
    precise vec2 steps = max(floor(abs(gap) * (1.0 / view.snap) + 0.5), step(least, abs(gap)));
    precise vec2 snapped = centre + mix(steps, -steps, lessThan(gap, vec2(0))) * view.snap;
    return snapped;
}

// 1/x, by three steps of Newton's method from a guess made of x's bits. Vulkan lets each shader round a division
// in its own way, but not a sum or a product, and both rasterisers must snap a shared corner to the same place.
float reciprocal(float x) {
    float guess = uintBitsToFloat(0x7ef311c7u - floatBitsToUint(x)); // within 6%
    precise float first = guess * (2.0 - x * guess);
    precise float second = first * (2.0 - x * first);
    precise float third = second + second * (1.0 - x * second);
    return third;
}

// A corner on screen: its snapped place, its depth, and 1/w.
vec4 cornerOf(vec4 p) {
    float k = reciprocal(p.w);
    precise vec3 divided = p.xyz * k;
    return vec4(snap(divided.xy), divided.z, k);
}

bool isNear(vec4 corner) { return corner.w > 0.0 && max(abs(corner.x), abs(corner.y)) < FARTHEST_PIXEL; }

// The value that a pixel stores: id << 1 | pickable. It is in x, or for a wide ID has its high word in x and
// its low word in y.
uvec2 valueOf(uvec2 id, bool blocks) {
    id = shifted(id, push.idShift);
    uint low = (id.x << 1) | uint(!blocks);
    return WIDE ? uvec2((id.y << 1) | (id.x >> 31), low) : uvec2(low, 0);
}
