#version 450
// Puts a square round each lamp, a little nearer the eye than its glass.
#include "frame.glsl"

layout(location = 0) out vec2 vCorner;

void main() {
    vec4 lamp = frame.lamps[gl_InstanceIndex];
    float radius = gl_InstanceIndex == 0 ? 11.0 : 0.42 * sqrt(lamp.w);
    radius *= step(0.0, aboveSection(lamp.xyz));
    vec3 toEye = normalize(camera.eye - lamp.xyz);
    vec3 right = screenRight();
    vCorner = quadCorner(gl_VertexIndex);
    vec3 offset = 0.35 * toEye + vCorner.x * right + vCorner.y * cross(toEye, right);
    gl_Position = camera.toClip * vec4(lamp.xyz + radius * offset, 1.0);
}
