// A table of values for ranges of primitives: cull.Table. Rows are sorted by the number of their first
// primitive: its index in its object (x), and the object's ordinal (y). The first row has number 0, and the
// last only ends the row before it. An index comes before the rows: see cull.Table.Append. Push constants must
// have `table`.

layout(set = 0, binding = 2, std430) readonly buffer Rows { uvec4 rows[]; };

// The number of the primitive that has an ID.
uvec2 numberOf(uvec2 id) {
    uint borrow, by = push.table.primitiveBits, low = usubBorrow(push.table.top.x, id.x, borrow), high = push.table.top.y - id.y - borrow;
    return uvec2(by >= 32u ? low : low & (1u << by) - 1u, shifted(uvec2(low, high), by).x);
}

bool isBefore(uvec2 a, uvec2 b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }

uvec2 buckets = pageAt4(0u).xy; // the shift from an ordinal to its bucket, and the last bucket

// The last row that was found, and where the next starts. Neighbours tend to share one.
uvec4 row = uvec4(0);
uvec2 rowEnd = uvec2(0);

bool inRow(uvec2 number) { return !isBefore(number, row.xy) && isBefore(number, rowEnd); }

uvec4 rowOf(uvec2 number) {
    if (!inRow(number)) {
        uint bucket = 4u + min(number.y >> buckets.x, buckets.y), first = pageAt(bucket), count = pageAt(bucket + 1u) - first + 1u;
        while (count > 1u) {
            uint lower = count / 2u;
            first += isBefore(number, rows[first + lower].xy) ? 0u : lower;
            count -= lower;
            AGAIN_IF(count > 1u);
        }
        row = rows[first];
        rowEnd = rows[first + 1u].xy;
    }
    return row;
}

// The style of a primitive in a table of highlights, or 0. A row's z is style << 1 | shows when hidden, and
// its w is a mask that repeats every 32 primitives.
uint styleOf(uvec2 id) {
    uvec2 number = numberOf(id);
    uvec4 found = rowOf(number);
    return (found.w >> (number.x - found.x & 31u) & 1u) * found.z;
}
