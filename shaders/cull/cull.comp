#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Culls objects and their clusters into a draw list. A thread takes one slice of one object, which
// is up to 16 clusters, and appends an entry for each that is left. internal/pipeline/cull/encode.go
// describes the jobs, and internal/device/residency what they point at.
//
// Iterations: mayShow for each of 17 boxes, and two binary searches, which is under 6,000.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/opaque.glsl"
#include "common/flags.glsl"
#include "common/work.glsl"
#include "common/append.glsl"
#include "common/precise.glsl"

const uint VISIBLE = 0u, THROUGH = 1u, SUBPIXEL = 2u, WIREFRAMES = 3u;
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

const uint NO_ROWS = ~0u;
const uint EXCEPTION_HIDDEN = 1u, EXCEPTION_UNPICKABLE = 2u;

// One slice of one object.
struct Task {
    Map toEye;
    uvec2 ordinal;
    uint slice, firstPrimitive, flags, cutout;
};

// Returns the offset of the job that a thread belongs to.
uint jobOf(uint thread) {
    uint first = 0u;
    uint count = nonUniform(push.jobCount);
    while (count > 1u) {
        uint lower = count / 2u;
        first += givenAt4(push.jobs + 2u * (first + lower)).x <= thread ? lower : 0u;
        count -= lower;
        AGAIN_IF(count > 1u);
    }
    return push.jobs + 2u * first;
}

// Applies an instance's own hidden and unpickable bits to its flags. The exceptions are sorted words, each
// instance << 2 | bits.
uint applyExceptions(uint flags, uint instance, uvec2 exceptions) {
    for (uint low = exceptions.x, high = low + exceptions.y; low < high;) {
        uint middle = (low + high) / 2u, word = givenAt(middle);
        if (word >> 2 == instance) {
            flags = flags & ~UNPICKABLE | ((word & EXCEPTION_HIDDEN) != 0u ? COLLAPSED : 0u) | ((word & EXCEPTION_UNPICKABLE) != 0u ? UNPICKABLE : 0u);
        }
        low = word >> 2 <= instance ? middle + 1u : low;
        high = word >> 2 < instance ? high : middle;
    }
    return flags;
}

Task taskOf(uint thread) {
    uint at = jobOf(thread);
    uvec4 job = givenAt4(at), slices = givenAt4(at + 1u);
    uint i = thread - job.x + job.y, table = job.z, context = job.w;
    uvec4 about = givenAt4(context + 6u), more = givenAt4(context + 7u);
    Task task;
    task.firstPrimitive = about.z;
    task.flags = about.w;
    task.cutout = more.x;
    uint row = table + 7u * (i / max(slices.y, 1u));
    task.slice = slices.x + 4u * (i % max(slices.y, 1u));
    if (slices.y == 0u) { // a table of items, each with its own row and slice
        uvec4 item = objectAt4(table + 2u * i), rest = objectAt4(table + 2u * i + 1u);
        row = table - item.x;
        task.slice = item.y;
        task.firstPrimitive += item.z;
        task.flags |= item.w | ((rest.xy & push.mask) == uvec2(0) ? UNPICKABLE : 0u);
        task.cutout = rest.z;
    }
    uvec4 outer[6], inner[6], last = uvec4(0);
    [[unroll]] for (uint k = 0u; k < 6u; k++) {
        outer[k] = givenAt4(context + k);
        inner[k] = floatBitsToUint(vec4(k == 0u, k == 1u, k == 2u, 0));
    }
    if (table != NO_ROWS) {
        [[unroll]] for (uint k = 0u; k < 6u; k++) {
            inner[k] = objectAt4(row + k);
        }
        last = objectAt4(row + 6u);
    }
    task.toEye = after(mapOf(outer), mapOf(inner));
    task.toEye.w = mapped(task.toEye, Wide(uintBitsToFloat(givenAt4(context + 8u)), uintBitsToFloat(givenAt4(context + 9u))));
    uint carry;
    task.ordinal.x = uaddCarry(about.x, last.x, carry);
    task.ordinal.y = about.y + last.y + carry;
    task.flags = applyExceptions((task.flags | last.z) ^ (task.flags & last.z & MIRRORED), last.x, more.yz);
    return task;
}

