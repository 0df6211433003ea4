// Where the outline on screen lies relative to a disc or a lasso.

uint locateInDisc() {
    float nearest = 1e30, farthest = 0.0;
    bool inside = false;
    vec2 b = lastPoint().xy - view.disc.xy;
    for (uint i = 0u; i < pointCount; i++) {
        vec2 a = b;
        b = point(i).xy - view.disc.xy;
        vec2 d = b - a;
        nearest = min(nearest, length(a + d * clamp(-dot(a, d) / max(dot(d, d), 1e-20), 0.0, 1.0)));
        farthest = max(farthest, length(b));
        inside = inside != crossesLeft(a, b, vec2(0));
    }
    return (inside || nearest <= view.disc.z ? TOUCHES : 0u) | (farthest > view.disc.z + view.disc.w ? LEAVES : 0u);
}

// Whether pq meets a triangle, which may be a segment or a point, given that their boxes overlap.
bool meets(vec2 p, vec2 q, vec2 a, vec2 b, vec2 c) {
    float winding = turn(a, b, c) < 0.0 ? -1.0 : 1.0;
    vec3 fromP = winding * vec3(turn(a, b, p), turn(b, c, p), turn(c, a, p));
    vec3 fromQ = winding * vec3(turn(a, b, q), turn(b, c, q), turn(c, a, q));
    vec3 corners = vec3(turn(p, q, a), turn(p, q, b), turn(p, q, c));
    return !any(lessThan(max(fromP, fromQ), vec3(0))) && !all(lessThan(corners, vec3(0))) && !all(greaterThan(corners, vec3(0)));
}

// A lasso is a box for each GROUP edges, then its points, with the first repeated at the end.
const uint GROUP = 32u;

vec2 lassoPoint(uint groups, uint i) { return uintBitsToFloat(givenAt2(2u * (push.lasso + groups) + i)); }

// Whether the outline's fan has triangles that are left for a later dispatch.
bool unfinished = false;

// Tests some of the triangles that fan out from the outline's first point. An outline that no edge of the lasso meets
// is wholly on the side of that point, which is found with the first triangle.
uint locateInLasso() {
    uint groups = (nonUniform(view.lassoEdges) + GROUP - 1u) / GROUP, last = pointCount - 1u;
    vec2 a = point(0u).xy;
    bool inside = false;
    for (uint fan = nonUniform(push.firstFan); fan < min(max(last, 2u), push.endFan); fan++) {
        vec2 b = point(min(fan, last)).xy, c = point(min(fan + 1u, last)).xy;
        vec4 box = vec4(min(a, min(b, c)), max(a, max(b, c)));
        for (uint group = 0u; group < groups; group++) {
            vec4 edges = uintBitsToFloat(givenAt4(push.lasso + group));
            if (!overlap(edges, box) && !(fan == 1u && overlap(edges, vec4(-1e30, a.y, a)))) {
                continue;
            }
            for (uint i = group * GROUP; i < min((group + 1u) * GROUP, view.lassoEdges); i++) {
                vec2 p = lassoPoint(groups, i), q = lassoPoint(groups, i + 1u);
                if (overlap(vec4(min(p, q), max(p, q)), box) && meets(p, q, a, b, c)) {
                    return TOUCHES | LEAVES;
                }
                inside = inside != (fan == 1u && crossesLeft(p, q, a));
            }
        }
    }
    unfinished = last > push.endFan;
    return nonUniform(push.firstFan) > 1u ? 0u : inside ? TOUCHES : LEAVES;
}

// Says whether the outline touches the region and whether it leaves it.
uint locate(uint outline, vec4 entry) {
    vec4 box = extent(), window = grown(view.bounds, view.disc.w);
    uint verdict = any(lessThan(vec4(box.xy, window.zw), vec4(window.xy, box.zw))) ? LEAVES : 0u;
    [[dont_unroll]] for (uint side = 0u; side < 4u; side++) {
        cut(sideLine(entry, side));
    }
    if (pointCount == 0u) {
        return LEAVES;
    }
    return verdict | (outline == DISC ? locateInDisc() : outline == LASSO ? locateInLasso() : TOUCHES);
}
