// A table of values for ranges of primitives: cull.Table. Rows are sorted by the number of their first
// primitive: its index in its object (x), and the object's ordinal (y). The first row has number 0, and the
// last only ends the row before it. An index comes before the rows: see cull.Table.Append. Push constants must
// have `table`.

layout(set = 0, binding = 2, std430) readonly buffer Rows { uvec4 rows[]; };

// The number of the primitive that has an ID.
uvec2 numberOf(uvec2 id) {
    uint borrow;
    uint low = usubBorrow(push.table.top.x, id.x, borrow);
    uint high = push.table.top.y - id.y - borrow;
    uint by = push.table.primitiveBits;
    uint index = by >= 32u ? low : low & ((1u << by) - 1u);
    uint ordinal = shifted(uvec2(low, high), by).x;
    return uvec2(index, ordinal);
}

bool isBefore(uvec2 a, uvec2 b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }

// The index puts ordinals in buckets, and holds the first row of each.
struct RowIndex {
    uint shift; // from an ordinal to its bucket
    uint lastBucket;
};

RowIndex rowIndex = RowIndex(pageAt4(0u).x, pageAt4(0u).y);

// A binary search, within a number's bucket, for the last row that starts at or before it.
uint findRow(uvec2 number) {
    const uint HEADER_WORDS = 4u;
    uint bucket = HEADER_WORDS + min(number.y >> rowIndex.shift, rowIndex.lastBucket);
    uint first = pageAt(bucket);
    uint count = pageAt(bucket + 1u) - first + 1u;
    while (count > 1u) {
        uint lower = count / 2u;
        first += isBefore(number, rows[first + lower].xy) ? 0u : lower;
        count -= lower;
        AGAIN_IF(count > 1u);
    }
    return first;
}

// The last row that was found, and where the next starts. Neighbours tend to share one.
uvec4 lastRow = uvec4(0);
uvec2 lastRowEnd = uvec2(0);

bool inRow(uvec2 number) { return !isBefore(number, lastRow.xy) && isBefore(number, lastRowEnd); }

// Returns a number's row: its first number, and then two words that each kind of table uses in its own way.
uvec4 rowOf(uvec2 number) {
    if (!inRow(number)) {
        uint found = findRow(number);
        lastRow = rows[found];
        lastRowEnd = rows[found + 1u].xy;
    }
    return lastRow;
}

// A row of a table of highlights.
struct StyleRow {
    uvec2 first;
    uint style; // (style << 1) | shows when hidden
    uint mask;  // of the primitives that have it, which repeats every 32
};

// The style of a primitive in a table of highlights, or 0.
uint styleOf(uvec2 id) {
    uvec2 number = numberOf(id);
    uvec4 words = rowOf(number);
    StyleRow row = StyleRow(words.xy, words.z, words.w);
    uint place = (number.x - row.first.x) % 32u;
    return ((row.mask >> place) & 1u) * row.style;
}
