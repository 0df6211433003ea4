#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Packs the table's used slots into the answer, so that only they are read back.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "reduce/table.glsl"

const uint SLOTS_PER_THREAD = 16u;

void main() {
    uint first = gl_GlobalInvocationID.x * SLOTS_PER_THREAD, used = 0u;
    // The table's first texel is its header, and each of the rest is two slots.
    [[unroll]] for (uint i = 0u; i < SLOTS_PER_THREAD; i += 2u) {
        uvec2 pixels = objectAt4(1u + min(first + i, push.slots - 1u) / 2u).yw;
        used |= first + i < push.slots ? (uint(pixels.x != 0u) | uint(pixels.y != 0u) << 1) << i : 0u;
    }
    if (used == 0u) {
        return;
    }
    uint item = atomicAdd(found, uint(bitCount(used)));
    while (used != 0u) {
        uint i = first + uint(findLSB(used));
        uvec2 slot = pairOf(objectAt4(1u + i / 2u), i), id = DIRECT ? uvec2(i, 0) : claimedID(slot.x);
        setItem(item, id, slot.y);
        item++;
        used &= used - 1u;
        AGAIN_IF(used != 0u);
    }
}
