#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// Large balls and splats.

#include "idpass/draw.glsl"
#include "common/flags.glsl"
#include "common/visibility.glsl"
#include "idpass/ellipsoid.glsl"

layout(location = 0) flat in uvec3 about;
layout(location = 1) flat in Ellipsoid ellipsoid;
layout(location = 0) out uvec4 owner; // as in face.frag

// The parallelogram lies in front of the ellipsoid, so a device can drop hidden fragments before it shades them.
layout(depth_less) out float gl_FragDepth;

void main() {
    float depth = depthAt(ellipsoid, gl_FragCoord.xy + vec2(push.canvas.tile.xy), about.z);
    bool overlay = (about.z & OVERLAY) != 0u;
    owner = uvec4(about.x, keyOf(depth, push.key), about.y, BIASED ? biasedDepthOf(depth, 0.0, overlay) : 0u);
    if (MERGES) {
        owner.xy = greaterPair(owner.xy, ownerUnder(gl_FragCoord.xy));
    }
    gl_FragDepth = clamp(depth, 0.0, gl_FragCoord.z);
    if (depth < 0.0) {
        discard;
    }
}
