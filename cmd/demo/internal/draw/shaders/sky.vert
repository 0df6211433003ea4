#version 450
#include "frame.glsl"

layout(location = 0) out vec3 vRay;

void main() {
    gl_Position = screenCorner(gl_VertexIndex);
    vRay = (inverse(camera.toClip) * gl_Position).xyz;
}
