#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Two triangles for each cell of the stencil that is to be painted.

#include "outline/paint.glsl"

void main() {
    int index = gl_VertexIndex / 6;
    int corner = 0x312210 >> 4 * (gl_VertexIndex % 6);
    ivec2 cell = ivec2(index % stencilCells().x, index / stencilCells().x);
    ivec2 offset = ivec2(corner & 1, (corner >> 1) & 1);
    ivec2 pixel = clamp(push.stencil.xy + (cell + offset) * CELL, push.area.xy, push.area.zw);
    bool painted = stencilAt(paintedAt(cell)) != 0u;
    gl_Position = painted ? vec4(vec2(pixel + push.shift) * push.toClip - 1.0, 0, 1) : vec4(0, 0, -1, 1);
}
