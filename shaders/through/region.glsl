// Where the outline on screen lies relative to a page of the region: see internal/pipeline/through/pages.go. Whether
// a point is inside a polygon is found by the even-odd rule, counting the sides that a ray to its left crosses.

#include "through/bitmap.glsl"

// The shapes of a page: spatial.Outline, and then the sides that bound a stroke.
const uint RECTANGLE = 0u, DISC = 1u, LASSO = 2u, STROKE = 3u, BITMAP = 4u, RIM = 5u;

// Twice the signed area of a triangle: the edge function of ab at p.
float turn(vec2 a, vec2 b, vec2 p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }

// Whether a ray to the left from p crosses ab.
bool crossesLeft(vec2 a, vec2 b, vec2 p) {
    bool straddles = (a.y <= p.y) != (b.y <= p.y);
    return straddles && (turn(a, b, p) < 0.0) == (a.y < b.y);
}

// The distance of a segment from (0, 0).
float distanceOf(vec2 a, vec2 b) {
    vec2 along = b - a;
    float at = clamp(-dot(a, along) / max(dot(along, along), 1e-20), 0.0, 1.0);
    return length(a + along * at);
}

uint locateInDisc() {
    vec2 centre = view.disc.xy;
    float radius = view.disc.z;
    float grace = view.disc.w;
    float nearest = 1e30;
    float farthest = 0.0;
    bool holdsCentre = false;
    vec2 a = lastPoint().xy - centre;
    for (uint i = 0u; i < pointCount; i++) {
        vec2 b = point(i).xy - centre;
        nearest = min(nearest, distanceOf(a, b));
        farthest = max(farthest, length(b));
        holdsCentre = holdsCentre != crossesLeft(a, b, vec2(0));
        a = b;
    }
    return verdictOf(holdsCentre || nearest <= radius, farthest > radius + grace);
}

// Whether pq meets a triangle, which may be a segment or a point, given that their boxes overlap. By the separating
// axis theorem it does, unless one of the triangle's sides or the line of pq parts them.
bool meets(vec2 p, vec2 q, vec2 a, vec2 b, vec2 c) {
    float winding = turn(a, b, c) < 0.0 ? -1.0 : 1.0;
    vec3 fromP = winding * vec3(turn(a, b, p), turn(b, c, p), turn(c, a, p));
    vec3 fromQ = winding * vec3(turn(a, b, q), turn(b, c, q), turn(c, a, q));
    vec3 corners = vec3(turn(p, q, a), turn(p, q, b), turn(p, q, c));
    bool partedBySide = any(lessThan(max(fromP, fromQ), vec3(0)));
    bool partedByLine = all(lessThan(corners, vec3(0))) || all(greaterThan(corners, vec3(0)));
    return !partedBySide && !partedByLine;
}

// Whether two rectangles are within a distance of each other.
bool rectsNear(vec4 a, vec4 b, float distance) {
    vec2 gap = max(max(a.xy - b.zw, b.xy - a.zw), 0.0);
    return dot(gap, gap) <= distance * distance;
}

// The least distance from a triangle's corners to pq, and from p to its sides. If pq does not meet the triangle, their
// distance is this, or else that of q, which starts the next edge.
float distanceBetween(vec2 p, vec2 q, vec2 a, vec2 b, vec2 c) {
    vec3 toEdge = vec3(distanceOf(p - a, q - a), distanceOf(p - b, q - b), distanceOf(p - c, q - c));
    vec3 toSides = vec3(distanceOf(a - p, b - p), distanceOf(b - p, c - p), distanceOf(c - p, a - p));
    return leastOf(min(toEdge, toSides));
}

// A page of edges has their count, a box for each GROUP of them, and then their points.
const uint GROUP = 32u;

vec4 groupBox(uint group) { return asFloats(givenAt4(1u + group)); }

vec2 edgePoint(uint groups, uint i) { return uintBitsToFloat(givenAt2(2u * (1u + groups) + i)); }

// Tests some of the triangles that fan out from the outline's first point against a page of edges.
//
//   LASSO   An outline that meets no edge is wholly on the side of that point, which the first triangle finds.
//   STROKE  Triangles that are near an edge touch the stroke, and others leave it.
//   RIM     Triangles that meet an edge leave the stroke.
uint locateByEdges(uint shape) {
    uint edges = nonUniform(givenAt(0u));
    uint groups = (edges + GROUP - 1u) / GROUP;
    uint pointsPerEdge = shape == RIM ? 2u : 1u;
    float reach = shape == STROKE ? view.disc.z : 0.0;
    uint last = pointCount - 1u;
    uint endFan = min(max(last, 2u), push.endFan);
    vec2 a = point(0u).xy;
    vec4 rayLeft = vec4(-1e30, a.y, a);
    bool inside = false;
    for (uint fan = nonUniform(push.firstFan); fan < endFan; fan++) {
        vec2 b = point(min(fan, last)).xy;
        vec2 c = point(min(fan + 1u, last)).xy;
        vec4 box = vec4(min(a, min(b, c)), max(a, max(b, c)));
        bool castsRay = shape == LASSO && fan == 1u;
        for (uint group = 0u; group < groups; group++) {
            vec4 groupBounds = groupBox(group);
            bool matters = rectsNear(groupBounds, box, reach) || (castsRay && rectsMeet(groupBounds, rayLeft));
            if (!matters) {
                continue;
            }
            for (uint i = group * GROUP; i < min((group + 1u) * GROUP, edges); i++) {
                vec2 p = edgePoint(groups, pointsPerEdge * i);
                vec2 q = edgePoint(groups, pointsPerEdge * i + 1u);
                bool met = rectsMeet(vec4(min(p, q), max(p, q)), box) && meets(p, q, a, b, c);
                if (met || (shape == STROKE && distanceBetween(p, q, a, b, c) <= reach)) {
                    return verdictOf(shape != RIM, shape != STROKE);
                }
                inside = inside != (castsRay && crossesLeft(p, q, a));
            }
        }
    }
    bool sideIsKnown = shape == STROKE || (shape == LASSO && nonUniform(push.firstFan) == 1u);
    return sideIsKnown ? verdictOf(inside, !inside) : 0u;
}

// Says whether the outline touches the region and whether it leaves it. To touch it, it must reach the rectangle.
uint locate(uint shape, vec4 reached) {
    vec4 box = extent();
    vec4 window = grown(view.bounds, view.disc.w);
    bool leavesBounds = any(lessThan(box.xy, window.xy)) || any(greaterThan(box.zw, window.zw));
    [[dont_unroll]] for (uint side = 0u; side < 4u; side++) {
        cut(sideLine(reached, side));
    }
    if (pointCount == 0u) {
        return LEAVES;
    }
    uint withinBounds = shape == RECTANGLE ? TOUCHES
                      : shape == DISC ? locateInDisc()
                      : shape == BITMAP ? locateInBitmap(extent())
                      : locateByEdges(shape);
    return withinBounds | verdictOf(false, leavesBounds);
}
