#version 450
// Adds the light that the air scatters in the beam. It is drawn on the far side of the lobe.
#include "frame.glsl"
#include "night.glsl"

layout(location = 0) in vec3 vPosition;
layout(location = 0) out vec4 outColour;

const int steps = 4;

// entry returns where a ray, in the beam's clip space, last enters its cone before an exit.
float entry(vec4 from, vec4 along, float exit) {
    vec3 cone = vec3(1.0, frame.beamAspect * frame.beamAspect, -1.0);
    float a = dot(along.xyw * along.xyw, cone), b = dot(from.xyw * along.xyw, cone), c = dot(from.xyw * from.xyw, cone);
    float t = (-b - sqrt(max(b * b - a * c, 0.0))) / a;
    return t < exit ? max(t, 0.0) : 0.0;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 ray = vPosition - camera.eye;
    vec4 from = frame.toBeam * vec4(camera.eye, 1.0), along = frame.toBeam * vec4(ray, 0.0);
    float start = entry(from, along, 1.0);
    float end = min(gl_FragCoord.z / max(texelFetch(sceneDepth, pixel, 0).r, 1e-9), 1.0);
    float stride = max(end - start, 0.0) / float(steps);

    // The four pixels of a square sample between each other's steps.
    float stagger = (float((pixel.x & 1) * 2 ^ (pixel.y & 1) * 3) + 0.5) / 4.0;
    float sum = 0.0;
    [[unroll]] for (int i = 0; i < steps; i++) {
        float t = start + stride * (float(i) + stagger);
        vec4 p = from + along * t;
        sum += beamAt(p) * step(0.0, aboveSection(camera.eye + ray * t)) / (p.w * (0.5 * p.w + 24.0) + 3.0);
    }
    float haze = 1.0 - exp(-95.0 * sum * stride * length(ray));
    vec3 tint = mix(vec3(1.0, 0.84, 0.46), vec3(1.0, 0.96, 0.76), haze);
    outColour = vec4(mix(tint, hoverColour, 0.55 * frame.beamHover), 0.85) * haze;
}
