#version 450
#extension GL_GOOGLE_include_directive : require
// Packs the table's used slots into the answer, so that only they are read back.

#include "push.glsl"
#include "table.glsl"

const uint STRETCH = 16u;

layout(local_size_x = 64) in;

layout(set = 0, binding = 4, std430) writeonly buffer Answer { Slot answer[]; };

void main() {
    uint first = gl_GlobalInvocationID.x * STRETCH, end = min(first + STRETCH, push.count), used = 0u;
    for (uint i = first; i < end; i++) {
        used |= uint(slots[i].pixels != 0u) << (i - first);
    }
    if (used == 0u) {
        return;
    }
    for (uint to = atomicAdd(found, uint(bitCount(used))); used != 0u; used &= used - 1u) {
        uint i = first + uint(findLSB(used));
        answer[to++] = Slot(slots[i].id != 0u ? slots[i].id : i, slots[i].pixels);
    }
}
