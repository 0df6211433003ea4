// Whether the outline on screen is too small to own a pixel, and yet not hidden.
//
// Iterations: one for each row of the view, and one for each pixel round the tile, which is under 42,000. Each
// walk is a single loop, as loops within loops would cost the longest side of all eight threads at every turn.

// A side of the outline, which runs down the screen to the point that has this index.
struct Descent { vec2 from, to; uint index; };

float crossingOf(Descent side, float y) {
    return side.from.x + (y - side.from.y) / (side.to.y - side.from.y) * (side.to.x - side.from.x);
}

// Follows the outline down from its top, both ways round, and looks between the two sides in each row.
bool coversCentre() {
    uint top = 0u;
    vec2 peak = vec2(1e30);
    float bottom = -1e30;
    for (uint i = 0u; i < pointCount; i++) {
        vec2 p = point(i).xy;
        top = p.y < peak.y ? i : top;
        peak = p.y < peak.y ? p : peak;
        bottom = max(bottom, p.y);
    }
    // The ID pass snaps these same corners, and so may have missed a centre that is this near a side.
    float band = 2.0 * view.snap;
    vec4 centres = vec4(view.pixels) + vec4(0.5, 0.5, -0.5, -0.5);
    float y = max(floor(peak.y + band + 0.5) + 0.5, centres.y);
    float lastRow = min(ceil(bottom - band - 0.5) - 0.5, centres.w);

    Descent forward = Descent(peak, peak, top), backward = forward;
    bool covers = false;
    while (y <= lastRow) {
        if (forward.to.y <= y) {
            uint next = (forward.index + 1u) % pointCount;
            forward = Descent(forward.to, point(next).xy, next);
        }
        if (backward.to.y <= y) {
            uint next = (backward.index + pointCount - 1u) % pointCount;
            backward = Descent(backward.to, point(next).xy, next);
        }
        if (!(forward.to.y <= y || backward.to.y <= y)) {
            float a = crossingOf(forward, y), b = crossingOf(backward, y);
            covers = max(ceil(min(a, b) + band - 0.5) + 0.5, centres.x) <= min(max(a, b) - band, centres.z);
            y++;
        }
        AGAIN_IF(!covers && y <= lastRow);
    }
    return covers;
}

bool showsAt(ivec2 pixel, float depth, bool overlay) {
    return inTile(pixel) && depthKey(depth, overlay) >= biasedDepthAt(indexOf(pixel));
}

// Cuts away what is far from the tile. The sides that this makes are outside the tile, and so show nowhere.
void cutToTile() {
    vec4 box = extent(), near = grown(vec4(push.canvas.tile), 2.0);
    bool held = all(lessThanEqual(vec4(near.xy, box.zw), vec4(box.xy, near.zw)));
    [[dont_unroll]] for (uint side = held ? 4u : 0u; side < 4u; side++) {
        cut(sideLine(near, side));
    }
}

// Walks each side through the pixels that it crosses, and tries its nearest point in each.
bool unhidden(bool overlay) {
    cutToTile();
    uint side = pointCount == 2u ? 1u : 0u; // which ends at the point of this index. A segment has only one
    vec3 a = side == 1u ? point(0u) : lastPoint();
    ivec2 pixel = ivec2(floor(a.xy));
    float entered = 0.0; // where the side came into the pixel, from 0 at a to 1 at b
    bool shows = false;
    while (side < pointCount) {
        vec3 b = point(side), d = b - a;
        ivec2 togo = ivec2(floor(b.xy)) - pixel;
        bvec2 more = notEqual(togo, ivec2(0));
        vec2 exits = mix(vec2(1), (vec2(pixel) + step(0.0, d.xy) - a.xy) / d.xy, more);
        float left = min(exits.x, exits.y);
        // A side that the far plane made may round to beyond it.
        shows = showsAt(pixel, max(a.z + max(entered * d.z, left * d.z), 0.0), overlay);

        bool alongX = more.x && (!more.y || exits.x < exits.y), ended = !any(more);
        pixel += sign(togo) * ivec2(alongX, !alongX);
        entered = mix(left, 0.0, ended);
        a = mix(a, b, bvec3(ended));
        side += uint(ended);
        AGAIN_IF(!shows && side < pointCount);
    }
    return shows;
}
