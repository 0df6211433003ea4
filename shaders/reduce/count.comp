#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Counts the pixels of each ID. A thread takes 32 pixels of a row, and adds each run of one ID at
// once, which spares most atomics.
//
// Iterations: MOST_PROBES for each of 32 runs, which is under 33,000.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/mask.glsl"
#include "reduce/table.glsl"

layout(constant_id = 2) const bool MASKED = false; // only pixels in the mask count

layout(set = 0, binding = 2, std430) readonly buffer Mask { uint mask[]; };

// Engines pack IDs into any bits, so all of them must reach the slot.
uint slotOf(uvec2 id) {
    uint hash = (id.x ^ id.y * 0x85ebca6bu) * 0x9e3779b1u, slot, unusedLow;
    umulExtended((hash ^ hash >> 15) * 0x85ebca6bu, push.slots, slot, unusedLow);
    return slot;
}

// Only IDs that were chosen to collide need this many.
const uint MOST_PROBES = 1024u;

// A run that finds no slot becomes an item of its own. The answer has room for one from each pixel.
void add(uvec2 id, ivec2 pixel, uint pixels) {
    uint slot = DIRECT ? id.x : slotOf(id);
    uint claim = SOURCE == WIDE_BUFFER ? uint(pixel.y << 16 | pixel.x) + 1u : id.x;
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

uvec2 idAt(ivec2 pixel) {
    uvec2 bit = maskBit(pixel);
    return !MASKED || (mask[bit.x] & bit.y) != 0u ? countedAt(pixel) : uvec2(0);
}

void main() {
    int across = (push.area.z - push.area.x + 31) / 32, thread = int(gl_GlobalInvocationID.x);
    ivec2 first = push.area.xy + ivec2(thread % across * 32, thread / across);
    int count = min(push.area.z - first.x, 32), i = 0;
    if (first.y >= push.area.w) {
        return;
    }
    uint starts = 0u, owned = 0u; // a bit for each pixel that starts a run, and for each that has an owner
    uvec2 last = uvec2(0);
    while (i < count) {
        uvec2 id = idAt(first + ivec2(i, 0));
        starts |= uint(id != last) << i;
        owned |= uint(id != uvec2(0)) << i;
        last = id;
        i++;
        AGAIN_IF(i < count);
    }
    while ((starts & owned) != 0u) {
        int start = findLSB(starts & owned);
        starts &= ~1u << start;
        add(idAt(first + ivec2(start, 0)), first + ivec2(start, 0), uint((starts != 0u ? findLSB(starts) : count) - start));
        AGAIN_IF((starts & owned) != 0u);
    }
}
