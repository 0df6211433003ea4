#version 450
#extension GL_GOOGLE_include_directive : require
// Lines and points, cut by the planes and then widened to two triangles: wide lines and large
// points are optional features.

#include "view.glsl"
#include "push.glsl"
#include "list.glsl"

layout(constant_id = 0) const bool LINES = false;

layout(location = 0) flat out uint id;
layout(location = 1) flat out vec4 start;  // on screen, and 1/w
layout(location = 2) flat out vec4 end;
layout(location = 3) flat out vec3 startEye;
layout(location = 4) flat out vec3 endEye;

// Moves the end that a plane cuts off, and reports whether anything is left.
bool cut(inout vec3 a, inout vec3 b, vec4 plane) {
    float u = dot(plane, vec4(a, 1)), v = dot(plane, vec4(b, 1));
    if (LINES && u < 0.0 && v >= 0.0) {
        a = b + (a - b) * (v / (v - u));
    } else if (LINES && v < 0.0 && u >= 0.0) {
        b = a + (b - a) * (u / (u - v));
    }
    return u >= 0.0 || v >= 0.0;
}

void main() {
    Lane lane = laneAt(uint(gl_VertexIndex) / 6u);
    float reach = push.halfWidth;
    vec3 a = eyePosition(lane, 0u), b = LINES ? eyePosition(lane, 1u) : a;
    bool live = lane.live && (LINES || inRange(a));
    for (uint i = 0u; hasPlane(i); i++) {
        live = cut(a, b, view.planes[i]) && live;
    }
    if (LINES) {
        // Far off screen, float32 could not hold a width.
        vec4 near = vec4(0, 0, view.size) + vec4(-1, -1, 1, 1) * (2.0 * reach + 2.0);
        for (uint side = 0u; side < 4u; side++) {
            live = cut(a, b, sidePlane(near, side)) && live;
        }
    }
    id = lane.id;
    startEye = a;
    endEye = b;
    start = vec4(onScreen(a), 1.0 / (view.toPixels * vec4(a, 1)).w);
    end = LINES ? vec4(onScreen(b), 1.0 / (view.toPixels * vec4(b, 1)).w) : start;

    uint corner = 0x312210u >> 4u * (uint(gl_VertexIndex) % 6u);
    vec2 along = (LINES ? heading(start.xy, end.xy) : vec2(1, 0)) * reach;
    vec2 across = vec2(-along.y, along.x);
    vec2 p = ((corner & 1u) != 0u ? end.xy + along : start.xy - along) + ((corner & 2u) != 0u ? across : -across);
    gl_Position = live ? toClip(vec4(p, clamp(start.z, 0.0, 1.0), 1)) : vec4(0, 0, -1, 1);
}
