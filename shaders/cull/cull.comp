#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Culls objects and their clusters into a draw list. A thread takes one slice of one object, which
// is up to 16 clusters, and appends an entry for each that is left. Boxes are tested against the planes, and then
// against the region or the depth pyramid, which is Greene, Kass and Miller's hierarchical Z-buffer.
//
// Iterations: mayShow for each of 17 boxes, and two binary searches, which is under 6,000.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/opaque.glsl"
#include "common/flags.glsl"
#include "common/work.glsl"
#include "common/append.glsl"
#include "common/record.glsl"
#include "common/slice.glsl"
#include "cull/transform.glsl"

const uint VISIBLE = 0u, THROUGH = 1u, SUBPIXEL = 2u, NEAR = 3u, WIREFRAMES = 4u;
layout(constant_id = 0) const uint PURPOSE = VISIBLE;
const bool DRAWS = PURPOSE == VISIBLE || PURPOSE == WIREFRAMES;
layout(constant_id = 1) const bool SECTIONS = false; // there are section planes, or a range of distances
layout(constant_id = 2) const uint LANES = 32u;      // threads to an entry, in the next step

layout(local_size_x = THREADS) in;

// `push` in internal/pipeline/cull/encode.go.
struct Push {
    Canvas canvas;
    List list;
    uvec2 mask;     // of the query
    uvec2 ordinals; // greater than every object's ordinal
    uint jobs;      // offset of the jobs, in vec4
    uint jobCount;
    uint threads;
    uint primitiveBits;
    uint skipped;   // flags that leave a primitive out
    uint cleared;   // flags that the query overrules,
    uint toggled;   // and then flips
    uint gridSide;
    uint wants;     // bit 1 << side is set if what is wholly on that side of the region matters
    uint layer;     // the top bits of a wireframe primitive's key
};
PUSH_CONSTANTS

#include "common/visibility.glsl"
#include "common/grid.glsl"
#include "cull/task.glsl"
#include "cull/project.glsl"

// Applies the query's overrides to a slice's flags.
uint resolveFlags(uint flags) {
    flags &= ~flagIf((flags & SINGULAR) != 0u, MIRRORED);
    uint winding = flagIf((flags & MIRRORED) != 0u, CLOCKWISE);
    flags = ((flags & ~push.cleared) | winding) ^ push.toggled;
    flags &= ~flagIf((flags & ARITY_MASK) != 3u, ONE_SIDED | NO_FACES);
    return flags | flagIf((flags & UNPICKABLE) != 0u, BLOCKS);
}

// Whether the query sees a slice at all.
bool takesPart(uint flags) {
    bool present = (flags & (push.skipped | COLLAPSED | NO_FACES)) == 0u;
    bool blocks = (flags & (MAY_BLOCK | WIREFRAME)) == MAY_BLOCK;
    bool pickable = (flags & UNPICKABLE) == 0u;
    return present && (pickable || blocks);
}

// What becomes of a box: it is dropped, listed, or known to be wholly INSIDE or OUTSIDE the region.
const uint LISTED = ACROSS, DROPPED = 3u;

uint judgeByDepth(ScreenBox box, uint flags) {
    ivec4 pixels = box.gone ? ivec4(0, 0, -1, -1) : centresIn(box.rect);
    bool overlay = (flags & OVERLAY) != 0u;
    bool shows = mayShow(pixels, box.nearest, overlay);
    if (PURPOSE == WIREFRAMES) {
        shows = shows && mayTake(pixels, box.nearest, overlay, push.layer);
    }
    return shows ? LISTED : DROPPED;
}

uint judgeByRegion(ScreenBox box, uint flags) {
    uint side = sideOf(box.rect, push.gridSide);
    bool wanted = side == ACROSS || (push.wants & (1u << side)) != 0u;
    if (box.gone || !wanted) {
        return DROPPED;
    }
    // The box cannot speak for primitives that may be cut away, lack area, or face away.
    bool mayFaceAway = side == INSIDE && (flags & ONE_SIDED) != 0u;
    return !box.whole || (flags & BORROWED) != 0u || mayFaceAway ? LISTED : side;
}

uint judgeByTile(ScreenBox box) {
    return all(bvec2(!box.gone, rectsMeet(box.rect, vec4(push.canvas.tile)))) ? INSIDE : DROPPED;
}

