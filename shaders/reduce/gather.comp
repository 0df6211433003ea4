#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Packs the table's used slots into the answer, so that only they are read back. Each is its pixel
// count and then its ID, in one word or two.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "reduce/table.glsl"

const uint SLOTS_PER_THREAD = 16u;

layout(set = 0, binding = 4, std430) writeonly buffer Answer { uint answer[]; };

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
    uint words = SOURCE == WIDE_BUFFER ? 3u : 2u;
    uint to = words * atomicAdd(found, uint(bitCount(used)));
    while (used != 0u) {
        uint i = first + uint(findLSB(used));
        uvec2 slot = pairOf(objectAt4(1u + i / 2u), i), id = DIRECT ? uvec2(i, 0) : claimedID(slot.x);
        answer[to] = slot.y;
        answer[to + 1u] = id.x;
        if (SOURCE == WIDE_BUFFER) {
            answer[to + 2u] = id.y;
        }
        to += words;
        used &= used - 1u;
        AGAIN_IF(used != 0u);
    }
}
