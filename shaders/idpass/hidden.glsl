// The occlusion test of a large face: hierarchical Z, after Greene, Kass and Miller. It descends the depth pyramid
// through the cells that the face's sides reach and that its plane is not behind. A box and one depth, as mayShow
// takes, would keep nearly every floor and wall, since those slope away from the eye.

// Linear functions of a place (x, y, 1) on screen, with room for their rounding.
struct Face {
    mat3 sides;    // none is negative inside the face
    vec3 depth;    // at least the depth of its plane
    float nearest; // at least its greatest depth
    bool overlay;
};

// Returns a bound on the rounding of a cross product, given bounds on the sizes of its factors.
vec3 crossRounding(vec3 a, vec3 b) { return (a.yzx * b.zxy + a.zxy * b.yzx) / 262144.0; }

// Returns a bound on x, y and w of a corner that has been projected, and on each term that they are summed from.
vec3 sizeOfCorner(vec3 eye) {
    mat4 m = view.toPixels;
    return ((abs(m[0]) + abs(m[1]) + abs(m[2])) * length(eye) + abs(m[3])).xyw;
}

mat3 generousSides(Homogeneous face, mat3 eye) {
    mat3 sizes = mat3(sizeOfCorner(eye[0]), sizeOfCorner(eye[1]), sizeOfCorner(eye[2]));
    mat3 rounding = mat3(crossRounding(sizes[1], sizes[2]), crossRounding(sizes[2], sizes[0]),
                         crossRounding(sizes[0], sizes[1]));
    mat3 sides = face.sides;
    vec3 slack = vec3(view.size, 1) * rounding;
    sides[0].z += slack.x;
    sides[1].z += slack.y;
    sides[2].z += slack.z;
    // Where rounding may have turned the face over, its sides say nothing.
    bool sure = all(bvec2(abs(face.scale) > 2.0 * dot(rounding[0], sizes[0]), abs(face.scale) < 1e30));
    return sure ? sides : mat3(0);
}

mat4 fromPixels = inverse(view.toPixels);

// Returns the depth of a plane in eye space, as a function of the place on screen.
vec3 generousDepth(vec4 plane) {
    vec4 onScreen = plane * fromPixels;
    vec4 terms = abs(plane) * mat4(abs(fromPixels[0]), abs(fromPixels[1]), abs(fromPixels[2]), abs(fromPixels[3]));
    vec3 depth = -onScreen.xyw / onScreen.z;
    depth.z += dot(terms.xyw, vec3(view.size, 1)) / abs(onScreen.z) / 65536.0;
    return all(lessThan(abs(depth), vec3(1e30))) ? depth : vec3(0, 0, 1);
}

// Returns the greatest of a linear function over each of four cells in a row, which are grown by a pixel.
vec4 mostOver(vec3 f, vec4 middlesX, float middleY, float reach) {
    return f.x * middlesX + (f.y * middleY + f.z + (abs(f.x) + abs(f.y)) * reach);
}

// Returns a bit for each cell of a block of 4x4, row by row, in which the face may show. `pixels` bounds the face.
uint cellsShowing(Face face, ivec4 pixels, uint level, ivec2 block) {
    uint shift = 2u + 2u * level;
    ivec4 range = (pixels - push.canvas.tile.xyxy) >> shift;
    ivec4 columns = 4 * block.x + ivec4(0, 1, 2, 3);
    float side = float(1 << shift);
    float reach = 0.5 * side + 0.5;
    vec4 x = float(push.canvas.tile.x) + side * (vec4(columns) + 0.5);
    bvec4 inBox = lessThanEqual(uvec4(columns - range.x), uvec4(range.z - range.x));
    uvec4 columnBits = mix(uvec4(0), uvec4(1, 2, 4, 8), inBox);
    uvec4 bits = uvec4(0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        int row = clamp(4 * block.y + i, range.y, range.w);
        float y = float(push.canvas.tile.y) + side * (float(row) + 0.5);
        vec4 inset = min(mostOver(face.sides[0], x, y, reach), mostOver(face.sides[1], x, y, reach));
        inset = min(inset, mostOver(face.sides[2], x, y, reach));
        vec4 depths = min(mostOver(face.depth, x, y, reach), face.nearest);
        uvec4 rowBits = (columnBits * uint(row == 4 * block.y + i)) << (4 * i);
        rowBits = mix(rowBits, uvec4(0), lessThan(inset, vec4(0)));
        bvec4 hidden = greaterThan(cellsAt(level, ivec2(columns.x, row)), generousKeys(depths, face.overlay));
        bits |= mix(rowBits, uvec4(0), hidden);
    }
    return (bits.x | bits.y) | (bits.z | bits.w);
}

// Takes a cell from the bits of a block, and returns its place, which is also that of the block below it.
ivec2 takeCell(inout uint cells, ivec2 block) {
    int cell = max(findLSB(cells), 0);
    cells &= cells - 1u;
    return 4 * block + ivec2(cell & 3, cell >> 2);
}

// Whether a face may show in a box of pixels. It gives up, and says yes, after push.steps blocks.
bool mayShow(ivec4 pixels, Face face) {
    uint top = levelFor(pixels);
    ivec4 blocks = (pixels - push.canvas.tile.xyxy) >> (4u + 2u * top);
    ivec2 next = blocks.xy;                 // the next block of the top level
    uvec2 open = uvec2(0);                  // the cells of levels 1 and 2 that are still to be opened,
    ivec2 block1 = next, block2 = next;     // and their blocks
    uint steps = nonUniform(push.steps);
    bool shows = false;
    bool more = all(lessThanEqual(pixels.xy, pixels.zw));
    while (more) {
        uint level;
        ivec2 block;
        if (open.x != 0u) {
            level = 0u;
            block = takeCell(open.x, block1);
        } else if (open.y != 0u) {
            level = 1u;
            block = takeCell(open.y, block2);
        } else {
            level = top;
            block = next;
            next = mix(next + ivec2(1, 0), ivec2(blocks.x, next.y + 1), bvec2(next.x == blocks.z));
        }
        uint cells = cellsShowing(face, pixels, level, block);
        open = mix(open, uvec2(cells), equal(uvec2(level), uvec2(1, 2)));
        block1 = mix(block1, block, bvec2(level == 1u));
        block2 = mix(block2, block, bvec2(level == 2u));
        steps--;
        more = any(bvec2(open != uvec2(0), next.y <= blocks.w));
        shows = any(bvec2(all(bvec2(level == 0u, cells != 0u)), all(bvec2(more, steps == 0u))));
        AGAIN_IF(more && !shows);
    }
    return shows;
}
