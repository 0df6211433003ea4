// The draw list and the geometry that it points into. internal/passes/encode.go and chunk.go
// write them.
//
// An entry is up to 32 primitives of one record, one to a lane. A record is four vec4: the
// rows of a map to eye space, then the point that positions are measured from, and flags.

layout(set = 0, binding = 1, std430) readonly buffer Entries { uvec2 entries[]; };
layout(set = 0, binding = 1, std430) readonly buffer Records { uvec4 records[]; };
layout(set = 0, binding = 2, std430) readonly buffer Page { uint page[]; };
layout(set = 0, binding = 3, std430) readonly buffer Positions { float positions[]; };

#include "flags.glsl"

struct Lane {
    bool live;
    uint id;
    uint address; // of the primitive in its page
    mat3x4 toEye;
    vec3 origin;
    uint flags;
};

Lane laneAt(uint index) {
    uvec2 entry = entries[push.firstEntry + (index >> push.shift)];
    uint record = entry.x >> 6, within = index & ((1u << push.shift) - 1u);
    Lane lane;
    lane.live = within < (entry.x & 63u);
    // Lanes run backwards, as the whole list does: the last drawn wins a tie.
    lane.address = entry.y - (lane.live ? within : 0u) * push.stride;
    for (uint row = 0u; row < 3u; row++) {
        lane.toEye[row] = uintBitsToFloat(records[4u * record + row]);
    }
    uvec4 last = records[4u * record + 3u];
    lane.origin = uintBitsToFloat(last.xyz);
    lane.flags = last.w;
    lane.id = (last.w & BLOCKS) != 0u ? 0u : (push.flags & OBJECT_IDS) != 0u ? last.w >> FLAG_BITS : push.firstID + index;
    return lane;
}

vec3 position(Lane lane, uint corner) {
    uint listed = page[lane.address + min(corner, push.arity - 1u)];
    uint at = (push.flags & INLINE) != 0u ? lane.address : listed;
    return vec3(positions[at], positions[at + 1u], positions[at + 2u]);
}

// Subtracting first keeps what is near the eye exact, however large its coordinates. Triangles
// that share a vertex must get the same bits for it, or cracks would open.
vec3 eyePosition(Lane lane, uint corner) {
    precise vec3 offset = position(lane, corner) - lane.origin;
    precise vec3 eye = vec4(offset, 1) * lane.toEye;
    return eye;
}
