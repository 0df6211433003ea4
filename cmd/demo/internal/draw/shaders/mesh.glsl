// The common part of the vertex shaders that draw meshes into a layer.
#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
layout(location = 2) in vec2 uv;
layout(location = 3) in mat3x4 rows;
layout(location = 6) in uint id;
layout(location = 7) in float glow;

layout(location = 0) out vec3 vPosition;
layout(location = 1) out vec4 vColour;
layout(location = 2) out vec2 vUV;
layout(location = 3) flat out uint vID;
layout(location = 4) flat out float vGlow;
layout(location = 6) flat out float vHandedness; // negative if the transform mirrors

void place() {
    vPosition = vec4(position, 1.0) * rows;
    vColour = colour;
    vUV = uv;
    vID = id;
    vGlow = glow;
    vHandedness = determinant(mat3(normalize(rows[0].xyz), normalize(rows[1].xyz), normalize(rows[2].xyz)));
    gl_Position = camera.toClip * vec4(vPosition, 1.0);
    gl_PointSize = 1.0;
}
