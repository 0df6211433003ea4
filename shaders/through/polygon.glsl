// The convex outline of one primitive, first in eye space and then on screen.
//
// It is a ring in shared memory, so that a cut can write behind what it reads. Indexed local arrays
// would spill on a GPU, and take lavapipe many seconds to compile.

const uint RING = 20u; // a triangle, a point for each plane and side, and room to cut

shared float ring[RING * 3u * THREADS];
uint ringStart = 0u, pointCount;

uint slotOf(uint i) { return (ringStart + i) % RING * 3u * THREADS + gl_LocalInvocationID.x; }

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

// Keeps the side of a plane that is not negative.
void cut(vec4 plane) {
    vec3 a = lastPoint();
    uint n = 0u;
    for (uint i = 0u; i < pointCount && n + 2u < RING && n + pointCount < i + RING; i++) {
        vec3 b = point(i);
        float u = dot(plane, vec4(a, 1)), v = dot(plane, vec4(b, 1));
        // A segment has only one side. Measuring from the nearer end loses least.
        if ((u < 0.0) != (v < 0.0) && (pointCount > 2u || i > 0u)) {
            setPoint(pointCount + n++, abs(u) < abs(v) ? a + (b - a) * (u / (u - v)) : b + (a - b) * (v / (v - u)));
        }
        if (v >= 0.0) {
            setPoint(pointCount + n++, b);
        }
        a = b;
    }
    ringStart += pointCount;
    pointCount = n;
}

vec4 extent() {
    vec4 box = vec4(1e30, 1e30, -1e30, -1e30);
    for (uint i = 0u; i < pointCount; i++) {
        vec2 p = point(i).xy;
        box = vec4(min(box.xy, p), max(box.zw, p));
    }
    return box;
}

bool overlap(vec4 a, vec4 b) { return all(lessThanEqual(vec4(a.xy, b.xy), vec4(b.zw, a.zw))); }

float turn(vec2 a, vec2 b, vec2 p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }

// Whether a ray to the left from p crosses ab.
bool crossesLeft(vec2 a, vec2 b, vec2 p) {
    return (a.y <= p.y) != (b.y <= p.y) && (turn(a, b, p) < 0.0) == (a.y < b.y);
}

// Replaces a line or a point on screen with the rectangle that it is drawn as.
void widen(float reach) {
    vec2 a = point(0u).xy, b = lastPoint().xy;
    vec2 along = heading(a, b) * reach, across = vec2(-along.y, along.x);
    pointCount = 4u;
    [[dont_unroll]] for (uint i = 0u; i < 4u; i++) {
        setPoint(i, vec3((i == 1u || i == 2u ? b + along : a - along) + (i < 2u ? -across : across), 0));
    }
}
