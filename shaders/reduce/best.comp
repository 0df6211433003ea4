#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Answers each point with the best owner within a radius, one workgroup to a point.
//
// An answer is five words, and the greatest wins: two for the rank, two for the ID, and the
// complement of the pixel. No order of work can change that.
//
// Iterations: a tile's pixels over GROUP, and GROUP more, which is under 33,000.

#include "common/layout.glsl"
#include "common/view.glsl"

const uint BY_DEPTH = 1u, BY_SNAP = 2u;
const uint FARTHEST = (1u << 30) - 1u;

layout(constant_id = 1) const bool LAYERED = false; // the query has a wireframe, so keys hold a layer

const uint GROUP = 128u;

layout(local_size_x = GROUP) in;

layout(set = 0, binding = 2, std430) readonly buffer Points { uint points[]; };
layout(set = 0, binding = 4, std430) writeonly buffer Answer { uint answer[]; };

struct Push {
    Canvas canvas;
    uint rank;
    uint squaredRadius;
};
PUSH_CONSTANTS

#include "reduce/reduce.glsl"

struct Candidate { uvec4 order; uint pixel; };

shared Candidate bests[GROUP];

Candidate better(Candidate a, Candidate b) {
    uvec4 p = a.order, q = b.order;
    bool first = p.x != q.x ? p.x > q.x : p.y != q.y ? p.y > q.y : p.z != q.z ? p.z > q.z : p.w != q.w ? p.w > q.w : a.pixel > b.pixel;
    return first ? a : b;
}

// Converts a key whose top three bits are its layer to the form that a query without a wireframe uses.
uint unlayered(uint key) {
    uint layer = key >> 29, overlay = 0x32u >> layer & 1u;
    return overlay << 31 | (key & DEPTH_MASK) << 2 | (layer < 2u ? 0u : 1u + (layer & 1u));
}

Candidate candidateAt(ivec2 pixel, uint squaredGap) {
    uvec3 owner = ownerOf(pixel);
    uint key = LAYERED ? unlayered(owner.z) : owner.z, closeness = FARTHEST - squaredGap;
    uvec2 rank = push.rank == BY_DEPTH ? uvec2(key & ~3u, closeness << 2 | key & 3u) : uvec2(closeness | (push.rank == BY_SNAP ? key << 30 : 0u), key);
    return owner.xy == uvec2(0) ? Candidate(uvec4(0), 0u) : Candidate(uvec4(rank, owner.yx), ~uint(pixel.y << 16 | pixel.x));
}

void main() {
    uint point = gl_WorkGroupID.x, thread = gl_LocalInvocationID.x;
    ivec2 centre = unpackPixel(points[point]);
    int reach = int(sqrt(float(push.squaredRadius))) + 1;
    ivec2 low = max(centre - reach, push.canvas.tile.xy);
    uvec2 size = uvec2(max(min(centre + reach + 1, push.canvas.tile.zw) - low, 0));

    Candidate best = Candidate(uvec4(0), 0u);
    for (uint i = thread; i < size.x * size.y; i += GROUP) {
        ivec2 pixel = low + ivec2(i % size.x, i / size.x), gap = pixel - centre;
        uint squaredGap = uint(gap.x * gap.x) + uint(gap.y * gap.y);
        if (squaredGap <= push.squaredRadius) {
            best = better(best, candidateAt(pixel, squaredGap));
        }
    }
    bests[thread] = best;
    barrier();
    if (thread == 0u) {
        for (uint i = 1u; i < GROUP; i++) {
            best = better(best, bests[i]);
        }
        [[unroll]] for (uint word = 0u; word < 4u; word++) {
            answer[5u * point + word] = best.order[word];
        }
        answer[5u * point + 4u] = best.pixel;
    }
}
