#version 450
#extension GL_GOOGLE_include_directive : require
// Lines and points as an engine draws them, in the surfaces' own depth buffer.

#include "thin.glsl"

void main() { shade(); }
