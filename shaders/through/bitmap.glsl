// Where the outline on screen lies relative to a bitmap. It is given by pointCount and point(). A dispatch looks at
// some of the rows of one table: see appendBitmap in internal/pipeline/through.
//
// Iterations: at most two strips for each of those rows, and 22 for each strip.

struct BitmapTable {
    int firstRow;
    uint stride;  // in BitmapWords
};

// 32 pixels of a row, with an entry of a summed-area table over such words.
struct BitmapWord {
    uint setBefore; // how many pixels of the table are set both above and to the left of these
    uint bits;
};

BitmapWord bitmapWordAt(BitmapTable table, int row, uint word) {
    const uint HEADER_PAIRS = 2u;
    uvec2 pair = givenAt2(HEADER_PAIRS + uint(row - table.firstRow) * table.stride + word);
    return BitmapWord(pair.x, pair.y);
}

// The first and last of some rows or columns that a range reaches by more than the grace. It reaches one at least.
ivec2 reachedBy(vec2 range, float start, float end) {
    float grace = view.disc.w;
    vec2 reached = floor(range + vec2(grace, -grace));
    return ivec2(clamp(vec2(reached.x, max(reached.x, reached.y)), start, end - 1.0) - start);
}

// The least and greatest x of the outline between two heights.
vec2 extentBetween(float top, float bottom) {
    vec2 range = vec2(1e30, -1e30);
    vec2 a = point(pointCount - 1u).xy;
    for (uint i = 0u; i < pointCount;) {
        vec2 b = point(i).xy;
        vec2 shares = a.y == b.y ? vec2(0, 1) : clamp((vec2(top, bottom) - a.y) / (b.y - a.y), 0.0, 1.0);
        vec2 ends = a.x + shares * (b.x - a.x);
        bool between = max(a.y, b.y) >= top && min(a.y, b.y) <= bottom;
        range = between ? vec2(min(range.x, min(ends.x, ends.y)), max(range.y, max(ends.x, ends.y))) : range;
        a = b;
        i++;
        AGAIN_IF(i < pointCount);
    }
    return range;
}

// Says whether some pixels include set ones (TOUCHES) and clear ones (LEAVES). If they span several rows, it also
// counts the pixels beside them, out to whole words.
uint judgeStrip(BitmapTable table, int firstRow, int endRow, uvec2 columns) {
    uvec2 words = columns / 32u;
    BitmapWord left = bitmapWordAt(table, firstRow, words.x);
    uint above = bitmapWordAt(table, firstRow, words.y + 1u).setBefore - left.setBefore;
    uint upToEnd = bitmapWordAt(table, endRow, words.y + 1u).setBefore - bitmapWordAt(table, endRow, words.x).setBefore;
    uint set = upToEnd - above;
    uint pixels = 32u * (words.y + 1u - words.x) * uint(endRow - firstRow);
    if (endRow == firstRow + 1) {
        uint before = left.bits & ~(~0u << (columns.x % 32u));
        uint after = bitmapWordAt(table, firstRow, words.y).bits & (~1u << (columns.y % 32u));
        set -= uint(bitCount(before) + bitCount(after));
        pixels = columns.y + 1u - columns.x;
    }
    return verdictOf(set > 0u, set < pixels);
}

// Goes down the outline, whose box is given, in strips of rows. A strip is twice as high after one whose pixels are all
// alike, and half as high after one that is mixed.
uint locateInBitmap(vec4 box) {
    uvec4 header = givenAt4(0u);
    BitmapTable table = BitmapTable(int(header.x), header.y);
    ivec2 rows = reachedBy(box.yw, view.bounds.y, view.bounds.w);
    int row = max(rows.x, push.firstRow);
    int end = min(rows.y + 1, push.endRow);
    int height = end - row > 8 ? end - row : 1;
    uint verdict = 0u;
    while (row < end) {
        int next = min(row + height, end);
        float top = row == rows.x ? box.y : view.bounds.y + float(row);
        float bottom = next > rows.y ? box.w : view.bounds.y + float(next);
        ivec2 columns = reachedBy(extentBetween(top, bottom), view.bounds.x, view.bounds.z);
        uint found = judgeStrip(table, row, next, uvec2(columns));
        bool exact = next == row + 1 || found != (TOUCHES | LEAVES);
        verdict |= exact ? found : 0u;
        height = exact ? 2 * (next - row) : (next - row) / 2;
        row = exact ? next : row;
        AGAIN_IF(row < end && (verdict & push.decisive) == 0u);
    }
    return verdict;
}
