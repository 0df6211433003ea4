// The colours of a stencil, premultiplied.

#include "common/layout.glsl"

layout(constant_id = 0) const bool LINEAR = false; // the image is linear, and not sRGB

// `paintPush` in internal/pipeline/outline.
struct Push {
    ivec4 stencil;
    ivec4 area;   // the pixels to paint
    ivec2 shift;  // from the view to the canvas
    vec2 toClip;  // the scale from the canvas's pixels
};
PUSH_CONSTANTS

#include "outline/stencil.glsl"

vec4 inkOf(uint tag, bool outline) {
    uvec4 style = styleAt(tag);
    vec4 c = unpackUnorm4x8(outline ? style.x : style.y);
    vec3 decoded = mix(c.rgb / 12.92, pow((c.rgb + 0.055) / 1.055, vec3(2.4)), greaterThan(c.rgb, vec3(0.04045)));
    vec3 rgb = LINEAR ? decoded : c.rgb;
    return vec4(rgb, 1) * c.a * ((tag & 1u) != 0u ? 1.0 : uintBitsToFloat(style.w));
}

vec4 colourOf(uint word) {
    vec4 outline = inkOf(word >> TAG_BITS & TAG_MASK, true) * (float(word >> 2u * TAG_BITS) / float(FULL_COVER));
    return outline + inkOf(word & TAG_MASK, false) * (1.0 - outline.a);
}

uint wordNear(ivec2 pixel) { return stencilAt(wordAt(clamp(pixel, ivec2(0), stencilSize() - 1))); }

// Half of a pixel's colour is that of its four neighbours, which smooths the steps of a slanting rim.
vec4 paint(ivec2 pixel) {
    uint word = wordNear(pixel);
    uint own = word;
    uint taken = 0u;
    uvec4 around = uvec4(wordNear(pixel - ivec2(1, 0)), wordNear(pixel + ivec2(1, 0)),
                         wordNear(pixel - ivec2(0, 1)), wordNear(pixel + ivec2(0, 1)));
    vec4 sum = vec4(0);
    // Each turn takes all the neighbours that have one word.
    while (taken != 15u) {
        uvec4 same = uvec4(equal(around, uvec4(word)));
        sum += colourOf(word) * (float(same.x + same.y + same.z + same.w + (word == own ? 4u : 0u)) / 8.0);
        taken |= same.x | same.y << 1 | same.z << 2 | same.w << 3;
        word = wordOf(around, uint(findLSB(~taken)));
        AGAIN_IF(taken != 15u);
    }
    return sum;
}
