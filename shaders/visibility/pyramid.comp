#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Makes the first level of the depth pyramid. A cell has the least key of its 4x4 pixels.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/work.glsl"

const uint OWNERS = 0u, SURFACES = 1u, BIASED = 2u;
layout(constant_id = 0) const uint SOURCE = OWNERS;

layout(local_size_x = 32, local_size_y = 2) in;

struct Push { Canvas canvas; };
PUSH_CONSTANTS

#include "common/visibility.glsl"

// The keys of four pixels in a row, from one whose column is a multiple of 4.
uvec4 keysAt(ivec2 at) {
    uint plane = SOURCE == OWNERS ? 0u : push.canvas.surfaces;
    uint texel = (plane + uint(at.y * rowLength() + at.x)) / 2u;
    uvec4 left = workAt4(texel);
    uvec4 right = workAt4(texel + 1u);
    uvec4 keys = uvec4(left.yw, right.yw);
    return SOURCE == BIASED ? mix(~uvec4(left.xz, right.xz), keys, equal(keys, uvec4(0))) : keys;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 last = tileSize() - 1;
    uvec4 keys = uvec4(~0u);
    [[unroll]] for (int row = 0; row < 4; row++) {
        keys = min(keys, keysAt(min(4 * cell + ivec2(0, row), ivec2(last.x & ~3, last.y))));
    }
    keys = mix(keys, uvec4(~0u), greaterThan(4 * cell.x + ivec4(0, 1, 2, 3), ivec4(last.x)));
    if (all(lessThan(cell, cellsAcross(0u)))) {
        work[cellAddress(0u, cell)] = leastOf(keys);
    }
}
