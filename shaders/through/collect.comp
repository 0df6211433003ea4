#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Packs the through pass's verdicts into the answer, a thread to a slice. Each is the ID of a cluster's first
// primitive, with masks of the primitives that touch the region and that leave it.
//
// Iterations: two for each of 16 clusters.

#include "common/layout.glsl"
#include "common/opaque.glsl"
#include "common/flags.glsl"
#include "common/work.glsl"

layout(local_size_x = THREADS) in;

layout(set = 0, binding = 4, std430) writeonly buffer Answer { uvec4 answer[]; };

struct Push {
    List list;
    uvec2 wanted; // for each of the two masks, all ones if it is wanted
    uint threads;
    uint byObject; // report only one primitive of each slice for each mask
};
PUSH_CONSTANTS

uvec4 about;
uvec2 id;

uvec4 verdictOf(uint cluster) {
    uint bit = 1u << cluster, count = pageAt4(about.x + 2u * cluster).w & 63u, borrow;
    uvec2 masks = uvec2(notEqual(uvec2(about.w, about.w >> 16) & bit, uvec2(0))) * (~0u >> 32u - count);
    if ((about.z & bit) != 0u) {
        masks = workAt2(2u * push.list.large + about.y - push.list.entries + uint(bitCount(about.z & bit - 1u)));
    }
    uint low = usubBorrow(id.x, pageAt4(about.x + 2u * cluster + 1u).w, borrow);
    return uvec4(low, id.y - borrow, masks & push.wanted);
}

void main() {
    uint record = push.list.records + 6u * gl_GlobalInvocationID.x;
    if (gl_GlobalInvocationID.x >= nonUniform(push.threads)) {
        return;
    }
    about = workAt4(record + 5u);
    id = workAt4(record + 4u).xy;
    uint kept = 0u;
    bvec2 seen = bvec2(false);
    for (uint left = (about.z | about.w | about.w >> 16) & 0xffffu; left != 0u; left &= left - 1u) {
        bvec2 has = notEqual(verdictOf(uint(findLSB(left))).zw, uvec2(0));
        kept |= has.x && !seen.x || has.y && !seen.y ? left & -left : 0u;
        seen = bvec2(uvec2(has.x || seen.x, has.y || seen.y) * push.byObject);
    }
    if (kept == 0u) {
        return;
    }
    for (uint to = atomicAdd(work[push.list.counters + FOUND], uint(bitCount(kept))); kept != 0u; kept &= kept - 1u) {
        answer[to++] = verdictOf(uint(findLSB(kept)));
    }
}
