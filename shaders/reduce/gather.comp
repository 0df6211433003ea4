#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Packs the table's used slots into the answer, so that only they are read back. This is stream compaction, with one
// atomic for each thread that has any.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "reduce/table.glsl"

const uint SLOTS_PER_THREAD = 16u;

// Returns a slot and its neighbour. The table's first texel is its header, and each of the rest is two slots.
uvec4 slotPairAt(uint slot) { return objectAt4(1u + slot / 2u); }

Slot slotAt(uint slot) {
    uvec2 words = pairOf(slotPairAt(slot), slot);
    return Slot(words.x, words.y);
}

// Returns a bit for each of a thread's slots that has pixels.
uint usedSlots(uint first) {
    uint used = 0u;
    [[unroll]] for (uint i = 0u; i < SLOTS_PER_THREAD; i += 2u) {
        uvec2 pixels = slotPairAt(min(first + i, push.slots - 1u)).yw;
        uint pair = uint(pixels.x != 0u) | (uint(pixels.y != 0u) << 1);
        used |= first + i < push.slots ? pair << i : 0u;
    }
    return used;
}

void main() {
    uint first = gl_GlobalInvocationID.x * SLOTS_PER_THREAD;
    uint used = usedSlots(first);
    if (used == 0u) {
        return;
    }
    uint item = atomicAdd(found, uint(bitCount(used)));
    while (used != 0u) {
        uint i = first + uint(findLSB(used));
        Slot slot = slotAt(i);
        uvec2 id = DIRECT ? uvec2(i, 0) : claimedID(slot.claim);
        setItem(item, id, slot.pixels);
        item++;
        used &= used - 1u;
        AGAIN_IF(used != 0u);
    }
}
