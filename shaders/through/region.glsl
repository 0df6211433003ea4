// Where the outline on screen lies relative to a rectangle, a disc or a lasso. Whether a point is inside a polygon is
// found by the even-odd rule, counting the sides that a ray to its left crosses.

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

// A lasso is a box for each GROUP edges, then its points, with the first repeated at the end.
const uint GROUP = 32u;

vec4 lassoBox(uint group) { return asFloats(givenAt4(push.lasso + group)); }

vec2 lassoPoint(uint groups, uint i) { return uintBitsToFloat(givenAt2(2u * (push.lasso + groups) + i)); }

// Whether the outline's fan has triangles that are left for a later dispatch.
bool unfinished = false;

// Tests some of the triangles that fan out from the outline's first point. An outline that no edge of the lasso meets
// is wholly on the side of that point, which is found with the first triangle.
uint locateInLasso() {
    uint groups = (nonUniform(view.lassoEdges) + GROUP - 1u) / GROUP;
    uint last = pointCount - 1u;
    uint endFan = min(max(last, 2u), push.endFan);
    vec2 a = point(0u).xy;
    vec4 rayLeft = vec4(-1e30, a.y, a);
    bool inside = false;
    for (uint fan = nonUniform(push.firstFan); fan < endFan; fan++) {
        vec2 b = point(min(fan, last)).xy;
        vec2 c = point(min(fan + 1u, last)).xy;
        vec4 box = vec4(min(a, min(b, c)), max(a, max(b, c)));
        bool castsRay = fan == 1u;
        for (uint group = 0u; group < groups; group++) {
            vec4 edges = lassoBox(group);
            bool matters = rectsMeet(edges, box) || (castsRay && rectsMeet(edges, rayLeft));
            if (!matters) {
                continue;
            }
            for (uint i = group * GROUP; i < min((group + 1u) * GROUP, view.lassoEdges); i++) {
                vec2 p = lassoPoint(groups, i);
                vec2 q = lassoPoint(groups, i + 1u);
                if (rectsMeet(vec4(min(p, q), max(p, q)), box) && meets(p, q, a, b, c)) {
                    return TOUCHES | LEAVES;
                }
                inside = inside != (castsRay && crossesLeft(p, q, a));
            }
        }
    }
    unfinished = last > push.endFan;
    bool sideIsKnown = nonUniform(push.firstFan) == 1u;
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
    uint withinBounds = shape == DISC ? locateInDisc() : shape == LASSO ? locateInLasso() : TOUCHES;
    return withinBounds | verdictOf(false, leavesBounds);
}
