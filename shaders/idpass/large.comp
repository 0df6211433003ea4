#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Culls the large primitives one by one, a thread to an entry, and bounds those that are left.
//
// Iterations: mayShow for each of 32 primitives, which is under 11,000.

#include "idpass/draw.glsl"
#include "common/work.glsl"
#include "common/list.glsl"
#include "common/visibility.glsl"
#include "idpass/widen.glsl"
#include "common/guard.glsl"

layout(local_size_x = THREADS) in;

// Returns the pixels that a primitive may own, which may be none, and says whether it is a triangle
// that reaches beyond the guard band.
ivec4 reachOf(Entry entry, uint primitive, out float nearest, out bool vast) {
    if (ARITY < 3u) {
        Stroke s;
        strokeOf(entry, primitive, s);
        nearest = max(s.start.z, s.end.z);
        vast = false;
        return centresIn(grown(vec4(min(s.start.xy, s.end.xy), max(s.start.xy, s.end.xy)), 1.42 * entry.halfWidth + view.band));
    }
    bool borrowed = BORROWS && (entry.flags & BORROWED) != 0u;
    uvec3 at = cornersOf(entry, primitive);
    mat3 corners = mat3(vertexAt(at.x, borrowed), vertexAt(at.y, borrowed), vertexAt(at.z, borrowed));
    mat3 eye = inEyeSpace(entry, corners);
    vec3 rounding = vec3(length(eye[0]), length(eye[1]), length(eye[2])) / 524288.0;
    // The vertex shader may round the guard band's planes otherwise, and must find room for every piece that it makes.
    vast = any(lessThan(guardInsets(eye), rounding));
    // Each column is one coordinate at the three corners. Tolerance is how far rounding may have moved each.
    mat4x3 p = transpose(mat3x4(project(eye[0]), project(eye[1]), project(eye[2])));
    vec3 tolerance = vast ? rounding : vec3(0);
    vec4 tile = grown(vec4(push.canvas.tile), 1.0);
    bool outside = !facesBy(entry, planeOf(entry, corners));
    [[unroll]] for (uint side = 0u; side < 6u; side++) {
        vec4 plane = side < 4u ? sidePlane(tile, side) : view.planes[side & 1u];
        outside = outside || all(lessThan(plane.xyz * eye + plane.w, -tolerance * length(plane.xyz)));
    }
    vec3 x = p[0] / p[3], y = p[1] / p[3], nearer = (p[2] + tolerance * abs(view.toPixels[2].z)) / (p[3] - tolerance * view.toPixels[2].w);
    vec4 rect = vec4(min(x.x, min(x.y, x.z)), min(y.x, min(y.y, y.z)), max(x.x, max(x.y, x.z)), max(y.x, max(y.y, y.z)));
    bool ahead = all(greaterThan(p[3], tolerance * view.toPixels[2].w));
    nearest = ahead ? max(nearer.x, max(nearer.y, nearer.z)) : 1.0;

    // A sliver's box may hold the tile, and yet one of its sides have all of that beyond it.
    float winding = sign((x.y - x.x) * (y.z - y.x) - (y.y - y.x) * (x.z - x.x));
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        vec2 gap = tileBeside(vec2(x[i], y[i]), vec2(x[(i + 1u) % 3u], y[(i + 1u) % 3u]));
        outside = outside || ahead && !vast && gap.x * winding < -gap.y - 1.0;
    }
    return outside ? ivec4(0, 0, -1, -1) : centresIn(ahead && !vast ? grown(rect, view.band) : tile);
}

void main() {
    uint counters = push.list.counters, item = 4u * (push.list.large + gl_GlobalInvocationID.x);
    if (gl_GlobalInvocationID.x >= workAt(counters + LARGE_COUNT)) {
        return;
    }
    uint index = workAt(item + 2u), kept = 0u;
    bool anyVast = false;
    Entry entry = entryAt(index);
    uvec4 bounds = uvec4(0);
    uint left = entry.mask;
    while (left != 0u) {
        float nearest;
        bool vast;
        ivec4 pixels = reachOf(entry, uint(findLSB(left)), nearest, vast);
        if (mayShow(pixels, nearest, (entry.flags & OVERLAY) != 0u)) {
            kept |= left & -left;
            anyVast = anyVast || vast;
            bounds = max(bounds, uvec4(~pixels.xy, pixels.zw + 1));
        }
        left &= left - 1u;
        AGAIN_IF(left != 0u);
    }
    work[4u * (push.list.entries + index) + 3u] = kept;
    work2[item / 2u + 1u] = anyVast ? uvec2(index | VAST, VAST_PIECES * uint(bitCount(kept))) : uvec2(index, bitCount(kept));
    [[unroll]] for (uint i = 0u; i < 4u; i++) {
        if (bounds[i] > work[counters + LARGE_BOUNDS + i]) {
            atomicMax(work[counters + LARGE_BOUNDS + i], bounds[i]);
        }
    }
}