// Applies the query's overrides to the flags, and returns whether the query sees the slice at all.
bool resolveFlags(inout uint flags) {
    flags &= (flags & SINGULAR) != 0u ? ~MIRRORED : ~0u;
    flags = (flags & ~push.cleared | ((flags & MIRRORED) != 0u ? CLOCKWISE : 0u)) ^ push.toggled;
    bool face = (flags & ARITY_MASK) == 3u, unpickable = (flags & UNPICKABLE) != 0u;
    flags = flags & (face ? ~0u : ~(ONE_SIDED | NO_FACES)) | (unpickable ? BLOCKS : 0u);
    return (flags & (push.skipped | COLLAPSED | NO_FACES)) == 0u && !(unpickable && (flags & (MAY_BLOCK | WIREFRAME)) != MAY_BLOCK);
}

// The point of the part's box that is nearest the eye, from which positions are measured.
vec3 originOf(Map toEye, vec3 low, vec3 high) {
    mat3 m = mat3(toEye.x.high.xyz, toEye.y.high.xyz, toEye.z.high.xyz);
    vec3 centre = (low + high) * 0.5, anchor = centre - inverse(m) * (m * centre + toEye.w.high.xyz);
    return all(lessThan(abs(anchor), vec3(1e30))) ? clamp(anchor, low, high) : centre;
}

// geom.Part.Slack, given the part's box.
float slackOf(Map toEye, vec3 low, vec3 high) {
    vec3 far = max(abs(low), abs(high)), size = high - low;
    float noise = max(far.x, max(far.y, far.z)) / 1048576.0, most = max(size.x, max(size.y, size.z)) / 1024.0;
    return min(noise, most) * max(length(toEye.x.high.xyz), max(length(toEye.y.high.xyz), length(toEye.z.high.xyz)));
}

mat3x4 toEye;
mat4 toPixels;
bool unclipped; // section planes leave the object whole
float slack;
vec3 origin;
float margin; // pixels by which primitives are drawn beyond their geometry, plus view.band

// A box projected to the screen, with what the clipping planes do to it.
struct ScreenBox {
    vec4 rect;     // its bounds on screen, with the margin
    float nearest; // at least its greatest depth
    bool gone;     // planes cut all of it away
    bool whole;    // planes cut none of it
};

// The least and greatest of a linear function over a box.
vec2 rangeOf(vec4 f, vec3 centre, vec3 extent) { return dot(f, vec4(centre, 1)) + vec2(-1, 1) * dot(abs(f.xyz), extent); }

void clipToSections(vec3 centre, vec3 extent, inout ScreenBox projected) {
    vec3 eye = vec4(centre, 1) * toEye, reach = vec3(dot(abs(toEye[0].xyz), extent), dot(abs(toEye[1].xyz), extent), dot(abs(toEye[2].xyz), extent));
    float tolerance = (length(eye) + length(reach)) / 131072.0;
    // The planes end with a row of zeros and have no count: lavapipe unrolls a loop that a uniform bounds, by
    // compiling its shader again for every draw.
    for (uint i = 2u; planeAt(i) != vec4(0) && !unclipped; i++) {
        vec2 range = rangeOf(toEye * planeAt(i).xyz + vec4(0, 0, 0, planeAt(i).w), centre, extent);
        projected.gone = projected.gone || range.y < -tolerance - slack;
        projected.whole = projected.whole && range.x > tolerance;
    }
    // What is out of range still counts against a window.
    vec2 distances = mix(vec2(length(max(abs(eye) - reach, 0.0)), length(abs(eye) + reach)), eye.z + vec2(-1, 1) * reach.z, bvec2(view.ortho != 0u));
    bool ranged = (nonUniform(push.wants) & 1u << OUTSIDE) == 0u;
    projected.gone = projected.gone || ranged && (distances.y < view.range.x - tolerance || distances.x > view.range.y + tolerance);
}

