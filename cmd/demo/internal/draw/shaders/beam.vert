#version 450
#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in mat3x4 rows;

layout(location = 0) out vec3 vPosition;

void main() {
    vPosition = vec4(position, 1.0) * rows;
    gl_Position = camera.toClip * vec4(vPosition, 1.0);
}
