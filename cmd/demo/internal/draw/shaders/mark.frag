#version 450
// Shows a mark faintly where the scene hides it.
#include "frame.glsl"

layout(location = 0) in vec3 vPosition;
layout(location = 1) flat in vec4 vColour;
layout(location = 0) out vec4 outColour;

void main() {
    // The margin keeps a mark on the section plane itself.
    if (aboveSection(vPosition) < -1e-4 * distance(vPosition, camera.eye)) discard;
    bool hidden = texelFetch(sceneDepth, ivec2(gl_FragCoord.xy), 0).r > gl_FragCoord.z * 1.01;
    outColour = vec4(vColour.rgb, 1.0) * vColour.a * (hidden ? 0.35 : 1.0);
}
