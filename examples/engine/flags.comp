#version 450
// Writes a flag 10 units square, moved along x, and three instances of it: in the middle, above and below.
#include "flags.glsl"

layout(local_size_x = 4) in;
layout(binding = 0) writeonly buffer Block { Flags flags; };
layout(push_constant) uniform Pose { float shift; };

void main() {
    uint i = gl_LocalInvocationIndex;
    flags.positions[i] = vec4(10.0 + 10.0 * float(i & 1u) + shift, 45.0 + 10.0 * float(i >> 1), -5.0, 1.0);
    if (i < FLAGS) {
        const float heights[FLAGS] = {0.0, 30.0, -30.0};
        mat4 matrix = mat4(1.0);
        matrix[3].y = heights[i];
        flags.matrices[i] = matrix;
    }
    if (i < 2u) {
        flags.indices[i] = (2u * i) | ((2u * i + 1u) << 16);
    }
}
