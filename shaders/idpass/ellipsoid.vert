#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// Large balls and splats, as the two triangles of a parallelogram round each.

#include "idpass/vertex.glsl"
#include "idpass/silhouette.glsl"

layout(location = 0) flat out uvec3 about; // the value for the pixel, and flags
layout(location = 1) flat out Ellipsoid ellipsoid;

// Returns a corner of a parallelogram round an ellipse. Two of its sides are level, and the others lean as the ellipse
// does, so a needle wastes no more of it than a circle. What reaches far outside the view gets an upright rectangle.
vec2 cornerRound(Silhouette s, bvec2 corner) {
    vec2 signs = mix(vec2(-1), vec2(1), corner);
    vec2 reach = (s.rect.zw - s.rect.xy) * 0.5;
    float lean = s.spread.z / max(s.spread.y, 1e-12);
    float halfWidth = sqrt(max(s.spread.x * 1.00001 - lean * s.spread.z, 0.0)) + view.band * (1.0 + abs(lean));
    float y = signs.y * (reach.y + view.band);
    vec2 leaning = s.centre + vec2(lean * y + signs.x * halfWidth, y);

    vec4 tile = vec4(push.canvas.tile);
    vec4 rect = clamp(grown(s.rect, view.band), tile.xyxy, tile.zwzw);
    bool near = rectHolds(grown(vec4(0, 0, view.size), view.guard / 4.0), s.rect);
    return mix(mix(rect.xy, rect.zw, corner), leaning, bvec2(all(bvec2(near, abs(lean) < 64.0))));
}

void main() {
    Entry entry;
    uint primitive = primitiveAt(uint(gl_VertexIndex) / 6u, entry).x;
    about = uvec3(valueOf(idOf(entry, primitive), (entry.flags & BLOCKS) != 0u), entry.flags);
    Ellipsoid made = ellipsoidAt(entry, primitive);
    ellipsoid = made;

    uint corner = rectangleCorner(uint(gl_VertexIndex));
    Silhouette s = silhouetteOf(made);
    float nearest = clamp(s.nearest + 2.0 * depthEpsilon(s.nearest), 0.0, 1.0);
    gl_Position = toClip(vec4(cornerRound(s, bvec2(corner & 1u, corner & 2u)), nearest, 1));
}
