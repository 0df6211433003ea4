// Says in constant time where a rectangle lies relative to the region. It reads a summed-area table over the
// region's bounds, which counts the cells wholly inside (low 16 bits) and wholly outside (high 16 bits).

const uint ACROSS = 0u, INSIDE = 1u, OUTSIDE = 2u;

uint sideOf(vec4 rect, uint gridSide) {
    vec4 b = view.bounds;
    ivec4 cells = ivec4(clamp((rect - b.xyxy) * (float(gridSide) / max(b.zw - b.xy, 1e-9)).xyxy, 0.0, float(gridSide) - 0.5)) + ivec4(0, 0, 1, 1);
    uvec4 at = uvec4(cells.yyww * int(gridSide + 1u) + cells.xzxz);
    uint total = givenAt(at.x) + givenAt(at.w) - givenAt(at.y) - givenAt(at.z), count = uint((cells.z - cells.x) * (cells.w - cells.y));
    bool meets = all(lessThanEqual(vec4(b.xy, rect.xy), vec4(rect.zw, b.zw))), held = all(lessThanEqual(vec4(b.xy, rect.zw), vec4(rect.xy, b.zw)));
    return !meets || total >> 16 == count ? OUTSIDE : held && total == count ? INSIDE : ACROSS;
}
