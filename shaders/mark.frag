#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// Edges and vertices, which only a surface's veil can hide.

#include "thin.glsl"

layout(set = 1, binding = 0) uniform utexture2D surfaces;

void main() {
    float depth = shade();
    if (veiled(depth, overlay(), texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0).w)) {
        discard;
    }
}
