// Trims a triangle to the guard band: three planes well outside the view. This is Sutherland and Hodgman's clipping,
// on a ring of sides in place of corners.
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
float guardInset(vec3 eye) {
    return min(heightOver(guards[0], eye), min(heightOver(guards[1], eye), heightOver(guards[2], eye)));
}

vec3 guardInsets(mat3 eye) { return vec3(guardInset(eye[0]), guardInset(eye[1]), guardInset(eye[2])); }

bool anyBeyondGuard(mat3 eye) { return any(lessThan(guardInsets(eye), vec3(0))); }

// The normal of a triangle. It is first scaled to about 1, by a power of two, which is exact.
Wide wideNormalOf(mat3 corners) {
    const uint EXPONENT = 0x7f800000u;
    float size = mostOf(max(abs(corners[1] - corners[0]), abs(corners[2] - corners[0])));
    float scale = 1.0 / uintBitsToFloat(floatBitsToUint(size) & EXPONENT);
    Wide first = difference(corners[1] * scale, corners[0] * scale);
    Wide second = difference(corners[2] * scale, corners[0] * scale);
    return crossed(first, second);
}

// The plane of a triangle in eye space. Its normal is that of the front, unless the entry mirrors.
vec4 planeOf(Entry entry, mat3 corners) {
    Wide normal = wideNormalOf(corners);
    Wide terms = times(normal, difference(corners[0], entry.origin));
    float height = plus(plus(spread(terms, 0), spread(terms, 1)), spread(terms, 2)).high.x;
    vec3 local = normal.high.xyz;
    vec3 foot = local * (height / dot(local, local)); // the plane's nearest point to the origin

    // A normal is transformed by the matrix of cofactors, which a singular transform has too.
    mat3 m = mat3(entry.toEye);
    vec3 turned = normalize(local) * mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    turned /= mostOf(abs(turned));
    return vec4(turned, -dot(turned, vec4(foot, 1) * entry.toEye));
}

// Like faces() in list.glsl, given the triangle's plane from planeOf.
bool facesBy(Entry entry, vec4 plane) { return showsSide(entry, view.ortho != 0u ? -plane.z : plane.w); }

// What is left of a triangle, as a ring of up to six sides.
struct Trimmed {
    mat3 corners;   // in eye space
    mat3x4 pivots;  // of the three sides, each with its place along the side
    mat3 alongs;
    vec4 plane;
    uint sides;     // four bits each: a side of the triangle, by its first corner, or FIRST_GUARD more than a guard
    uint count;
};

const uint FIRST_GUARD = 4u;

uint sideAt(Trimmed t, uint i) { return (t.sides >> (4u * i)) & 7u; }

vec3 columnOf(mat3 m, uint i) { return i == 0u ? m[0] : i == 1u ? m[1] : m[2]; }

vec4 columnOf(mat3x4 m, uint i) { return i == 0u ? m[0] : i == 1u ? m[1] : m[2]; }

// The corner at the end of a side of the ring. It is a corner of the triangle, or where a line meets a plane: a side
// of the triangle and a guard, or the line that two guards share and the triangle's plane.
vec3 cornerAt(Trimmed t, uint i) {
    uint before = sideAt(t, i);
    uint after = sideAt(t, i + 1u < t.count ? i + 1u : 0u);
    uint low = min(before, after);
    uint high = max(before, after);

    vec4 pivot = columnOf(t.pivots, low);
    vec3 along = columnOf(t.alongs, low);
    vec2 range = vec2(0, 1) - pivot.w;
    vec4 plane = columnOf(guards, high % FIRST_GUARD);
    vec4 other = columnOf(guards, low % FIRST_GUARD);
    if (low >= FIRST_GUARD) {
        along = cross(other.xyz, plane.xyz);
        pivot.xyz = cross(plane.w * other.xyz - other.w * plane.xyz, along) / dot(along, along);
        range = vec2(-1e30, 1e30);
        plane = t.plane;
    }
    precise float s = -heightOver(plane, pivot.xyz) / heightOver(vec4(plane.xyz, 0), along);
    precise vec3 met = pivot.xyz + along * (abs(s) < 1e30 ? clamp(s, range.x, range.y) : 0.0);
    return high < FIRST_GUARD ? columnOf(t.corners, after) : met;
}

// Like pivotOf, but the same whichever way round the ends are given, as triangles that share a side must agree on it.
vec4 pivotOfSide(Entry entry, vec3 a, vec3 b, out vec3 along) {
    bool rising = a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
    return pivotOf(entry, rising ? a : b, rising ? b : a, along);
}

// Cuts the ring by a guard, given a bit for each corner that it keeps. Those form one run. What is left is the sides
// that end at them, the side after, and the guard.
void cutRing(inout Trimmed t, uint guard, uint kept) {
    uint afterKept = (kept << 1) | (kept >> (t.count - 1u));
    uint start = uint(findLSB(kept & ~afterKept)); // past the end if all corners are kept, or none
    uint twiceRound = kept | (kept << t.count);
    uint run = uint(findLSB(~(twiceRound >> (start & 7u))));
    if (start < t.count) {
        uint rotated = (t.sides >> (4u * start)) | (t.sides << (4u * (t.count - start)));
        uint keptSides = rotated & ((16u << (4u * run)) - 1u);
        t.sides = keptSides | ((FIRST_GUARD + guard) << (4u * run + 4u));
        t.count = run + 2u;
    }
    t.count = kept == 0u ? 0u : t.count;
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
    uint guard = anyBeyondGuard(t.corners) ? 0u : 3u;
    uint corner = 0u;
    uint kept = 0u;
    [[dont_unroll]] while (guard < 3u) {
        kept |= uint(heightOver(columnOf(guards, guard), cornerAt(t, corner)) >= 0.0) << corner;
        corner++;
        if (corner == t.count) {
            cutRing(t, guard, kept);
            guard = kept == 0u ? 3u : guard + 1u;
            corner = 0u;
            kept = 0u;
        }
        AGAIN_IF(guard < 3u);
    }
    return t;
}
