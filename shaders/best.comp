#version 450
#extension GL_GOOGLE_include_directive : require
// Answers each point with the best owner within a radius, one workgroup to a point.
//
// An answer is a key of four words, and the greatest wins: two for the rank, the ID, and the
// complement of the pixel. That needs no 64-bit atomics, and no order of work can change it.

#include "reduce.glsl"

const uint THREADS = 128u;
const uint BY_DEPTH = 1u, BY_SNAP = 2u;
const uint FARTHEST = (1u << 30) - 1u;

layout(local_size_x = THREADS) in;

shared uvec4 bests[THREADS];

uvec4 better(uvec4 a, uvec4 b) {
    bool first = a.x != b.x ? a.x > b.x : a.y != b.y ? a.y > b.y : a.z != b.z ? a.z > b.z : a.w > b.w;
    return first ? a : b;
}

uvec4 keyOf(ivec2 pixel, uint squaredGap, uint rank) {
    uvec4 owner = ownerOf(pixel);
    if ((push.flags & FOREIGN) != 0u) {
        owner.yz = uvec2(0);
    }
    uint closeness = FARTHEST - squaredGap;
    uvec2 order = rank == BY_DEPTH ? uvec2(owner.y, closeness)
                                   : uvec2(closeness | (rank == BY_SNAP ? owner.z << 30 : 0u), owner.y);
    return owner.x == 0u ? uvec4(0) : uvec4(order, owner.x, ~uint(pixel.y << 16 | pixel.x));
}

void main() {
    // These two push constants are free in a reduction.
    uint rank = push.shift, squaredRadius = push.stride;
    uint point = gl_WorkGroupID.x, thread = gl_LocalInvocationID.x;
    ivec2 centre = unpackPixel(given[point]);
    int reach = int(sqrt(float(squaredRadius))) + 1;
    ivec2 low = max(centre - reach, push.tile.xy);
    uvec2 size = uvec2(max(min(centre + reach + 1, push.tile.zw) - low, 0));

    uvec4 best = uvec4(0);
    for (uint i = thread; i < size.x * size.y; i += THREADS) {
        ivec2 pixel = low + ivec2(i % size.x, i / size.x), gap = pixel - centre;
        uint squaredGap = uint(gap.x * gap.x) + uint(gap.y * gap.y);
        if (squaredGap <= squaredRadius) {
            best = better(best, keyOf(pixel, squaredGap, rank));
        }
    }
    bests[thread] = best;
    barrier();
    if (thread == 0u) {
        for (uint i = 1u; i < THREADS; i++) {
            best = better(best, bests[i]);
        }
        for (uint word = 0u; word < 4u; word++) {
            answer[4u * point + word] = best[word];
        }
    }
}
