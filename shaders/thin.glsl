// The fragments of lines and points. Each has the depth of the segment's point that is nearest it
// on screen, so a cap never pokes through the surface that its line lies on.

#include "view.glsl"
#include "push.glsl"
#include "owner.glsl"

layout(constant_id = 0) const bool LINES = false;

layout(location = 0) flat in uint id;
layout(location = 1) flat in vec4 start;
layout(location = 2) flat in vec4 end;
layout(location = 3) flat in vec3 startEye;
layout(location = 4) flat in vec3 endEye;
layout(location = 0) out uvec4 owner;

bool overlay() { return (push.flags & ON_TOP) != 0u; }

// Writes the owner and the depth, and returns the depth.
float shade() {
    float depth = start.z;
    if (LINES) {
        vec2 d = end.xy - start.xy, p = gl_FragCoord.xy + vec2(push.tile.xy) - start.xy;
        float t = dot(d, d) > 1e-8 ? clamp(dot(p, d) / dot(d, d), 0.0, 1.0) : float(end.z > start.z);
        depth += t * (end.z - start.z);
        if (!inRange(mix(startEye, endEye, t * end.w / mix(start.w, end.w, t)))) {
            discard;
        }
    }
    depth = clamp(depth, 0.0, 1.0);
    owner = uvec4(id, depthKey(depth, overlay()), LINES ? 1 : 2, 0);
    gl_FragDepth = depth;
    return depth;
}
