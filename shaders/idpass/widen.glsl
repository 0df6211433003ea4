// Makes the stroke of a line or point, and the corners of its rectangle.

#include "idpass/stroke.glsl"
#include "common/pivot.glsl"

vec4 endOf(vec3 eye) {
    vec4 p = project(eye);
    precise float k = 1.0 / p.w;
    precise vec3 divided = p.xyz * k;
    return vec4(divided, k);
}

// Reports whether the planes leave anything of a line or point.
bool strokeOf(Entry entry, uint primitive, out Stroke stroke) {
    bool present;
    vec3 a, b;
    Remnant left;
    if (ARITY == 2u) {
        uvec3 corners = cornersOf(entry, primitive);
        vec3 first = vertexAt(corners.x);
        present = isPresent(first);
        vec3 second = vertexAt(corners.y);
        a = inEyeSpace(entry, first);
        b = inEyeSpace(entry, second);
        left = remnantOf(entry, first, second);
        // Far off screen, float32 could not hold a width.
        [[unroll]] for (uint side = 0u; side < 4u; side++) {
            cut(left, sidePlane(grown(vec4(0, 0, view.size), 2.0 * entry.halfWidth + 2.0), side));
        }
        cut(left, view.planes[0]);
        cut(left, view.planes[1]);
        uint cutters = SECTIONS ? cuttersOf(entry, a) | cuttersOf(entry, b) : 0u;
        for (; cutters != 0u; cutters &= cutters - 1u) {
            cut(left, planeAt(uint(findLSB(cutters))));
        }
    } else {
        vec3 only = pointAt(entry, primitive);
        present = isPresent(only);
        a = b = inEyeSpace(entry, only);
    }
    bool live = ARITY == 2u ? moveEnds(left, a, b)
                            : endsInset(a) >= 0.0 && (!SECTIONS || (inRange(a) && cuttersOf(entry, a) == 0u));
    vec4 start = endOf(a);
    stroke = Stroke(start, ARITY == 2u ? endOf(b) : start, a, b);
    return all(bvec2(present, live));
}

// A corner of the rectangle. Bit 0 chooses the end, and bit 1 the side.
vec2 strokeCorner(Stroke stroke, float halfWidth, uint corner) {
    vec2 along = (ARITY == 2u ? heading(stroke.start.xy, stroke.end.xy) : vec2(1, 0)) * halfWidth;
    vec2 across = vec2(-along.y, along.x);
    vec2 end = (corner & 1u) != 0u ? stroke.end.xy + along : stroke.start.xy - along;
    return snap(end + ((corner & 2u) != 0u ? across : -across));
}
