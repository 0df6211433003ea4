#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Puts each entry that is the nearest at some sample on the large list: see occluders.glsl. A thread takes a sample.

#include "idpass/draw.glsl"
#include "common/work.glsl"
#include "common/list.glsl"
#include "idpass/listing.glsl"
#include "idpass/occluders.glsl"

layout(local_size_x = THREADS) in;

void main() {
    uint place = gl_GlobalInvocationID.x;
    if (place >= uint(push.occluders.across.x * push.occluders.across.y)) {
        return;
    }
    uint held = work[push.occluders.samples + place];
    uint entry = (held >> 1) & SAMPLE_ENTRIES;
    if (entry == 0u) {
        return;
    }
    work[push.occluders.samples + place] = held & SAMPLE_DEPTH; // the next list's faces must be as near
    // In place of a mask of primitives, the entry gets a bit for each side of its faces that is seen.
    listLarge(entry - 1u, entryAt(entry - 1u).id, 1u << (held & 1u));
}
