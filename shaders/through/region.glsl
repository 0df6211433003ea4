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

// A page of edges has their count, a box for each GROUP of them, and then their points.
const uint GROUP = 32u;

vec4 groupBox(uint group) { return asFloats(givenAt4(1u + group)); }

vec2 edgePoint(uint groups, uint i) { return uintBitsToFloat(givenAt2(2u * (1u + groups) + i)); }

// The triangles that fan out from the outline's first point are counted from 1. A segment or a point has one.
uint endOfFan() { return min(max(pointCount - 1u, 2u), push.endFan); }

mat3x2 fanTriangle(uint fan) {
    uint last = pointCount - 1u;
    return mat3x2(point(0u).xy, point(min(fan, last)).xy, point(min(fan + 1u, last)).xy);
}

vec4 rectRound(mat3x2 corners) {
    return vec4(min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2])));
}

bool meets(vec2 p, vec2 q, mat3x2 triangle, vec4 box) {
    return rectsMeet(vec4(min(p, q), max(p, q)), box) && meets(p, q, triangle[0], triangle[1], triangle[2]);
}

// Tests some of the fan against a LASSO, or against a page of a stroke's RIM. An outline that meets no edge of a lasso
// is wholly on the side of its first point, which is found with the first triangle.
uint locateByEdges(uint shape) {
    uint edges = nonUniform(givenAt(0u));
    uint groups = (edges + GROUP - 1u) / GROUP;
    uint pointsPerEdge = shape == RIM ? 2u : 1u;
    vec2 first = point(0u).xy;
    vec4 rayLeft = vec4(-1e30, first.y, first);
    bool inside = false;
    for (uint fan = nonUniform(push.firstFan); fan < endOfFan(); fan++) {
        mat3x2 triangle = fanTriangle(fan);
        vec4 box = rectRound(triangle);
        bool castsRay = shape == LASSO && fan == 1u;
        for (uint group = 0u; group < groups; group++) {
            vec4 groupBounds = groupBox(group);
            bool matters = rectsMeet(groupBounds, box) || (castsRay && rectsMeet(groupBounds, rayLeft));
            if (!matters) {
                continue;
            }
            for (uint i = group * GROUP; i < min((group + 1u) * GROUP, edges); i++) {
                vec2 p = edgePoint(groups, pointsPerEdge * i);
                vec2 q = edgePoint(groups, pointsPerEdge * i + 1u);
                if (meets(p, q, triangle, box)) {
                    return verdictOf(shape == LASSO, true);
                }
                inside = inside != (castsRay && crossesLeft(p, q, first));
            }
        }
    }
    bool sideIsKnown = shape == LASSO && nonUniform(push.firstFan) == 1u;
    return sideIsKnown ? verdictOf(inside, !inside) : 0u;
}

// Whether the pages of the rim can still change the verdict of locateInStroke.
bool needsRim = false;

// Tests some of the fan against a stroke's line. A triangle leaves the stroke if a corner does, and does not if one
// segment is near all three. The rim decides the rest.
uint locateInStroke() {
    uint edges = nonUniform(givenAt(0u));
    uint groups = (edges + GROUP - 1u) / GROUP;
    float radius = view.disc.z;
    float reach = radius + view.disc.w;
    uint verdict = 0u;
    for (uint fan = nonUniform(push.firstFan); fan < endOfFan(); fan++) {
        mat3x2 t = fanTriangle(fan);
        vec4 box = rectRound(t);
        vec3 toLine = vec3(1e30); // from each corner
        bool touches = false;
        bool settled = false;
        for (uint group = 0u; group < groups && !settled; group++) {
            if (!rectsNear(groupBox(group), box, reach)) {
                continue;
            }
            for (uint i = group * GROUP; i < min((group + 1u) * GROUP, edges) && !settled; i++) {
                vec2 p = edgePoint(groups, i);
                vec2 q = edgePoint(groups, i + 1u);
                vec3 toEdge = vec3(distanceOf(p - t[0], q - t[0]), distanceOf(p - t[1], q - t[1]),
                                   distanceOf(p - t[2], q - t[2]));
                // From p to each side. The next edge starts at q.
                vec3 toSides = vec3(distanceOf(t[0] - p, t[1] - p), distanceOf(t[1] - p, t[2] - p),
                                    distanceOf(t[2] - p, t[0] - p));
                toLine = min(toLine, toEdge);
                touches = touches || leastOf(min(toEdge, toSides)) <= radius || meets(p, q, t, box);
                settled = touches && (push.decisive == TOUCHES || mostOf(toEdge) <= reach);
            }
        }
        verdict |= verdictOf(touches, !settled && (!touches || mostOf(toLine) > reach));
        needsRim = needsRim || !settled;
    }
    return verdict;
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
                      : shape == STROKE ? locateInStroke()
                      : locateByEdges(shape);
    return withinBounds | verdictOf(false, leavesBounds);
}
