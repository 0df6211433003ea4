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
    uint index = indexOf(pixel);
    uint high = workAt2(index).x;
    return idIn(WIDE ? uvec2(workAt(push.canvas.lows + index), high) : uvec2(high, 0));
}

// An edge or vertex shows unless it is behind the scene at its pixel and all round that.
bool shows(ivec2 pixel) {
    uint key = workAt2(indexOf(pixel)).y;
    uint farthest = ~0u;
    float depth = depthFrom(key);
    ivec2 size = push.scene.zw - push.scene.xy;
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 at = clamp(pixel - push.scene.xy + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1);
        farthest = min(farthest, givenAt2(uint(at.y * (size.x + 3 & ~3) + at.x)).y);
    }
    return (depthKey(depth + 2.0 * depthEpsilon(depth), key >> 31 != 0u) | 3u) >= farthest;
}

// Whether the pixels of a row from first on, and perhaps one more at each end, are all without an owner. This reads two
// pixels at a time, and most of a buffer of highlights alone is empty.
bool isVacant(ivec2 first, int count) {
    uint texel = indexOf(first) / 2u;
    uint last = indexOf(first + ivec2(count - 1, 0)) / 2u;
    uvec4 held = uvec4(0);
    [[unroll]] for (uint i = 0u; i <= uint(CELL) / 2u; i++) {
        held |= workAt4(min(texel + i, last));
    }
    return held == uvec4(0);
}

// A bit for each pixel of a cell's row that starts a run of one owner, and for each that has an owner.
struct Runs { uint starts, owned; };

Runs runsIn(ivec2 first, int begin, int end) {
    Runs runs = Runs(0u, 0u);
    uvec2 last = uvec2(0);
    for (int i = begin; i < end;) {
        uvec2 id = ownerAt(first + ivec2(i, 0));
        runs.starts |= uint(id != last) << i;
        runs.owned |= uint(id != uvec2(0)) << i;
        last = id;
        i++;
        AGAIN_IF(i < end);
    }
    return runs;
}

// Tags a pixel whose owner has a row in the table, unless it has a higher tag. Returns whether it did.
bool tagPixel(ivec2 pixel, uint found) {
    uint style = PATCHES ? patchStyle(found, pixel) : found;
    bool visible = LAYER == SCENE || (LAYER == WIRES && shows(pixel));
    uint tag = (style & ~1u) | uint(visible);
    uint at = wordAt(pixel - push.stencil.xy);
    bool shown = style != 0u && (visible || (style & 1u) != 0u);
    uint before = LAYER == SCENE && !PATCHES ? 0u : stencilAt(at) & TAG_MASK;
    bool wins = shown && tag > before;
    if (wins) {
        stencil[at] = LAYER == WIRES ? outlineOf(FULL_COVER, tag) | tag : tag;
    }
    return wins;
}

void main() {
    ivec2 corner = push.stencil.xy;
    int column = (push.area.x - corner.x) / CELL + int(gl_GlobalInvocationID.x);
    ivec2 first = ivec2(corner.x + column * CELL, push.area.y + int(gl_GlobalInvocationID.y));
    int begin = max(push.area.x - first.x, 0);
    int end = min(push.area.z - first.x, CELL);
    if (first.y >= push.area.w || begin >= end) {
        return;
    }
    if (LAYER != SCENE && !WIDE && isVacant(first + ivec2(begin, 0), end - begin)) {
        return;
    }
    Runs runs = runsIn(first, begin, end);
    bool tagged = false;
    while ((runs.starts & runs.owned) != 0u) {
        int i = findLSB(runs.starts & runs.owned);
        runs.starts &= ~1u << i;
        uint found = styleOf(ownerAt(first + ivec2(i, 0)));
        int stop = found == 0u ? i : runs.starts != 0u ? findLSB(runs.starts) : end;
        while (i < stop) {
            tagged = tagPixel(first + ivec2(i, 0), found) || tagged;
            i++;
            AGAIN_IF(i < stop);
        }
        AGAIN_IF((runs.starts & runs.owned) != 0u);
    }
    if (tagged) {
        stencil[taggedAt((first - corner) / CELL)] = 1u;
    }
}
