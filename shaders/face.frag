#version 450
#extension GL_GOOGLE_include_directive : require
// Writes the ID of a triangle or a one-pixel point. Clip distances and per-draw culling are optional
// or costly, so section planes, the range, back faces and cutouts all discard here.

#include "view.glsl"
#include "push.glsl"
#include "flags.glsl"
#include "owner.glsl"

layout(constant_id = 0) const bool CUTS = false;
layout(constant_id = 1) const bool DEEP = false; // the attachment has all four words

layout(set = 0, binding = 4, std430) readonly buffer Cutouts { uint cutouts[]; };

layout(location = 0) flat in uvec3 about;
layout(location = 1) in vec3 eye;
layout(location = 2) in vec2 uv;
layout(location = 0) out uvec4 owner;

const uint CLAMP = 1u, MIRROR = 2u;

uint texel(float t, uint size, uint wrap) {
    t = wrap == CLAMP ? clamp(t, 0.0, 1.0) : wrap == MIRROR ? 1.0 - abs(mod(t, 2.0) - 1.0) : fract(t);
    return min(uint(t * float(size)), size - 1u);
}

// A cutout is its width, height and two wraps, then a bit for each texel.
bool cutOut(uint at) {
    uint width = cutouts[at];
    uint i = texel(uv.y, cutouts[at + 1u], cutouts[at + 3u]) * width + texel(uv.x, width, cutouts[at + 2u]);
    return (cutouts[at + 4u + i / 32u] >> i % 32u & 1u) == 0u;
}

bool absent(uint flags) {
    bool gone = !inRange(eye) || (flags & ONE_SIDED) != 0u && gl_FrontFacing == ((flags & CLOCKWISE) != 0u);
    for (uint i = 2u; i < view.planeCount; i++) {
        gone = gone || dot(view.planes[i], vec4(eye, 1)) < 0.0;
    }
    return gone || (flags & CUTOUT) != 0u && cutOut(about.z);
}

void main() {
    owner = uvec4(about.x, 0, 0, 0);
    if (DEEP) {
        bool overlay = (push.flags & ON_TOP) != 0u;
        float depth = gl_FragCoord.z;
        float veil = depth - fwidth(depth) - (view.epsilon.x * depth + view.epsilon.y);
        owner.y = depthKey(depth, overlay);
        owner.z = 3u - push.arity;
        owner.w = depthKey(veil, false) | (overlay ? OVERLAY_VEIL : 0u);
    }
    if (CUTS && absent(about.y)) {
        discard;
    }
}
