#version 450
// Draws a triangle, or widens a segment or point to a quad.
#include "frame.glsl"

layout(location = 0) in mat3 corners;
layout(location = 3) in vec4 colour;
layout(location = 4) in float width;

layout(location = 0) out vec3 vPosition;
layout(location = 1) flat out vec4 vColour;

// inFront slides a towards b until it is past the near plane.
vec3 inFront(vec3 a, vec3 b) {
    vec4 p = sight.toClip * vec4(a, 1.0), q = sight.toClip * vec4(b, 1.0);
    float here = p.w - 1.01 * p.z, there = q.w - 1.01 * q.z;
    return here < 0.0 && there > 0.0 ? mix(a, b, here / (here - there)) : a;
}

void main() {
    vColour = colour;
    if (width == 0.0) {
        vPosition = gl_VertexIndex == 0 ? corners[0] : gl_VertexIndex == 1 ? corners[1] : corners[2];
        gl_Position = sight.toClip * vec4(vPosition, 1.0);
        return;
    }
    vec3 a = inFront(corners[0], corners[1]), b = inFront(corners[1], corners[0]);
    vec4 p = sight.toClip * vec4(a, 1.0), q = sight.toClip * vec4(b, 1.0);
    vec2 along = (q.xy / q.w - p.xy / p.w) * frame.size;
    along = dot(along, along) > 1e-6 ? normalize(along) : vec2(1.0, 0.0);
    vec2 corner = quadCorner(gl_VertexIndex);
    vPosition = corner.x < 0.0 ? a : b;
    gl_Position = corner.x < 0.0 ? p : q;
    gl_Position.xy += (corner.x * along + corner.y * vec2(-along.y, along.x)) * width * frame.unit / frame.size * gl_Position.w;
}
