// Lines and points are cut by the planes and then widened to rectangles: wide lines and large
// points are optional features.

struct Stroke {
    vec4 start, end; // on screen, with the depth and 1/w
    vec3 startEye, endEye;
};

// Sets the depth at a place on screen, and reports whether that is within the range. It is that of
// the segment's nearest point on screen, so a cap never pokes through the surface that its line lies on.
bool strokeDepth(Stroke s, vec2 at, out float depth) {
    depth = s.start.z;
    if (ARITY == 1u) {
        return true;
    }
    vec2 d = s.end.xy - s.start.xy;
    float t = dot(d, d) > 1e-8 ? clamp(dot(at - s.start.xy, d) / dot(d, d), 0.0, 1.0) : float(s.end.z > s.start.z);
    depth += t * (s.end.z - s.start.z);
    return !SECTIONS || inRange(mix(s.startEye, s.endEye, t * s.end.w / mix(s.start.w, s.end.w, t)));
}
