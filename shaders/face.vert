#version 450
#extension GL_GOOGLE_include_directive : require
// Triangles. Indices are fetched here, as gl_PrimitiveID would need geometry shaders.

#include "view.glsl"
#include "push.glsl"
#include "list.glsl"

// Whether the fragment shader may discard: see face.frag.
layout(constant_id = 0) const bool CUTS = false;

layout(location = 0) flat out uvec3 about; // ID, flags, address of the cutout
layout(location = 1) out vec3 eye;
layout(location = 2) out vec2 uv;

void main() {
    uint corner = uint(gl_VertexIndex) % 3u;
    Lane lane = laneAt(uint(gl_VertexIndex) / 3u);
    about = uvec3(lane.id, lane.flags, 0);
    eye = eyePosition(lane, corner);
    uv = vec2(0);
    if (CUTS && (lane.flags & CUTOUT) != 0u) {
        uint at = lane.address + 3u + 2u * corner;
        uv = uintBitsToFloat(uvec2(page[at], page[at + 1u]));
        about.z = page[lane.address + 9u];
    }
    gl_Position = lane.live ? toClip(toRaster(eye)) : vec4(0, 0, -1, 1);
}
