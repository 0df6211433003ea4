#version 450
#extension GL_GOOGLE_include_directive : require
// Asks fetch.comp for the engine's primitives and instances that a pass has found. A thread takes one finding: an ID,
// perhaps with a mask of the 32 primitives from that one on.
//
// Iterations: two binary searches and 32 primitives, which is under 100.

#include "common/layout.glsl"
#include "common/opaque.glsl"
#include "common/work.glsl"

layout(local_size_x = THREADS) in;

// The requests of one source: a count and then a list of numbers, or with a capacity of 0 a bit for each number.
struct Requests {
    uint at;
    uint capacity;
};

// Some primitives of each object of a placement: lent.use.
struct Use {
    uint ordinal, first;
    uint objects, primitives;
    Requests forPrimitives, forInstances;
};

layout(set = 0, binding = 2, std430) readonly buffer Uses { Use uses[]; }; // by ordinal, and then by first
layout(set = 0, binding = 3, std430) readonly buffer Counts { uint counts[]; };
layout(set = 0, binding = 4, std430) readonly buffer Findings { uint findings[]; };

const uint NONE = ~0u;

// lent.Findings says what most of these are.
struct Push {
    uint from, end; // the threads of this dispatch
    uvec2 top;      // the highest ID
    uint primitiveBits;
    uint useCount;
    uint countAt;
    uint stride, low, high, firstMask, lastMask;
};
PUSH_CONSTANTS

// Returns the last use that starts at or before a primitive of an object, or else the first.
Use useBefore(uint ordinal, uint primitive) {
    uint first = 0u;
    uint count = nonUniform(push.useCount);
    while (count > 1u) {
        uint lower = count / 2u;
        uvec2 start = uvec2(uses[first + lower].ordinal, uses[first + lower].first);
        first += mix(0u, lower, mix(start.x < ordinal, start.y <= primitive, start.x == ordinal));
        count -= lower;
        AGAIN_IF(count > 1u);
    }
    return uses[first];
}

void request(Requests to, uint number) {
    if (to.capacity == 0u) {
        atomicOr(work[to.at + number / 32u], 1u << (number % 32u));
        return;
    }
    uint place = atomicAdd(work[to.at], 1u);
    if (place < to.capacity) {
        work[to.at + 1u + place] = number;
    }
}

uint fieldOf(uint finding, uint field, uint otherwise) {
    return mix(findings[push.stride * finding + min(field, push.stride - 1u)], otherwise, nonUniform(field) == NONE);
}

void main() {
    uint finding = push.from + gl_GlobalInvocationID.x;
    uint found = mix(counts[mix(push.countAt, 0u, push.countAt == NONE)], NONE, push.countAt == NONE);
    if (finding >= min(found, nonUniform(push.end))) {
        return;
    }
    uvec2 id = uvec2(fieldOf(finding, push.low, 0u), fieldOf(finding, push.high, 0u));
    uint mask = fieldOf(finding, push.firstMask, 1u) | fieldOf(finding, push.lastMask, 0u);
    uvec2 number = push.top - id - uvec2(0, push.top.x < id.x);
    uint by = nonUniform(push.primitiveBits);
    uint ordinal = shifted(number, by).x;
    uint primitive = number.x & ~((~0u << (by / 2u)) << (by - by / 2u)); // in two steps, as a shift by 32 is undefined

    Use use = useBefore(useBefore(ordinal, NONE).ordinal, primitive);
    uint instance = ordinal - use.ordinal;
    primitive -= use.first;
    if (!all(bvec4(id != uvec2(0), mask != 0u, instance < use.objects, primitive < use.primitives))) {
        return;
    }
    if (use.forInstances.at != NONE) {
        request(use.forInstances, instance);
    }
    for (mask = mix(mask, 0u, use.forPrimitives.at == NONE); mask != 0u;) {
        request(use.forPrimitives, primitive + uint(findLSB(mask)));
        mask &= mask - 1u;
        AGAIN_IF(mask != 0u);
    }
}
