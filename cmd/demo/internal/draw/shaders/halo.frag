#version 450
#include "frame.glsl"

layout(location = 0) in vec2 vCorner;
layout(location = 0) out vec4 outColour;

void main() {
    float squared = dot(vCorner, vCorner);
    float fade = max(1.0 - squared, 0.0);
    float seen = step(texelFetch(sceneDepth, ivec2(gl_FragCoord.xy), 0).r, gl_FragCoord.z);
    outColour = vec4(1.0, 0.8, 0.48, 0.6) * seen * fade * fade * (0.12 + 0.75 / (1.0 + 55.0 * squared));
}
