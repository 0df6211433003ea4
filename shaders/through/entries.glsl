// The first step of the through pass: LANES threads share the primitives of an entry. They report those that a quick
// test decides, and list the rest for the second step. The shader that includes this defines that test.

#include "common/append.glsl"

layout(constant_id = 1) const bool SECTIONS = false; // there may be section planes
layout(constant_id = 2) const uint LANES = 32u;      // threads to an entry

const uint UNDECIDED = 4u;

// Returns a primitive's verdict, or UNDECIDED.
uint glance(mat3 corners, uint primitive);

// Whether no plane cuts off a corner.
bool isWhole(mat3 eye) {
    float inset = min(endsInset(eye[0]), min(endsInset(eye[1]), endsInset(eye[2])));
    return inset >= 0.0 && (!SECTIONS || cuttersOf(entry, eye) == 0u);
}

mat3 onScreen(mat3 eye) { return mat3(onScreen(eye[0]), onScreen(eye[1]), onScreen(eye[2])); }

vec4 rectRound(mat3 places) {
    return vec4(min(places[0], min(places[1], places[2])).xy, max(places[0], max(places[1], places[2])).xy);
}

void listUndecided(uint index, uint primitives) {
    uint to = push.undecided + append(push.list.counters + LARGE_GROUPS, uint(bitCount(primitives)), THREADS);
    while (primitives != 0u) {
        work[to] = (index << 5) | uint(findLSB(primitives));
        to++;
        primitives &= primitives - 1u;
        AGAIN_IF(primitives != 0u);
    }
}

void main() {
    uint index = gl_GlobalInvocationID.x / LANES;
    uint primitive = gl_GlobalInvocationID.x % LANES;
    bool listed = index < workAt(push.list.counters + ENTRY_COUNT);
    entry = entryAt(listed ? index : 0u);
    if (!listed || primitive >= entry.count) {
        return;
    }
    uvec2 masks = uvec2(0);
    uint undecided = 0u;
    while (primitive < entry.count) {
        mat3 corners;
        bool there = fetch(primitive, corners);
        uint verdict = there ? glance(corners, primitive) : 0u;
        masks |= masksOf(verdict, primitive);
        undecided |= uint(verdict == UNDECIDED) << primitive;
        bool settled = (verdict & push.settling) != 0u;
        undecided = settled ? 0u : undecided;
        primitive = settled ? entry.count : primitive + LANES;
        AGAIN_IF(primitive < entry.count);
    }
    report(index, masks);
    if (undecided != 0u) {
        listUndecided(index, undecided);
    }
}
