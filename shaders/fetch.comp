#version 450
#extension GL_GOOGLE_include_directive : require
// Adds the corners of each point's hit to its answer, where they are in the engine's buffer.

#include "push.glsl"
#include "list.glsl"

layout(local_size_x = 64) in;

layout(set = 0, binding = 4, std430) buffer Answer { uint answer[]; };

void main() {
    // The answers are push.tile.x keys of push.tile.y words, with the ID at push.tile.z.
    uvec3 keys = uvec3(push.tile.xyz);
    uint point = gl_GlobalInvocationID.x;
    if (point >= keys.x) {
        return;
    }
    uint index = answer[point * keys.y + keys.z] - push.firstID;
    if (index >= push.count) {
        return;
    }
    Lane lane = laneAt(index);
    for (uint word = 0u; word < 9u; word++) {
        answer[keys.x * keys.y + 9u * point + word] = floatBitsToUint(position(lane, word / 3u)[word % 3u]);
    }
}
