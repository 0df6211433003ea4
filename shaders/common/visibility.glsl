// The visibility buffer of a tile, at the start of `work`. Push constants must begin with a Canvas.

#include "common/key.glsl"

bool inTile(ivec2 pixel) {
    return all(greaterThanEqual(pixel, push.canvas.tile.xy)) && all(lessThan(pixel, push.canvas.tile.zw));
}

ivec2 tileSize() { return push.canvas.tile.zw - push.canvas.tile.xy; }

// The rows of a plane are padded to whole cells of the pyramid.
int rowLength() { return (tileSize().x + 3) & ~3; }

uint indexOf(ivec2 pixel) { return uint((pixel.y - push.canvas.tile.y) * rowLength() + pixel.x - push.canvas.tile.x); }

// How far the tile's middle is to one side of a line on screen, and how far its corners stray from that.
vec2 tileBeside(vec2 a, vec2 b) {
    vec2 along = heading(a, b);
    vec2 size = vec2(tileSize()) * 0.5;
    vec2 middle = vec2(push.canvas.tile.xy) + size - a;
    return vec2(along.x * middle.y - along.y * middle.x, dot(abs(along.yx), size));
}

// The ID in a value, whether or not it can be hit. Both have their low word first.
uvec2 idIn(uvec2 value) { return uvec2((value.x >> 1) | (value.y << 31), value.y >> 1); }

// Returns the greater of two pairs of a value and a key.
uvec2 greaterPair(uvec2 a, uvec2 b) { return mix(b, a, bvec2(mix(a.y > b.y, a.x > b.x, a.y == b.y))); }

// The value and key at a fragment's place in the attachment. A helper invocation may be outside the tile.
uvec2 ownerUnder(vec2 fragment) {
    ivec2 at = min(ivec2(fragment), tileSize() - 1);
    return workAt2(uint(at.y * rowLength() + at.x));
}

// The key of the biased depth at a pixel, or 0. The plane of surfaces holds its complement, and then the key
// of the nearest face.
uint biasedDepthAt(uint index) {
    uvec2 surface = workAt2(push.canvas.surfaces + index);
    return surface.y == 0u ? 0u : ~surface.x;
}

// The pyramid has three levels, whose cells are 4, 16 and 64 pixels wide.
ivec2 cellsAcross(uint level) { return ((tileSize() - 1) >> (2u + 2u * level)) + 1; }

int cellsInRow(uint level) { return (cellsAcross(level).x + 3) & ~3; }

int cellsIn(uint level) { return cellsInRow(level) * cellsAcross(level).y; }

uint levelAt(uint level) {
    return push.canvas.pyramid + uint((level > 0u ? cellsIn(0u) : 0) + (level > 1u ? cellsIn(1u) : 0));
}

// The address of a cell, in words.
uint cellAddress(uint level, ivec2 cell) { return levelAt(level) + uint(cell.y * cellsInRow(level) + cell.x); }

// The keys of four cells in a row, from one whose column is a multiple of 4.
uvec4 cellsAt(uint level, ivec2 first) { return workAt4(cellAddress(level, first) / 4u); }

// The finest level on which a box of pixels is at most SPAN cells long, or else the top one.
uint levelFor(ivec4 pixels) {
    const int SPAN = 12;
    int longest = max(pixels.z - pixels.x, pixels.w - pixels.y);
    return uint(longest > 4 * SPAN) + uint(longest > 16 * SPAN);
}

// Returns keys that nothing at these depths can exceed, however it is rounded.
uvec4 generousKeys(vec4 depths, bool overlay) {
    depths += 2.0 * (view.epsilon.x * depths + view.epsilon.y);
    return uvec4(depthKey(depths.x, overlay), depthKey(depths.y, overlay),
                 depthKey(depths.z, overlay), depthKey(depths.w, overlay)) | 3u;
}

// The pixels of the tile, first and last, whose centres are in a rectangle.
ivec4 centresIn(vec4 rect) {
    vec4 tile = vec4(push.canvas.tile);
    vec2 first = ceil(clamp(rect.xy - 0.5, tile.xy, tile.zw));
    vec2 last = floor(clamp(rect.zw - 0.5, tile.xy - 1.0, tile.zw - 1.0));
    return ivec4(first, last);
}

// The hierarchical Z test: whether something no nearer than a depth may show in a box of pixels, by the depth pyramid.
// It reads one level, four cells of a row at a time. The largest tile takes 256 iterations.
bool mayShow(ivec4 pixels, float nearest, bool overlay) {
    ivec2 size = pixels.zw - pixels.xy;
    uint key = generousKeys(vec4(nearest), overlay).x;
    uint level = levelFor(pixels);
    ivec4 cells = (pixels - push.canvas.tile.xyxy) >> (2u + 2u * level);
    uint start = levelAt(level);
    int stride = cellsInRow(level);
    int left = cells.x & ~3;
    bool shows = false;
    for (ivec2 cell = ivec2(left, min(size.x, size.y) >= 0 ? cells.y : cells.w + 1); cell.y <= cells.w;) {
        bvec4 inBox = lessThanEqual(uvec4(cell.x - cells.x + ivec4(0, 1, 2, 3)), uvec4(cells.z - cells.x));
        uvec4 keys = workAt4((start + uint(cell.y * stride + cell.x)) / 4u);
        shows = any(mix(bvec4(false), lessThanEqual(keys, uvec4(key)), inBox));
        cell = cell.x + 4 <= cells.z ? ivec2(cell.x + 4, cell.y) : ivec2(left, cell.y + 1);
        AGAIN_IF(!shows && cell.y <= cells.w);
    }
    return shows;
}

// Whether a wireframe primitive, no nearer than a depth, may take a pixel of a box from its owner. This culls
// dense wireframes on a few pixels, which the pyramid cannot, as it holds only biased depths.
bool mayTake(ivec4 pixels, float nearest, bool overlay, uint layer) {
    nearest += 2.0 * depthEpsilon(nearest);
    bool takes = max(pixels.z - pixels.x, pixels.w - pixels.y) > 3;
    for (ivec2 pixel = ivec2(pixels.x, takes || pixels.x > pixels.z ? pixels.w + 1 : pixels.y); pixel.y <= pixels.w;) {
        takes = workAt2(indexOf(pixel)).y <= keyOf(nearest, uvec2(0, layer))
             && biasedDepthAt(indexOf(pixel)) <= depthKey(nearest, overlay);
        pixel = pixel.x < pixels.z ? ivec2(pixel.x + 1, pixel.y) : ivec2(pixels.x, pixel.y + 1);
        AGAIN_IF(!takes && pixel.y <= pixels.w);
    }
    return takes;
}
