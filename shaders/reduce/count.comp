#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Counts the pixels of each ID. A thread takes some pixels of a row, and adds each run of one ID at
// once, which spares most atomics.
//
// Iterations: MOST_PROBES for each of 32 runs, which is under 33,000.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/mask.glsl"
#include "reduce/table.glsl"

layout(constant_id = 2) const bool MASKED = false; // only pixels in the mask count
layout(constant_id = 3) const int PIXELS = 32;      // to a thread: a multiple of 4, up to 32

layout(set = 0, binding = 2, std430) readonly buffer Mask { uint mask[]; };

// Engines pack IDs into any bits, so all of them must reach the slot.
uint slotOf(uvec2 id) {
    uint hash = (id.x ^ (id.y * 0x85ebca6bu)) * 0x9e3779b1u;
    uint slot;
    uint unusedLow;
    umulExtended((hash ^ (hash >> 15)) * 0x85ebca6bu, push.slots, slot, unusedLow);
    return slot;
}

// Only IDs that were chosen to collide need this many.
const uint MOST_PROBES = 1024u;

// A run that finds no slot becomes an item of its own. The answer has room for one from each pixel.
void add(uvec2 id, ivec2 pixel, uint pixels) {
    uint slot = DIRECT ? id.x : slotOf(id);
    uint claim = SOURCE == WIDE_BUFFER ? uint((pixel.y << 16) | pixel.x) + 1u : id.x;
    uint probes = 0u;
    while (!DIRECT) {
        uint held = atomicCompSwap(slots[slot].claim, 0u, claim);
        AGAIN_IF(held != 0u && claimedID(held) != id);
        slot = slot + 1u == push.slots ? 0u : slot + 1u;
        probes++;
        AGAIN_IF(probes < MOST_PROBES);
    }
    if (probes < MOST_PROBES) {
        atomicAdd(slots[slot].pixels, pixels);
    } else {
        setItem(atomicAdd(found, 1u), id, pixels);
    }
}

// Like countedAt for four pixels of a row, from one at the start of a texel. It gives their low and high words.
void countedFour(ivec2 first, out uvec4 lows, out uvec4 highs) {
    highs = uvec4(0);
    if (SOURCE == ENGINE_IMAGE) {
        [[unroll]] for (int i = 0; i < 4; i++) {
            lows[i] = countedAt(ivec2(min(first.x + i, push.area.z - 1), first.y)).x;
        }
        return;
    }
    uint index = indexOf(first);
    uvec4 values = uvec4(workAt4(index / 2u).xz, workAt4(index / 2u + 1u).xz);
    if (SOURCE == BUFFER) {
        lows = ((values & 1u) * (values >> 1)) >> push.shift;
        return;
    }
    uvec4 lowValues = workAt4((push.canvas.lows + index) / 4u);
    [[unroll]] for (int i = 0; i < 4; i++) {
        uvec2 id = shifted((lowValues[i] & 1u) * idIn(uvec2(lowValues[i], values[i])), push.shift);
        lows[i] = id.x;
        highs[i] = id.y;
    }
}

// Returns a bit for each of four pixels that starts a run. `last` is the ID before them, and becomes their last.
uint runsInFour(ivec2 first, inout uvec2 last) {
    uvec4 lows, highs;
    countedFour(first, lows, highs);
    uvec4 changes = (lows ^ uvec4(last.x, lows.xyz)) | (highs ^ uvec4(last.y, highs.xyz));
    uvec4 starts = mix(uvec4(0), uvec4(1, 2, 4, 8), notEqual(changes, uvec4(0)));
    last = uvec2(lows.w, highs.w);
    return (starts.x | starts.y) | (starts.z | starts.w);
}

// Returns a bit for each of the thread's pixels that counts.
uint countedPixels(ivec2 first) {
    int from = max(push.area.x - first.x, 0);
    int to = min(push.area.z - first.x, PIXELS);
    uint inArea = (~0u >> (32 - to)) & (~0u << from);
    if (!MASKED) {
        return inArea;
    }
    uvec2 low = maskBit(first + ivec2(from, 0));
    uvec2 high = maskBit(first + ivec2(to - 1, 0));
    int shift = findLSB(low.y);
    uint bits = (mask[low.x] >> shift) | (mask[high.x] << 1 << (31 - shift));
    return inArea & (bits << from);
}

void main() {
    // The first pixel of each thread is at the start of a texel.
    int left = push.canvas.tile.x + ((push.area.x - push.canvas.tile.x) & ~3);
    int across = (push.area.z - left + PIXELS - 1) / PIXELS;
    int thread = int(gl_GlobalInvocationID.x);
    ivec2 first = ivec2(left + (thread % across) * PIXELS, push.area.y + thread / across);
    if (first.y >= push.area.w) {
        return;
    }
    uint starts = 0u; // a bit for each pixel that starts a run
    uvec2 last = uvec2(0);
    int count = min(push.area.z - first.x, PIXELS);
    for (int i = 0; i < count;) {
        starts |= runsInFour(first + ivec2(i, 0), last) << i;
        i += 4;
        AGAIN_IF(i < count);
    }
    uint counted = countedPixels(first);
    while (starts != 0u) {
        int start = findLSB(starts);
        starts &= starts - 1u;
        uint run = ((starts & -starts) - 1u) & (~0u << start) & counted;
        ivec2 pixel = first + ivec2(max(findLSB(run), 0), 0);
        uvec2 id = countedAt(pixel);
        if (run != 0u && id != uvec2(0)) {
            add(id, pixel, uint(bitCount(run)));
        }
        AGAIN_IF(starts != 0u);
    }
}
