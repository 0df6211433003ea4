#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Gives the pixels outside the region a key that nothing can beat, so that they have no owner and
// what reaches only them is culled.

#include "common/layout.glsl"
#include "common/view.glsl"
#include "common/work.glsl"
#include "common/mask.glsl"

layout(local_size_x = 32, local_size_y = 2) in;

layout(set = 0, binding = 2, std430) readonly buffer Mask { uint mask[]; };

struct Push { Canvas canvas; };
PUSH_CONSTANTS

#include "common/visibility.glsl"

void main() {
    ivec2 pixel = push.canvas.tile.xy + ivec2(gl_GlobalInvocationID.xy);
    uvec2 bit = maskBit(pixel);
    if (inTile(pixel) && (mask[bit.x] & bit.y) == 0u) {
        // Where there is no plane of surfaces, both are the same word.
        work[2u * indexOf(pixel) + 1u] = work[2u * (push.canvas.surfaces + indexOf(pixel)) + 1u] = ~0u;
    }
}
