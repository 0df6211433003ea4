#version 450
#extension GL_GOOGLE_include_directive : require
// Cuts the draw of a sorted list of faces into equal shares, in their order. A thread writes the arguments of one.

#include "common/layout.glsl"
#include "common/work.glsl"

layout(local_size_x = THREADS) in;

struct Push {
    uint counters;
    uint to; // in vec4
    uint passes;
};
PUSH_CONSTANTS

void main() {
    uint pass = gl_GlobalInvocationID.x;
    uint faces = workAt(push.counters + DRAW) / 3u;
    uint share = (faces + push.passes - 1u) / push.passes;
    uint first = min(share * pass, faces);
    uint count = min(share, faces - first);
    if (pass < push.passes) {
        work4[push.to + pass] = uvec4(3u * count, 1, 3u * first, 0);
    }
}
