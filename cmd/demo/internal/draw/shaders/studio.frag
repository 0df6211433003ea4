#version 450
// Lights a model from a file, with lamps that follow the eye.
#include "surface.glsl"

void main() {
    vec3 n = facing();
    vec3 toEye = normalize(sight.eye - vPosition);
    vec3 right = screenRight();
    vec3 key = normalize(0.6 * toEye - 0.55 * right + vec3(0.0, 0.75, 0.0));
    vec3 fill = normalize(0.35 * toEye + right);

    vec3 light = mix(vec3(0.10, 0.09, 0.09), vec3(0.22, 0.25, 0.31), 0.5 + 0.5 * n.y)
        + vec3(0.95, 0.89, 0.80) * max(dot(n, key), 0.0)
        + vec3(0.14, 0.19, 0.28) * max(dot(n, fill), 0.0);
    float gloss = 0.07 * pow(max(dot(n, normalize(key + toEye)), 0.0), 30.0);
    finish(thin ? vColour.rgb : expose(1.15 * decode(vColour.rgb) * light + gloss + 0.006));
}
