#version 450
// Covers one shape of the overlay with a quad.
#include "frame.glsl"

layout(location = 0) in vec4 ends;
layout(location = 1) in float radius;
layout(location = 2) in vec4 colour;
layout(location = 3) in uvec2 form; // the kind, and a glyph's first byte

layout(location = 0) out vec2 vLocal;
layout(location = 1) flat out vec3 vExtent; // half the size, and the radius of the corners
layout(location = 2) flat out vec4 vColour;
layout(location = 3) flat out uvec2 vForm;

const uint line = 1, glyph = 2;

void main() {
    vec2 span = ends.zw - ends.xy, along = vec2(1.0, 0.0);
    vExtent = vec3(abs(span) / 2.0, radius);
    if (form.x == line) {
        along = span == vec2(0.0) ? along : normalize(span);
        vExtent.xy = vec2(length(span) / 2.0, 0.0) + radius;
    }
    vLocal = quadCorner(gl_VertexIndex) * (vExtent.xy + (form.x == glyph ? 0.0 : 1.0));
    vColour = colour;
    vForm = form;
    vec2 pixel = (ends.xy + ends.zw) / 2.0 + vLocal.x * along + vLocal.y * vec2(-along.y, along.x);
    gl_Position = vec4(pixel / frame.size * 2.0 - 1.0, 0.0, 1.0);
}
