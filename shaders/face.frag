#version 450
#extension GL_GOOGLE_include_directive : require
// Triangles from pages. Clip distances and per-draw culling are optional or costly, so section
// planes, the range, back faces and cutouts all discard here.

#include "surface.glsl"
#include "flags.glsl"
#include "face.glsl"

layout(set = 0, binding = 4, std430) readonly buffer Cutouts { uint cutouts[]; };

layout(location = 0) flat in uvec3 about;
layout(location = 1) in vec3 eye;
layout(location = 2) in vec2 uv;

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
    for (uint i = 2u; hasPlane(i); i++) {
        gone = gone || dot(view.planes[i], vec4(eye, 1)) < 0.0;
    }
    return gone || (flags & CUTOUT) != 0u && cutOut(about.z);
}

void main() {
    shade(about.x);
    if (DISCARDS && absent(about.y)) {
        discard;
    }
}
