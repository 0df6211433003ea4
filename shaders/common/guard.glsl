// Trims a triangle to the guard band: three planes well outside the view.
//
// A corner that is far outside, or behind the eye, is rounded by far more than the part in view can bear. So
// no new corner is interpolated from the old ones. Each is where a side, or the triangle's plane, meets the
// guard, and sides and plane are first measured near the eye, in the double floats of precise.glsl.

#include "common/pivot.glsl"

// Each column keeps the inside of one side of a triangle round the view: see aperture.Guard.
mat3x4 guardPlanes() {
    const mat3x2 inward = mat3x2(0, 1, 0.8660254, -0.5, -0.8660254, -0.5);
    mat3x4 planes;
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        planes[i] = vec4(inward[i], 0, view.guard - dot(inward[i], view.size) * 0.5) * view.toPixels;
        planes[i] /= length(planes[i].xyz);
    }
    return planes;
}

mat3x4 guards = guardPlanes();

// Triangles that share a corner must agree on it.
float heightOver(vec4 plane, vec3 p) {
    precise float height = plane.x * p.x + plane.y * p.y + plane.z * p.z + plane.w;
    return height;
}

// Negative where a point is beyond the guard band.
float guardInset(vec3 eye) { return min(heightOver(guards[0], eye), min(heightOver(guards[1], eye), heightOver(guards[2], eye))); }

vec3 guardInsets(mat3 eye) { return vec3(guardInset(eye[0]), guardInset(eye[1]), guardInset(eye[2])); }

bool anyBeyondGuard(mat3 eye) { return any(lessThan(guardInsets(eye), vec3(0))); }

// The plane of a triangle in eye space. Its normal is that of the front, unless the entry mirrors.
vec4 planeOf(Entry entry, mat3 corners) {
    vec3 size = max(abs(corners[1] - corners[0]), abs(corners[2] - corners[0]));
    float scale = 1.0 / uintBitsToFloat(floatBitsToUint(max(size.x, max(size.y, size.z))) & 0x7f800000u); // which is exact
    Wide normal = crossed(difference(corners[1] * scale, corners[0] * scale), difference(corners[2] * scale, corners[0] * scale));
    Wide terms = times(normal, difference(corners[0], entry.origin));
    vec3 n = normal.high.xyz, foot = n * (plus(plus(spread(terms, 0), spread(terms, 1)), spread(terms, 2)).high.x / dot(n, n));
    mat3 m = mat3(entry.toEye);
    n = normalize(n) * mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    n /= max(abs(n.x), max(abs(n.y), abs(n.z)));
    return vec4(n, -dot(n, vec4(foot, 1) * entry.toEye));
}

// Like faces() in list.glsl, given the triangle's plane from planeOf.
bool facesBy(Entry entry, vec4 plane) { return showsSide(entry, view.ortho != 0u ? -plane.z : plane.w); }

// What is left of a triangle, as a ring of up to six sides.
struct Trimmed {
    mat3 corners;   // in eye space
    mat3x4 pivots;  // of the three sides, each with its place along the side
    mat3 alongs;
    vec4 plane;
    uint sides;     // four bits each: a side of the triangle, by its first corner, or 4 more than a guard
    uint count;
};

vec3 columnOf(mat3 m, uint i) { return i == 0u ? m[0] : i == 1u ? m[1] : m[2]; }

vec4 columnOf(mat3x4 m, uint i) { return i == 0u ? m[0] : i == 1u ? m[1] : m[2]; }

// The corner at the end of a side of the ring.
vec3 cornerAt(Trimmed t, uint i) {
    uint before = t.sides >> 4u * i & 7u, after = t.sides >> (i + 1u < t.count ? 4u * i + 4u : 0u) & 7u;
    uint low = min(before, after), high = max(before, after);
    vec4 first = columnOf(guards, low & 3u), second = columnOf(guards, high & 3u), pivot = columnOf(t.pivots, low), plane = second;
    vec3 along = columnOf(t.alongs, low);
    vec2 range = vec2(0, 1) - pivot.w;
    if (low >= 4u) {
        along = cross(first.xyz, second.xyz);
        pivot.xyz = cross(second.w * first.xyz - first.w * second.xyz, along) / dot(along, along);
        plane = t.plane;
        range = vec2(-1e30, 1e30);
    }
    precise float s = -heightOver(plane, pivot.xyz) / heightOver(vec4(plane.xyz, 0), along);
    precise vec3 met = pivot.xyz + along * (abs(s) < 1e30 ? clamp(s, range.x, range.y) : 0.0);
    return high < 4u ? columnOf(t.corners, after) : met;
}

// Like pivotOf, but the same whichever way round the ends are given, as triangles that share a side must agree on it.
vec4 pivotOfSide(Entry entry, vec3 a, vec3 b, out vec3 along) {
    bool rising = a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
    return pivotOf(entry, rising ? a : b, rising ? b : a, along);
}

Trimmed trim(Entry entry, mat3 corners) {
    Trimmed t;
    t.corners = inEyeSpace(entry, corners);
    t.pivots[0] = pivotOfSide(entry, corners[0], corners[1], t.alongs[0]);
    t.pivots[1] = pivotOfSide(entry, corners[1], corners[2], t.alongs[1]);
    t.pivots[2] = pivotOfSide(entry, corners[2], corners[0], t.alongs[2]);
    t.plane = planeOf(entry, corners);
    t.sides = 0x102u;
    t.count = 3u;
    // Each turn tests one corner, and the last for a guard cuts the ring by it.
    uint guard = anyBeyondGuard(t.corners) ? 0u : 3u, i = 0u, kept = 0u;
    [[dont_unroll]] while (guard < 3u) {
        kept |= uint(heightOver(columnOf(guards, guard), cornerAt(t, i)) >= 0.0) << i;
        if (++i == t.count) {
            uint start = uint(findLSB(kept & ~(kept << 1 | kept >> t.count - 1u))), run = uint(findLSB(~((kept | kept << t.count) >> (start & 7u))));
            if (start < t.count) {
                t.sides = (t.sides >> 4u * start | t.sides << 4u * (t.count - start)) & (16u << 4u * run) - 1u | 4u + guard << 4u * run + 4u;
                t.count = run + 2u;
            }
            t.count = kept == 0u ? 0u : t.count;
            guard = kept == 0u ? 3u : guard + 1u;
            i = kept = 0u;
        }
        AGAIN_IF(guard < 3u);
    }
    return t;
}
