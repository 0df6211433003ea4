#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Culls the large primitives one by one, a thread to an entry, and bounds those that are left.

#include "draw.glsl"
#include "work.glsl"
#include "list.glsl"
#include "visibility.glsl"
#include "widen.glsl"

layout(local_size_x = THREADS) in;

// Returns the pixels that a primitive may own, which may be none.
ivec4 reachOf(Entry entry, uint primitive, out float nearest) {
    if (ARITY < 3u) {
        Stroke s;
        strokeOf(entry, primitive, s);
        nearest = max(s.start.z, s.end.z);
        return centresIn(grown(vec4(min(s.start.xy, s.end.xy), max(s.start.xy, s.end.xy)), 1.42 * entry.halfWidth + view.band));
    }
    bool borrowed = DISCARDS && (entry.flags & BORROWED) != 0u;
    uvec3 at = cornersOf(entry, primitive);
    vec3 a = vertexAt(at.x, borrowed), b = vertexAt(at.y, borrowed), c = vertexAt(at.z, borrowed);
    // Each column is one coordinate at the three corners.
    mat4x3 p = transpose(mat3x4(project(inEyeSpace(entry, a)), project(inEyeSpace(entry, b)), project(inEyeSpace(entry, c))));
    vec4 tile = grown(vec4(push.canvas.tile), 1.0);
    bool outside = !faces(entry, a, b, c) || all(greaterThan(p[2], p[3])) || all(lessThan(p[2], vec3(0)))
        || all(lessThan(p[0], tile.x * p[3])) || all(greaterThan(p[0], tile.z * p[3]))
        || all(lessThan(p[1], tile.y * p[3])) || all(greaterThan(p[1], tile.w * p[3]));
    vec3 x = p[0] / p[3], y = p[1] / p[3], z = p[2] / p[3];
    vec4 rect = vec4(min(x.x, min(x.y, x.z)), min(y.x, min(y.y, y.z)), max(x.x, max(x.y, x.z)), max(y.x, max(y.y, y.z)));
    bool ahead = all(greaterThan(p[3], vec3(0)));
    nearest = ahead ? max(z.x, max(z.y, z.z)) : 1.0;
    return outside ? ivec4(0, 0, -1, -1) : centresIn(ahead ? grown(rect, view.band) : tile);
}

void main() {
    uint counters = push.list.counters, item = 4u * (push.list.large + gl_GlobalInvocationID.x);
    if (gl_GlobalInvocationID.x >= workAt(counters + LARGE_COUNT)) {
        return;
    }
    uint index = workAt(item + 2u), kept = 0u;
    Entry entry = entryAt(index);
    uvec4 bounds = uvec4(0);
    uint left = entry.mask;
    while (left != 0u) {
        float nearest;
        ivec4 pixels = reachOf(entry, uint(findLSB(left)), nearest);
        if (mayShow(pixels, nearest, (entry.flags & OVERLAY) != 0u)) {
            kept |= left & -left;
            bounds = max(bounds, uvec4(~pixels.xy, pixels.zw + 1));
        }
        left &= left - 1u;
        AGAIN_IF(left != 0u);
    }
    work[4u * (push.list.entries + index) + 3u] = kept;
    work[item + 3u] = uint(bitCount(kept));
    [[unroll]] for (uint i = 0u; i < 4u; i++) {
        if (bounds[i] > work[counters + LARGE_BOUNDS + i]) {
            atomicMax(work[counters + LARGE_BOUNDS + i], bounds[i]);
        }
    }
}
