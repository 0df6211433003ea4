// The convex outline of one primitive, first in eye space and then on screen.
//
// It is a ring in shared memory, so that a cut can write behind what it reads. Indexed local arrays
// would spill on a GPU, and take lavapipe many seconds to compile.

const uint RING = 20u; // a triangle, a point for each plane and side, and room to cut

shared float ring[RING * 3u * THREADS];
uint ringStart = 0u;
uint pointCount;

uint slotOf(uint i) { return ((ringStart + i) % RING) * 3u * THREADS + gl_LocalInvocationID.x; }

vec3 point(uint i) {
    uint at = slotOf(i);
    return vec3(ring[at], ring[at + THREADS], ring[at + 2u * THREADS]);
}

void setPoint(uint i, vec3 p) {
    uint at = slotOf(i);
    ring[at] = p.x;
    ring[at + THREADS] = p.y;
    ring[at + 2u * THREADS] = p.z;
}

vec3 lastPoint() { return point(max(pointCount, 1u) - 1u); }

// Where a side crosses a plane, given the heights of its ends. Measuring from the nearer end loses least.
vec3 crossingBetween(vec3 a, vec3 b, float u, float v) {
    return abs(u) < abs(v) ? a + (b - a) * (u / (u - v)) : b + (a - b) * (v / (v - u));
}

// Keeps the side of a plane that is not negative, by Sutherland and Hodgman's clipping.
void cut(vec4 plane) {
    vec3 a = lastPoint();
    uint kept = 0u;
    // Rounding can make the outline concave, so the loop also ends before the new points overrun the ring.
    for (uint i = 0u; i < pointCount && kept + 2u < RING && kept + pointCount < i + RING; i++) {
        vec3 b = point(i);
        float u = dot(plane, vec4(a, 1));
        float v = dot(plane, vec4(b, 1));
        bool isSide = pointCount > 2u || i > 0u; // a segment has only one
        if (isSide && (u < 0.0) != (v < 0.0)) {
            setPoint(pointCount + kept, crossingBetween(a, b, u, v));
            kept++;
        }
        if (v >= 0.0) {
            setPoint(pointCount + kept, b);
            kept++;
        }
        a = b;
    }
    ringStart += pointCount;
    pointCount = kept;
}

vec4 extent() {
    vec4 box = vec4(1e30, 1e30, -1e30, -1e30);
    for (uint i = 0u; i < pointCount; i++) {
        vec2 p = point(i).xy;
        box = vec4(min(box.xy, p), max(box.zw, p));
    }
    return box;
}

// Replaces a line or a point on screen with the rectangle that it is drawn as.
void widen(float reach) {
    vec2 a = point(0u).xy;
    vec2 b = lastPoint().xy;
    vec2 along = heading(a, b) * reach;
    vec2 across = vec2(-along.y, along.x);
    pointCount = 4u;
    [[dont_unroll]] for (uint i = 0u; i < 4u; i++) {
        vec2 end = i == 1u || i == 2u ? b + along : a - along;
        setPoint(i, vec3(i < 2u ? end - across : end + across, 0));
    }
}
