// Balls and splats. Each is the unit ball under a linear map, and a pixel's line of sight is met with it in the ball's
// own space, as Weyrich et al. do for discs. No matrix is inverted, so a flat one is a disc like any other.

struct Ellipsoid {
    vec4 x, y, z, w; // the rows of the map from the unit ball to homogeneous pixels
    mat3x4 toEye;    // and to eye space
    float solid;     // 1 for a ball, which is hit on its surface, and 0 for a splat, which is hit where it is densest
};

// Returns the depth of a homogeneous point in the unit ball's space, or -1 if a plane or the range cuts it away.
float depthOf(Ellipsoid e, vec4 point, uint flags) {
    float w = dot(e.w, point);
    float depth = dot(e.z, point) / w;
    bool there = all(bvec3(w > 0.0, depth >= view.ends.x, depth <= view.ends.y));
    if (SECTIONS) {
        vec3 eye = (point * e.toEye) / point.w;
        bool kept = any(bvec2((flags & UNCLIPPED) != 0u, sectionsBeyond(eye, 0.0) == 0u));
        there = all(bvec3(there, kept, inRange(eye)));
    }
    return mix(-1.0, clamp(depth, 0.0, 1.0), there);
}

// Returns the depth of the hit at a place on screen, or -1 if there is none. A ball whose near side is cut away is hit
// on its far side.
float depthAt(Ellipsoid e, vec2 at, uint flags) {
    // The line of sight is where two planes meet. It has a direction and a moment, as Plücker coordinates.
    vec4 a = e.x - at.x * e.w;
    vec4 b = e.y - at.y * e.w;
    vec3 along = cross(a.xyz, b.xyz);
    vec3 moment = b.w * a.xyz - a.w * b.xyz;
    float scale = dot(along, along);
    float inset = scale - dot(moment, moment);

    vec4 middle = vec4(cross(moment, along), scale);
    vec4 toSurface = vec4(along * (e.solid * sqrt(max(inset, 0.0))), 0);
    float depth = max(depthOf(e, middle - toSurface, flags), depthOf(e, middle + toSurface, flags));
    return mix(-1.0, depth, inset > 0.0);
}
