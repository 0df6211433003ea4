#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// Large balls and splats, as the two triangles of a rectangle round each.

#include "idpass/vertex.glsl"
#include "idpass/silhouette.glsl"

layout(location = 0) flat out uvec3 about; // the value for the pixel, and flags
layout(location = 1) flat out Ellipsoid ellipsoid;

void main() {
    Entry entry;
    uint primitive = primitiveAt(uint(gl_VertexIndex) / 6u, entry).x;
    about = uvec3(valueOf(idOf(entry, primitive), (entry.flags & BLOCKS) != 0u), entry.flags);
    Ellipsoid made = ellipsoidAt(entry, primitive);
    ellipsoid = made;

    vec4 tile = vec4(push.canvas.tile);
    vec4 rect = clamp(grown(silhouetteOf(made).rect, view.band), tile.xyxy, tile.zwzw);
    uint corner = rectangleCorner(uint(gl_VertexIndex));
    gl_Position = toClip(vec4(mix(rect.xy, rect.zw, bvec2(corner & 1u, corner & 2u)), 0.5, 1));
}
