// Triangles in the compute rasteriser.

#include "idpass/absent.glsl"

// Whether a triangle may cover a pixel centre. Most of those that are smaller than a pixel do not,
// and this is far cheaper than drawing them. It needs no snapping, as it allows for the band.
bool mayCover(uint primitive, mat4 toPixels) {
    bool borrowed = BORROWS && (entry.flags & BORROWED) != 0u;
    uvec3 at = cornersOf(entry, primitive);
    vec4 a = toPixels * vec4(vertexAt(at.x, borrowed) - entry.origin, 1), b = toPixels * vec4(vertexAt(at.y, borrowed) - entry.origin, 1);
    vec4 c = toPixels * vec4(vertexAt(at.z, borrowed) - entry.origin, 1);
    vec2 p = a.xy * (1.0 / a.w), q = b.xy * (1.0 / b.w), r = c.xy * (1.0 / c.w);
    vec2 low = min(p, min(q, r)), high = max(p, max(q, r));
    vec2 first = ceil(low - (0.5 + view.band)), last = floor(high - (0.5 - view.band));
    // If its box holds one pixel centre, it misses when that centre is clearly outside one side and inside another.
    vec3 x = vec3(p.x, q.x, r.x) - (first.x + 0.5), y = vec3(p.y, q.y, r.y) - (first.y + 0.5), sides = x * y.yzx - y * x.yzx;
    float tolerance = view.band * (high.x - low.x + high.y - low.y + 4.0 * view.band);
    bool beside = first == last && max(sides.x, max(sides.y, sides.z)) > tolerance && min(sides.x, min(sides.y, sides.z)) < -tolerance;
    return min(a.w, min(b.w, c.w)) <= 0.0 || max(high.x - low.x, high.y - low.y) > view.guard || all(lessThanEqual(first, last)) && !beside;
}

// Reports whether the triangle is left for the render pass.
bool draw(uint primitive) {
    bool borrowed = BORROWS && (entry.flags & BORROWED) != 0u;
    uvec3 at = cornersOf(entry, primitive);
    mat3 eye = mat3(inEyeSpace(entry, vertexAt(at.x, borrowed)), inEyeSpace(entry, vertexAt(at.y, borrowed)), inEyeSpace(entry, vertexAt(at.z, borrowed)));
    vec4 a = cornerOf(project(eye[0])), b = cornerOf(project(eye[1])), c = cornerOf(project(eye[2]));
    float nearest = max(a.z, max(b.z, c.z)), farthest = min(a.z, min(b.z, c.z));
    bool whole = isNear(a) && isNear(b) && isNear(c) && nearest <= 1.0 && farthest >= 0.0;

    ivec2 ga = onGrid(a.xy), gb = onGrid(b.xy), gc = onGrid(c.xy), low = min(ga, min(gb, gc)), high = max(ga, max(gb, gc));
    ivec4 pixels = pixelsIn(low, high);
    vec2 u = b.xy - a.xy, v = c.xy - a.xy;
    bool small = whole && isSmall(high - low, abs(u.x * v.y - u.y * v.x) * 0.5);
    // The products may wrap, but the area of a small triangle does not.
    int area = (gb.x - ga.x) * (gc.y - ga.y) - (gb.y - ga.y) * (gc.x - ga.x);
    bool shows = area != 0 && ((entry.flags & ONE_SIDED) == 0u || area > 0 == ((entry.flags & CLOCKWISE) != 0u));

    Scan scan = scanOf(pixels, small && shows);
    Sides sides = sidesOf(ga, area > 0 ? gb : gc, area > 0 ? gc : gb, scan);
    // The weights of b and c, and the depth, change by these from pixel to pixel.
    float k = 65536.0 / float(area);
    vec2 towardB = vec2(v.y, -v.x) * k, towardC = vec2(-u.y, u.x) * k, slope = towardB * (b.z - a.z) + towardC * (c.z - a.z);
    mat3x2 uv = CUTOUTS ? mat3x2(uvAt(entry, at.x), uvAt(entry, at.y), uvAt(entry, at.z)) : mat3x2(0);
    uvec4 cutout = CUTOUTS ? cutoutAt(entry.cutout, entry.flags) : uvec4(0);
    uint cutters = SECTIONS ? cuttersOf(entry, eye) : 0u;
    while (hasStrip(scan)) {
        Spans spans = wholeSpans(scan);
        clip(spans, sides, 3);
        Strip strip = takeStrip(scan, spans);
        for (int n = 0; n < strip.ends.w;) {
            ivec2 pixel = pixelOf(scan, strip, n++);
            vec2 offset = vec2(pixel) + (0.5 - a.xy);
            bool there = true;
            if (DISCARDS) {
                vec2 bc = vec2(dot(towardB, offset), dot(towardC, offset));
                vec3 weights = max(vec3(1.0 - bc.x - bc.y, bc), 0.0) * vec3(a.w, b.w, c.w);
                weights /= weights.x + weights.y + weights.z;
                there = !absent(eye[0] + (eye[1] - eye[0]) * weights.y + (eye[2] - eye[0]) * weights.z, cutters, uv * weights, cutout);
            }
            if (there) {
                plot(pixel, clamp(a.z + dot(slope, offset), farthest, nearest), abs(slope.x) + abs(slope.y));
            }
            AGAIN_IF(n < strip.ends.w);
        }
        AGAIN_IF(hasStrip(scan));
    }
    return !small && at.x != at.y && !(whole && isEmpty(pixels));
}
