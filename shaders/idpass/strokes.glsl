// Lines and points in the compute rasteriser.

#include "idpass/widen.glsl"

bool drawLine(uint primitive) {
    Stroke stroke;
    bool live = strokeOf(entry, primitive, stroke);
    ivec2 a = onGrid(strokeCorner(stroke, entry.halfWidth, 0u));
    ivec2 b = onGrid(strokeCorner(stroke, entry.halfWidth, 1u));
    ivec2 c = onGrid(strokeCorner(stroke, entry.halfWidth, 3u));
    ivec2 d = onGrid(strokeCorner(stroke, entry.halfWidth, 2u));
    ivec2 low = min(min(a, b), min(c, d));
    ivec2 high = max(max(a, b), max(c, d));
    ivec4 pixels = pixelsIn(low, high);
    float width = 2.0 * entry.halfWidth;
    bool small = isSmall(high - low, width * (width + distance(stroke.start.xy, stroke.end.xy)));
    vec2 gap = tileBeside(stroke.start.xy, stroke.end.xy);
    live = live && !isEmpty(pixels) && abs(gap.x) < gap.y + width + 1.0;

    // The rectangle is two triangles, less the diagonal that they share.
    Scan scan = scanOf(pixels, small && live);
    Sides front = sidesOf(a, b, c, scan);
    Sides back = sidesOf(c, d, a, scan);
    while (hasStrip(scan)) {
        Spans spans = wholeSpans(scan);
        clip(spans, front, 2);
        clip(spans, back, 2);
        Strip strip = takeStrip(scan, spans);
        for (int n = 0; n < strip.ends.w;) {
            ivec2 pixel = pixelOf(scan, strip, n++);
            float depth;
            if (strokeDepth(stroke, vec2(pixel) + 0.5, depth)) {
                plot(pixel, depth, 0.0);
            }
            AGAIN_IF(n < strip.ends.w);
        }
        AGAIN_IF(hasStrip(scan));
    }
    return live && !small;
}

bool drawPoint(uint primitive) {
    Stroke stroke;
    bool live = strokeOf(entry, primitive, stroke) && isNear(stroke.start);
    ivec2 low = onGrid(strokeCorner(stroke, entry.halfWidth, 0u));
    ivec2 high = onGrid(strokeCorner(stroke, entry.halfWidth, 3u));
    ivec4 pixels = pixelsIn(low, high);
    bool small = 4.0 * entry.halfWidth * entry.halfWidth <= push.smallArea;
    live = live && !isEmpty(pixels);
    for (ivec2 pixel = ivec2(pixels.x, small && live ? pixels.y : pixels.w + 1); pixel.y <= pixels.w;) {
        plot(pixel, stroke.start.z, 0.0);
        pixel = pixel.x < pixels.z ? ivec2(pixel.x + 1, pixel.y) : ivec2(pixels.x, pixel.y + 1);
        AGAIN_IF(pixel.y <= pixels.w);
    }
    return live && !small;
}

// Reports whether the primitive is left for the render pass.
bool draw(uint primitive) { return ARITY == 2u ? drawLine(primitive) : drawPoint(primitive); }
