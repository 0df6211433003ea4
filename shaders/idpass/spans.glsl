// Finds the pixels that a small convex shape covers, a strip of four rows at a time. The rows of a strip need no
// branch, and its pixels are then counted off in one loop, so that threads seldom wait for each other.
//
// Choices are made with mix. Most uses of ?: compile to a branch, and each branch in a row can double the time that
// SwiftShader takes to compile a loop.

// A box of pixels, first and last, whose top row moves down as its strips are taken. If it is taller than it is wide,
// x and y change places, here and in all that follows: a sliver leaves most of its rows empty, so it gets the fewest.
struct Scan {
    ivec4 box;
    bool turned;
};

Scan scanOf(ivec4 box, bool live) {
    bool turned = box.w - box.y > box.z - box.x;
    ivec4 wide = mix(box, box.yxwz, bvec4(turned));
    return Scan(ivec4(wide.xyz, mix(wide.y - 1, wide.w, all(bvec3(live, lessThanEqual(box.xy, box.zw))))), turned);
}

// A pixel of a scan, with x and y back in their places.
ivec2 unturned(Scan scan, ivec2 pixel) { return mix(pixel, pixel.yx, bvec2(scan.turned)); }

bool hasStrip(Scan scan) { return scan.box.y <= scan.box.w; }

// The three sides of a clockwise triangle, as Pineda's edge functions. Pixel (x, y) of its box is inside side i where
// dx[i] * x + dy[i] * y + at[i] is not negative.
struct Sides { ivec3 dx, dy, at; vec3 inverse; };

Sides sidesOf(ivec2 a, ivec2 b, ivec2 c, Scan scan) {
    ivec2 first = unturned(scan, scan.box.xy);
    ivec3 x = ivec3(a.x, b.x, c.x) - (first.x << 8);
    ivec3 y = ivec3(a.y, b.y, c.y) - (first.y << 8);
    ivec3 dx = y - y.yzx;
    ivec3 dy = x.yzx - x;
    // A centre on a top or left side is inside, and on another outside, as in the render pass.
    ivec3 outside = ((dx << 1) + sign(dy) - 1) >> 31;
    // Whole pixels and their fractions are multiplied apart, so that 32 bits hold the products.
    ivec3 at = ((outside - dx * (x & 255) - dy * (y & 255)) >> 8) - dx * (x >> 8) - dy * (y >> 8);
    ivec3 along = mix(dx, dy, bvec3(scan.turned));
    ivec3 across = mix(dy, dx, bvec3(scan.turned));
    return Sides(along, across, at, -1.0 / vec3(mix(along, ivec3(1), equal(along, ivec3(0)))));
}

// For each row of a strip, the first and last column that are covered, counted from the left of the box.
struct Spans { ivec4 first, last; };

const int LONGEST = 256; // the most pixels along a small shape
const ivec4 ROWS = ivec4(0, 1, 2, 3);

Spans wholeSpans(Scan scan) {
    ivec4 beyond = (scan.box.w - scan.box.y - ROWS) >> 31; // all ones for a row below the box
    return Spans(ivec4(0), (scan.box.z - scan.box.x) | beyond);
}

// Cuts spans to what is inside some of the sides, and moves those on to the next strip. A side that lies along a row
// cuts nothing, as the box ends there.
void clip(inout Spans spans, inout Sides s, int sides) {
    [[unroll]] for (int i = 0; i < sides; i++) {
        // A quotient in floating point is within a column of each crossing, and one exact test decides it.
        ivec4 at = s.at[i] + s.dy[i] * ROWS;
        ivec4 x = ivec4(vec4(at) * s.inverse[i] + 0.5);
        ivec4 outside = (s.dx[i] * x + at) >> 31;
        ivec4 from = mix(ivec4(0), x - outside, bvec4(s.dx[i] > 0));
        ivec4 to = mix(ivec4(LONGEST), x + outside, bvec4(s.dx[i] < 0));
        spans = Spans(max(spans.first, from), min(spans.last, to));
    }
    s.at += 4 * s.dy;
}

// The covered pixels of a strip, numbered row by row. Those of row r are numbered below ends[r], and pixel n is in
// column n + shifts[r].
struct Strip {
    ivec4 ends, shifts;
    int top;
};

// Numbers the pixels of a scan's top strip, and moves the scan on.
Strip takeStrip(inout Scan scan, Spans spans) {
    ivec4 counts = max(spans.last - spans.first + 1, 0);
    ivec4 pairs = counts + ivec4(0, counts.xyz);
    ivec4 ends = pairs + ivec4(0, 0, pairs.xy);
    scan.box += ivec4(0, 4, 0, 0);
    return Strip(ends, scan.box.x + spans.last + 1 - ends, scan.box.y - 4);
}

ivec2 pixelOf(Scan scan, Strip strip, int n) {
    bvec3 past = greaterThanEqual(ivec3(n), strip.ends.xyz);
    int shift = mix(mix(strip.shifts.x, strip.shifts.y, past.x), mix(strip.shifts.z, strip.shifts.w, past.z), past.y);
    return unturned(scan, ivec2(n + shift, strip.top + int(past.x) + int(past.y) + int(past.z)));
}
