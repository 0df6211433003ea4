#version 450
// Draws what picking sees: a ball's surface, lit, or a splat's densest points, in its own colour.
#include "frame.glsl"
#include "studio.glsl"

layout(location = 0) in vec3 vSight;
layout(location = 1) in vec3 vUnitPoint;
layout(location = 2) in vec3 vUnitSight;
layout(location = 3) flat in vec3 vColour;
layout(location = 4) flat in uint vID;
layout(location = 5) flat in mat3 vNormals;

layout(location = 0) out vec4 outColour;
layout(location = 1) out uint outID;

const bool solid = variant != 0u; // balls

// Returns the depth of the point some lengths of vSight beyond its end, or 0 if that is cut away.
float depthAt(float along) {
    float depth = camera.toClip[3].z / ((1.0 + along) * (camera.toClip * vec4(vSight, 0.0)).w);
    bool there = depth > 0.0 && depth <= 1.0 && aboveSection(camera.eye + (1.0 + along) * vSight) >= 0.0;
    return there ? depth : 0.0;
}

void main() {
    float speed = dot(vUnitSight, vUnitSight);
    float middle = -dot(vUnitPoint, vUnitSight) / speed;
    vec3 nearest = vUnitPoint + middle * vUnitSight;
    float inset = 1.0 - dot(nearest, nearest);
    float toSurface = solid ? -sqrt(max(inset, 0.0) / speed) : 0.0;
    float depth = depthAt(middle + toSurface);
    if (solid && depth == 0.0) { // the near side is cut away, and shows the far one
        toSurface = -toSurface;
        depth = depthAt(middle + toSurface);
    }
    if (!(inset > 0.0) || depth == 0.0) discard;

    vec3 colour = vColour;
    if (solid) {
        vec3 normal = normalize(vNormals * (nearest + toSurface * vUnitSight));
        colour = inStudio(vColour, faceforward(normal, vSight, normal), normalize(-vSight));
    }
    outColour = vec4(colour, 1.0);
    outID = vID;
    gl_FragDepth = depth;
}
