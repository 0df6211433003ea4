#version 450
#include "mesh.glsl"
#include "night.glsl"

layout(location = 5) out vec4 vLamps;

void main() {
    place();
    vLamps = lampsAt(vPosition);
}
