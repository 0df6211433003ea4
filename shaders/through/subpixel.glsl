// Whether the outline on screen is too small to own a pixel, and yet not hidden.

bool coversCentre() {
    vec4 box = extent();
    vec4 centres = vec4(view.pixels) + vec4(0.5, 0.5, -0.5, -0.5);
    for (float y = max(ceil(box.y - 0.5) + 0.5, centres.y); y <= min(box.w, centres.w); y++) {
        float left = 1e30, right = -1e30;
        vec2 b = lastPoint().xy;
        for (uint i = 0u; i < pointCount; i++) {
            vec2 a = b;
            b = point(i).xy;
            if ((a.y <= y) != (b.y <= y)) {
                float x = a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
                left = min(left, x);
                right = max(right, x);
            }
        }
        // The ID pass snaps these same corners, and so may have missed a centre that is this near a side.
        float band = 2.0 * view.snap;
        if (max(ceil(left + band - 0.5) + 0.5, centres.x) <= min(right - band, centres.z) && y > box.y + band && y < box.w - band) {
            return true;
        }
    }
    return false;
}

bool showsAt(ivec2 pixel, float depth, bool overlay) {
    return inTile(pixel) && depthKey(depth, overlay) >= biasedDepthAt(indexOf(pixel));
}

// Walks each side through the pixels that it crosses, and tries its nearest point in each.
bool unhidden(bool overlay) {
    for (uint i = pointCount == 2u ? 1u : 0u; i < pointCount; i++) {
        vec3 a = point((i == 0u ? pointCount : i) - 1u), b = point(i), d = b - a;
        ivec2 pixel = ivec2(floor(a.xy)), last = ivec2(floor(b.xy));
        for (float t = 0.0; ;) {
            bvec2 more = notEqual(pixel, last);
            vec2 exits = mix(vec2(1), (vec2(pixel) + step(0.0, d.xy) - a.xy) / d.xy, more);
            float next = min(exits.x, exits.y);
            // A side that the far plane made may round to beyond it.
            if (showsAt(pixel, max(a.z + max(t * d.z, next * d.z), 0.0), overlay)) {
                return true;
            }
            if (!any(more)) {
                break;
            }
            if (more.x && (!more.y || exits.x < exits.y)) {
                pixel.x += last.x > pixel.x ? 1 : -1;
            } else {
                pixel.y += last.y > pixel.y ? 1 : -1;
            }
            t = next;
        }
    }
    return false;
}
