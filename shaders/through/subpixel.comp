#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Finds what is too small to own a pixel, and yet not hidden, among the primitives that specks.comp left undecided.
//
// Iterations: those of through.glsl and of subpixel.glsl.

#include "through/through.glsl"
#include "common/visibility.glsl"
#include "through/subpixel.glsl"

// Cuts away what is far from the tile. The sides that this makes are outside the tile, and so show nowhere.
void cutToTile() {
    vec4 near = nearTile();
    uint first = rectHolds(near, extent()) ? 4u : 0u;
    [[dont_unroll]] for (uint side = first; side < 4u; side++) {
        cut(sideLine(near, side));
    }
}

uint judgeOutline(bool showing) {
    if (!showing || (isFace() && coversCentre())) {
        return 0u;
    }
    cutToTile();
    return verdictOf(unhidden(), false);
}

void main() {
    uint item = ownItem();
    if (item != FINISHED) {
        test(item);
    }
}
