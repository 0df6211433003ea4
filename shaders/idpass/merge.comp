#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Merges what the render pass drew into a visibility buffer of several planes.
// A workgroup takes 512 by 8 pixels, in steps of 16 by 8.
//
// Iterations: 32.

#include "idpass/draw.glsl"
#include "common/work.glsl"
#include "common/visibility.glsl"

layout(constant_id = 2) const bool BOUNDED = false; // by the counters, and not only by the tile

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 1, binding = 0) uniform utexture2D attachment;

bool beats(uvec3 a, uvec3 b) { return a.x != b.x ? a.x > b.x : a.y != b.y ? a.y > b.y : a.z > b.z; }

// Merges the (value, key) pairs of two adjacent pixels into a plane, with one write.
void offer(uint texel, uvec2 left, uvec2 right) {
    uvec4 held = workAt4(texel);
    uvec4 best = uvec4(greaterPair(left, held.xy), greaterPair(right, held.zw));
    if (best != held) {
        work4[texel] = best;
    }
}

uvec4 drawnAt(ivec2 at) { return at.x < tileSize().x ? texelFetch(attachment, at, 0) : uvec4(0); }

uvec2 surfaceOf(uvec4 drawn) {
    uint key = (((drawn.y >> push.key.x) & DEPTH_MASK) << 2) | (drawn.w & OVERLAY_KEY);
    return (drawn.x | drawn.z) == 0u ? uvec2(0) : uvec2(~drawn.w, key);
}

void offerLow(uint index, uvec4 drawn) {
    if (beats(drawn.yxz, uvec3(workAt2(index).yx, workAt(push.canvas.lows + index)))) {
        work[push.canvas.lows + index] = drawn.z;
    }
}

void main() {
    uvec4 bounds = BOUNDED ? workAt4((push.list.counters + LARGE_BOUNDS) / 4u)
                           : uvec4(~push.canvas.tile.xy, push.canvas.tile.zw);
    ivec2 first = (ivec2(~bounds.xy) - push.canvas.tile.xy) & ivec2(~1, ~0); // at the start of a texel
    ivec2 at = first + ivec2(gl_WorkGroupID.xy * uvec2(512, 8) + gl_LocalInvocationID.xy * uvec2(2, 1));
    ivec2 end = min(ivec2(bounds.zw) - push.canvas.tile.xy, at + 512);
    if (at.y >= end.y) {
        return;
    }
    while (at.x < end.x) {
        uvec4 left = drawnAt(at);
        uvec4 right = drawnAt(at + ivec2(1, 0));
        uint index = uint(at.y * rowLength() + at.x);
        if (WIDE) {
            offerLow(index, left);
            offerLow(index + 1u, right);
        }
        offer(index / 2u, left.xy, right.xy);
        if (BIASED) {
            offer((push.canvas.surfaces + index) / 2u, surfaceOf(left), surfaceOf(right));
        }
        at.x += 16;
        AGAIN_IF(at.x < end.x);
    }
}
