#version 450
// Shows x and y from 0 to 100, with y up.
#include "flags.glsl"

layout(binding = 0) readonly buffer Block { Flags flags; };

void main() {
    vec4 world = flags.matrices[gl_InstanceIndex] * flags.positions[gl_VertexIndex];
    gl_Position = vec4(world.x / 50.0 - 1.0, 1.0 - world.y / 50.0, 0.5, 1.0);
}
