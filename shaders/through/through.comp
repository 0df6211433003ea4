#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Tests against the region the primitives that glance.comp left undecided.
//
// Iterations: those of through.glsl. A page of edges adds 34 for each GROUP of them and each triangle of the outline's
// fan, so a long one takes several dispatches: see testExactly. A page of a bitmap adds those of bitmap.glsl.

#include "through/through.glsl"
#include "through/region.glsl"

layout(constant_id = 0) const uint OUTLINE = RECTANGLE;

uint judgeOutline(bool showing) {
    if (entry.halfWidth > 0.5) {
        widen(entry.halfWidth);
    }
    uint verdict = locate(OUTLINE, entryOf(isFace()));
    return showing ? verdict : verdict & LEAVES;
}

void main() {
    uint item = ownItem();
    if (item == FINISHED) {
        return;
    }
    bool decided = (test(item) & push.decisive) != 0u;
    bool fansLeft = pointCount > push.endFan + 1u;
    bool pagesLeft = push.lastPage == 0u && (OUTLINE != STROKE || needsRim);
    if (OUTLINE >= LASSO && (decided || !(pagesLeft || fansLeft))) {
        work[push.undecided + gl_GlobalInvocationID.x] = FINISHED;
    }
}
