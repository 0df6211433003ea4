#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Spreads outlines from the rims of the tagged pixels, by true distance. A thread takes one row of a
// cell. A pixel spreads only over the rectangle in which no other of its tag along its row or column
// is nearer, so the work follows the outlines' area.
//
// Iterations: up to 17,000 for each pixel that spreads, so wide outlines take several dispatches, each for some
// columns of the cells. See Stencil.Spread.

#include "common/layout.glsl"

layout(local_size_x = 4, local_size_y = 16) in;

layout(set = 0, binding = 3, std430) buffer Stencil { uint stencil[]; };

struct Push {
    ivec4 stencil;
    ivec2 corner; // the first pixel of this dispatch, from the stencil's corner
    uint painted; // all ones if a tagged pixel may have a colour of its own, and not only that of an outline
    uint columns; // a bit for each column of a cell that spreads in this dispatch
};
PUSH_CONSTANTS

#include "outline/stencil.glsl"

// Whether a pixel is in the same shape as a tag. The hidden shape includes the visible one, and what
// is beyond the stencil is no reason for an outline.
bool joins(ivec2 pixel, uint tag) {
    return !inStencil(pixel) || (stencilAt(wordAt(pixel)) & TAG_MASK & (tag | ~1u)) == tag;
}

// How far a pixel spreads in a direction.
int reachOf(ivec2 pixel, ivec2 direction, uint tag, int most) {
    int steps = 1;
    while (steps <= most && !joins(pixel + steps * direction, tag)) {
        steps++;
    }
    return steps > most ? most : inStencil(pixel + steps * direction) ? steps / 2 : steps - 1;
}

// Spreads an outline from a rim pixel, and returns the first and last pixel that it reached.
ivec4 spreadFrom(ivec2 pixel, uint tag) {
    float width = uintBitsToFloat(styleAt(tag).z);
    int most = int(ceil(width));
    ivec4 box = ivec4(-reachOf(pixel, ivec2(-1, 0), tag, most), -reachOf(pixel, ivec2(0, -1), tag, most),
                      reachOf(pixel, ivec2(1, 0), tag, most), reachOf(pixel, ivec2(0, 1), tag, most));
    for (ivec2 offset = box.xy; offset.y <= box.w;) {
        uint cover = uint(clamp(width + 1.0 - length(vec2(offset)), 0.0, 1.0) * float(FULL_COVER) + 0.5);
        uint at = wordAt(pixel + offset);
        uint under = stencilAt(at) & TAG_MASK;
        if (cover > 0u && under < tag) {
            atomicMax(stencil[at], outlineOf(cover, tag) | under);
        }
        offset = offset.x < box.z ? ivec2(offset.x + 1, offset.y) : ivec2(box.x, offset.y + 1);
        AGAIN_IF(offset.y <= box.w);
    }
    return pixel.xyxy + box;
}

// The tags of the four pixels from one whose column is a multiple of 4. Beyond the stencil they are those at its edge.
uvec4 tagsAt(ivec2 pixel) { return objectAt4(wordAt(clamp(pixel, ivec2(0), stencilSize() - 1)) / 4u) & TAG_MASK; }

uint bitsOf(bvec4 b) { return uint(b.x) | uint(b.y) << 1 | uint(b.z) << 2 | uint(b.w) << 3; }

// A bit for each of four tags whose neighbour does not join it.
uint parted(uvec4 tags, uvec4 neighbours) { return bitsOf(notEqual(neighbours & (tags | ~1u), tags)); }

// Returns a bit for each pixel of a cell's row that has a tag, and for each of those that is on a rim.
uvec2 taggedAndRim(ivec2 first) {
    uvec4 tags = tagsAt(first);
    uint before = first.x > 0 ? tagsAt(first - ivec2(4, 0)).w : tags.x;
    uint tagged = 0u;
    uint rim = 0u;
    for (ivec2 at = first; at.x < min(first.x + CELL, stencilSize().x);) {
        uvec4 next = tagsAt(at + ivec2(4, 0));
        uvec4 after = mix(tags, uvec4(tags.yzw, next.x), lessThan(at.x + ivec4(1, 2, 3, 4), stencilSize().xxxx));
        uint across = parted(tags, uvec4(before, tags.xyz)) | parted(tags, after);
        uint upOrDown = parted(tags, tagsAt(at - ivec2(0, 1))) | parted(tags, tagsAt(at + ivec2(0, 1)));
        rim |= (across | upOrDown) << (at.x - first.x);
        tagged |= bitsOf(notEqual(tags, uvec4(0))) << at.x - first.x;
        before = tags.w;
        tags = next;
        at.x += 4;
        AGAIN_IF(at.x < min(first.x + CELL, stencilSize().x));
    }
    return uvec2(tagged, tagged & rim);
}

void main() {
    ivec2 first = push.corner + ivec2(gl_GlobalInvocationID.xy) * ivec2(CELL, 1);
    if (!inStencil(first) || stencilAt(taggedAt(first / CELL)) == 0u) {
        return;
    }
    uvec2 found = taggedAndRim(first);
    uint painted = found.x & push.painted;
    uint rim = found.y & push.columns;
    ivec4 reached = painted != 0u ? first.xyxy + ivec4(findLSB(painted), 0, findMSB(painted), 0)
                                  : ivec4(stencilSize(), -2, -2);
    while (rim != 0u) {
        ivec2 pixel = first + ivec2(findLSB(rim), 0);
        ivec4 box = spreadFrom(pixel, stencilAt(wordAt(pixel)) & TAG_MASK);
        reached = ivec4(min(reached.xy, box.xy), max(reached.zw, box.zw));
        rim &= rim - 1u;
        AGAIN_IF(rim != 0u);
    }
    // Smoothing reaches a pixel farther.
    ivec4 cells = ivec4(max(reached.xy - 1, 0), min(reached.zw + 1, stencilSize() - 1)) / CELL;
    for (ivec2 cell = ivec2(cells.x, reached.z >= 0 ? cells.y : cells.w + 1); cell.y <= cells.w;) {
        stencil[paintedAt(cell)] = 1u;
        cell = cell.x < cells.z ? ivec2(cell.x + 1, cell.y) : ivec2(cells.x, cell.y + 1);
        AGAIN_IF(cell.y <= cells.w);
    }
}
