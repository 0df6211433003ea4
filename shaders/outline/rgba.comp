#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Paints the stencil into an answer that has been cleared. A thread takes one row of a cell.

#include "outline/paint.glsl"

layout(local_size_x = 4, local_size_y = 16) in;

layout(set = 0, binding = 4, std430) writeonly buffer Answer { uint answer[]; };

void main() {
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(CELL, 1);
    ivec4 area = push.area - push.stencil.xyxy;
    if (!inStencil(first) || first.y < area.y || first.y >= area.w || stencilAt(paintedAt(first / CELL)) == 0u) {
        return;
    }
    for (int x = max(first.x, area.x), end = min(first.x + CELL, area.z); x < end;) {
        answer[(first.y - area.y) * (area.z - area.x) + x - area.x] = packUnorm4x8(paint(ivec2(x, first.y)));
        x++;
        AGAIN_IF(x < end);
    }
}
