#version 450
#extension GL_GOOGLE_include_directive : require
// Makes the marks that a primitive cannot work out from its own indices.
//
// For a strip with restarts they are two arrays, with a word for every 32 indices. The first has a bit for each
// restart. The second holds the place after the word's last restart, which scan.comp then carries forward.
// For the vertices of a part they are one array, with a bit for each vertex that some element uses.
//
// Iterations: 32.

struct Step {
    uint indexCount;
};

#include "lent/source.glsl"

const uint FIND_RESTARTS = 0u, FIND_USED = 1u;

void findRestarts() {
    uint first = 32u * thread;
    uint restarts = 0u;
    for (uint i = 0u; i < min(32u, push.step.indexCount - first); i++) {
        restarts |= uint(indexAt(first + i) == RESTART) << i;
    }
    work[thread] = restarts;
    work[push.source.markWords + thread] = mix(0u, first + uint(findMSB(restarts) + 1), restarts != 0u);
}

void findUsed() {
    uvec3 vertices;
    if (verticesOf(thread, vertices)) {
        [[unroll]] for (uint i = 0u; i < 3u; i++) {
            atomicOr(work[vertices[i] / 32u], 1u << (vertices[i] % 32u));
        }
    }
}

void main() {
    if (isIdle()) {
        return;
    }
    if (STEP == FIND_RESTARTS) {
        findRestarts();
    } else {
        findUsed();
    }
}
