#version 450
// Tints and outlines the object under the cursor or, in variant 1, the selected ones.
#include "frame.glsl"

layout(location = 0) out vec4 outColour;

const bool selection = variant == 1;

uint markedAt(ivec2 pixel) {
    if (selection) return texelFetch(selectedID, onCanvas(pixel), 0).r;
    return uint(texelFetch(sceneID, onCanvas(pixel), 0).r == frame.hoverID);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // An even reach meets a translucent surface on the same colour of its chequerboard.
    int reach = 2 * max(int(frame.unit), 1);
    uint here = markedAt(pixel);
    bool rim = false;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 offset = (i < 2 ? reach : -reach) * ivec2(i & 1, ~i & 1);
        rim = rim || markedAt(pixel + offset) == 0u;
    }
    float fill = selection ? 0.34 : 0.22;
    if (selection && texelFetch(sceneID, pixel, 0).r != here) {
        fill = (pixel.x + pixel.y) / (2 * reach) % 2 == 0 ? 0.4 : 0.08; // hidden, so in stripes
    }
    outColour = (selection ? vec4(selectedColour, 1.0) : vec4(hoverColour, 1.0) * frame.hoverShare) * (here == 0u ? 0.0 : rim ? 0.95 : fill);
}
