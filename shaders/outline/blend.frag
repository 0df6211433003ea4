#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Paints the stencil over the engine's image.

#include "outline/paint.glsl"

layout(location = 0) out vec4 colour;

void main() { colour = paint(ivec2(gl_FragCoord.xy) - push.shift - push.stencil.xy); }
