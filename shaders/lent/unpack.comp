#version 450
#extension GL_GOOGLE_include_directive : require
// Lays out some of the engine's primitives as the slices of a chunk, or its instances as the rows of a block, for one
// batch to cull and draw. See internal/device/residency for both. A thread makes one cluster or one row.
//
// Iterations: two for each of 32 primitives.

struct Step {
    vec3 partLow;
    uint units;   // where those of this dispatch start, in texels
    vec3 partHigh;
    float halfWidth;
};

#include "lent/source.glsl"
#include "common/flags.glsl"

layout(set = 0, binding = 4, std430) readonly buffer Kept { uint kept[]; }; // the marks, and then the order

#include "lent/oriented.glsl"

uint markAt(uint i) { return kept[i]; }

// In the sorted order neighbours have unrelated numbers, and so each is a cluster of its own.
const bool SORTED = STEP == 1u;
const uint CLUSTER_SIZE = SORTED ? 1u : 32u, UNIT_THREADS = 16u, ROW_TEXELS = 7u;
const uint HEAD_TEXELS = ARITY == 1u || SORTED ? 1u : 8u; // of a cluster's data, before its vertices
const uint VERTEX_TEXELS = UVS ? 2u : 1u;
const uint BODY_TEXELS = ARITY == 1u ? (3u * CLUSTER_SIZE + 3u) / 4u : CLUSTER_SIZE * ARITY * VERTEX_TEXELS;

// The work of UNIT_THREADS threads: a slice, or some rows.
struct Unit {
    uint first;  // the position of its first item
    uint count;  // of items
    uint at;     // of its first cluster or row
    uint slice;  // of the slice's header
    uint planes; // of four planes that anything that matters is within, or 0
};

Unit unitAt(uint index) {
    uvec4 head = work4[push.step.units + 2u * index];
    return Unit(head.x, head.y, head.z, head.w, work4[push.step.units + 2u * index + 1u].x);
}

uint itemAt(uint position) { return SORTED ? kept[2u * push.source.markWords + position] : position; }

// residency.TransformFlags
uint flagsOf(mat3 m) {
    float size = mostOf(max(abs(m[0]), max(abs(m[1]), abs(m[2]))));
    // Scaled by a power of two, so that no product underflows.
    m *= uintBitsToFloat(0x7f000000u - (floatBitsToUint(size) & 0x7f800000u));
    precise vec3 x = m[1].yzx * m[2].zxy - m[1].zxy * m[2].yzx;
    precise vec3 y = m[2].yzx * m[0].zxy - m[2].zxy * m[0].yzx;
    precise vec3 z = m[0].yzx * m[1].zxy - m[0].zxy * m[1].yzx;
    float determinant = dot(m[0], x);
    uvec4 flags = uvec4(MIRRORED, SINGULAR, NO_FACES, COLLAPSED);
    flags *= uvec4(determinant < 0.0, determinant == 0.0, mat3(x, y, z) == mat3(0), size == 0.0);
    return flags.x | flags.y | flags.z | flags.w;
}

void writeRow(uint at, uint instance) {
    mat4x3 m = matrixAt(instance);
    [[unroll]] for (uint row = 0u; row < 3u; row++) {
        work4[at + row] = floatBitsToUint(transpose(m)[row]);
        work4[at + 3u + row] = uvec4(0);
    }
    work4[at + 6u] = uvec4(instance, 0, flagsOf(mat3(m)), 0);
}

// Writes the nth primitive of a cluster's data, as residency.AppendCluster does, but with no vertex shared.
void writePrimitive(uint data, uint n, uint number, Primitive p) {
    p.corners[0].x = mix(ABSENT, p.corners[0].x, p.there);
    if (ARITY == 1u) {
        [[unroll]] for (uint axis = 0u; axis < 3u; axis++) {
            work[4u * (data + 1u) + 3u * n + axis] = floatBitsToUint(p.corners[0][axis]);
        }
        return;
    }
    uint first = HEAD_TEXELS + n * ARITY * VERTEX_TEXELS;
    uvec3 offsets = uvec3(first, first + VERTEX_TEXELS, first + VERTEX_TEXELS * (ARITY - 1u));
    work[4u * data + n] = mix(0u, offsets.x | (offsets.y << 10) | (offsets.z << 20), p.there || ARITY == 2u);
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        if (i < ARITY) {
            work4[data + offsets[i]] = uvec4(floatBitsToUint(p.corners[i]), 0);
        }
        if (UVS) {
            work4[data + offsets[i] + 1u] = uvec4(uvAt(3u * number + i), 0, 0);
        }
    }
}

bool isBeyond(Box box, vec4 plane) {
    vec3 farthest = mix(box.low, box.high, greaterThan(plane.xyz, vec3(0)));
    float rounding = dot(abs(plane), vec4(abs(farthest), 1)) / 262144.0;
    return dot(plane, vec4(farthest, 1)) < -rounding;
}

// Whether some primitives are all beyond one of a unit's planes. Reading them costs far less than writing them.
bool isAside(Unit unit, uint first, uint count) {
    Box box = NO_BOX;
    uint end = first + mix(0u, count, unit.planes != 0u);
    for (uint number = first; number < end;) {
        box = joined(box, boxOf(primitiveAt(number)));
        number++;
        AGAIN_IF(number < end);
    }
    bvec4 beyond;
    [[unroll]] for (uint i = 0u; i < 4u; i++) {
        beyond[i] = isBeyond(box, uintBitsToFloat(work4[unit.planes + i]));
    }
    return all(bvec2(unit.planes != 0u, any(beyond)));
}

// A cluster that has nothing to draw gets an empty box.
void writeCluster(Unit unit, uint index) {
    uint clusters = (unit.count + CLUSTER_SIZE - 1u) / CLUSTER_SIZE;
    uint header = unit.at + 2u * index;
    uint data = unit.at + 2u * clusters + (HEAD_TEXELS + BODY_TEXELS) * index;
    uint first = itemAt(unit.first + CLUSTER_SIZE * index);
    uint count = min(CLUSTER_SIZE, unit.count - CLUSTER_SIZE * index);
    uint written = !SORTED && isAside(unit, first, count) ? 0u : count;
    Box box = NO_BOX;
    work4[data] = uvec4(0);
    for (uint n = 0u; n < written;) {
        Primitive p = orientedAt(first + n);
        writePrimitive(data, n, first + n, p);
        box = joined(box, boxOf(p));
        n++;
        AGAIN_IF(n < written);
    }
    writeBox(header, box, uvec2(((data - header) << 6) | count, push.source.first + first));
    if (index == 0u) {
        Box part = Box(push.step.partLow, push.step.partHigh);
        writeBox(unit.slice, part, uvec2(unit.at - unit.slice, clusters));
        writeBox(unit.slice + 2u, part, uvec2(floatBitsToUint(push.step.halfWidth), 0));
    }
}

void main() {
    if (isIdle()) {
        return;
    }
    Unit unit = unitAt(thread / UNIT_THREADS);
    uint index = thread % UNIT_THREADS;
    if (index * (INSTANCES ? 1u : CLUSTER_SIZE) >= unit.count) {
        return;
    }
    if (INSTANCES) {
        writeRow(unit.at + ROW_TEXELS * index, itemAt(unit.first + index));
    } else {
        writeCluster(unit, index);
    }
}
