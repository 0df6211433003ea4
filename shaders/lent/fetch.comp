#version 450
#extension GL_GOOGLE_include_directive : require
// Copies to the answer the primitives or the instances that want.comp has asked for.
//
// A list of requests gets its count, and then a record for each: the number, and either three vertices and their
// positions, or the rows of a matrix. With a bit for each number, each value goes to its own place in an array of all.
//
// Iterations: 32.

struct Step {
    uint requests; // where they are in working memory, after the marks
};

#include "lent/source.glsl"
#include "lent/oriented.glsl"

layout(set = 0, binding = 4, std430) writeonly buffer Answer { uint answer[]; };

const uint LIST = 0u, VALUES = 1u, VERTICES = 2u;
const uint RECORD_WORDS = 13u, NOT_THERE = ~0u;

uint markAt(uint i) { return work[i]; }

void write(uint at, uvec3 words) {
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        answer[at + i] = words[i];
    }
}

void writeMatrix(uint at, uint instance) {
    mat3x4 rows = transpose(matrixAt(instance));
    [[unroll]] for (uint i = 0u; i < 12u; i++) {
        answer[at + i] = floatBitsToUint(rows[i / 4u][i % 4u]);
    }
}

void fetchListed() {
    uint count = work[push.step.requests];
    if (thread == 0u) {
        answer[0] = count;
    }
    if (thread >= count) {
        return;
    }
    uint number = work[push.step.requests + 1u + thread];
    uint at = 1u + RECORD_WORDS * thread;
    if (INSTANCES) {
        answer[at] = number;
        writeMatrix(at + 1u, number);
        return;
    }
    Primitive p = orientedAt(number);
    answer[at] = mix(NOT_THERE, number, p.there);
    write(at + 1u, p.vertices);
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        write(at + 4u + 3u * i, floatBitsToUint(p.corners[i]));
    }
}

// Reports whether the item is there.
bool fetchInPlace(uint number) {
    if (INSTANCES) {
        writeMatrix(12u * number, number);
        return true;
    }
    Primitive p = orientedAt(number);
    if (STEP == VERTICES) {
        write(3u * number, p.vertices);
    } else {
        [[unroll]] for (uint i = 0u; i < 3u; i++) {
            write(3u * p.vertices[i], floatBitsToUint(p.corners[i]));
        }
    }
    return p.there;
}

// Fetches the items of one word of requests, and clears the bits of those that are not there.
void fetchMarked() {
    uint there = 0u;
    for (uint left = work[push.step.requests + thread]; left != 0u;) {
        uint bit = uint(findLSB(left));
        there |= uint(fetchInPlace(32u * thread + bit)) << bit;
        left &= left - 1u;
        AGAIN_IF(left != 0u);
    }
    work[push.step.requests + thread] = there;
}

void main() {
    if (isIdle()) {
        return;
    }
    if (STEP == LIST) {
        fetchListed();
    } else {
        fetchMarked();
    }
}
