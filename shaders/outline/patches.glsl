// Triangles of which only a part is highlighted, as outline.Patches writes them beside their cutouts. Each
// patch has three vec4, whose xyz give a corner's weight at a pixel. Their w are the style, a bit for each
// highlighted corner, and the cutout's offset. With a cutout, u and v at the corners follow.

#include "common/flags.glsl"
#include "common/cutout.glsl"

// The style at a pixel of the patch at an offset, or 0.
uint patchStyle(uint place, ivec2 pixel) {
    uvec4 a = givenAt4(place), b = givenAt4(place + 1u), c = givenAt4(place + 2u);
    vec3 w = vec3(vec2(pixel) + 0.5, 1.0) * mat3(uintBitsToFloat(a.xyz), uintBitsToFloat(b.xyz), uintBitsToFloat(c.xyz));
    w /= w.x + w.y + w.z;
    if (c.w == 0u) {
        return (b.w >> (w.x >= max(w.y, w.z) ? 0 : w.y >= w.z ? 1 : 2) & 1u) * a.w;
    }
    vec2 uv = vec2(dot(w, uintBitsToFloat(givenAt4(place + 3u).xyz)), dot(w, uintBitsToFloat(givenAt4(place + 4u).xyz)));
    return cutOut(cutoutAt(c.w, CUTOUT), uv) ? 0u : a.w;
}
