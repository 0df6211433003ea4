#version 450
#extension GL_GOOGLE_include_directive : require
// Orders primitives or instances along a Morton curve, nearly, by a counting sort on two levels. The top bits of an
// item's code choose its cell, and each cell gets a run of the order. The other bits choose a bucket in that run, by
// interpolation. So crowded cells are divided finely. Within a bucket the order is arbitrary.

// The arrays of working memory. It starts with the six words of the bounds, and all counts start at zero.
struct Step {
    uint cells;    // how many items each has, and after a scan where each starts, with one more for the end
    uint buckets;  // the same
    uint keys;     // each item's code, and later its bucket
    uint order;
    uint lowBits;  // of a code, below those of its cell
    uint sampling; // how far apart the items are that MEASURE looks at
};

#include "lent/source.glsl"

const uint MEASURE = 0u, COUNT_CELLS = 1u, COUNT_BUCKETS = 2u, PLACE = 3u;
const uint LAST_CODE = (1u << 30) - 1u, BUCKET_SIZE = 4u;

Box boxOfItem(uint item) { return INSTANCES ? boxOf(matrixAt(item)) : boxOf(primitiveAt(item)); }

vec3 centreOf(Box box) { return 0.5 * box.low + 0.5 * box.high; }

// Maps floats to integers that have the same order, and back.
uvec3 ordered(vec3 v) { return floatBitsToUint(v) ^ (uvec3(floatBitsToInt(v) >> 31) | 0x80000000u); }
vec3 unordered(uvec3 u) { return uintBitsToFloat(u ^ (uvec3(ivec3(~u) >> 31) | 0x80000000u)); }

// The bounds that the engine gave may be far too wide for a grid.
void measure() {
    Box box = boxOfItem(thread * push.step.sampling);
    if (!isEmpty(box)) {
        [[unroll]] for (uint axis = 0u; axis < 3u; axis++) {
            atomicMax(work[axis], ordered(-centreOf(box))[axis]);
            atomicMax(work[3u + axis], ordered(centreOf(box))[axis]);
        }
    }
}

uint codeOf(vec3 point) {
    vec3 low = -unordered(uvec3(work[0], work[1], work[2]));
    vec3 high = unordered(uvec3(work[3], work[4], work[5]));
    vec3 share = clamp((point - low) / max(mostOf(high - low), 1e-30), 0.0, 1.0);
    uvec3 bits = uvec3(share * 1023.0) & 1023u; // which holds even if nothing was measured
    bits = (bits | (bits << 16)) & 0x030000ffu;
    bits = (bits | (bits << 8)) & 0x0300f00fu;
    bits = (bits | (bits << 4)) & 0x030c30c3u;
    bits = (bits | (bits << 2)) & 0x09249249u;
    return bits.x | (bits.y << 1) | (bits.z << 2);
}

void countCell() {
    Box box = boxOfItem(thread);
    uint code = mix(codeOf(centreOf(box)), LAST_CODE, isEmpty(box));
    work[push.step.keys + thread] = code;
    atomicAdd(work[push.step.cells + (code >> push.step.lowBits)], 1u);
}

void countBucket() {
    uint code = work[push.step.keys + thread];
    uint cell = push.step.cells + (code >> push.step.lowBits);
    uint start = work[cell];
    uint into, unused;
    umulExtended(code << (32u - push.step.lowBits), work[cell + 1u] - start, into, unused);
    uint bucket = (start + into) / BUCKET_SIZE;
    work[push.step.keys + thread] = bucket;
    atomicAdd(work[push.step.buckets + bucket], 1u);
}

void place() {
    uint bucket = work[push.step.keys + thread];
    work[push.step.order + atomicAdd(work[push.step.buckets + bucket], 1u)] = thread;
}

void main() {
    if (isIdle()) {
        return;
    }
    if (STEP == MEASURE) {
        measure();
    } else if (STEP == COUNT_CELLS) {
        countCell();
    } else if (STEP == COUNT_BUCKETS) {
        countBucket();
    } else {
        place();
    }
}
