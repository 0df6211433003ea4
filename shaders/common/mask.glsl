// Where a pixel's bit is in a mask of the region: its word, and the bit within it.
uvec2 maskBit(ivec2 pixel) {
    uvec2 p = uvec2(pixel - view.pixels.xy);
    uint wordsInRow = uint(view.pixels.z - view.pixels.x + 31) / 32u;
    return uvec2(p.y * wordsInRow + p.x / 32u, 1u << (p.x % 32u));
}
