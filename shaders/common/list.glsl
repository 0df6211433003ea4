// A draw list, and the geometry that it points into. internal/pipeline/cull/list.go describes the list,
// and internal/device/residency/chunk.go the geometry.

#include "common/flags.glsl"
#include "common/record.glsl"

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
    uvec4 own = workAt4(push.list.entries + index);
    uint record = own.x >> 6;
    uvec4 place = workAt4(record + RECORD_ORIGIN);
    uvec4 set = workAt4(record + RECORD_ID);
    Entry entry;
    entry.count = own.x & 63u;
    entry.data = own.y;
    entry.mask = own.w;
    entry.id = idAfter(set.xy, own.z);
    entry.toEye = mat3x4(asFloats(workAt4(record)), asFloats(workAt4(record + 1u)), asFloats(workAt4(record + 2u)));
    entry.origin = uintBitsToFloat(place.xyz);
    entry.flags = place.w;
    entry.cutout = set.z;
    entry.halfWidth = uintBitsToFloat(set.w);
    return entry;
}

uvec2 idOf(Entry entry, uint primitive) { return idAfter(entry.id, primitive); }

// Where the corners of a line or triangle are in the page, in vec4. They are all the same for a
// triangle without area.
uvec3 cornersOf(Entry entry, uint primitive) {
    uint offsets = pageAt(4u * entry.data + min(primitive, entry.count - 1u)); // ten bits each
    return entry.data + ((uvec3(offsets) >> uvec3(0, 10, 20)) & 1023u);
}

vec3 vertexAt(uint corner) { return asFloats(pageAt4(corner)).xyz; }

mat3 verticesAt(uvec3 at) { return mat3(vertexAt(at.x), vertexAt(at.y), vertexAt(at.z)); }

// Whether a line or point is there, given its first corner. If not, that becomes a harmless number.
bool isPresent(inout vec3 corner) {
    bool present = corner.x < ABSENT;
    corner.x = mix(0.0, corner.x, present);
    return present;
}

vec2 uvAt(Entry entry, uint corner) {
    return (entry.flags & CUTOUT) != 0u ? uintBitsToFloat(pageAt4(corner + 1u).xy) : vec2(0);
}

// Unpacks three differences from two words. Those of x and z are at the low ends, and that of y is in the rest of both.
uvec3 unpackDifferences(uvec2 words, uint xBits, uint zBits) {
    uint x = words.x & ((1u << xBits) - 1u);
    uint z = words.y & ((1u << zBits) - 1u);
    uint yLow = words.x >> xBits;
    uint yHigh = ((words.y >> zBits) << 1) << (31u - xBits); // in two steps, as a shift by 32 is undefined
    return uvec3(x, yLow | yHigh, z);
}

// Points are packed by frame-of-reference coding of their bits: see appendPoints in
// internal/device/residency/cluster.go.
vec3 pointAt(Entry entry, uint primitive) {
    uvec4 header = pageAt4(entry.data);
    uvec3 least = header.xyz;
    uint xBits = header.w & 255u;
    uint zBits = header.w >> 8;
    bool isPacked = xBits != 0u;

    // Three words may lie across two texels, and two never do.
    uint at = 4u * (entry.data + 1u) + (isPacked ? 2u : 3u) * primitive;
    uvec4 first = pageAt4(at / 4u);
    uvec4 last = pageAt4((isPacked ? at : at + 2u) / 4u);
    uvec4 middle = (at % 4u) == 3u ? last : first;
    uvec3 words = uvec3(wordOf(first, at), wordOf(middle, at + 1u), wordOf(last, at + 2u));
    return uintBitsToFloat(isPacked ? least + unpackDifferences(words.xy, xBits, zBits) : words);
}

// What a ball or a splat has beside its centre: see appendSizes in internal/device/residency/ellipsoid.go.
struct Size {
    vec3 halfAxes;
    vec3 turn;
    float solid;
};

// Where the sizes of an entry's ellipsoids start.
uint sizesAt(Entry entry) {
    uint centreWords = mix(3u, 2u, pageAt4(entry.data).w != 0u) * entry.count;
    return entry.data + 1u + (centreWords + 3u) / 4u;
}

// Returns a bit for each of an entry's ellipsoids, unless it is a splat that is too clear to be there.
uint sizedOf(Entry entry) { return pageAt4(sizesAt(entry)).z; }

Size sizeAt(Entry entry, uint primitive) {
    uint start = sizesAt(entry);
    uvec4 header = pageAt4(start);
    uint pair = 2u * (start + 1u) + header.x * primitive;
    vec4 first = asFloats(pageAt4(pair / 2u));
    vec4 last = asFloats(pageAt4(pair / 2u + 1u));
    bvec3 odd = bvec3((pair & 1u) != 0u);
    vec3 halfAxes = mix(first.xyz, vec3(first.zw, last.x), odd);
    return Size(halfAxes, mix(vec3(first.w, last.xy), last.yzw, odd), uintBitsToFloat(header.y));
}

// Triangles that share a vertex must get the same bits for it, or cracks would open.
vec3 turnedToEye(Entry entry, vec3 v) {
    mat3x4 m = entry.toEye;
    vec3 xAxis = vec3(m[0].x, m[1].x, m[2].x);
    vec3 yAxis = vec3(m[0].y, m[1].y, m[2].y);
    vec3 zAxis = vec3(m[0].z, m[1].z, m[2].z);
    precise vec3 turned = xAxis * v.x + yAxis * v.y + zAxis * v.z;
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
    uint applying = mix(~0u, 0u, (entry.flags & UNCLIPPED) != 0u);
    return sectionsBeyond(eye, slackIn(entry.flags) + rounding) & applying;
}

// Returns the section planes that cut a primitive. The others leave it whole, even if it lies on them.
uint cuttersOf(Entry entry, mat3 eye) {
    return cuttersOf(entry, eye[0]) | cuttersOf(entry, eye[1]) | cuttersOf(entry, eye[2]);
}

// Whether a triangle survives back-face culling. Facing is positive if its normal points at the eye.
bool showsSide(Entry entry, float facing) {
    return (entry.flags & ONE_SIDED) == 0u || ((entry.flags & MIRRORED) != 0u ? -facing : facing) > 0.0;
}

// The same, given the triangle's corners.
bool faces(Entry entry, vec3 a, vec3 b, vec3 c) {
    vec3 toB = normalize(vec4(b - a, 0) * entry.toEye);
    vec3 toC = normalize(vec4(c - a, 0) * entry.toEye);
    vec3 sight = mix(inEyeSpace(entry, a), vec3(0, 0, 1), float(view.ortho));
    return showsSide(entry, -dot(cross(toB, toC), sight));
}
