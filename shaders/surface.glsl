// The fragments of triangles and one-pixel points.

#include "view.glsl"
#include "push.glsl"
#include "owner.glsl"

layout(constant_id = 1) const bool DEEP = false; // the attachment has all four words

layout(location = 0) out uvec4 owner;

void shade(uint id) {
    owner = uvec4(id, 0, 0, 0);
    if (DEEP) {
        bool overlay = (push.flags & ON_TOP) != 0u;
        float depth = gl_FragCoord.z;
        float veil = depth - fwidth(depth) - (view.epsilon.x * depth + view.epsilon.y);
        owner.y = depthKey(depth, overlay);
        owner.z = 3u - push.arity;
        owner.w = depthKey(veil, false) | (overlay ? OVERLAY_VEIL : 0u);
    }
}
