#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Drops each large face that lies behind a twin: a face with the very same corners on screen, as the storeys of a tower
// have in plan. Twins cover the same pixels, so only the nearest can own any. The depth pyramid cannot show that, as
// its cells on their outline also hold what lies beside them.
//
// A thread takes an entry of the large list. Sweep 0 enters its faces in a hash table, by their corners, and each slot
// keeps about the nearest. Sweep 1 compares each face with that of its slot. A collision only leaves a face undropped.
//
// Iterations: one for each of 32 faces.

#include "idpass/draw.glsl"
#include "common/work.glsl"
#include "common/list.glsl"
#include "common/guard.glsl"
#include "idpass/listing.glsl"

layout(constant_id = 2) const uint SWEEP = 0u;

layout(local_size_x = THREADS) in;

// What decides the pixels that a face covers, and its depths there.
struct Footprint {
    mat3x2 corners; // snapped, as they are drawn
    vec3 depths;
    uint sides;     // the flags that say which side is drawn
    bool whole;     // no plane cuts it. Only then do its corners say what it covers
};

bool isKept(Entry entry, vec3 eye) {
    bool inView = min(endsInset(eye), guardInset(eye)) > 0.0;
    return inView && (!SECTIONS || (cuttersOf(entry, eye) == 0u && inRange(eye)));
}

Footprint footprintOf(Entry entry, uint primitive) {
    mat3 eye = inEyeSpace(entry, verticesAt(cornersOf(entry, primitive)));
    vec4 a = cornerOf(project(eye[0]));
    vec4 b = cornerOf(project(eye[1]));
    vec4 c = cornerOf(project(eye[2]));
    bool whole = all(bvec3(isKept(entry, eye[0]), isKept(entry, eye[1]), isKept(entry, eye[2])));
    return Footprint(mat3x2(a.xy, b.xy, c.xy), vec3(a.z, b.z, c.z), entry.flags & (ONE_SIDED | MIRRORED), whole);
}

bool hides(Footprint front, Footprint back) {
    vec3 generous = back.depths + 2.0 * (view.epsilon.x * back.depths + view.epsilon.y);
    return front.corners == back.corners && front.sides == back.sides && all(greaterThan(front.depths, generous));
}

// Returns the address of a face's slot, by multiplicative hashing. The table has a word for each of the large list's.
uint slotOf(Footprint face) {
    uint hash = 0u;
    [[unroll]] for (int i = 0; i < 6; i++) {
        hash = (hash ^ floatBitsToUint(face.corners[i / 2][i % 2])) * 0x9e3779b1u;
        hash ^= hash >> 15;
    }
    uint slot, unusedLow;
    umulExtended(hash * 0x85ebca6bu, push.spare - 4u * push.list.large, slot, unusedLow);
    return push.spare + slot;
}

// A face's name is (entry << 5) | primitive. A slot holds its complement, below as many bits of depth as fit.
uint nameBits = (64u << findMSB(workAt(push.list.counters + ENTRY_COUNT))) - 1u;

void enter(Footprint face, uint name) {
    uint depth = uint(clamp(face.depths.x, 0.0, 1.0) * 2147483520.0) << 1;
    uint word = (depth & ~nameBits) | (~name & nameBits);
    atomicMax(work[slotOf(face)], word);
}

bool isBehindTwin(Footprint face) {
    uint name = ~workAt(slotOf(face)) & nameBits;
    return hides(footprintOf(entryAt(name >> 5), name & 31u), face);
}

void main() {
    if (gl_GlobalInvocationID.x >= workAt(push.list.counters + LARGE_COUNT)) {
        return;
    }
    uint index = workAt4(push.list.large + gl_GlobalInvocationID.x).z;
    Entry entry = entryAt(index);
    uint dropped = 0u;
    uint left = entry.mask;
    while (left != 0u) {
        uint primitive = uint(findLSB(left));
        Footprint face = footprintOf(entry, primitive);
        if (face.whole && SWEEP == 0u) {
            enter(face, (index << 5) | primitive);
        }
        if (face.whole && SWEEP == 1u) {
            dropped |= uint(isBehindTwin(face)) << primitive;
        }
        left &= left - 1u;
        AGAIN_IF(left != 0u);
    }
    if (dropped != 0u) {
        work[4u * (push.list.entries + index) + 3u] = entry.mask & ~dropped;
        uncount(uint(bitCount(dropped)));
    }
}
