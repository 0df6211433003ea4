#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Large triangles.

#include "vertex.glsl"

layout(location = 0) flat out uvec4 about; // the value for the pixel, flags, and the cutout's address
layout(location = 1) out vec4 eye;         // both are to be divided by eye.w
layout(location = 2) out vec2 uv;

// Sets a corner, 0 to 3, of what a plane just short of the near one leaves of the triangle, and
// reports whether it leaves any. The device would clip it too, but rounding a corner that is
// behind the eye can move the part in view by whole pixels.
bool trim(Entry entry, uvec3 at, uint corner) {
    bool borrowed = DISCARDS && (entry.flags & BORROWED) != 0u;
    mat3 corners = mat3(inEyeSpace(entry, vertexAt(at.x, borrowed)), inEyeSpace(entry, vertexAt(at.y, borrowed)), inEyeSpace(entry, vertexAt(at.z, borrowed)));
    precise vec3 height = view.planes[0].xyz * corners + 0.875 * view.planes[0].w;
    bvec3 kept = greaterThan(height, vec3(0));
    uint odd = kept.y == kept.z ? 0u : kept.x == kept.z ? 1u : 2u, next = (odd + 1u) % 3u, last = (odd + 2u) % 3u;
    // Each new corner lies on the way from a kept one, so that neighbours get the same bits.
    uint to = uvec4(odd, next, last, kept[odd] ? last : odd)[corner];
    uint from = all(kept) ? to : kept[odd] ? odd : corner < 2u ? next : last;
    precise float t = from == to ? 0.0 : height[from] / (height[from] - height[to]);
    precise vec3 place = corners[from] + (corners[to] - corners[from]) * t;
    eye.xyz = place;
    uv = DISCARDS ? mix(uvAt(entry, at[from]), uvAt(entry, at[to]), t) : vec2(0);
    return any(kept);
}

void main() {
    uint count = TRIMS ? 6u : 3u, corner = uint(gl_VertexIndex) % count;
    Entry entry;
    uint primitive = primitiveAt(uint(gl_VertexIndex) / count, entry);
    uvec3 at = cornersOf(entry, primitive);
    about = uvec4(valueOf(idOf(entry, primitive), (entry.flags & BLOCKS) != 0u), entry.flags, entry.cutout);
    bool live = true;
    if (TRIMS) {
        live = trim(entry, at, 0x320210u >> 4u * corner & 3u);
    } else {
        eye.xyz = inEyeSpace(entry, vertexAt(at[corner], DISCARDS && (entry.flags & BORROWED) != 0u));
        uv = DISCARDS ? uvAt(entry, at[corner]) : vec2(0);
    }
    // With a power of two for w the device divides exactly, and has the very corner that the compute
    // rasteriser has.
    vec4 p = project(eye.xyz), snapped = cornerOf(p);
    float w = isNear(snapped) ? uintBitsToFloat(floatBitsToUint(p.w) & 0x7f800000u) : p.w;
    gl_Position = live ? toClip(isNear(snapped) ? vec4(snapped.xyz, 1) * w : p) : vec4(0, 0, -1, 1);
    eye = vec4(eye.xyz, 1) * (w * snapped.w);
    uv *= eye.w;
}
