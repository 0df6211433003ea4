// Cutouts, as geom.Cutout writes them. One may be larger than a texel view, so they are also bound as storage.

layout(set = 0, binding = 4, std430) readonly buffer Cutouts { uint cutouts[]; };

const uint CLAMP = 1u, MIRROR = 2u;

// The texel that a coordinate falls in, along one axis.
uint texel(float t, uint size, uint wrap) {
    float clamped = clamp(t, 0.0, 1.0);
    float mirrored = 1.0 - abs(mod(t, 2.0) - 1.0);
    float wrapped = wrap == CLAMP ? clamped : wrap == MIRROR ? mirrored : fract(t);
    return min(uint(wrapped * float(size)), size - 1u);
}

// A cutout is its width, height and two wraps, then a bit for each texel. This returns where the bits are, the width,
// the height, and the wraps in two bits each: a vector, which a vertex shader can pass on.
uvec4 cutoutAt(uint at, uint flags) {
    if ((flags & CUTOUT) == 0u) {
        return uvec4(0);
    }
    uint wraps = cutouts[at + 2u] | (cutouts[at + 3u] << 2);
    return uvec4(at + 4u, cutouts[at], cutouts[at + 1u], wraps);
}

// Reads a word of the cutouts, through the quicker texel view if that reaches it.
uint cutoutWord(uint at) {
    uint lastInView = 4u * uint(textureSize(givenTexels)) - 1u;
    uint word = givenAt(min(at, lastInView));
    if (at > lastInView) {
        word = cutouts[at];
    }
    return word;
}

// Whether a cutout from cutoutAt has a hole at a point.
bool cutOut(uvec4 cutout, vec2 uv) {
    uint bits = cutout.x;
    uvec2 size = cutout.yz;
    uint wraps = cutout.w;
    uint column = texel(uv.x, size.x, wraps & 3u);
    uint row = texel(uv.y, size.y, wraps >> 2);
    uint i = row * size.x + column;
    return ((cutoutWord(bits + i / 32u) >> (i % 32u)) & 1u) == 0u;
}
