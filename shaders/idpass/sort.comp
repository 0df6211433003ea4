#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// One pass of a merge sort of the large entries by ID. Atomics listed them in any order, and the
// render pass breaks ties by the order of drawing.
//
// An item is its ID, its entry, and how many primitives there are up to and including it in its run.
// Each thread finds its item's place among WAYS runs, by a binary search in each.
//
// Iterations: under 2,400.

#include "common/layout.glsl"
#include "common/opaque.glsl"
#include "common/work.glsl"

const uint WAYS = 64u;
const uvec2 MERGED = uvec2(512, 8); // the pixels of a workgroup of merge.comp, which may start a column early

layout(local_size_x = THREADS) in;

struct Push {
    uint counters;
    uint from, to; // in vec4
    uint run;      // the length of the runs that are already sorted
    uint vertices; // for each primitive
};
PUSH_CONSTANTS

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint count = workAt(push.counters + LARGE_COUNT);
    uint run = nonUniform(push.run);
    if (i >= count) {
        return;
    }
    uvec4 item = workAt4(push.from + i);
    uint first = i - i % (run * WAYS);
    uint place = first;
    uint total = 0u;
    for (uint start = first; start < min(first + run * WAYS, count); start += run) {
        bool own = i - start < run;
        uint low = own ? i + 1u : start;
        uint high = own ? i + 1u : min(start + run, count);
        while (low < high) {
            uint middle = (low + high) / 2u;
            uvec2 id = workAt2(2u * (push.from + middle));
            bool before = id.y != item.y ? id.y < item.y : id.x < item.x;
            low = before ? middle + 1u : low;
            high = before ? high : middle;
        }
        place += low - start;
        total += low > start ? workAt(4u * (push.from + low) - 1u) : 0u;
    }
    work4[push.to + place - 1u] = uvec4(item.xyz, total);

    // After the last pass, what the last item writes here holds for the whole list.
    if (place == count) {
        uvec4 bounds = workAt4((push.counters + LARGE_BOUNDS) / 4u);
        work4[(push.counters + DRAW) / 4u] = uvec4(total * push.vertices, 1, 0, 0);
        uvec2 groups = (bounds.zw - ~bounds.xy + MERGED - uvec2(0, 1)) / MERGED;
        work4[(push.counters + MERGE_GROUPS) / 4u] = uvec4(total == 0u ? uvec2(0) : groups, 1, 0);
    }
}
