#version 450
#extension GL_GOOGLE_include_directive : require
// Replaces each word of an array with the sum, or the greatest, of those before it. A thread has a run of the array.
// In the first dispatch it totals its run, and in the second it starts from the totals before its own.
//
// Iterations: under 512, and one for each word of a run, which has at most 32,768.

#include "common/layout.glsl"
#include "common/opaque.glsl"
#include "common/work.glsl"

layout(constant_id = 0) const bool GREATEST = false;
layout(constant_id = 1) const bool WRITES = false;

layout(local_size_x = THREADS) in;

struct Push {
    uint at, count; // the array
    uint run;
    uint totals;    // where they are, with a word for each run
};
PUSH_CONSTANTS

uint combined(uint a, uint b) { return GREATEST ? max(a, b) : a + b; }

void main() {
    uint thread = gl_GlobalInvocationID.x;
    uint first = thread * nonUniform(push.run);
    if (first >= push.count) {
        return;
    }
    uint total = 0u;
    for (uint i = 0u; WRITES && i < thread; i++) {
        total = combined(total, work[push.totals + i]);
    }
    for (uint i = first; i < min(first + push.run, push.count); i++) {
        uint word = work[push.at + i];
        if (WRITES) {
            work[push.at + i] = total;
        }
        total = combined(total, word);
    }
    if (!WRITES) {
        work[push.totals + thread] = total;
    }
}
