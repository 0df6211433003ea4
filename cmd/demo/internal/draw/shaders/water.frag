#version 450
// Ripples the mirrored harbour, and lights the sea.
#include "surface.glsl"
#include "night.glsl"

layout(location = 5) in vec4 vLamps;

// wave returns the slope of one train of ripples. It fades before it is finer than the pixels.
vec2 wave(vec2 p, vec2 k, float speed) {
    float phase = dot(p, k) + speed * frame.time;
    float fade = max(1.0 - 0.3 * fwidth(phase), 0.0);
    float saw = abs(fract(phase * 0.159155) * 4.0 - 2.0) - 1.0;
    return normalize(k) * fade * saw * (1.5 - 0.5 * saw * saw);
}

vec2 ripples(vec2 p) {
    vec2 swell = wave(p, vec2(0.21, 0.47), 0.9) + wave(p, vec2(-0.37, 0.29), 0.7);
    p += 0.9 * swell.yx;
    vec2 chop = wave(p, vec2(0.5, 1.9), 1.7) + wave(p, vec2(-0.9, 1.45), -1.4);
    p += 0.35 * chop.yx;
    return 0.022 * swell + 0.03 * chop + 0.028 * (wave(p, vec2(1.1, 4.3), 2.6) + wave(p, vec2(-1.9, 3.4), 2.1));
}

void main() {
    vec3 away = vPosition - camera.eye;
    vec3 ray = normalize(away);
    vec2 slope = ripples(vPosition.xz) - 0.2 * facing().xz;
    vec3 n = normalize(vec3(-slope.x, 1.0, -slope.y));

    vec2 at = gl_FragCoord.xy / frame.size + slope * vec2(0.09, 0.2);
    vec3 mirrored = decode(textureLod(mirrorColour, at, 0.0).rgb);
    float grazing = 1.0 - abs(dot(n, ray));
    float fresnel = 0.16 + 0.8 * (grazing * grazing) * (grazing * grazing);

    vec3 bounce = reflect(ray, n);
    float glitter = smoothstep(0.9955, 1.0, dot(bounce, toMoon));
    float crest = smoothstep(-0.06, 0.12, dot(slope, vec2(0.5, 0.85)));
    vec3 light = vec3(0.003, 0.013, 0.032) + mirrored * fresnel + vec3(0.30, 0.33, 0.40) * glitter * glitter
        + 0.16 * (0.5 + crest) * lamplight * max(dot(vec4(n, 1.0), vLamps), 0.0)
        + beamLight(vPosition, n) * mix(vec3(0.045, 0.15, 0.21), vec3(0.62, 0.52, 0.36), crest * crest);
    finish(expose(hazed(light, away)));
}
