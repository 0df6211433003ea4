#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Answers each point with the ID at its pixel, or 0 if that is not in the tile.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/opaque.glsl"

layout(local_size_x = 32) in;

layout(set = 0, binding = 2, std430) readonly buffer Points { uint points[]; };
layout(set = 0, binding = 4, std430) writeonly buffer Answer { uvec2 answer[]; };

struct Push {
    Canvas canvas;
    uint count;
};
PUSH_CONSTANTS

#include "reduce/reduce.glsl"

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < nonUniform(push.count)) {
        ivec2 pixel = unpackPixel(points[i]);
        answer[i] = inTile(pixel) ? ownerOf(pixel).xy : uvec2(0);
    }
}
