// Triangles of which only a part is highlighted, as outline's packer writes them beside their cutouts. Each
// patch has three vec4, whose xyz give a corner's weight at a pixel. Their w are the style, a bit for each
// highlighted corner, and the cutout's offset. With a cutout, u and v at the corners follow. Only a band of the
// cutout's words may be there: their w are the first word of the band, and its length.

#include "common/flags.glsl"
#include "common/cutout.glsl"

// Whether the texel at uv is in the band, and is kept.
bool bandKeeps(uvec4 cutout, vec2 uv, uint firstWord, uint words) {
    uint bit = texel(uv.y, cutout.z, cutout.w >> 2) * cutout.y + texel(uv.x, cutout.y, cutout.w & 3u);
    uint word = bit / 32u - firstWord;
    return word < words && ((cutouts[cutout.x + word] >> (bit % 32u)) & 1u) != 0u;
}

// The style at a pixel of the patch at an offset, or 0.
uint patchStyle(uint place, ivec2 pixel) {
    uvec4 a = givenAt4(place);
    uvec4 b = givenAt4(place + 1u);
    uvec4 c = givenAt4(place + 2u);
    mat3 sides = mat3(uintBitsToFloat(a.xyz), uintBitsToFloat(b.xyz), uintBitsToFloat(c.xyz));
    vec3 w = vec3(vec2(pixel) + 0.5, 1.0) * sides;
    w /= w.x + w.y + w.z;
    if (c.w == 0u) {
        return (b.w >> (w.x >= max(w.y, w.z) ? 0 : w.y >= w.z ? 1 : 2) & 1u) * a.w;
    }
    uvec4 u = givenAt4(place + 3u);
    uvec4 v = givenAt4(place + 4u);
    vec2 uv = vec2(dot(w, uintBitsToFloat(u.xyz)), dot(w, uintBitsToFloat(v.xyz)));
    return bandKeeps(cutoutAt(c.w, CUTOUT), uv, u.w, v.w) ? a.w : 0u;
}
