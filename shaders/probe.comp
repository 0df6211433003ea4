#version 450
#extension GL_GOOGLE_include_directive : require
// Answers each point with the ID at its pixel, or 0 if that is not in the tile.

#include "reduce.glsl"

layout(local_size_x = 32) in;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= push.count) {
        return;
    }
    uint width = uint(push.tile.z - push.tile.x);
    ivec2 pixel = (push.flags & GRID) != 0u ? push.tile.xy + ivec2(i % width, i / width) : unpackPixel(given[i]);
    bool here = all(greaterThanEqual(pixel, push.tile.xy)) && all(lessThan(pixel, push.tile.zw));
    answer[i] = here ? ownerOf(pixel).x : 0u;
}
