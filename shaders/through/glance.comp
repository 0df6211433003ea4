#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// The first step of the through pass: decides each unclipped primitive by its corners where it can, and lists
// the undecided ones for through.comp.
//
// Iterations: six for each of at most 16 primitives.

#include "through/verdict.glsl"
#include "common/append.glsl"
#include "common/grid.glsl"

layout(constant_id = 0) const bool ALL_UNDECIDED = false;
layout(constant_id = 1) const bool SECTIONS = false; // there may be section planes
layout(constant_id = 2) const uint LANES = 32u;      // threads to an entry

const uint UNDECIDED = 4u;

uint glance(mat3 corners) {
    vec4 rect = vec4(1e30, 1e30, -1e30, -1e30);
    float margin = view.band + 2.0 * view.disc.w;
    mat3 eyes = inEyeSpace(entry, corners);
    mat3x2 places;
    float inset = 0.0; // negative if the near or far plane cuts off a corner
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        vec3 eye = eyes[i];
        inset = min(inset, endsInset(eye));
        places[i] = onScreen(eye).xy;
        rect = vec4(min(rect.xy, places[i]), max(rect.zw, places[i]));
    }
    // The sides of the region that the corners and the box are on. Unrolled, this hangs SwiftShader's compiler.
    uvec4 sides = uvec4(0);
    [[dont_unroll]] for (uint i = 0u; i < 4u;) {
        sides = uvec4(sides.yzw, sideOf(grown(i < 3u ? places[0].xyxy : grown(rect, 1.42 * entry.halfWidth), margin), push.gridSide));
        places = mat3x2(places[1], places[2], places[0]);
        AGAIN_IF(++i < 4u);
    }
    uint side = sides.w;
    uint verdict = (any(equal(sides.xyz, uvec3(INSIDE))) && shown(corners) ? TOUCHES : 0u) | (any(equal(sides.xyz, uvec3(OUTSIDE))) ? LEAVES : 0u);
    bool vast = max(rect.z - rect.x, rect.w - rect.y) > view.guard; // if so, its corners are imprecise
    bool whole = inset >= 0.0 && (!SECTIONS || cuttersOf(entry, eyes) == 0u);
    return whole && !vast && (side != ACROSS || (verdict & push.decisive) != 0u) ? verdict : UNDECIDED;
}

void main() {
    uint index = gl_GlobalInvocationID.x / LANES, primitive = gl_GlobalInvocationID.x % LANES;
    bool listed = index < workAt(push.list.counters + ENTRY_COUNT);
    entry = entryAt(listed ? index : 0u);
    if (!listed || primitive >= entry.count) {
        return;
    }
    uvec3 masks = uvec3(0); // the primitives that touch, that leave, and that are undecided
    while (primitive < entry.count) {
        mat3 corners;
        uint verdict = !fetch(primitive, corners) ? 0u : ALL_UNDECIDED ? UNDECIDED : glance(corners);
        masks |= (uvec3(verdict) >> uvec3(0, 1, 2) & 1u) << primitive;
        primitive += LANES;
        AGAIN_IF(primitive < entry.count);
    }
    report(index, masks.xy);
    if (masks.z != 0u) {
        for (uint to = push.undecided + append(push.list.counters + LARGE_GROUPS, uint(bitCount(masks.z)), THREADS); masks.z != 0u;) {
            work[to++] = index << 5 | uint(findLSB(masks.z));
            masks.z &= masks.z - 1u;
            AGAIN_IF(masks.z != 0u);
        }
    }
}
