// The second step of the through pass: a thread clips one undecided primitive to its exact outline on screen. The
// shader that includes this judges the outline.
//
// Iterations: under 2,000.

#include "through/verdict.glsl"
#include "common/guard.glsl"
#include "through/polygon.glsl"

// Returns the verdict on the outline, which is not empty. Showing is false for a face that is culled as a back face.
uint judgeOutline(bool showing);

// Sets the outline to what is inside the guard band, and reports whether a face shows the right side.
bool setTrimmed(mat3 corners, mat3 eye) {
    Trimmed face = trim(entry, corners);
    Remnant line = remnantOf(entry, corners[0], corners[1]);
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        cut(line, guards[i]);
    }
    if (isFace()) {
        pointCount = face.count;
    } else {
        bool left = moveEnds(line, eye[0], eye[1]);
        pointCount = left ? cornerCount() : 0u;
    }
    for (uint i = 0u; i < pointCount; i++) {
        setPoint(i, isFace() ? cornerAt(face, i) : columnOf(eye, i));
    }
    return facesBy(entry, face.plane);
}

// Sets the outline to what the clipping planes leave of a primitive, in eye space, and reports whether they leave any.
// A vast primitive is cut twice: whole, to see if anything is there, and then where it is precise.
bool setClipped(mat3 corners, out bool showing) {
    mat3 eye = inEyeSpace(entry, corners);
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        setPoint(i, eye[i]);
    }
    pointCount = cornerCount();
    showing = shown(corners);

    const uint NEAR_AND_FAR = 3u;
    uint planes = NEAR_AND_FAR | cuttersOf(entry, eye);
    uint turns = anyBeyondGuard(eye) ? 2u : 1u;
    bool there = false;
    [[dont_unroll]] for (uint turn = 0u; turn < turns; turn++) {
        if (turn == 1u) {
            showing = setTrimmed(corners, eye);
        }
        for (uint left = planes; left != 0u; left &= left - 1u) {
            cut(planeAt(uint(findLSB(left))));
        }
        there = there || pointCount > 0u;
    }
    return there;
}

// Moves the outline from eye space to the screen. Cutting near the region first keeps the numbers there small.
void projectNearRegion() {
    vec4 near = grown(view.bounds, 2.0 * entry.halfWidth + 2.0);
    [[dont_unroll]] for (uint side = 0u; side < 4u; side++) {
        cut(sidePlane(near, side));
    }
    for (uint i = 0u; i < pointCount; i++) {
        setPoint(i, onScreen(point(i)));
    }
}

uint judge(mat3 corners) {
    bool showing;
    if (!setClipped(corners, showing)) {
        return 0u;
    }
    projectNearRegion();
    return pointCount == 0u ? LEAVES : judgeOutline(showing);
}

// Replaces an item of the undecided list that later dispatches can skip. Only its own thread reads an item.
const uint FINISHED = ~0u;

uint ownItem() {
    bool listed = gl_GlobalInvocationID.x < workAt(push.list.counters + LARGE_COUNT);
    return listed ? workAt(push.undecided + gl_GlobalInvocationID.x) : FINISHED;
}

// Judges an item of the undecided list, and reports and returns its verdict.
uint test(uint item) {
    uint index = item >> 5;
    uint primitive = item & 31u;
    entry = entryAt(index);
    mat3 corners;
    fetch(primitive, corners);
    uint verdict = judge(corners);
    report(index, masksOf(verdict, primitive));
    return verdict;
}
