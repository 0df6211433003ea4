// Triangles in the compute rasteriser.

#include "idpass/absent.glsl"

// Returns how far the band may move the edge function of one side of a triangle, at a place within its box.
float toleranceOf(vec2 size) { return view.band * (size.x + size.y + 4.0 * view.band); }

// Whether a pixel centre is clearly outside one side of a triangle and inside another.
bool missesCentre(vec3 x, vec3 y, vec2 centre, float tolerance) {
    x -= centre.x;
    y -= centre.y;
    vec3 sides = x * y.yzx - y * x.yzx;
    return mostOf(sides) > tolerance && leastOf(sides) < -tolerance;
}

// Whether a triangle has only one side, and clearly turns that away.
bool facesAway(vec3 x, vec3 y, float tolerance) {
    float area = (x.y - x.x) * (y.z - y.x) - (y.y - y.x) * (x.z - x.x); // doubled, and positive if it is clockwise
    float away = mix(area, -area, (entry.flags & CLOCKWISE) != 0u);
    return all(bvec2((entry.flags & ONE_SIDED) != 0u, away > 2.0 * tolerance));
}

uint hiddenFaces = 0u; // how many mayCover has found facing away, or behind the occluders

// Whether a triangle may own a pixel. Most of those that are smaller than a pixel cover no centre, and this is far
// cheaper than drawing them. It needs no snapping, as it allows for the band.
bool mayCover(uint primitive, mat4 toPixels) {
    mat3 corners = verticesAt(cornersOf(entry, primitive));
    vec4 a = toPixels * vec4(corners[0] - entry.origin, 1);
    vec4 b = toPixels * vec4(corners[1] - entry.origin, 1);
    vec4 c = toPixels * vec4(corners[2] - entry.origin, 1);
    mat4x3 p = transpose(mat3x4(a, b, c)); // each column is one coordinate at the three corners
    vec3 k = 1.0 / p[3];
    vec3 x = p[0] * k;
    vec3 y = p[1] * k;
    vec2 low = vec2(leastOf(x), leastOf(y));
    vec2 high = vec2(mostOf(x), mostOf(y));
    vec2 first = ceil(low - (0.5 + view.band));
    vec2 last = floor(high - (0.5 - view.band));
    float tolerance = toleranceOf(high - low);
    bool misses = missesCentre(x, y, first + 0.5, tolerance);
    bool covers = all(lessThanEqual(first, last)) && !(first == last && misses);
    float longest = max(high.x - low.x, high.y - low.y);
    bool unbounded = any(bvec2(leastOf(p[3]) <= 0.0, longest > view.guard));
    bool back = all(bvec3(covers, !unbounded, facesAway(x, y, tolerance)));
    covers = all(bvec2(covers, !back));
    hiddenFaces += uint(back);
    if (OCCLUDED) { // large.comp has a better test for the longer ones
        bool tested = all(bvec3(covers, !unbounded, longest <= float(LONGEST)));
        ivec4 pixels = mix(ivec4(0, 0, -1, -1), centresIn(grown(vec4(low, high), view.band)), bvec4(tested));
        bool shows = mayShow(pixels, mostOf(p[2] * k), (entry.flags & OVERLAY) != 0u);
        covers = mix(covers, shows, tested);
        hiddenFaces += uint(tested && !shows);
    }
    return unbounded || covers;
}

// Reports whether the triangle is left for the render pass.
bool draw(uint primitive) {
    uvec3 at = cornersOf(entry, primitive);
    mat3 eye = inEyeSpace(entry, verticesAt(at));
    vec4 a = cornerOf(project(eye[0]));
    vec4 b = cornerOf(project(eye[1]));
    vec4 c = cornerOf(project(eye[2]));
    float nearest = max(a.z, max(b.z, c.z));
    float farthest = min(a.z, min(b.z, c.z));
    bool whole = isNear(a) && isNear(b) && isNear(c) && nearest <= 1.0 && farthest >= 0.0;

    ivec2 ga = onGrid(a.xy);
    ivec2 gb = onGrid(b.xy);
    ivec2 gc = onGrid(c.xy);
    ivec2 low = min(ga, min(gb, gc));
    ivec2 high = max(ga, max(gb, gc));
    ivec4 pixels = pixelsIn(low, high);
    vec2 u = b.xy - a.xy;
    vec2 v = c.xy - a.xy;
    bool small = whole && isSmall(high - low, abs(u.x * v.y - u.y * v.x) * 0.5);
    // The products may wrap, but the area of a small triangle does not.
    int area = (gb.x - ga.x) * (gc.y - ga.y) - (gb.y - ga.y) * (gc.x - ga.x);
    bool shows = area != 0 && ((entry.flags & ONE_SIDED) == 0u || (area > 0) == ((entry.flags & CLOCKWISE) != 0u));

    Scan scan = scanOf(pixels, small && shows);
    Sides sides = sidesOf(ga, area > 0 ? gb : gc, area > 0 ? gc : gb, scan);
    // The weights of b and c, and the depth, change by these from pixel to pixel.
    float k = 65536.0 / float(area);
    vec2 towardB = vec2(v.y, -v.x) * k;
    vec2 towardC = vec2(-u.y, u.x) * k;
    vec2 slope = towardB * (b.z - a.z) + towardC * (c.z - a.z);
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
                vec3 point = eye[0] + (eye[1] - eye[0]) * weights.y + (eye[2] - eye[0]) * weights.z;
                there = !absent(point, cutters, uv * weights, cutout);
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
