// Measures a segment from its pivot, the point that is nearest the eye. What is in view of it then
// keeps its precision, however far away its ends are.

#ifndef PIVOT
#define PIVOT

#include "common/precise.glsl"

// Returns the pivot in eye space, with its parameter (0 at a, 1 at b) in w. Sets along to b - a in eye space.
vec4 pivotOf(Entry entry, vec3 a, vec3 b, out vec3 along) {
    precise vec3 way = turnedToEye(entry, b - a);
    precise vec3 ahead = -inEyeSpace(entry, a) * way;
    precise vec3 squares = way * way;
    precise float at = clamp((ahead.x + ahead.y + ahead.z) / max(squares.x + squares.y + squares.z, 1e-30), 0.0, 1.0);
    Wide travelled = times(difference(b, a), Wide(vec4(at), vec4(0)));
    Wide place = plus(travelled, difference(a, entry.origin));
    along = way;
    return vec4(fromOrigin(entry, place.high.xyz), at);
}

// What is left of a segment after clipping, as a range of parameters relative to its pivot.
struct Remnant {
    vec4 pivot;
    vec3 along;
    vec2 range;
};

Remnant remnantOf(Entry entry, vec3 a, vec3 b) {
    Remnant r;
    r.pivot = pivotOf(entry, a, b, r.along);
    r.range = vec2(0, 1) - r.pivot.w;
    return r;
}

// Clips to where a plane is not negative, as Liang and Barsky do. If nothing is left, the range runs backwards.
// It has no ?:, as a loop cuts by many planes, and each branch in a row doubles SwiftShader's time to compile that.
void cut(inout Remnant r, vec4 plane) {
    float height = dot(plane, vec4(r.pivot.xyz, 1));
    float rise = dot(plane.xyz, r.along);
    float crossing = -height / rise;
    bool parallelBeyond = rise == 0.0 && height < 0.0;
    r.range.x = mix(mix(r.range.x, 2.0, parallelBeyond), max(r.range.x, crossing), rise > 0.0);
    r.range.y = mix(r.range.y, min(r.range.y, crossing), rise < 0.0);
}

// Moves the ends in eye space that have been cut off, and reports whether anything is left.
bool moveEnds(Remnant r, inout vec3 a, inout vec3 b) {
    bool left = r.range.x <= r.range.y;
    bool startCut = left && r.range.x > -r.pivot.w;
    bool endCut = left && r.range.y < 1.0 - r.pivot.w;
    a = startCut ? r.pivot.xyz + r.along * r.range.x : a;
    b = endCut ? r.pivot.xyz + r.along * r.range.y : b;
    return left;
}

#endif
