#version 450
#extension GL_GOOGLE_include_directive : require
// What is streamed has nothing to discard.

#include "surface.glsl"

layout(location = 0) flat in uint id;

void main() { shade(id); }
