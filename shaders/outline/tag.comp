#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Tags the pixels of a tile whose owners are highlighted. A thread takes one row of a cell.
//
// Iterations: a binary search for each of its pixels, which is under 1,000.

#include "common/layout.glsl"
#include "common/view.glsl"

// outline.Layer
const uint SCENE = 0u, HIDDEN = 1u, WIRES = 2u;
layout(constant_id = 0) const uint LAYER = SCENE;
layout(constant_id = 1) const bool WIDE = false;
layout(constant_id = 2) const bool PATCHES = false; // the table holds offsets of patches, which are in the last binding

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 3, std430) buffer Stencil { uint stencil[]; };

struct Push {
    Canvas canvas;
    Table table;
    ivec4 stencil;
    ivec4 area;  // the pixels to look at
    ivec4 scene; // the tile of the scene that holds them, whose buffer is the last binding
};
PUSH_CONSTANTS

#include "common/visibility.glsl"
#include "common/rows.glsl"
#include "outline/stencil.glsl"
#include "outline/patches.glsl"

uvec2 ownerAt(ivec2 pixel) {
    uint index = indexOf(pixel), high = workAt2(index).x;
    return idIn(WIDE ? uvec2(workAt(push.canvas.lows + index), high) : uvec2(high, 0));
}

// An edge or vertex shows unless it is behind the scene at its pixel and all round that.
bool shows(ivec2 pixel) {
    uint key = workAt2(indexOf(pixel)).y, farthest = ~0u;
    float depth = depthFrom(key);
    ivec2 size = push.scene.zw - push.scene.xy;
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 at = clamp(pixel - push.scene.xy + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1);
        farthest = min(farthest, givenAt2(uint(at.y * (size.x + 3 & ~3) + at.x)).y);
    }
    return (depthKey(depth + 2.0 * depthEpsilon(depth), key >> 31 != 0u) | 3u) >= farthest;
}

void main() {
    ivec2 corner = push.stencil.xy, first = ivec2(((push.area.x - corner.x) / CELL + int(gl_GlobalInvocationID.x)) * CELL + corner.x, push.area.y + int(gl_GlobalInvocationID.y));
    int i = max(push.area.x - first.x, 0), end = min(push.area.z - first.x, CELL);
    if (first.y >= push.area.w) {
        return;
    }
    uint starts = 0u, owned = 0u; // a bit for each pixel that starts a run of one owner, and for each that has one
    uvec2 last = uvec2(0);
    while (i < end) {
        uvec2 id = ownerAt(first + ivec2(i, 0));
        starts |= uint(id != last) << i;
        owned |= uint(id != uvec2(0)) << i;
        last = id;
        i++;
        AGAIN_IF(i < end);
    }
    while ((starts & owned) != 0u) {
        i = findLSB(starts & owned);
        starts &= ~1u << i;
        uint found = styleOf(ownerAt(first + ivec2(i, 0)));
        int stop = found == 0u ? i : starts != 0u ? findLSB(starts) : end;
        while (i < stop) {
            ivec2 pixel = first + ivec2(i, 0);
            uint style = PATCHES ? patchStyle(found, pixel) : found;
            bool visible = LAYER == SCENE || LAYER == WIRES && shows(pixel);
            uint tag = style & ~1u | uint(visible), at = wordAt(pixel - corner);
            if (i < stop && style != 0u && (visible || (style & 1u) != 0u) && (LAYER == SCENE && !PATCHES || tag > (stencil[at] & TAG_MASK))) {
                stencil[at] = LAYER == WIRES ? outlineOf(FULL_COVER, tag) | tag : tag;
                stencil[taggedAt((first - corner) / CELL)] = 1u;
            }
            i++;
            AGAIN_IF(i < stop);
        }
        AGAIN_IF((starts & owned) != 0u);
    }
}
