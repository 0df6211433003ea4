#version 450
// Instance i is a square of 40 pixels, 20 pixels right of and below the one before.

layout(location = 0) flat out uint id;

void main() {
    vec2 pixel = 10.0 + 20.0 * float(gl_InstanceIndex) + 40.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(pixel / 50.0 - 1.0, 0.0, 1.0);
    id = 1001u + uint(gl_InstanceIndex);
}
