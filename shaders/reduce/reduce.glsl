// Where the reductions find the owners of pixels. Push constants must begin with a Canvas.

// reduce.Source
const uint ENGINE_IMAGE = 0u, ATTACHMENT = 1u, BUFFER = 2u, WIDE_BUFFER = 3u;
layout(constant_id = 0) const uint SOURCE = ENGINE_IMAGE;

#include "common/visibility.glsl"

layout(set = 1, binding = 0) uniform utexture2D image;

// A pixel is given as y << 16 | x.
ivec2 unpackPixel(uint word) { return ivec2(word & 0xffffu, word >> 16); }

// The ID at a pixel of the tile, low word first, and its key. The ID is 0 if nothing can be hit there.
uvec3 ownerOf(ivec2 pixel) {
    if (SOURCE == ENGINE_IMAGE) {
        return uvec3(texelFetch(image, pixel, 0).x, 0, 0);
    }
    uvec2 pair = SOURCE == ATTACHMENT ? texelFetch(image, pixel - push.canvas.tile.xy, 0).xy : workAt2(indexOf(pixel));
    uvec2 value = SOURCE == WIDE_BUFFER ? uvec2(workAt(push.canvas.lows + indexOf(pixel)), pair.x) : uvec2(pair.x, 0);
    return uvec3((value.x & 1u) * idIn(value), pair.y);
}
