// The common part of the shaders that draw meshes into a layer.
#include "frame.glsl"

layout(location = 0) in vec3 vPosition;
layout(location = 1) in vec4 vColour;
layout(location = 2) in vec2 vUV;
layout(location = 3) flat in uint vID;
layout(location = 4) flat in float vGlow;
layout(location = 6) flat in float vHandedness;

layout(location = 0) out vec4 outColour;
layout(location = 1) out uint outID;

// facing returns the normal of the face, on the eye's side.
vec3 facing() {
    if (thin) return vec3(0.0, 1.0, 0.0);
    vec3 n = cross(normalize(dFdx(vPosition)), normalize(dFdy(vPosition)));
    n = dot(n, n) > 0.0 ? normalize(n) : normalize(camera.eye - vPosition);
    return dot(n, camera.eye - vPosition) < 0.0 ? -n : n;
}

bool inHole() {
    uvec2 texel = min(uvec2(vUV * float(camera.cutout.y)), camera.cutout.y - 1u);
    uint bit = texel.y * camera.cutout.y + texel.x;
    return (cutouts[camera.cutout.x + bit / 32u] >> bit % 32u & 1u) == 0u;
}

// finish writes the fragment unless it is cut away, and lights the rim of the section.
void finish(vec3 colour) {
    float above = aboveSection(vPosition);
    float rim = thin ? 0.0 : float(above < 1.5 * frame.unit * fwidth(above));
    if (above < 0.0 || vPosition.y < camera.lowest) discard;
    if (holed && inHole() || oneSided && gl_FrontFacing == (vHandedness < 0.0)) discard;
    // What is translucent, unless it glows, gives every other pixel to what lies behind.
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (!thin && vColour.a < 0.9 && vGlow == 0.0 && (pixel.x + pixel.y & 1) == 0) discard;
    outColour = vec4(mix(colour, vec3(1.0, 0.35, 0.5), rim), 1.0);
    outID = vID;
}
