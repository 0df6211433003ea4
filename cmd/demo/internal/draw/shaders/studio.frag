#version 450
// Shades the meshes of a model from a file.
#include "surface.glsl"
#include "studio.glsl"

void main() { finish(thin ? vColour.rgb : inStudio(vColour.rgb, facing(), normalize(camera.eye - vPosition))); }
