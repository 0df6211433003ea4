#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Writes the IDs of a tile in 32 bits, and then its depths. A thread takes 16 pixels of a row. A row
// of the table has the ID of its first primitive, and how many IDs each of its objects takes.
//
// Iterations: a binary search for each pixel, which is under 1,000.

#include "common/layout.glsl"
#include "common/view.glsl"

layout(constant_id = 0) const bool WIDE = false;
layout(constant_id = 1) const bool LAYERED = false;

layout(local_size_x = THREADS) in;

layout(set = 0, binding = 4, std430) writeonly buffer Planes { uvec4 planes[]; };

struct Push {
    Canvas canvas;
    Table table;
};
PUSH_CONSTANTS

#include "common/visibility.glsl"
#include "common/rows.glsl"

// Returns the IDs of four pixels, given the low and high words of their values. Each turn takes those of one row.
uvec4 narrowIDs(uvec4 lows, uvec4 highs) {
    uvec2 numbers[4];
    uint left = 0u;
    [[unroll]] for (uint i = 0u; i < 4u; i++) {
        numbers[i] = numberOf(idIn(uvec2(lows[i], highs[i])));
        left |= (lows[i] & 1u) << i;
    }
    uvec4 ids = uvec4(0);
    while (left != 0u) {
        uint first = left & -left;
        uvec2 number = first == 1u ? numbers[0] : first == 2u ? numbers[1] : first == 4u ? numbers[2] : numbers[3];
        uvec4 found = rowOf(number);
        [[unroll]] for (uint i = 0u; i < 4u; i++) {
            bool taken = (left & (1u << i)) != 0u && (first == (1u << i) || inRow(numbers[i]));
            ids[i] = taken ? found.z + (numbers[i].y - found.y) * found.w + min(numbers[i].x, found.w - 1u) : ids[i];
            left &= ~(uint(taken) << i);
        }
        AGAIN_IF(left != 0u);
    }
    return ids;
}

// The depth in a key, mapped back to the view's own range: see aperture.FitDepth.
float depthIn(uint key) {
    float depth = depthFrom(LAYERED ? key : key >> 2);
    return key == 0u ? 0.0 : (depth - view.ends.x) / (view.ends.y - view.ends.x);
}

void main() {
    uint quad = 4u * gl_GlobalInvocationID.x;
    uint quads = uint(rowLength() * tileSize().y) / 4u;
    uint end = min(quad + 4u, quads);
    while (quad < end) {
        uvec4 left = workAt4(2u * quad);
        uvec4 right = workAt4(2u * quad + 1u);
        uvec4 highs = uvec4(left.xz, right.xz);
        planes[quad] = WIDE ? narrowIDs(workAt4(push.canvas.lows / 4u + quad), highs) : narrowIDs(highs, uvec4(0));
        vec4 depths = vec4(depthIn(left.y), depthIn(left.w), depthIn(right.y), depthIn(right.w));
        planes[quads + quad] = floatBitsToUint(depths);
        quad++;
        AGAIN_IF(quad < end);
    }
}
