#version 450
// Covers a ball or a splat with a quad, and gives each corner its line of sight in the space of the unit ball.
#include "frame.glsl"

// The object is repeated for each corner, as the instances are the ellipsoids.
layout(location = 0) in mat3x4 rows;
layout(location = 3) in uint id;
layout(location = 4) in vec3 centre;
layout(location = 5) in vec3 halfAxes;
layout(location = 6) in vec4 rotation;
layout(location = 7) in vec4 colour;

layout(location = 0) out vec3 vSight;     // from the eye to a point near the ellipsoid
layout(location = 1) out vec3 vUnitPoint; // that point, in the unit ball's space
layout(location = 2) out vec3 vUnitSight;
layout(location = 3) flat out vec3 vColour;
layout(location = 4) flat out uint vID;
layout(location = 5) flat out mat3 vNormals; // from the unit ball's to the ellipsoid's

vec3 turned(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

// Returns a corner of a parallelogram round the outline of an ellipsoid that is wholly ahead of the eye. `axes` are its
// half axes and `middle` its centre, each as the x, y and w of clip space.
vec2 aroundOutline(mat3 axes, vec3 middle, vec2 corner) {
    // Measuring from the centre's place on screen keeps a small outline precise.
    vec2 place = middle.xy / middle.z;
    mat3 across = transpose(axes);
    vec3 w = across[2] / middle.z;
    vec3 x = across[0] / middle.z - place.x * w;
    vec3 y = across[1] / middle.z - place.y * w;
    float spread = 1.0 / (1.0 - dot(w, w));
    vec2 shift = -spread * vec2(dot(x, w), dot(y, w));
    vec3 covariance = spread * vec3(dot(x, x), dot(x, y), dot(y, y)) + shift.xxy * shift.xyy;
    // Its Cholesky factor maps the unit disc to the outline.
    float width = sqrt(covariance.x);
    float slant = covariance.y / width;
    float height = sqrt(max(covariance.z - slant * slant, 1e-6 * covariance.z));
    return place + shift + vec2(width * corner.x, slant * corner.x + height * corner.y);
}

void main() {
    mat3 toModel = transpose(mat3(rows));
    mat3 turn = toModel * mat3(turned(vec3(1, 0, 0)), turned(vec3(0, 1, 0)), turned(vec3(0, 0, 1)));
    mat3 axes = mat3(turn[0] * halfAxes.x, turn[1] * halfAxes.y, turn[2] * halfAxes.z);
    vec3 toCentre = vec4(centre, 1.0) * rows - camera.eye;

    mat3 project = mat3(camera.toClip[0].xyw, camera.toClip[1].xyw, camera.toClip[2].xyw);
    mat3 clipAxes = project * axes;
    vec3 middle = project * toCentre;
    float reach = length(transpose(clipAxes)[2]);
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1) * 2.0 - 1.0;
    // One that reaches past the eye may cover any pixel, and one that is wholly behind it covers none.
    vec2 place = middle.z > 1.01 * reach ? aroundOutline(clipAxes, middle, corner) : corner * float(middle.z > -reach);
    gl_Position = vec4(place, 0.5, 1.0);

    // The determinant of the axes themselves may be too small for a float.
    float size = length(axes[0]) + length(axes[1]) + length(axes[2]);
    mat3 toUnit = inverse(axes / size);
    vSight = inverse(project) * vec3(place, 1.0) * max(middle.z, reach);
    vUnitPoint = toUnit * (vSight - toCentre) / size;
    vUnitSight = toUnit * vSight / size;
    vNormals = transpose(toUnit);
    vColour = colour.rgb;
    vID = id;
}
