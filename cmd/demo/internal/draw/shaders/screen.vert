#version 450
#include "frame.glsl"

void main() { gl_Position = screenCorner(gl_VertexIndex); }
