// The second step of the through pass: tests exactly what the first has left in doubt, a thread to
// a primitive. Define SUBPIXEL to judge what is too small to own a pixel instead.

#include "verdict.glsl"
#include "polygon.glsl"
#include "region.glsl"
#ifdef SUBPIXEL
#include "visibility.glsl"
#include "subpixel.glsl"
#endif

layout(constant_id = 0) const uint OUTLINE = RECTANGLE;

uint judge(mat3 corners) {
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        setPoint(i, inEyeSpace(entry, corners[i]));
    }
    pointCount = entry.flags & ARITY_MASK;
    bool face = pointCount == 3u;
    for (uint i = 0u; hasPlane(i); i++) {
        cut(planeAt(i));
    }
    if (pointCount == 0u) {
        return 0u;
    }
    // Cutting near the region first keeps the numbers on screen small.
    [[dont_unroll]] for (uint side = 0u; side < 4u; side++) {
        cut(sidePlane(grown(view.bounds, 2.0 * entry.halfWidth + 2.0), side));
    }
    if (pointCount == 0u) {
        return LEAVES;
    }
    for (uint i = 0u; i < pointCount; i++) {
        setPoint(i, onScreen(point(i)));
    }
#ifdef SUBPIXEL
    return shown(corners) && !(face && coversCentre()) && unhidden((entry.flags & OVERLAY) != 0u) ? TOUCHES : 0u;
#else
    if (entry.halfWidth > 0.5) {
        widen(entry.halfWidth);
    }
    return locate(OUTLINE, entryOf(face)) & (shown(corners) ? ~0u : LEAVES);
#endif
}

void main() {
    if (gl_GlobalInvocationID.x >= workAt(push.list.counters + LARGE_COUNT)) {
        return;
    }
    uint doubt = workAt(push.doubts + gl_GlobalInvocationID.x), primitive = doubt & 31u;
    entry = entryAt(doubt >> 5);
    mat3 corners;
    fetch(primitive, corners);
    report(doubt >> 5, (uvec2(judge(corners)) >> uvec2(0, 1) & 1u) << primitive);
}