ScreenBox projectBox(uvec3 low, uvec3 high) {
    vec3 a = uintBitsToFloat(low) - origin, b = uintBitsToFloat(high) - origin, far = max(abs(a), abs(b));
    vec3 centre = (a + b) * 0.5, extent = (b - a) * 0.5 + max(far.x, max(far.y, far.z)) / 1048576.0;
    vec4 middle = toPixels * vec4(centre, 1), x = toPixels[0] * extent.x, y = toPixels[1] * extent.y, z = toPixels[2] * extent.z;
    vec3 least = vec3(1e30), most = vec3(-1e30);
    [[unroll]] for (uint i = 0u; i < 8u; i++) {
        vec4 p = middle + ((i & 1u) != 0u ? x : -x) + ((i & 2u) != 0u ? y : -y) + ((i & 4u) != 0u ? z : -z);
        least = min(least, p.xyz * (1.0 / p.w));
        most = max(most, p.xyz * (1.0 / p.w));
    }
    vec2 outer = view.ends * 1.00001 + vec2(-4, 4) * view.epsilon.y, inner = view.ends * 0.99999 + vec2(4, 0) * view.epsilon.y;
    ScreenBox projected = ScreenBox(grown(vec4(least.xy, most.xy), margin), most.z, most.z < outer.x || least.z > outer.y, least.z > inner.x && most.z < inner.y);

    // A box that reaches near the eye has no bounds on screen. It is taken to cover everything, unless it lies
    // wholly beyond one side of the tile or region.
    float depth = abs(x.w) + abs(y.w) + abs(z.w);
    if (middle.w < 1.0625 * depth) {
        vec4 focus = grown(PURPOSE == THROUGH ? view.bounds : vec4(push.canvas.tile), margin);
        bool aside = false;
        [[unroll]] for (uint side = 0u; side < 4u; side++) {
            aside = aside || rangeOf(sideLine(focus, side) * toPixels, centre, extent * 1.00001).y < 0.0;
        }
        projected = ScreenBox(vec4(aside ? 1e30 : -1e30, -1e30, 1e30, 1e30), 1.0, middle.w + depth < 0.0, false);
    }
    if (SECTIONS) {
        clipToSections(centre, extent, projected);
    }
    return projected;
}

// What becomes of a box: it is dropped, listed, or known to be wholly inside or outside the region.
const uint DROPPED = 3u, LISTED = ACROSS;

uint judge(ScreenBox projected, uint flags) {
    if (PURPOSE != THROUGH) {
        ivec4 pixels = projected.gone ? ivec4(0, 0, -1, -1) : centresIn(projected.rect);
        bool overlay = (flags & OVERLAY) != 0u;
        return mayShow(pixels, projected.nearest, overlay) && (PURPOSE != WIREFRAMES || mayTake(pixels, projected.nearest, overlay, push.layer)) ? LISTED : DROPPED;
    }
    uint side = sideOf(projected.rect, push.gridSide);
    if (projected.gone || side != ACROSS && (push.wants & 1u << side) == 0u) {
        return DROPPED;
    }
    return !projected.whole || (flags & BORROWED) != 0u || side == INSIDE && (flags & ONE_SIDED) != 0u ? LISTED : side;
}

