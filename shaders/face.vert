#version 450
#extension GL_GOOGLE_include_directive : require
// Triangles. Indices are fetched here, as gl_PrimitiveID would need geometry shaders.

#include "view.glsl"
#include "push.glsl"
#include "list.glsl"
#include "face.glsl"

layout(location = 0) flat out uvec3 about; // ID, flags, address of the cutout
layout(location = 1) out vec3 eye;
layout(location = 2) out vec2 uv;

vec2 uvAt(Lane lane, uint corner) {
    if (!DISCARDS || (lane.flags & CUTOUT) == 0u) {
        return vec2(0);
    }
    uint at = lane.address + 3u + 2u * corner;
    return uintBitsToFloat(uvec2(page[at], page[at + 1u]));
}

// Sets a corner, 0 to 3, of what a plane just short of the near one leaves of the triangle, and
// reports whether it leaves any. The device would clip it too, but rounding a corner that is
// behind the eye can move the part in view by whole pixels.
bool trim(Lane lane, uint corner) {
    mat3 corners = mat3(eyePosition(lane, 0u), eyePosition(lane, 1u), eyePosition(lane, 2u));
    precise vec3 height = view.planes[0].xyz * corners + 0.875 * view.planes[0].w;
    bvec3 kept = greaterThan(height, vec3(0));
    uint odd = kept.y == kept.z ? 0u : kept.x == kept.z ? 1u : 2u, next = (odd + 1u) % 3u, last = (odd + 2u) % 3u;
    // Each new corner lies on the way from a kept one, so that neighbours get the same bits.
    uint to = uvec4(odd, next, last, kept[odd] ? last : odd)[corner];
    uint from = all(kept) ? to : kept[odd] ? odd : corner < 2u ? next : last;
    precise float t = from == to ? 0.0 : height[from] / (height[from] - height[to]);
    precise vec3 place = corners[from] + (corners[to] - corners[from]) * t;
    eye = place;
    uv = mix(uvAt(lane, from), uvAt(lane, to), t);
    return any(kept);
}

void main() {
    uint count = TRIMS ? 6u : 3u, corner = uint(gl_VertexIndex) % count;
    Lane lane = laneAt(uint(gl_VertexIndex) / count);
    about = uvec3(lane.id, lane.flags, DISCARDS && (lane.flags & CUTOUT) != 0u ? page[lane.address + 9u] : 0u);
    if (TRIMS) {
        lane.live = trim(lane, 0x320210u >> 4u * corner & 3u) && lane.live;
    } else {
        eye = eyePosition(lane, corner);
        uv = uvAt(lane, corner);
    }
    gl_Position = lane.live ? toClip(toRaster(eye)) : vec4(0, 0, -1, 1);
}
