#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Finds what is too small to own a pixel, and yet not hidden, among the short primitives that no plane cuts. Their
// outline is just their corners. subpixel.comp clips the rest.
//
// Iterations: under 5 * LONGEST for each of at most 16 primitives.

#include "through/verdict.glsl"
#include "through/entries.glsl"
#include "common/visibility.glsl"

const float LONGEST = 256.0; // pixels

#include "through/corners.glsl"
#include "through/subpixel.glsl"

uint glance(mat3 corners, uint primitive) {
    mat3 eye = inEyeSpace(entry, corners);
    setCorners(onScreen(eye));
    vec4 rect = rectRound(places);
    bool isShort = all(lessThanEqual(rect.zw - rect.xy, vec2(LONGEST)));
    bool decided = isWhole(eye) && isShort;
    bool candidate = decided && rectsMeet(rect, nearTile()) && shown(corners);
    bool touches = candidate && !(pointCount == 3u && coversCentre()) && unhidden();
    bool clear = isEllipsoid() && (sizedOf(entry) & (1u << primitive)) == 0u;
    return clear ? 0u : decided ? verdictOf(touches, false) : UNDECIDED;
}