void main() {
    uint thread = gl_GlobalInvocationID.x, counters = push.list.counters;
    if (thread >= nonUniform(push.threads)) {
        return;
    }
    if (thread == 0u) {
        work[counters + ENTRY_GROUPS + 1u] = work[counters + ENTRY_GROUPS + 2u] = 1u;
        work[counters + LARGE_GROUPS + 1u] = work[counters + LARGE_GROUPS + 2u] = 1u;
    }
    Task task = taskOf(thread);
    bool there = resolveFlags(task.flags);
    unclipped = (task.flags & UNCLIPPED) != 0u;
    uvec4 low = pageAt4(task.slice), high = pageAt4(task.slice + 1u), partLow = pageAt4(task.slice + 2u), partHigh = pageAt4(task.slice + 3u);
    origin = originOf(task.toEye, uintBitsToFloat(partLow.xyz), uintBitsToFloat(partHigh.xyz));
    slack = SECTIONS ? slackOf(task.toEye, uintBitsToFloat(partLow.xyz), uintBitsToFloat(partHigh.xyz)) : 0.0;
    mat4 local = mat4(task.toEye.x.high, task.toEye.y.high, task.toEye.z.high, mapped(task.toEye, Wide(vec4(origin, 0), vec4(0))).high);
    local[3].w = 1.0;
    toEye = mat3x4(transpose(local));
    toPixels = view.toPixels * local;
    // A square cap reaches farthest on a diagonal line, and a pixel half a pixel beyond its centre.
    margin = uintBitsToFloat(partLow.w) * ((task.flags & ARITY_MASK) == 2u ? 1.42 : 1.0) + view.band
        + (DRAWS ? 0.0 : 2.0 * view.disc.w) + (PURPOSE == SUBPIXEL ? 0.5 : 0.0);

    // The slice's own box goes first, unless it has just one cluster.
    uint clusters = task.slice + low.w;
    uvec4 verdicts = uvec4(0); // a bit for each cluster, by its verdict
    for (int i = !there ? 32 : high.w > 1u ? -1 : 0; i < int(high.w);) {
        uint box = i < 0 ? task.slice : clusters + 2u * uint(i);
        uint verdict = judge(projectBox(pageAt4(box).xyz, pageAt4(box + 1u).xyz), task.flags);
        verdicts |= i < 0 ? uvec4(0) : uvec4(equal(uvec4(0, 1, 2, 3), uvec4(verdict))) << i;
        i = i < 0 && verdict == DROPPED ? 32 : i + 1;
        AGAIN_IF(i < int(high.w));
    }

    uint record = push.list.records + 6u * thread, entry = 0u;
    if (verdicts[LISTED] != 0u) {
        entry = push.list.entries + append(counters + ENTRY_GROUPS, uint(bitCount(verdicts[LISTED])), THREADS / LANES);
    }
    if (!DRAWS) {
        work4[record + 5u] = uvec4(clusters, entry, verdicts[LISTED], verdicts[INSIDE] | verdicts[OUTSIDE] << 16);
    }
    if (verdicts.xyz == uvec3(0)) {
        return;
    }
    // IDs count down in the order that breaks ties, so the highest wins.
    uvec2 id;
    uint borrow, by = push.primitiveBits;
    id.x = usubBorrow(push.ordinals.x + 1u, task.ordinal.x, borrow);
    id.y = push.ordinals.y + uint(push.ordinals.x == ~0u) - task.ordinal.y - borrow;
    id = by >= 32u ? uvec2(0, id.x) : uvec2(id.x << by, id.y << by | id.x >> 1 >> 31u - by);
    id.x = usubBorrow(id.x, task.firstPrimitive + 1u, borrow);
    id.y -= borrow;
    [[unroll]] for (uint row = 0u; row < 3u; row++) {
        work4[record + row] = floatBitsToUint(toEye[row]);
    }
    work4[record + 3u] = uvec4(floatBitsToUint(origin), withSlack(task.flags, slack));
    work4[record + 4u] = uvec4(id, task.cutout, partLow.w);

    uint primitives = 0u, left = verdicts[LISTED];
    while (left != 0u) {
        uint cluster = clusters + 2u * uint(findLSB(left)), place = pageAt4(cluster).w;
        work4[entry++] = uvec4(record << 6 | place & 63u, cluster + (place >> 6), pageAt4(cluster + 1u).w, 0);
        primitives += place & 63u;
        left &= left - 1u;
        AGAIN_IF(left != 0u);
    }
    if (primitives != 0u) {
        atomicAdd(work[counters + PRIMITIVES], primitives);
    }
}
