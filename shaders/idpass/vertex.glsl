// Finds a vertex's primitive. Indices are fetched here, as gl_PrimitiveID would need geometry shaders.
//
// Iterations: a binary search, and a turn for each corner and plane that trims the primitive, which is under 100.

#include "idpass/draw.glsl"
#include "common/list.glsl"

// Finds the nth primitive of the draw, and returns its index in its entry and which of its pieces n is. The
// list of large primitives runs by rising ID, because the last drawn wins a tie.
uvec2 primitiveAt(uint n, out Entry entry) {
    uint first = 0u;
    uint count = workAt(push.list.counters + LARGE_COUNT);
    while (count > 1u) {
        uint lower = count / 2u;
        first += workAt4(push.list.large + first + lower - 1u).w <= n ? lower : 0u;
        count -= lower;
        AGAIN_IF(count > 1u);
    }
    uvec4 item = workAt4(push.list.large + first);
    entry = entryAt(item.z & ~VAST);
    // Halve the mask until only the bit is left that has this many below it.
    uint pieces = (item.z & VAST) != 0u ? VAST_PIECES : 1u;
    uint below = (item.w - 1u - n) / pieces;
    uint bit = 0u;
    [[unroll]] for (uint width = 16u; width > 0u; width >>= 1) {
        uint passed = uint(bitCount((entry.mask >> bit) & ((1u << width) - 1u)));
        bit += passed <= below ? width : 0u;
        below -= passed <= below ? passed : 0u;
    }
    return uvec2(bit, (item.w - 1u - n) & (pieces - 1u));
}

// Which corner of a rectangle a vertex of its two triangles is. Bit 0 chooses along one side, and bit 1 along the other.
uint rectangleCorner(uint vertex) { return (0x312210u >> (4u * (vertex % 6u))) & 3u; }

vec4 toClip(vec4 pixel) { return vec4(pixel.xy * push.toClip.xy + push.toClip.zw * pixel.w, pixel.zw); }
