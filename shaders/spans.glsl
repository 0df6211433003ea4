// Finds the pixels that a small convex shape covers, a strip of four rows at a time. The rows of a strip need no
// branch, and its pixels are then counted off in one loop, so that threads seldom wait for each other.

// A box of pixels, first and last, whose top row moves down as its strips are taken. If it is taller than it is wide,
// x and y change places, here and in all that follows: a sliver leaves most of its rows empty, so it is given the fewest.
struct Scan {
    ivec4 box;
    bool turned;
};

Scan scanOf(ivec4 box, bool live) {
    bool turned = box.w - box.y > box.z - box.x;
    ivec4 wide = turned ? box.yxwz : box;
    return Scan(ivec4(wide.xyz, live && !isEmpty(box) ? wide.w : wide.y - 1), turned);
}

bool hasStrip(Scan scan) { return scan.box.y <= scan.box.w; }

// The three sides of a clockwise triangle. Pixel (x, y) of its box is inside side i where
// dx[i] * x + dy[i] * y + at[i] is not negative.
struct Sides { ivec3 dx, dy, at; vec3 inverse; };

Sides sidesOf(ivec2 a, ivec2 b, ivec2 c, Scan scan) {
    ivec2 first = scan.turned ? scan.box.yx : scan.box.xy;
    ivec3 x = ivec3(a.x, b.x, c.x) - (first.x << 8), y = ivec3(a.y, b.y, c.y) - (first.y << 8);
    ivec3 dx = y - y.yzx, dy = x.yzx - x;
    // A centre on a top or left side is inside, and on another outside, as in the render pass.
    ivec3 outside = ((dx << 1) + sign(dy) - 1) >> 31;
    // Whole pixels and their fractions are multiplied apart, so that 32 bits hold the products.
    ivec3 at = (outside - dx * (x & 255) - dy * (y & 255) >> 8) - dx * (x >> 8) - dy * (y >> 8);
    ivec3 along = scan.turned ? dy : dx;
    return Sides(along, scan.turned ? dx : dy, at, -1.0 / vec3(mix(along, ivec3(1), equal(along, ivec3(0)))));
}

// For each row of a strip, the first and last column that are covered, counted from the left of the box.
struct Spans { ivec4 first, last; };

const ivec4 ROWS = ivec4(0, 1, 2, 3);

Spans wholeSpans(Scan scan) { return Spans(ivec4(0), scan.box.z - scan.box.x | scan.box.w - scan.box.y - ROWS >> 31); }

// Cuts spans to what is inside some of the sides, and moves those on to the next strip. A side that lies along a row
// cuts nothing, as the box ends there.
void clip(inout Spans spans, inout Sides s, int sides) {
    [[unroll]] for (int i = 0; i < sides; i++) {
        // A quotient in floating point is within a column of each crossing, and one exact test decides it.
        ivec4 at = s.at[i] + s.dy[i] * ROWS, x = ivec4(vec4(at) * s.inverse[i] + 0.5), outside = s.dx[i] * x + at >> 31;
        spans.first = s.dx[i] > 0 ? max(spans.first, x - outside) : spans.first;
        spans.last = s.dx[i] < 0 ? min(spans.last, x + outside) : spans.last;
        s.at[i] += 4 * s.dy[i];
    }
}

// The covered pixels of a strip, numbered row by row. Those of row r are numbered below ends[r], and pixel n is in
// column n + shifts[r].
struct Strip {
    ivec4 ends, shifts;
    int top;
};

// Numbers the pixels of a scan's top strip, and moves the scan on.
Strip takeStrip(inout Scan scan, Spans spans) {
    ivec4 ends = max(spans.last - spans.first + 1, 0);
    ends.yw += ends.xz;
    ends.zw += ends.y;
    scan.box.y += 4;
    return Strip(ends, scan.box.x + spans.last + 1 - ends, scan.box.y - 4);
}

ivec2 pixelOf(Scan scan, Strip strip, int n) {
    bvec3 past = greaterThanEqual(ivec3(n), strip.ends.xyz);
    int shift = past.y ? (past.z ? strip.shifts.w : strip.shifts.z) : past.x ? strip.shifts.y : strip.shifts.x;
    ivec2 pixel = ivec2(n + shift, strip.top + int(past.x) + int(past.y) + int(past.z));
    return scan.turned ? pixel.yx : pixel;
}
