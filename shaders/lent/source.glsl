// Reads primitives and instances from the engine's buffers. An index is checked before it is used, so nothing outside
// a binding is read. internal/pipeline/lent/source.go writes the constants.

#extension GL_EXT_control_flow_attributes : require

#include "common/layout.glsl"
#include "common/opaque.glsl"
#include "common/work.glsl"

layout(local_size_x = THREADS) in;

// geom.PositionFormat
const uint FLOAT32 = 0u, FLOAT16 = 1u, SNORM16 = 2u, UNORM16 = 3u, SNORM8 = 4u, UNORM8 = 5u, SNORM10 = 6u;
layout(constant_id = 0) const uint FORMAT = FLOAT32;

layout(constant_id = 1) const uint FORM = 3u;
const uint ARITY = FORM & 3u;                  // 0 for instances
const bool INSTANCES = ARITY == 0u;
const bool COUNTS_UP = (FORM & 4u) != 0u;      // there are no indices
const bool SHORT = (FORM & 8u) != 0u;          // an index has 16 bits
const bool STRIP = (FORM & 16u) != 0u;
const bool RESTARTS = (FORM & 32u) != 0u;
const bool SIDES = (FORM & 64u) != 0u;         // the primitives are the three sides of each triangle
const bool UVS = (FORM & 128u) != 0u;          // a UV follows each index
const bool MARKED = (FORM & 256u) != 0u;       // there are marks: see mark.comp
const uint CORNERS = SIDES ? 3u : ARITY;       // of an element
const uint RESTART = SHORT ? 0xffffu : 0xffffffffu;

layout(constant_id = 2) const uint STEP = 0u;  // each shader numbers its own

layout(set = 0, binding = 2, std430) readonly buffer Indices { uint indices[]; };
layout(set = 0, binding = 3, std430) readonly buffer Values { uint values[]; }; // positions or matrices

struct Source {
    vec3 factors;    // from stored numbers to coordinates
    uint first;      // the number in its set of the first primitive
    vec3 centre;     // of the box round an instance's mesh
    uint rowStep;    // of a matrix, in words
    vec3 extent;     // half the size of that box
    uint columnStep;
    uint at;         // of the first value, in bytes
    uint stride;     // in bytes
    uint valueCount;
    uint indexAt;    // of the first index, in indices
    uint baseVertex;
    uint markWords;  // in each of the two arrays of marks
    uint from, end;  // the threads of this dispatch, among those of its step
};

struct Push {
    Source source;
    Step step; // which the including shader defines
};
PUSH_CONSTANTS

uint thread = push.source.from + gl_GlobalInvocationID.x;

bool isIdle() { return thread >= nonUniform(push.source.end); }

// Whether numbers are finite, and within spatial.MaxCoordinate. A comparison of floats need not notice NaN.
bool usable(vec3 v) { return all(lessThanEqual(floatBitsToUint(v) & 0x7fffffffu, floatBitsToUint(vec3(1e18)))); }

// unpackHalf2x16 may take subnormal numbers for zero.
vec3 fromHalves(uvec3 halves) {
    uvec3 size = halves & 0x7fffu;
    uvec3 normal = (size << 13) + ((127u - 15u) << 23);
    uvec3 bits = mix(normal, floatBitsToUint(vec3(size) / 16777216.0), lessThan(size, uvec3(0x400u)));
    bits = mix(bits, uvec3(0x7f800000u), greaterThanEqual(size, uvec3(0x7c00u)));
    return uintBitsToFloat(bits | ((halves & 0x8000u) << 16));
}

// The three numbers that are stored for a vertex.
vec3 storedAt(uint vertex) {
    const int BITS = FORMAT == FLOAT32 ? 32 : FORMAT <= UNORM16 ? 16 : FORMAT <= UNORM8 ? 8 : 10;
    const bool SIGNED = FORMAT == SNORM16 || FORMAT == SNORM8 || FORMAT == SNORM10;
    uint at = push.source.at + push.source.stride * vertex;
    uint first = 8u * (at % 4u);
    uvec3 bit = uvec3(first, first + BITS, first + 2 * BITS); // spirv-opt cannot specialise arithmetic on vectors
    uvec3 word = at / 4u + bit / 32u;
    uvec3 words = uvec3(values[word.x], values[word.y], values[word.z]);
    if (FORMAT == FLOAT32) {
        return uintBitsToFloat(words);
    }
    uvec3 raised = words << (uint(32 - BITS) - bit % 32u); // each number is now at the top of its word
    if (SIGNED) {
        int least = 1 - (1 << (BITS - 1)); // the one number below this also stands for -1
        return vec3(max(ivec3(raised) >> (32 - BITS), least));
    }
    return FORMAT == FLOAT16 ? fromHalves(raised >> 16) : vec3(raised >> (32 - BITS));
}

