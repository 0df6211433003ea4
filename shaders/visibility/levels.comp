#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Makes the two upper levels of the depth pyramid from its first. A thread makes a cell of the top level, and the 4x4
// below it.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/work.glsl"

layout(local_size_x = 32, local_size_y = 2) in;

struct Push { Canvas canvas; };
PUSH_CONSTANTS

#include "common/visibility.glsl"

// Returns the key of a cell of the middle level. What is beyond the tile repeats its last row or block.
uint middleKey(ivec2 cell) {
    ivec2 last = cellsAcross(0u) - 1;
    int left = min(4 * cell.x, last.x & ~3);
    uvec4 keys = uvec4(~0u);
    [[unroll]] for (int row = 0; row < 4; row++) {
        keys = min(keys, cellsAt(0u, ivec2(left, min(4 * cell.y + row, last.y))));
    }
    return leastOf(mix(keys, uvec4(~0u), greaterThan(left + ivec4(0, 1, 2, 3), ivec4(last.x))));
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(cell, cellsAcross(2u)))) {
        return;
    }
    uint least = ~0u;
    int x = 4 * cell.x;
    int y = 4 * cell.y;
    int end = min(y + 4, cellsAcross(1u).y);
    while (y < end) {
        uvec4 keys = uvec4(middleKey(ivec2(x, y)), middleKey(ivec2(x + 1, y)),
                           middleKey(ivec2(x + 2, y)), middleKey(ivec2(x + 3, y)));
        work4[cellAddress(1u, ivec2(x, y)) / 4u] = keys;
        least = min(least, leastOf(keys));
        y++;
        AGAIN_IF(y < end);
    }
    work[cellAddress(2u, cell)] = least;
}
