// What the steps of the ID pass write back to a draw list.

#include "common/append.glsl"

// Leaves some primitives of an entry for the render pass. The first thread to leave any lists the entry.
void listLarge(uint index, uvec2 id, uint primitives) {
    if (primitives != 0u && atomicOr(work[4u * (push.list.entries + index) + 3u], primitives) == 0u) {
        work4[push.list.large + append(push.list.counters + LARGE_GROUPS, 1u, THREADS)] = uvec4(id, index, 0);
    }
}

// Takes primitives that have been culled one by one off the count of those that are drawn.
void uncount(uint primitives) {
    if (primitives != 0u) {
        atomicAdd(work[push.list.counters + PRIMITIVES], -primitives);
    }
}
