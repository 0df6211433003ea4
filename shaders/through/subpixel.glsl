// Whether an outline on screen is too small to own a pixel, and yet not hidden. It is given by pointCount and point().
//
// Iterations: one for each row of the view, and one for each pixel round the tile, which is under 42,000. Each
// walk is a single loop, as loops within loops would cost the longest side of all eight threads at every turn.

// What is outside this rectangle shows nowhere in the tile.
vec4 nearTile() { return grown(vec4(push.canvas.tile), 2.0); }

uint indexAfter(uint i) { return i + 1u < pointCount ? i + 1u : 0u; }

uint indexBefore(uint i) { return (i > 0u ? i : pointCount) - 1u; }

// A side of the outline, which runs down the screen to the point that has this index.
struct Descent {
    vec2 from;
    vec2 to;
    uint index;
};

Descent descendTo(Descent side, uint index) { return Descent(side.to, point(index).xy, index); }

float crossingOf(Descent side, float y) {
    return side.from.x + (y - side.from.y) / (side.to.y - side.from.y) * (side.to.x - side.from.x);
}

// Returns a side without length at the top of the outline, and sets bottom to its greatest y.
Descent peakOf(out float bottom) {
    Descent peak = Descent(vec2(1e30), vec2(1e30), 0u);
    bottom = -1e30;
    for (uint i = 0u; i < pointCount;) {
        vec2 p = point(i).xy;
        peak = p.y < peak.to.y ? Descent(p, p, i) : peak;
        bottom = max(bottom, p.y);
        i++;
        AGAIN_IF(i < pointCount);
    }
    return peak;
}

// Whether the outline covers a pixel's centre in the region's bounds. This is scan conversion of a convex polygon: it
// follows the outline down from its top, both ways round, and looks between the two sides in each row.
bool coversCentre() {
    float bottom;
    Descent forward = peakOf(bottom);
    Descent backward = forward;

    // The ID pass snaps these same corners, and so may have missed a centre that is this near a side.
    float band = 2.0 * view.snap;
    vec4 centres = vec4(view.pixels) + vec4(0.5, 0.5, -0.5, -0.5);
    float y = max(floor(forward.to.y + band + 0.5) + 0.5, centres.y);
    float lastRow = min(ceil(bottom - band - 0.5) - 0.5, centres.w);
    bool covers = false;
    while (y <= lastRow) {
        if (forward.to.y <= y) {
            forward = descendTo(forward, indexAfter(forward.index));
        }
        if (backward.to.y <= y) {
            backward = descendTo(backward, indexBefore(backward.index));
        }
        if (!(forward.to.y <= y || backward.to.y <= y)) {
            float a = crossingOf(forward, y);
            float b = crossingOf(backward, y);
            float firstCentre = max(ceil(min(a, b) + band - 0.5) + 0.5, centres.x);
            covers = firstCentre <= min(max(a, b) - band, centres.z);
            y++;
        }
        AGAIN_IF(!covers && y <= lastRow);
    }
    return covers;
}

bool showsAt(ivec2 pixel, float depth) {
    bool overlay = (entry.flags & OVERLAY) != 0u;
    return inTile(pixel) && depthKey(depth, overlay) >= biasedDepthAt(indexOf(pixel));
}

// Walks each side through the pixels that it crosses, by Amanatides and Woo's grid traversal, and tries its nearest
// point in each.
bool unhidden() {
    uint side = pointCount == 2u ? 1u : 0u; // which ends at the point of this index. A segment has only one
    vec3 a = point(indexBefore(side));
    ivec2 pixel = ivec2(floor(a.xy));
    float entered = 0.0; // where the side came into the pixel, from 0 at a to 1 at b
    bool shows = false;
    while (side < pointCount) {
        vec3 b = point(side);
        vec3 along = b - a;
        ivec2 toGo = ivec2(floor(b.xy)) - pixel;
        bvec2 more = notEqual(toGo, ivec2(0));
        vec2 borders = vec2(pixel) + step(0.0, along.xy);
        vec2 exits = mix(vec2(1), (borders - a.xy) / along.xy, more);
        float left = min(exits.x, exits.y);
        float nearest = a.z + max(entered * along.z, left * along.z);
        shows = showsAt(pixel, max(nearest, 0.0)); // a side that the far plane made may round to beyond it

        bool alongX = more.x && (!more.y || exits.x < exits.y);
        bool ended = !any(more);
        pixel += sign(toGo) * ivec2(alongX, !alongX);
        entered = mix(left, 0.0, ended);
        a = mix(a, b, bvec3(ended));
        side += uint(ended);
        AGAIN_IF(!shows && side < pointCount);
    }
    return shows;
}
