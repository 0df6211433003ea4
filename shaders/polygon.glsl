// The convex outline of one primitive, first in eye space and then on screen.

const uint MAX_POINTS = 24u;

vec3 points[MAX_POINTS];
uint pointCount;

uint before(uint i) { return (i == 0u ? pointCount : i) - 1u; }

// Keeps the side of a plane that is not negative.
void cut(vec4 plane) {
    vec3 kept[MAX_POINTS];
    uint n = 0u;
    for (uint i = 0u; i < pointCount && n + 1u < MAX_POINTS; i++) {
        vec3 a = points[before(i)], b = points[i];
        float u = dot(plane, vec4(a, 1)), v = dot(plane, vec4(b, 1));
        // A segment has only one side. Measuring from the nearer end loses least.
        if ((u < 0.0) != (v < 0.0) && (pointCount > 2u || i > 0u)) {
            kept[n++] = abs(u) < abs(v) ? a + (b - a) * (u / (u - v)) : b + (a - b) * (v / (v - u));
        }
        if (v >= 0.0) {
            kept[n++] = b;
        }
    }
    for (pointCount = 0u; pointCount < n; pointCount++) {
        points[pointCount] = kept[pointCount];
    }
}

vec4 extent() {
    vec4 box = points[0].xyxy;
    for (uint i = 1u; i < pointCount; i++) {
        box = vec4(min(box.xy, points[i].xy), max(box.zw, points[i].xy));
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
    vec2 a = points[0].xy, b = points[pointCount - 1u].xy;
    vec2 along = heading(a, b) * reach, across = vec2(-along.y, along.x);
    points[0].xy = a - along - across;
    points[1].xy = b + along - across;
    points[2].xy = b + along + across;
    points[3].xy = a - along + across;
    points[1].z = points[2].z = points[3].z = points[0].z;
    pointCount = 4u;
}
