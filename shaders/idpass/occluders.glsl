// What a tile keeps about its occluders: the large faces that are drawn first, to hide the rest. They stand in for the
// last frame's visible set in two-pass occlusion culling. Any choice of them gives the same answer.
//
// sample.comp finds the nearest entry at each sample of a coarse grid, and choose.comp lists those entries. large.comp
// takes their faces, and notes their IDs in a hash table, so that they are not drawn again.

// A sample holds 19 bits of depth, then its entry's index plus 1, and then whether the face's front is seen.
const uint SAMPLE_ENTRIES = (1u << 12) - 1u;
const uint SAMPLE_DEPTH = ~0u << 13;

uint packSample(float depth, uint entry, bool front) {
    int bits = clamp(floatBitsToInt(depth), 95 << 23, (127 << 23) - 1) - (95 << 23); // from 2^-32 to 1
    return (uint(bits << 4) & SAMPLE_DEPTH) | ((entry + 1u) << 1) | uint(front);
}

// Returns the address of the table's bucket for an ID, in vec4. A bucket has room for two.
uint bucketOf(uvec2 id) {
    uint hash = (id.x ^ (id.y * 0x85ebca6bu)) * 0x9e3779b1u;
    uint bucket, unusedLow;
    umulExtended((hash ^ (hash >> 15)) * 0x85ebca6bu, push.occluders.buckets, bucket, unusedLow);
    return push.occluders.table + bucket;
}

// An occluder that cannot be noted is only drawn twice. That is so if its bucket is full, or if its low word is 0,
// which marks an empty place.
void noteOccluder(uvec2 id) {
    uint place = 4u * bucketOf(id);
    uint held = atomicCompSwap(work[place], 0u, id.x);
    if (held != 0u) {
        place += 2u;
        held = atomicCompSwap(work[place], 0u, id.x);
    }
    if (held == 0u && id.x != 0u) {
        work[place + 1u] = id.y;
    }
}

bool isOccluder(uvec2 id) {
    uvec4 held = workAt4(bucketOf(id));
    return all(bvec2(id.x != 0u, any(bvec2(held.xy == id, held.zw == id))));
}
