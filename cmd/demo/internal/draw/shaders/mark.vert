#version 450
// Widens a segment or point to a quad.
#include "frame.glsl"

layout(location = 0) in mat2x3 ends;
layout(location = 2) in vec4 colour;
layout(location = 3) in float width;

layout(location = 0) out vec3 vPosition;
layout(location = 1) flat out vec4 vColour;

// inFront slides a towards b until it is past the near plane.
vec3 inFront(vec3 a, vec3 b) {
    vec4 p = camera.toClip * vec4(a, 1.0), q = camera.toClip * vec4(b, 1.0);
    float here = p.w - 1.01 * p.z, there = q.w - 1.01 * q.z;
    return here < 0.0 && there > 0.0 ? mix(a, b, here / (here - there)) : a;
}

void main() {
    vColour = colour;
    vec3 a = inFront(ends[0], ends[1]), b = inFront(ends[1], ends[0]);
    vec4 p = camera.toClip * vec4(a, 1.0), q = camera.toClip * vec4(b, 1.0);
    vec2 along = (q.xy / q.w - p.xy / p.w) * frame.size;
    along = dot(along, along) > 1e-6 ? normalize(along) : vec2(1.0, 0.0);
    vec2 corner = quadCorner(gl_VertexIndex);
    vPosition = corner.x < 0.0 ? a : b;
    gl_Position = corner.x < 0.0 ? p : q;
    gl_Position.xy += (corner.x * along + corner.y * vec2(-along.y, along.x)) * width * frame.unit / frame.size * gl_Position.w;
}
