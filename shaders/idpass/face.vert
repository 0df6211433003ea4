#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Large triangles.

#include "idpass/vertex.glsl"
#include "common/guard.glsl"
#include "idpass/absent.glsl"

layout(location = 0) flat out uvec4 about; // the value for the pixel, flags, and the planes that cut the face
layout(location = 1) out vec4 eye;         // both are to be divided by eye.w
layout(location = 2) out vec2 uv;
layout(location = 3) flat out uvec4 cutout;

// The guard band trims a triangle to a fan of pieces. This sets one corner of one piece, and returns whether
// that piece exists.
bool setTrimmed(Entry entry, uvec3 at, uint piece, uint corner) {
    Trimmed t = trim(entry, verticesAt(at));
    eye.xyz = cornerAt(t, corner == 0u ? 0u : piece + corner);
    vec3 a = t.corners[0] - eye.xyz;
    vec3 b = t.corners[1] - eye.xyz;
    vec3 c = t.corners[2] - eye.xyz;
    vec3 weights = t.plane.xyz * mat3(cross(b, c), cross(c, a), cross(a, b));
    weights /= weights.x + weights.y + weights.z;
    uv = CUTOUTS ? mat3x2(uvAt(entry, at.x), uvAt(entry, at.y), uvAt(entry, at.z)) * weights : vec2(0);
    return piece + 2u < t.count;
}

void main() {
    Entry entry;
    uint corner = uint(gl_VertexIndex) % 3u;
    uvec2 primitive = primitiveAt(uint(gl_VertexIndex) / 3u, entry);
    uvec3 at = cornersOf(entry, primitive.x);
    uint cutters = SECTIONS ? cuttersOf(entry, inEyeSpace(entry, verticesAt(at))) : 0u;
    about = uvec4(valueOf(idOf(entry, primitive.x), (entry.flags & BLOCKS) != 0u), entry.flags, cutters);
    cutout = CUTOUTS ? cutoutAt(entry.cutout, entry.flags) : uvec4(0);
    bool live = true;
    if (TRIMS) {
        live = setTrimmed(entry, at, primitive.y, corner);
    } else {
        eye.xyz = inEyeSpace(entry, vertexAt(at[corner]));
        uv = CUTOUTS ? uvAt(entry, at[corner]) : vec2(0);
    }
    // With a power of two for w the device divides exactly, and has the very corner that the compute
    // rasteriser has.
    vec4 p = project(eye.xyz);
    vec4 snapped = cornerOf(p);
    float w = isNear(snapped) ? uintBitsToFloat(floatBitsToUint(p.w) & 0x7f800000u) : p.w;
    gl_Position = live ? toClip(isNear(snapped) ? vec4(snapped.xyz, 1) * w : p) : vec4(0, 0, -1, 1);
    eye = vec4(eye.xyz, 1) * (w * snapped.w);
    uv *= eye.w;
}
