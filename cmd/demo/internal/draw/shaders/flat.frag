#version 450
// Draws only depth and IDs, for the shadow map.
#include "surface.glsl"

void main() { finish(vec3(0.0)); }
