// Cutouts, as geom.Cutout writes them. One may be larger than a texel view, so they are read as storage.

layout(set = 0, binding = 4, std430) readonly buffer Cutouts { uint cutouts[]; };

const uint CLAMP = 1u, MIRROR = 2u;

uint texel(float t, uint size, uint wrap) {
    t = wrap == CLAMP ? clamp(t, 0.0, 1.0) : wrap == MIRROR ? 1.0 - abs(mod(t, 2.0) - 1.0) : fract(t);
    return min(uint(t * float(size)), size - 1u);
}

// A cutout is its width, height and two wraps, then a bit for each texel. This returns where the
// bits are, the width, the height, and the wraps in two bits each.
uvec4 cutoutAt(uint at, uint flags) {
    return (flags & CUTOUT) != 0u ? uvec4(at + 4u, cutouts[at], cutouts[at + 1u], cutouts[at + 2u] | cutouts[at + 3u] << 2) : uvec4(0);
}

bool cutOut(uvec4 cutout, vec2 uv) {
    uint i = texel(uv.y, cutout.z, cutout.w >> 2) * cutout.y + texel(uv.x, cutout.y, cutout.w & 3u);
    return (cutouts[cutout.x + i / 32u] >> i % 32u & 1u) == 0u;
}
