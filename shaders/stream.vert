#version 450
#extension GL_GOOGLE_include_directive : require
// Sifted triangles and one-pixel points, whose corners come with the query in eye space.

#include "view.glsl"
#include "push.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in uint id;

layout(location = 0) flat out uint about;

void main() {
    about = id;
    gl_Position = toClip(toRaster(position));
    gl_PointSize = 1.0;
}
