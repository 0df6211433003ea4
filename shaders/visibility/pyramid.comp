#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Makes one level of the depth pyramid. A cell has the least key of the 4x4 below it.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/work.glsl"

const uint OWNERS = 0u, SURFACES = 1u, BIASED = 2u, CELLS = 3u;
layout(constant_id = 0) const uint SOURCE = OWNERS;

layout(local_size_x = 32, local_size_y = 2) in;

struct Push {
    Canvas canvas;
    uint level;
};
PUSH_CONSTANTS

#include "common/visibility.glsl"

// The keys of four pixels or cells in a row, from one whose column is a multiple of 4.
uvec4 keysAt(ivec2 at) {
    if (SOURCE == CELLS) {
        return workAt4((levelAt(push.level - 1u) + uint(at.y * cellsInRow(push.level - 1u) + at.x)) / 4u);
    }
    uint texel = ((SOURCE == OWNERS ? 0u : push.canvas.surfaces) + uint(at.y * rowLength() + at.x)) / 2u;
    uvec4 left = workAt4(texel), right = workAt4(texel + 1u), keys = uvec4(left.yw, right.yw);
    return SOURCE == BIASED ? mix(~uvec4(left.xz, right.xz), keys, equal(keys, uvec4(0))) : keys;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy), below = SOURCE == CELLS ? cellsAcross(push.level - 1u) : tileSize();
    uvec4 least = uvec4(~0u);
    [[unroll]] for (int row = 0; row < 4; row++) {
        least = min(least, keysAt(min(4 * cell + ivec2(0, row), below - 1 & ivec2(~3, ~0))));
    }
    least = mix(uvec4(~0u), least, lessThan(4 * cell.x + ivec4(0, 1, 2, 3), ivec4(below.x)));
    if (all(lessThan(cell, cellsAcross(push.level)))) {
        work[levelAt(push.level) + uint(cell.y * cellsInRow(push.level) + cell.x)] = min(min(least.x, least.y), min(least.z, least.w));
    }
}
