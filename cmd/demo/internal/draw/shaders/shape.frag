#version 450
#include "frame.glsl"

layout(location = 0) in vec2 vLocal;
layout(location = 1) flat in vec3 vExtent;
layout(location = 2) flat in vec4 vColour;
layout(location = 3) flat in uvec2 vForm;
layout(location = 0) out vec4 outColour;

const uint glyph = 2;

float glyphCover() {
    uvec2 size = uvec2(2.0 * vExtent.xy), texel = min(uvec2(vLocal + vExtent.xy), size - 1u);
    uint at = vForm.y + texel.y * size.x + texel.x;
    return float(glyphs[at / 4u] >> at % 4u * 8u & 255u) / 255.0;
}

float boxCover() {
    vec2 beyond = abs(vLocal) - vExtent.xy + vExtent.z;
    return clamp(0.5 + vExtent.z - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0), 0.0, 1.0);
}

void main() {
    outColour = vec4(vColour.rgb, 1.0) * vColour.a * (vForm.x == glyph ? glyphCover() : boxCover());
}
