#version 450
#extension GL_GOOGLE_include_directive : require
// Counts the pixels of each ID. A thread walks down a short column and adds each run of one ID at
// once, which spares most atomics.

#include "reduce.glsl"
#include "table.glsl"

const int COLUMN = 16;

layout(local_size_x = 64) in;

void add(uint id, uint pixels) {
    uint slot = id;
    if (!DIRECT) {
        slot = id * 2654435761u % push.count;
        for (uint held; (held = atomicCompSwap(slots[slot].id, 0u, id)) != 0u && held != id;) {
            slot = (slot + 1u) % push.count;
        }
    }
    atomicAdd(slots[slot].pixels, pixels);
}

bool counts(ivec2 pixel) {
    uvec2 bit = maskBit(pixel);
    return !MASKED || (given[bit.x] & bit.y) != 0u;
}

void main() {
    ivec2 pixel = push.tile.xy + ivec2(gl_GlobalInvocationID.xy) * ivec2(1, COLUMN);
    if (pixel.x >= push.tile.z) {
        return;
    }
    uint run = 0u, pixels = 0u;
    for (int end = min(pixel.y + COLUMN, push.tile.w); pixel.y <= end; pixel.y++) {
        uint id = pixel.y < end && counts(pixel) ? ownerOf(pixel).x : 0u;
        if (id != run && run != 0u) {
            add(run, pixels);
        }
        pixels = id == run ? pixels + 1u : 1u;
        run = id;
    }
}
