#version 450
// Lights all of the harbour but its water.
#include "surface.glsl"
#include "night.glsl"

layout(location = 5) in vec4 vLamps;

// The bits of the variant, as in harbour.go.
const bool inBeam = (variant & 1u) != 0u, broad = (variant & 2u) != 0u;

void main() {
    vec3 n = facing();
    vec3 paint = decode(vColour.rgb);
    vec3 light = mix(vec3(0.022, 0.028, 0.06), vec3(0.055, 0.08, 0.17), 0.5 + 0.5 * n.y)
        + vec3(0.10, 0.15, 0.26) * max(dot(n, normalize(vec3(0.45, 0.65, 0.6))), 0.0)
        + vec3(0.30, 0.13, 0.11) * max(dot(n, normalize(vec3(-0.9, 0.25, -0.2))), 0.0)
        + lamplight * max(dot(vec4(n, 1.0), broad ? lampsAt(vPosition) : vLamps), 0.0);
    if (inBeam) light += beamLight(vPosition, n);
    finish(expose(hazed(mix(paint * light, paint * vec3(3.2, 1.7, 0.9), vGlow), vPosition - camera.eye)));
}