uint judge(Box local, Projection projection, uint flags) {
    ScreenBox box = project(projection, local);
    box.gone = any(bvec2(box.gone, local.low.x > local.high.x)); // a cluster of the engine's may have nothing in it
    if (PURPOSE == NEAR) {
        return judgeByTile(box);
    }
    return PURPOSE == THROUGH ? judgeByRegion(box, flags) : judgeByDepth(box, flags);
}

// Judges the slice's own box, unless it has just one cluster, and then each cluster's. One loop serves for both, so
// that the tests are compiled once.
Outcome judgeClusters(Task task, Slice slice, Projection projection) {
    const int OWN_BOX = -1;
    int end = takesPart(task.flags) ? int(slice.clusterCount) : OWN_BOX;
    int i = slice.clusterCount > 1u ? OWN_BOX : 0;
    Outcome outcome = Outcome(slice.clusters, 0u, 0u, 0u, 0u);
    while (i < end) {
        bool own = i == OWN_BOX;
        Box box = boxAt(own ? task.slice : slice.clusters + CLUSTER_TEXELS * uint(i));
        uint verdict = judge(box, projection, task.flags);
        uint bit = (1u << (i + 1)) >> 1; // none for its own box
        outcome.listed |= flagIf(verdict == LISTED, bit);
        outcome.inside |= flagIf(verdict == INSIDE, bit);
        outcome.outside |= flagIf(verdict == OUTSIDE, bit);
        i = own && verdict == DROPPED ? end : i + 1;
        AGAIN_IF(i < end);
    }
    return outcome;
}

// The ID of the first primitive of a task's set. IDs count down in the order that breaks ties: see cull.Numbering.
uvec2 firstID(Task task) {
    uvec2 end = uvec2(push.ordinals.x + 1u, push.ordinals.y + uint(push.ordinals.x == ~0u));
    uvec2 rank = idAfter(end, task.ordinal.x) - uvec2(0, task.ordinal.y);
    uint by = push.primitiveBits;
    uint carried = (rank.x >> 1) >> (31u - by); // in two steps, as a shift by 32 is undefined
    uvec2 raised = by >= 32u ? uvec2(0, rank.x) : uvec2(rank.x << by, (rank.y << by) | carried);
    return idAfter(raised, task.firstPrimitive + 1u);
}

void writeRecord(uint record, Task task, Slice slice, Projection projection) {
    [[unroll]] for (uint row = 0u; row < 3u; row++) {
        work4[record + row] = floatBitsToUint(projection.toEye[row]);
    }
    work4[record + RECORD_ORIGIN] = uvec4(floatBitsToUint(projection.origin), withSlack(task.flags, projection.slack));
    work4[record + RECORD_ID] = uvec4(firstID(task), task.cutout, floatBitsToUint(slice.halfWidth));
}

void writeEntries(uint record, Outcome outcome) {
    uint entry = outcome.entry;
    uint left = outcome.listed;
    uint primitives = 0u;
    while (left != 0u) {
        Cluster cluster = clusterAt(outcome.clusters, uint(findLSB(left)));
        work4[entry] = uvec4((record << 6) | cluster.count, cluster.data, cluster.first, 0);
        entry++;
        primitives += cluster.count;
        left &= left - 1u;
        AGAIN_IF(left != 0u);
    }
    if (primitives != 0u) {
        atomicAdd(work[push.list.counters + PRIMITIVES], primitives);
    }
}

// Makes an indirect dispatch one workgroup high and deep. Its width grows with its list.
void startDispatch(uint dispatch) {
    work[dispatch + 1u] = 1u;
    work[dispatch + 2u] = 1u;
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    if (thread >= nonUniform(push.threads)) {
        return;
    }
    if (thread == 0u) {
        startDispatch(push.list.counters + ENTRY_GROUPS);
        startDispatch(push.list.counters + LARGE_GROUPS);
    }
    Task task = taskOf(thread);
    task.flags = resolveFlags(task.flags);
    Slice slice = sliceAt(task.slice);
    Projection projection = projectionOf(task, slice);
    Outcome outcome = judgeClusters(task, slice, projection);

    uint record = push.list.records + RECORD_TEXELS * thread;
    if (outcome.listed != 0u) {
        uint count = uint(bitCount(outcome.listed));
        outcome.entry = push.list.entries + append(push.list.counters + ENTRY_GROUPS, count, THREADS / LANES);
    }
    if (!DRAWS) {
        work4[record + RECORD_OUTCOME] = packOutcome(outcome);
    }
    if ((outcome.listed | outcome.inside | outcome.outside) != 0u) {
        writeRecord(record, task, slice, projection);
        writeEntries(record, outcome);
    }
}
