// Balls and splats in the compute rasteriser.

#include "idpass/silhouette.glsl"

// The most pixels along one that is small. With isSmall's area, that bounds the loops as raster.glsl says.
const float LONGEST_ELLIPSE = 64.0;

// Cuts the spans of a strip to an ellipse, with room for rounding. depthAt decides each pixel that is left.
void clip(inout Spans spans, Silhouette s, Scan scan) {
    vec2 centre = mix(s.centre, s.centre.yx, bvec2(scan.turned)) - (vec2(scan.box.xy) + 0.5);
    vec2 squares = mix(s.spread.xy, s.spread.yx, bvec2(scan.turned));
    float perRow = 1.0 / max(squares.y, 1e-12);
    float shear = s.spread.z * perRow;
    vec4 rows = vec4(ROWS) - centre.y;
    vec4 middles = centre.x + shear * rows;
    float widest = max(squares.x * 1.00001 - shear * s.spread.z, 0.0);
    vec4 reach = sqrt(widest * max(1.001 - rows * rows * perRow, 0.0)) + view.band;
    spans.first = max(spans.first, ivec4(ceil(clamp(middles - reach, -1.0, float(LONGEST)))));
    spans.last = min(spans.last, ivec4(floor(clamp(middles + reach, -1.0, float(LONGEST)))));
}

// Reports whether the primitive is left for the render pass.
bool draw(uint primitive) {
    const float PI = 3.1415927;
    Ellipsoid e = ellipsoidAt(entry, primitive);
    Silhouette s = silhouetteOf(e);
    ivec4 pixels = centresIn(s.rect);
    bool live = mayShow(pixels, s.nearest, (entry.flags & OVERLAY) != 0u);

    vec2 size = min(s.rect.zw - s.rect.xy, 2.0 * LONGEST_ELLIPSE);
    float area = PI * sqrt(max(s.spread.x * s.spread.y - s.spread.z * s.spread.z, 0.0));
    bool small = all(bvec2(max(size.x, size.y) <= LONGEST_ELLIPSE, isSmall(ivec2(size * 256.0), area)));

    Scan scan = scanOf(pixels, all(bvec2(small, live)));
    while (hasStrip(scan)) {
        Spans spans = wholeSpans(scan);
        clip(spans, s, scan);
        Strip strip = takeStrip(scan, spans);
        for (int n = 0; n < strip.ends.w;) {
            ivec2 pixel = pixelOf(scan, strip, n++);
            float depth = depthAt(e, vec2(pixel) + 0.5, entry.flags);
            if (depth >= 0.0) {
                plot(pixel, depth, 0.0);
            }
            AGAIN_IF(n < strip.ends.w);
        }
        AGAIN_IF(hasStrip(scan));
    }
    return live && !small;
}
