// Makes the stroke of a line or point, and the corners of its rectangle.

#include "stroke.glsl"

// Moves the end that a plane cuts off, and reports whether anything is left.
bool cut(inout vec3 a, inout vec3 b, vec4 plane) {
    float u = dot(plane, vec4(a, 1)), v = dot(plane, vec4(b, 1));
    if (ARITY == 2u && u < 0.0 && v >= 0.0) {
        a = b + (a - b) * (v / (v - u));
    } else if (ARITY == 2u && v < 0.0 && u >= 0.0) {
        b = a + (b - a) * (u / (u - v));
    }
    return u >= 0.0 || v >= 0.0;
}

vec4 endOf(vec3 eye) {
    vec4 p = project(eye);
    precise float k = 1.0 / p.w;
    precise vec3 divided = p.xyz * k;
    return vec4(divided, k);
}

// Reports whether the planes leave anything of a line or point.
bool strokeOf(Entry entry, uint primitive, out Stroke stroke) {
    bool borrowed = DISCARDS && (entry.flags & BORROWED) != 0u;
    vec3 a, b;
    if (ARITY == 2u) {
        uvec3 corners = cornersOf(entry, primitive);
        a = inEyeSpace(entry, vertexAt(corners.x, borrowed));
        b = inEyeSpace(entry, vertexAt(corners.y, borrowed));
    } else {
        a = b = inEyeSpace(entry, pointAt(entry, primitive, borrowed));
    }
    bool live = ARITY == 2u || !DISCARDS || inRange(a);
    live = cut(a, b, view.planes[0]) && live;
    live = cut(a, b, view.planes[1]) && live;
    for (uint i = 2u; DISCARDS && hasPlane(i); i++) {
        live = cut(a, b, planeAt(i)) && live;
    }
    if (ARITY == 2u) {
        // Far off screen, float32 could not hold a width.
        [[unroll]] for (uint side = 0u; side < 4u; side++) {
            live = cut(a, b, sidePlane(grown(vec4(0, 0, view.size), 2.0 * entry.halfWidth + 2.0), side)) && live;
        }
    }
    vec4 start = endOf(a);
    stroke = Stroke(start, ARITY == 2u ? endOf(b) : start, a, b);
    return live;
}

// A corner of the rectangle. Bit 0 chooses the end, and bit 1 the side.
vec2 strokeCorner(Stroke stroke, float halfWidth, uint corner) {
    vec2 along = (ARITY == 2u ? heading(stroke.start.xy, stroke.end.xy) : vec2(1, 0)) * halfWidth;
    vec2 across = vec2(-along.y, along.x);
    return snap(((corner & 1u) != 0u ? stroke.end.xy + along : stroke.start.xy - along) + ((corner & 2u) != 0u ? across : -across));
}
