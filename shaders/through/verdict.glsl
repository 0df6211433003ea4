// What the two steps of the through pass share. Each entry gets a mask of the primitives that touch
// the region, and one of those that leave it.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/opaque.glsl"
#include "common/work.glsl"

layout(local_size_x = THREADS) in;

// `push` in internal/pipeline/through.
struct Push {
    Canvas canvas;
    List list;
    uint gridSide;
    uint lastPage;  // whether this dispatch tests against the last page of the region
    uint undecided; // offset of the undecided primitives, in words: each is (entry << 5) | primitive
    uint decisive;  // the verdict bit that makes further tests of a primitive needless
    uint settling;  // the one, if any, that makes the rest of its entry needless
    uint firstFan;  // the triangles of an outline's fan that this dispatch tests against edges, counted from 1
    uint endFan;
    int firstRow;   // the rows of a bitmap that it tests against, counted from the top of the bounds
    int endRow;
};
PUSH_CONSTANTS

#include "common/list.glsl"

const uint TOUCHES = 1u, LEAVES = 2u;

uint verdictOf(bool touches, bool leaves) { return (touches ? TOUCHES : 0u) | (leaves ? LEAVES : 0u); }

Entry entry;

// A ball or a splat is tested by its centre.
bool isEllipsoid() { return (entry.flags & ARITY_MASK) == 0u; }
uint cornerCount() { return max(entry.flags & ARITY_MASK, 1u); }
bool isFace() { return (entry.flags & ARITY_MASK) == 3u; }

// Fetches the corners of a primitive, and reports whether it is there. The last repeats if there
// are fewer than three.
bool fetch(uint primitive, out mat3 corners) {
    uint arity = cornerCount();
    if (arity == 1u) {
        vec3 only = pointAt(entry, primitive);
        bool present = isPresent(only);
        corners = mat3(only, only, only);
        return present;
    }
    uvec3 at = cornersOf(entry, primitive);
    corners = verticesAt(at);
    bool present = isPresent(corners[0]);
    return mix(at.x != at.y, present, arity == 2u);
}

bool shown(mat3 corners) { return faces(entry, corners[0], corners[1], corners[2]); }

// A primitive's bits in its entry's two masks.
uvec2 masksOf(uint verdict, uint primitive) { return ((uvec2(verdict) >> uvec2(0, 1)) & 1u) << primitive; }

void report(uint index, uvec2 masks) {
    [[unroll]] for (uint i = 0u; i < 2u; i++) {
        if (masks[i] != 0u) {
            atomicOr(work[4u * push.list.large + 2u * index + i], masks[i]);
        }
    }
}
