#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Large triangles. An attachment keeps as many of the four words as it has.

#include "idpass/draw.glsl"
#include "common/flags.glsl"
#include "common/visibility.glsl"
#include "idpass/absent.glsl"

layout(location = 0) flat in uvec4 about;
layout(location = 1) in vec4 eye;
layout(location = 2) in vec2 uv;
layout(location = 3) flat in uvec4 cutout;
layout(location = 0) out uvec4 owner; // the value, the key, the value's low word, and the biased depth

void main() {
    float depth = gl_FragCoord.z;
    bool overlay = (about.z & OVERLAY) != 0u;
    uint key = BIASED ? keyOf(depth, push.key) : depthKey(depth, overlay);
    owner = uvec4(about.x, key, about.y, BIASED ? biasedDepthOf(depth, fwidth(depth), overlay) : 0u);
    if (MERGES) {
        owner.xy = greaterPair(owner.xy, ownerUnder(gl_FragCoord.xy));
    }
    if (DISCARDS && absent(eye.xyz / eye.w, about.w, uv / eye.w, cutout)) {
        discard;
    }
}
