#version 450
#include "mesh.glsl"

void main() { place(); }
