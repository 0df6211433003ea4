// A draw list, and the geometry that it points into. internal/pipeline/cull/list.go describes the list,
// and internal/device/residency/chunk.go the geometry.

layout(set = 0, binding = 3, std430) readonly buffer Positions { float positions[]; };

#include "common/flags.glsl"

// A cluster of at most 32 primitives, with what its record says of it.
struct Entry {
    uint count;
    uint data; // where its primitives are in the page, in vec4
    uint mask; // of the primitives that are left for the next step
    uvec2 id;  // of the first primitive, low word first. Those of the rest count down
    mat3x4 toEye;
    vec3 origin;
    uint flags;
    uint cutout;
    float halfWidth;
};

Entry entryAt(uint index) {
    uvec4 words = workAt4(push.list.entries + index);
    uint record = words.x >> 6, borrow;
    uvec4 place = workAt4(record + 3u), about = workAt4(record + 4u);
    mat3x4 toEye = mat3x4(uintBitsToFloat(workAt4(record)), uintBitsToFloat(workAt4(record + 1u)), uintBitsToFloat(workAt4(record + 2u)));
    uvec2 id = uvec2(usubBorrow(about.x, words.z, borrow), about.y);
    id.y -= borrow;
    return Entry(words.x & 63u, words.y, words.w, id, toEye, uintBitsToFloat(place.xyz), place.w, about.z, uintBitsToFloat(about.w));
}

uvec2 idOf(Entry entry, uint primitive) { return uvec2(entry.id.x - primitive, entry.id.y - uint(entry.id.x < primitive)); }

// Where the corners of a line or triangle are in the page, in vec4. They are all the same for a
// triangle without area.
uvec3 cornersOf(Entry entry, uint primitive) {
    return entry.data + (uvec3(pageAt(4u * entry.data + min(primitive, entry.count - 1u))) >> uvec3(0, 10, 20) & 1023u);
}

// A vertex in the engine's buffer has its address in place of its position.
vec3 resolved(uvec3 words, bool borrowed) {
    return borrowed ? vec3(positions[words.x], positions[words.x + 1u], positions[words.x + 2u]) : uintBitsToFloat(words);
}

vec3 vertexAt(uint corner, bool borrowed) { return resolved(pageAt4(corner).xyz, borrowed); }

// The corners of a triangle. `mayBorrow` is a constant, which spares a pipeline that has no engine's buffer.
mat3 verticesAt(Entry entry, uvec3 at, bool mayBorrow) {
    bool borrowed = mayBorrow && (entry.flags & BORROWED) != 0u;
    return mat3(vertexAt(at.x, borrowed), vertexAt(at.y, borrowed), vertexAt(at.z, borrowed));
}

vec2 uvAt(Entry entry, uint corner) { return (entry.flags & CUTOUT) != 0u ? uintBitsToFloat(pageAt4(corner + 1u).xy) : vec2(0); }

// See appendPoints in internal/device/residency/cluster.go.
vec3 pointAt(Entry entry, uint primitive, bool borrowed) {
    uvec4 least = pageAt4(entry.data);
    uint x = least.w & 255u, z = least.w >> 8, at = 4u * (entry.data + 1u) + (x != 0u ? 2u : 3u) * primitive;
    uvec4 first = pageAt4(at >> 2), last = pageAt4(at + uint(x == 0u) * 2u >> 2);
    uvec3 w = uvec3(wordOf(first, at), wordOf((at & 3u) == 3u ? last : first, at + 1u), wordOf(last, at + 2u));
    return resolved(x != 0u ? least.xyz + uvec3(w.x & (1u << x) - 1u, w.x >> x | w.y >> z << 1 << 31u - x, w.y & (1u << z) - 1u) : w, borrowed);
}

// Triangles that share a vertex must get the same bits for it, or cracks would open.
vec3 turnedToEye(Entry entry, vec3 v) {
    mat3x4 m = entry.toEye;
    precise vec3 turned = vec3(m[0].x, m[1].x, m[2].x) * v.x + vec3(m[0].y, m[1].y, m[2].y) * v.y + vec3(m[0].z, m[1].z, m[2].z) * v.z;
    return turned;
}

vec3 fromOrigin(Entry entry, vec3 offset) {
    precise vec3 eye = turnedToEye(entry, offset) + vec3(entry.toEye[0].w, entry.toEye[1].w, entry.toEye[2].w);
    return eye;
}

// Subtracting first keeps what is near the eye exact, however large its coordinates.
vec3 inEyeSpace(Entry entry, vec3 position) {
    precise vec3 offset = position - entry.origin;
    return fromOrigin(entry, offset);
}

mat3 inEyeSpace(Entry entry, mat3 corners) {
    return mat3(inEyeSpace(entry, corners[0]), inEyeSpace(entry, corners[1]), inEyeSpace(entry, corners[2]));
}

// Returns the section planes that cut off a corner, as sectionsBeyond does. A corner that is within the part's slack of
// a plane, or within our own rounding, is on it.
uint cuttersOf(Entry entry, vec3 eye) {
    float rounding = (abs(eye.x) + abs(eye.y) + abs(eye.z)) / 2097152.0;
    return sectionsBeyond(eye, slackIn(entry.flags) + rounding) & mix(~0u, 0u, (entry.flags & UNCLIPPED) != 0u);
}

// Returns the section planes that cut a primitive. The others leave it whole, even if it lies on them.
uint cuttersOf(Entry entry, mat3 eye) { return cuttersOf(entry, eye[0]) | cuttersOf(entry, eye[1]) | cuttersOf(entry, eye[2]); }

// Whether a triangle survives back-face culling. Facing is positive if its normal points at the eye.
bool showsSide(Entry entry, float facing) {
    return (entry.flags & ONE_SIDED) == 0u || ((entry.flags & MIRRORED) != 0u ? -facing : facing) > 0.0;
}

bool faces(Entry entry, vec3 a, vec3 b, vec3 c) {
    vec3 normal = cross(normalize(vec4(b - a, 0) * entry.toEye), normalize(vec4(c - a, 0) * entry.toEye));
    return showsSide(entry, -dot(normal, mix(inEyeSpace(entry, a), vec3(0, 0, 1), float(view.ortho))));
}
