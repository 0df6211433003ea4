#version 450
#include "frame.glsl"
#include "night.glsl"

layout(location = 0) in vec3 vRay;
layout(location = 0) out vec4 outColour;
layout(location = 1) out uint outID;

const uint mirrored = 1; // a variant: ripples would turn the stars to specks

// stars puts a star somewhere in a few of the cells of a grid round the eye.
float stars(vec3 direction) {
    vec3 p = direction * 110.0 + 200.0;
    uvec3 cell = uvec3(p);
    vec4 chance = unpackUnorm4x8(scramble(cell.x + 401u * cell.y + 160801u * cell.z));
    float near = max(1.0 - 7.0 * distance(fract(p), 0.2 + 0.6 * chance.xyz), 0.0);
    return near * near * max(chance.w - 0.45, 0.0) * 5.0 * smoothstep(0.03, 0.16, direction.y);
}

vec3 moon(vec3 direction) {
    const float radius = 0.017;
    float off = distance(direction, toMoon);
    float disc = 1.0 - smoothstep(radius - 0.0007, radius, off);
    float lit = smoothstep(radius - 0.002, radius + 0.001, distance(direction, toMoon + vec3(0.0085, 0.005, 0.0)));
    return vec3(2.4, 2.2, 1.7) * disc * lit + vec3(0.05, 0.06, 0.10) / (1.0 + 500.0 * off * off);
}

void main() {
    vec3 direction = normalize(vRay);
    outColour = vec4(expose(skyLight(direction) + moon(direction) + (variant == mirrored ? 0.0 : stars(direction))), 1.0);
    outID = 0u;
}
