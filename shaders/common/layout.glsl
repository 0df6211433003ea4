// Where things are in a query's working memory. These structs begin the push constants of each step.

#extension GL_EXT_samplerless_texture_functions : require

#include "common/texels.glsl"

// Declares `push`, given its struct. It is a copy, made before any branch, as lavapipe reads a uniform again
// for each thread if it is used inside a branch.
#define PUSH_CONSTANTS layout(push_constant) uniform Constants { Push constants; }; Push push = constants;

// Lavapipe ends a thread's loops, in silence, once they have made 65,535 iterations in all. So every shader must
// stay below that for any input, and one whose loops depend on its input states its bound at its top. Eight threads
// run in step and share the count, so an inner loop costs, at each turn of the outer one, the most that any of them
// needs. Bounds rest on the limits of gpu.Tuning: a tile's side is at most 2,048 pixels.

// Ends a busy loop, which tests at the top as well. Lavapipe runs a body once more, in vain, after a
// test at the top has failed, and Mesa 22 can lose the results of a loop that tests only at the bottom.
#define AGAIN_IF(condition) if (!(condition)) break

// visibility.Canvas
struct Canvas {
    ivec4 tile;    // its pixels, as x0, y0, x1, y1. The plane of their owners comes first
    uint surfaces; // the plane of the nearest faces and their biased depths, in pairs of words
    uint lows;     // the low words of wide IDs, in words
    uint pyramid;  // in words
    uint unused;
};

// cull.List
struct List {
    uint counters; // in words
    uint records;  // in vec4, as are the rest
    uint entries;
    uint large;
};

// cull.TablePush
struct Table {
    uvec2 top; // the highest ID
    uint primitiveBits;
    uint unused;
};

// The counters of a list. Each dispatch has three words, and the draw has four.
const uint ENTRY_GROUPS = 0u, ENTRY_COUNT = 3u, LARGE_GROUPS = 4u, LARGE_COUNT = 7u, DRAW = 8u, MERGE_GROUPS = 12u;
const uint LARGE_BOUNDS = 16u; // the complements of the first pixel, and the pixel after the last
const uint PRIMITIVES = 20u, FOUND = 21u, COVERED = 22u;

// An item of the large list has this bit beside its entry if any of the entry's triangles reaches beyond the
// guard band. Each triangle of the entry is then drawn as VAST_PIECES pieces.
const uint VAST = 1u << 31, VAST_PIECES = 4u;

const uint THREADS = 64u;

float leastOf(vec3 v) { return min(v.x, min(v.y, v.z)); }
float mostOf(vec3 v) { return max(v.x, max(v.y, v.z)); }
uint leastOf(uvec4 v) { return min(min(v.x, v.y), min(v.z, v.w)); }

// Drops the low bits of a number of two words.
uvec2 shifted(uvec2 n, uint by) {
    return by >= 32u ? uvec2(n.y >> (by - 32u), 0) : uvec2((n.x >> by) | (n.y << 1 << (31u - by)), n.y >> by);
}
