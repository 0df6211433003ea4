#version 450
#extension GL_GOOGLE_include_directive : require
// Bounds each leaf: a run of the order that sort.comp has made, or of the engine's own. A thread writes the box of one,
// and beside that the most that any of its instances stretches the mesh.
//
// Iterations: one for each item of a leaf.

struct Step {
    uint order; // where it starts in its binding
    uint items;
    uint leafSize;
    uint sorted; // 0 for the engine's order
};

#include "lent/source.glsl"

layout(set = 0, binding = 4, std430) readonly buffer Kept { uint kept[]; };

// The Frobenius norm, which is at least the greatest scale factor.
float stretchOf(mat4x3 m) { return sqrt(dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2])); }

void main() {
    if (isIdle()) {
        return;
    }
    Box box = NO_BOX;
    float stretch = 0.0;
    uint position = thread * push.step.leafSize;
    uint end = min(position + push.step.leafSize, push.step.items);
    while (position < end) {
        uint item = mix(position, kept[push.step.order + position], push.step.sorted != 0u);
        if (INSTANCES) {
            mat4x3 m = matrixAt(item);
            box = joined(box, boxOf(m));
            stretch = max(stretch, stretchOf(m));
        } else {
            box = joined(box, boxOf(primitiveAt(item)));
        }
        position++;
        AGAIN_IF(position < end);
    }
    writeBox(2u * thread, box, uvec2(floatBitsToUint(stretch), 0));
}
