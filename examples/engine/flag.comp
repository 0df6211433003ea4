#version 450
// Writes the corners of a flag 10 units square, moved along x.

layout(local_size_x = 4) in;
layout(binding = 0) writeonly buffer Flag { vec4 positions[]; };
layout(push_constant) uniform Pose { float shift; };

void main() {
    uint corner = gl_LocalInvocationIndex;
    positions[corner] = vec4(10.0 + 10.0 * float(corner & 1u) + shift, 45.0 + 10.0 * float(corner >> 1), -5.0, 1.0);
}
