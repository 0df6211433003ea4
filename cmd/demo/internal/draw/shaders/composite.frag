#version 450
// Turns the scene's layer into the picture.
#include "frame.glsl"

layout(location = 0) out vec4 outColour;

// The variants, as in canvas.go.
const uint asDrawn = 0, withRelief = 1, withPoints = 2, withSplats = 3, falseColour = 4;

float depthAt(ivec2 pixel) { return texelFetch(sceneDepth, onCanvas(pixel), 0).r; }

vec3 backdrop() {
    vec2 off = gl_FragCoord.xy / frame.size - vec2(0.5, 0.42);
    return mix(vec3(0.17, 0.20, 0.27), vec3(0.05, 0.06, 0.09), min(2.2 * dot(off, off), 1.0));
}

// nearestAround grows each point from one pixel to nine.
ivec2 nearestAround(ivec2 pixel) {
    ivec2 nearest = pixel;
    float best = 0.0;
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 other = onCanvas(pixel + ivec2(i % 3, i / 3) - 1);
        float depth = depthAt(other);
        nearest = depth > best ? other : nearest;
        best = max(best, depth);
    }
    return nearest;
}

// relief darkens what lies behind its neighbours, which gives shape to points and parts crowds.
float relief(ivec2 pixel) {
    float depth = depthAt(pixel), behind = 0.0;
    if (variant == withSplats) return 1.0; // a capture has its own light and shade
    int reach = int(1.5 * frame.unit + 0.5);
    [[unroll]] for (int i = 0; i < 2; i++) {
        ivec2 offset = 2 * (reach + 1 >> 1) * ivec2(i, 1 - i);
        float a = depthAt(pixel + offset), b = depthAt(pixel - offset);
        behind += max((a > 0.0 && b > 0.0 ? a + b - 2.0 * depth : max(a, b) - depth) / depth, 0.0);
    }
    return variant == withPoints ? 0.4 + 0.6 / (1.0 + 220.0 * behind) : 0.55 + 0.45 / (1.0 + 70.0 * behind);
}

vec3 colourOfID(uint id) {
    vec4 chance = unpackUnorm4x8(scramble(id));
    vec3 hue = clamp(abs(fract(float(id % 4096u) * 0.618034 + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return mix(vec3(1.0), hue, 0.45 + 0.35 * chance.x) * (0.65 + 0.35 * chance.y);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (variant == withPoints) pixel = nearestAround(pixel);
    vec4 drawn = texelFetch(sceneColour, pixel, 0);
    if (variant == falseColour) {
        uint id = texelFetch(sceneID, pixel, 0).r;
        drawn = vec4(colourOfID(id), id != 0u);
    }
    if (variant != asDrawn) drawn.rgb = drawn.a > 0.0 ? drawn.rgb * relief(pixel) : backdrop();
    outColour = vec4(drawn.rgb, 1.0);
}
