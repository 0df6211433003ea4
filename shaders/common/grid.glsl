// Says in constant time where a rectangle lies relative to the region. It reads a summed-area table (Crow, 1984) over
// the region's bounds, which counts the cells wholly inside (low 16 bits) and wholly outside (high 16 bits).

const uint ACROSS = 0u, INSIDE = 1u, OUTSIDE = 2u;

// The first cell that a rectangle reaches, and the one after the last.
ivec4 cellsUnder(vec4 rect, uint gridSide) {
    vec2 cellsPerPixel = float(gridSide) / max(view.bounds.zw - view.bounds.xy, 1e-9);
    vec4 cells = (rect - view.bounds.xyxy) * cellsPerPixel.xyxy;
    return ivec4(clamp(cells, 0.0, float(gridSide) - 0.5)) + ivec4(0, 0, 1, 1);
}

uint sumOver(ivec4 cells, uint gridSide) {
    uvec4 corners = uvec4(cells.yyww * int(gridSide + 1u) + cells.xzxz);
    return givenAt(corners.x) + givenAt(corners.w) - givenAt(corners.y) - givenAt(corners.z);
}

uint sideOf(vec4 rect, uint gridSide) {
    ivec4 cells = cellsUnder(rect, gridSide);
    uint count = uint((cells.z - cells.x) * (cells.w - cells.y));
    uint sum = sumOver(cells, gridSide);
    bool meets = rectsMeet(view.bounds, rect);
    bool held = rectHolds(view.bounds, rect);
    bool outside = !meets || (sum >> 16) == count;
    bool inside = held && sum == count;
    return outside ? OUTSIDE : inside ? INSIDE : ACROSS;
}
