// What the reductions share: the images, the input and the answer.

#extension GL_EXT_samplerless_texture_functions : require

#include "view.glsl"
#include "push.glsl"

// These are fixed for each pipeline, as a software driver runs both sides of every branch.
layout(constant_id = 0) const uint WAY = 0u;
const bool MARKS = (WAY & 1u) != 0u;  // there is an image of marks over that of the surfaces
const bool MASKED = (WAY & 2u) != 0u; // only pixels in the mask count
const bool DIRECT = (WAY & 4u) != 0u; // the table has a slot for every ID

layout(set = 0, binding = 1, std430) readonly buffer Input { uint given[]; };
layout(set = 0, binding = 4, std430) writeonly buffer Answer { uint answer[]; };
layout(set = 1, binding = 0) uniform utexture2D surfaces;
layout(set = 1, binding = 1) uniform utexture2D marks;

// A pixel is given as y << 16 | x.
ivec2 unpackPixel(uint word) { return ivec2(word & 0xffffu, word >> 16); }

// The owner of a pixel of the tile: see owner.glsl.
uvec4 ownerOf(ivec2 pixel) {
    pixel -= (push.flags & FOREIGN) != 0u ? ivec2(0) : push.tile.xy;
    uvec4 owner = texelFetch(surfaces, pixel, 0);
    if (MARKS) {
        uvec4 mark = texelFetch(marks, pixel, 0);
        owner = mark.x != 0u ? mark : owner;
    }
    return owner;
}
