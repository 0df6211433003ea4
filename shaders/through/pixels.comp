#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Takes the place of glance.comp for a bitmap, whose noise may leave the grid nothing to decide. It tests each short
// primitive that no plane cuts against the pixels themselves, as its outline is just its corners.
//
// Iterations: ten for each of TALLEST rows of each of at most 16 primitives.

#include "through/verdict.glsl"
#include "through/entries.glsl"
#include "through/corners.glsl"
#include "through/bitmap.glsl"

const float TALLEST = 32.0; // pixels

uint glance(mat3 corners, uint primitive) {
    mat3 eye = inEyeSpace(entry, corners);
    setCorners(onScreen(eye));
    vec4 rect = rectRound(places);
    bool beyond = !rectsMeet(grown(rect, 1.42 * entry.halfWidth), view.bounds);
    bool bare = entry.halfWidth <= 0.5;
    bool tested = bare && rectHolds(view.bounds, rect) && rect.w - rect.y <= TALLEST && isWhole(eye);
    uint verdict = tested ? locateInBitmap(rect) : LEAVES;
    verdict &= shown(corners) ? TOUCHES | LEAVES : LEAVES;

    bool vast = max(rect.z - rect.x, rect.w - rect.y) > view.guard; // if so, its corners are imprecise
    return tested || (beyond && !vast && isWhole(eye)) ? verdict : UNDECIDED;
}
