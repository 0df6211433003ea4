#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Gives each entry of a draw list a mask of its primitives that are highlighted.
//
// Iterations: a binary search for each of 32 primitives, which is under 1,200.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/work.glsl"

layout(constant_id = 0) const uint LANES = 32u; // threads to an entry, of which one works

layout(local_size_x = THREADS) in;

struct Push {
    List list;
    Table table;
    uint masks; // in words
};
PUSH_CONSTANTS

#include "common/list.glsl"
#include "common/rows.glsl"

void main() {
    uint index = gl_GlobalInvocationID.x / LANES;
    uint mask = 0u;
    uint primitive = 0u;
    bool listed = gl_GlobalInvocationID.x % LANES == 0u && index < workAt(push.list.counters + ENTRY_COUNT);
    Entry entry = entryAt(listed ? index : 0u);
    if (!listed) {
        return;
    }
    while (primitive < entry.count) {
        mask |= uint(styleOf(idOf(entry, primitive)) != 0u) << primitive;
        primitive++;
        AGAIN_IF(primitive < entry.count);
    }
    work[push.masks + index] = mask;
}
