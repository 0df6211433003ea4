// The second step of the through pass: tests exactly the primitives that the first left undecided, a thread to
// each. Define SUBPIXEL to judge what is too small to own a pixel instead.
//
// Iterations: under 2,000 to cut the outline. A lasso adds 34 for each GROUP of its edges and each triangle of the
// outline's fan, so a long one takes several dispatches: see Verdicts.Test. subpixel.glsl states what it adds.

#include "through/verdict.glsl"
#include "common/guard.glsl"
#include "through/polygon.glsl"
#include "through/region.glsl"
#ifdef SUBPIXEL
#include "common/visibility.glsl"
#include "through/subpixel.glsl"
#endif

layout(constant_id = 0) const uint OUTLINE = RECTANGLE;

// Sets the outline to what is inside the guard band, and reports whether a face shows the right side.
bool setTrimmed(mat3 corners, mat3 eye) {
    Trimmed face = trim(entry, corners);
    Remnant line = remnantOf(entry, corners[0], corners[1]);
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        cut(line, guards[i]);
    }
    bool isFace = (entry.flags & ARITY_MASK) == 3u;
    pointCount = isFace ? face.count : moveEnds(line, eye[0], eye[1]) ? entry.flags & ARITY_MASK : 0u;
    for (uint i = 0u; i < pointCount; i++) {
        setPoint(i, isFace ? cornerAt(face, i) : columnOf(eye, i));
    }
    return facesBy(entry, face.plane);
}

uint judge(mat3 corners) {
    mat3 eye = inEyeSpace(entry, corners);
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        setPoint(i, eye[i]);
    }
    pointCount = entry.flags & ARITY_MASK;
    bool face = pointCount == 3u, showing = shown(corners), there = false;
    uint planes = 3u | cuttersOf(entry, eye); // with the near and far planes
    // A vast primitive is cut twice: whole, to see if anything is there, and then where it is precise.
    [[dont_unroll]] for (uint turn = 0u; turn < (anyBeyondGuard(eye) ? 2u : 1u); turn++) {
        if (turn == 1u) {
            showing = setTrimmed(corners, eye);
        }
        for (uint left = planes; left != 0u; left &= left - 1u) {
            cut(planeAt(uint(findLSB(left))));
        }
        there = there || pointCount > 0u;
    }
    if (!there) {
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
    return showing && !(face && coversCentre()) && unhidden((entry.flags & OVERLAY) != 0u) ? TOUCHES : 0u;
#else
    if (entry.halfWidth > 0.5) {
        widen(entry.halfWidth);
    }
    return locate(OUTLINE, entryOf(face)) & (showing ? ~0u : LEAVES);
#endif
}

// Replaces an item of the undecided list that later dispatches can skip. Only its own thread reads an item.
const uint FINISHED = ~0u;

void main() {
    uint at = push.undecided + gl_GlobalInvocationID.x;
    uint item = gl_GlobalInvocationID.x < workAt(push.list.counters + LARGE_COUNT) ? workAt(at) : FINISHED;
    if (item == FINISHED) {
        return;
    }
    uint primitive = item & 31u;
    entry = entryAt(item >> 5);
    mat3 corners;
    fetch(primitive, corners);
    report(item >> 5, (uvec2(judge(corners)) >> uvec2(0, 1) & 1u) << primitive);
    if (OUTLINE == LASSO && !unfinished) {
        work[at] = FINISHED;
    }
}
