// A table that says something of each primitive. Its rows are sorted by the number of the first
// primitive that they speak of, which is a place in an object and then that object's ordinal. The
// first row has number 0, and the last only ends the one before it. Push constants must have `table`.

layout(set = 0, binding = 2, std430) readonly buffer Rows { uvec4 rows[]; };

// The number of the primitive that has an ID.
uvec2 numberOf(uvec2 id) {
    uint borrow, by = push.table.primitiveBits, low = usubBorrow(push.table.top.x, id.x, borrow), high = push.table.top.y - id.y - borrow;
    return uvec2(by >= 32u ? low : low & (1u << by) - 1u, shifted(uvec2(low, high), by).x);
}

bool isBefore(uvec2 a, uvec2 b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }

// The last row that was found, and where the next starts. Neighbours tend to share one.
uvec4 row = uvec4(0);
uvec2 rowEnd = uvec2(0);

uvec4 rowOf(uvec2 number) {
    if (isBefore(number, row.xy) || !isBefore(number, rowEnd)) {
        uint first = 0u, count = hidden(push.table.rows) - 1u;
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

// In a table of highlights, a row has a style above a bit that shows what is hidden, and a mask that
// repeats every 32 primitives. This returns the first, or 0 for a primitive that is not in the mask.
uint styleOf(uvec2 id) {
    uvec2 number = numberOf(id);
    uvec4 found = rowOf(number);
    return (found.w >> (number.x - found.x & 31u) & 1u) * found.z;
}
