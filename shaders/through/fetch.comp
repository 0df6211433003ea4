#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Copies positions from the engine's buffer to the answer, so that hits on them can be placed.
//
// Iterations: one, unless there are more positions than a dispatch has threads, and then at most 1,025.

#include "common/layout.glsl"
#include "common/opaque.glsl"

layout(local_size_x = THREADS) in;

layout(set = 0, binding = 3, std430) readonly buffer Positions { uint positions[]; };
layout(set = 0, binding = 4, std430) writeonly buffer Answer { uint answer[]; };

struct Push {
    uint first;  // in words,
    uint stride; // as is this
    uint count;
};
PUSH_CONSTANTS

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < nonUniform(push.count); i += gl_NumWorkGroups.x * THREADS) {
        [[unroll]] for (uint axis = 0u; axis < 3u; axis++) {
            answer[3u * i + axis] = positions[push.first + push.stride * i + axis];
        }
    }
}
