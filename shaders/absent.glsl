// Where a face is not there. Clip distances are optional, so section planes discard as cutouts do.

layout(set = 0, binding = 4, std430) readonly buffer Cutouts { uint cutouts[]; };

const uint CLAMP = 1u, MIRROR = 2u;

uint texel(float t, uint size, uint wrap) {
    t = wrap == CLAMP ? clamp(t, 0.0, 1.0) : wrap == MIRROR ? 1.0 - abs(mod(t, 2.0) - 1.0) : fract(t);
    return min(uint(t * float(size)), size - 1u);
}

// A cutout is its width, height and two wraps, then a bit for each texel.
bool cutOut(uint at, vec2 uv) {
    uint width = cutouts[at];
    uint i = texel(uv.y, cutouts[at + 1u], cutouts[at + 3u]) * width + texel(uv.x, width, cutouts[at + 2u]);
    return (cutouts[at + 4u + i / 32u] >> i % 32u & 1u) == 0u;
}

bool absent(vec3 eye, vec2 uv, uint flags, uint cutout) {
    return !inRange(eye) || sectionInset(eye) < 0.0 || (flags & CUTOUT) != 0u && cutOut(cutout, uv);
}
