// The compute rasteriser. It draws the small primitives of each entry straight into the visibility buffer, and leaves
// the large ones on a list for the render pass, as Nanite does. Define FACES for triangles, or
// ELLIPSOIDS for balls and splats.
//
// With 64-bit atomics (define ATOMICS_64) one sweep does it. Without, the first sweep writes the keys, the
// second the values among equal keys, and a third the low words of wide IDs.
//
// Iterations: a thread draws at most 16 primitives. A small one has at most 258 pixels in 65 strips, or 41 by 41 where
// the host calls a whole batch small. For eight threads in step, that is under 37,000.

#include "idpass/draw.glsl"
#include "common/opaque.glsl"
#include "common/work.glsl"
#include "common/list.glsl"
#include "common/visibility.glsl"
#include "idpass/listing.glsl"

layout(constant_id = 2) const uint LANES = 32u; // threads to an entry

layout(local_size_x = THREADS) in;

#ifdef ATOMICS_64
layout(set = 0, binding = 1, std430) buffer Work64 { uint64_t work64[]; };
#endif

Entry entry;
uvec2 value; // of the primitive in hand

// Writes a value and its key to one pixel of a plane, if they beat what is there.
void offer(uint pair, uint key, uvec2 value, bool wide) {
#ifdef ATOMICS_64
    atomicMax(work64[pair], packUint2x32(uvec2(value.x, key)));
#else
    // Whoever raises a word clears the next, which nothing else writes in the same sweep.
    uint sweep = nonUniform(push.sweep);
    if (sweep == 0u) {
        if (atomicMax(work[2u * pair + 1u], key) < key) {
            work[2u * pair] = 0u;
            if (wide) {
                work[push.canvas.lows + pair] = 0u;
            }
        }
    } else if (work[2u * pair + 1u] == key) {
        if (sweep == 1u) {
            if (atomicMax(work[2u * pair], value.x) < value.x && wide) {
                work[push.canvas.lows + pair] = 0u;
            }
        } else if (wide && work[2u * pair] == value.x) {
            atomicMax(work[push.canvas.lows + pair], value.y);
        }
    }
#endif
}

// Slope is as for biasedDepthOf.
void plot(ivec2 pixel, float depth, float slope) {
    const bool surface = ARITY == 3u || ARITY == 0u;
    uint index = indexOf(pixel);
    bool overlay = (entry.flags & OVERLAY) != 0u;
    if (BIASED && !surface && depthKey(depth, overlay) < biasedDepthAt(index)) {
        return;
    }
    offer(index, keyOf(depth, push.key), value, WIDE);
    if (BIASED && surface) {
        uvec2 biased = uvec2(~biasedDepthOf(depth, slope, overlay), 0);
        offer(push.canvas.surfaces + index, depthKey(depth, overlay), biased, false);
    }
}

// A snapped place in 256ths of a pixel, measured so that centres are whole pixels.
ivec2 onGrid(vec2 snapped) { return ivec2(snapped * 256.0) - 128; }

// The pixels of the tile, first and last, whose centres are in a half-open box on the grid.
ivec4 pixelsIn(ivec2 low, ivec2 high) {
    return ivec4(max((low + 255) >> 8, push.canvas.tile.xy), min((high - 1) >> 8, push.canvas.tile.zw - 1));
}

bool isEmpty(ivec4 pixels) { return pixels.x > pixels.z || pixels.y > pixels.w; }

bool isSmall(ivec2 size, float area) { return max(size.x, size.y) <= 256 * push.smallSide && area <= push.smallArea; }

#include "idpass/spans.glsl"

#ifdef FACES
#include "idpass/triangles.glsl"
#elif defined(ELLIPSOIDS)
#include "idpass/ellipsoids.glsl"
#else
#include "idpass/strokes.glsl"
#endif

// Returns a bit for each of an entry's primitives that one lane draws. The lanes take them in turn.
uint laneShare(uint count, uint lane) {
    uint everyPrimitive = ~0u >> (32u - count);
    uint firstLanes = ~0u / (~0u >> (32u - LANES)); // a bit at each multiple of LANES
    return everyPrimitive & (firstLanes << lane);
}

void main() {
    uint index = gl_GlobalInvocationID.x / LANES;
    uint primitive = gl_GlobalInvocationID.x % LANES;
    uint large = 0u;
    bool listed = index < workAt(push.list.counters + ENTRY_COUNT);
    entry = entryAt(listed ? index : 0u);
    if (!listed || primitive >= entry.count) {
        return;
    }
    uint left = laneShare(entry.count, primitive);
#ifdef FACES
    mat4 toPixels = view.toPixels * transpose(mat4(entry.toEye[0], entry.toEye[1], entry.toEye[2], vec4(0, 0, 0, 1)));
    while (primitive < entry.count) {
        left ^= uint(!mayCover(primitive, toPixels)) << primitive;
        primitive += LANES;
        AGAIN_IF(primitive < entry.count);
    }
    if (nonUniform(push.sweep) == 0u) {
        uncount(hiddenFaces);
    }
#elif defined(ELLIPSOIDS)
    left &= sizedOf(entry);
#endif
    left &= FILTERS ? workAt(push.masks + index) : ~0u;
    while (left != 0u) {
        primitive = uint(findLSB(left));
        value = valueOf(idOf(entry, primitive), (entry.flags & BLOCKS) != 0u);
        large |= uint(draw(primitive)) << primitive;
        left &= left - 1u;
        AGAIN_IF(left != 0u);
    }
    listLarge(index, entry.id, large & push.listed);
}
