#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Decides each unclipped primitive by where its corners and its box lie, if it can. through.comp takes the rest.
//
// Iterations: six for each of at most 16 primitives.

#include "through/verdict.glsl"
#include "through/entries.glsl"
#include "common/grid.glsl"

// The sides of the region that the three corners and the box are on. Unrolled, this hangs SwiftShader's compiler.
uvec4 sidesOf(mat3x2 places, vec4 box) {
    float margin = view.band + 2.0 * view.disc.w;
    uvec4 sides = uvec4(0);
    [[dont_unroll]] for (uint i = 0u; i < 4u;) {
        vec4 rect = i < 3u ? places[0].xyxy : box;
        sides = uvec4(sides.yzw, sideOf(grown(rect, margin), push.gridSide));
        places = mat3x2(places[1], places[2], places[0]);
        i++;
        AGAIN_IF(i < 4u);
    }
    return sides;
}

uint glance(mat3 corners, uint primitive) {
    mat3 eye = inEyeSpace(entry, corners);
    mat3 places = onScreen(eye);
    vec4 rect = rectRound(places);
    uvec4 sides = sidesOf(mat3x2(places), grown(rect, 1.42 * entry.halfWidth));
    bool touches = any(equal(sides.xyz, uvec3(INSIDE))) && shown(corners);
    bool leaves = any(equal(sides.xyz, uvec3(OUTSIDE)));
    uint verdict = verdictOf(touches, leaves);

    bool vast = max(rect.z - rect.x, rect.w - rect.y) > view.guard; // if so, its corners are imprecise
    bool decided = sides.w != ACROSS || (verdict & push.decisive) != 0u;
    verdict = isWhole(eye) && !vast && decided ? verdict : UNDECIDED;
    // A line of sight meets more than the centre, so the host is given all of a cluster that it passes.
    return mix(verdict, TOUCHES, all(bvec2(isEllipsoid(), view.loose != 0u)));
}