// Every shader must get the same bits for a vertex.
vec3 positionAt(uint vertex) {
    precise vec3 position = storedAt(vertex) * push.source.factors;
    return position;
}

uint indexAt(uint place) {
    if (COUNTS_UP) {
        return place;
    }
    uint at = push.source.indexAt + (UVS ? 3u : 1u) * place;
    return SHORT ? (indices[at / 2u] >> (16u * (at % 2u))) & 0xffffu : indices[at];
}

uvec2 uvAt(uint place) {
    uint at = push.source.indexAt + 3u * place;
    return uvec2(indices[at + 1u], indices[at + 2u]);
}

// Sets the vertices of a triangle, line or point, and reports whether it has them all. The last repeats if there are
// fewer than three. Each is one that the buffer has, whatever the indices say.
bool verticesOf(uint element, out uvec3 vertices) {
    uint place = STRIP ? element : CORNERS * element;
    uvec3 stored = uvec3(indexAt(place));
    if (CORNERS > 1u) {
        stored.yz = uvec2(indexAt(place + 1u));
    }
    if (CORNERS > 2u) {
        stored.z = indexAt(place + 2u);
    }
    uvec3 wanted = stored + push.source.baseVertex;
    vertices = min(wanted, push.source.valueCount - 1u);
    bool restarts = RESTARTS && any(equal(stored, uvec3(RESTART)));
    return all(bvec2(vertices == wanted, !restarts));
}

struct Primitive {
    uvec3 vertices;
    mat3 corners;
    bool there;
};

// A primitive as its indices stand. See oriented.glsl for the rest of the rules.
Primitive primitiveAt(uint number) {
    Primitive p;
    p.there = verticesOf(SIDES ? number / 3u : number, p.vertices);
    if (SIDES) {
        uvec3 v = p.vertices;
        uvec2 ends = mix(mix(v.xy, v.yz, bvec2(number % 3u == 1u)), v.zx, bvec2(number % 3u == 2u));
        p.vertices = uvec2(min(ends.x, ends.y), max(ends.x, ends.y)).xyy;
        p.there = all(bvec2(p.there, ends.x != ends.y));
    }
    vec3 a = positionAt(p.vertices.x);
    vec3 b = ARITY > 1u ? positionAt(p.vertices.y) : a;
    vec3 c = ARITY > 2u ? positionAt(p.vertices.z) : b;
    p.corners = mat3(a, b, c);
    p.there = all(bvec4(p.there, usable(a), usable(b), usable(c)));
    if (ARITY == 3u) {
        vec3 u = b - a;
        vec3 v = c - a;
        precise vec3 normal = u.yzx * v.zxy - u.zxy * v.yzx;
        p.there = all(bvec2(p.there, normal != vec3(0)));
    }
    return p;
}

vec3 columnAt(uint at, uint column) {
    at += column * push.source.columnStep;
    uint down = push.source.rowStep;
    return uintBitsToFloat(uvec3(values[at], values[at + down], values[at + 2u * down]));
}

// The matrix of an instance, or zeros if it is not usable.
mat4x3 matrixAt(uint instance) {
    uint at = (push.source.at + push.source.stride * instance) / 4u;
    mat4x3 m = mat4x3(columnAt(at, 0u), columnAt(at, 1u), columnAt(at, 2u), columnAt(at, 3u));
    return all(bvec4(usable(m[0]), usable(m[1]), usable(m[2]), usable(m[3]))) ? m : mat4x3(0);
}

struct Box {
    vec3 low;
    vec3 high;
};

const Box NO_BOX = Box(vec3(3e38), vec3(-3e38));

bool isEmpty(Box box) { return box.low.x > box.high.x; }

Box joined(Box a, Box b) { return Box(min(a.low, b.low), max(a.high, b.high)); }

Box boxIf(bool there, vec3 low, vec3 high) {
    return Box(mix(NO_BOX.low, low, bvec3(there)), mix(NO_BOX.high, high, bvec3(there)));
}

Box boxOf(Primitive p) {
    mat3 c = p.corners;
    return boxIf(p.there, min(c[0], min(c[1], c[2])), max(c[0], max(c[1], c[2])));
}

// The box round an instance, by Arvo's method, grown by what rounding may lose.
Box boxOf(mat4x3 m) {
    mat3 sizes = mat3(abs(m[0]), abs(m[1]), abs(m[2]));
    vec3 middle = m * vec4(push.source.centre, 1);
    vec3 reach = sizes * push.source.extent;
    reach += (reach + sizes * abs(push.source.centre) + abs(m[3])) / 1048576.0;
    return boxIf(sizes != mat3(0), middle - reach, middle + reach);
}

// Writes a box as two texels, each with a spare word.
void writeBox(uint at, Box box, uvec2 spare) {
    work4[at] = uvec4(floatBitsToUint(box.low), spare.x);
    work4[at + 1u] = uvec4(floatBitsToUint(box.high), spare.y);
}
