#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Long lines and large points, as two triangles each.

#include "idpass/vertex.glsl"
#include "idpass/widen.glsl"

layout(location = 0) flat out uvec3 about; // the value for the pixel, and flags
layout(location = 1) flat out Stroke stroke;

void main() {
    Entry entry;
    uint primitive = primitiveAt(uint(gl_VertexIndex) / 6u, entry).x;
    about = uvec3(valueOf(idOf(entry, primitive), (entry.flags & BLOCKS) != 0u), entry.flags);
    Stroke made;
    bool live = strokeOf(entry, primitive, made);
    stroke = made;
    vec2 p = strokeCorner(made, entry.halfWidth, rectangleCorner(uint(gl_VertexIndex)));
    gl_Position = live ? toClip(vec4(p, clamp(made.start.z, 0.0, 1.0), 1)) : vec4(0, 0, -1, 1);
}
