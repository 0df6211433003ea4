#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Long lines and large points.

#include "idpass/draw.glsl"

// The list may be elsewhere than the visibility buffer, which is therefore the last binding.
#define workAt2(i) givenAt2(i)

#include "common/flags.glsl"
#include "common/visibility.glsl"
#include "idpass/stroke.glsl"

layout(location = 0) flat in uvec3 about;
layout(location = 1) flat in Stroke stroke;
layout(location = 0) out uvec4 owner; // as in face.frag

void main() {
    vec2 at = gl_FragCoord.xy + vec2(push.canvas.tile.xy);
    float depth;
    bool there = strokeDepth(stroke, at, depth);
    owner = uvec4(about.x, keyOf(depth, push.key), about.y, 0);
    if (MERGES) {
        owner.xy = greaterPair(owner.xy, ownerUnder(gl_FragCoord.xy));
    }
    gl_FragDepth = clamp(depth, 0.0, 1.0);
    uint key = depthKey(depth, (about.z & OVERLAY) != 0u);
    if (!there || (BIASED && (!inTile(ivec2(at)) || key < biasedDepthAt(indexOf(ivec2(at)))))) {
        discard;
    }
}
