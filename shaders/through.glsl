// The through pass: tests each lane's primitive against the region, with no depth test. A verdict
// is four bits of the answer. Define SUBPIXEL to judge what is too small to own a pixel instead.

#extension GL_EXT_control_flow_attributes : require

#include "view.glsl"
#include "push.glsl"
#include "list.glsl"

// Hides that a value is uniform, as a dispatch has one row of workgroups. Lavapipe may compile a
// shader that branches on a uniform again for every dispatch.
uint hidden(uint value) { return value | gl_WorkGroupID.y; }

#include "polygon.glsl"
#include "region.glsl"

layout(constant_id = 0) const uint OUTLINE = RECTANGLE;

layout(local_size_x = THREADS) in;

layout(set = 0, binding = 4, std430) buffer Answer { uint answer[]; };

#ifdef SUBPIXEL
#include "subpixel.glsl"
#endif

// Whether a triangle has area and, if it is one-sided, faces the eye.
bool shows(Lane lane, out bool degenerate) {
    vec3 a = position(lane, 0u);
    vec3 u = position(lane, 1u) - a, v = position(lane, 2u) - a;
    precise vec3 normal = u.yzx * v.zxy - u.zxy * v.yzx;
    degenerate = (hidden(push.flags) & FETCH) != 0u && normal == vec3(0); // the host has dropped its own
    normal = cross(normalize(vec4(u, 0) * lane.toEye), normalize(vec4(v, 0) * lane.toEye));
    float facing = -dot(normal, hidden(view.ortho) != 0u ? vec3(0, 0, 1) : point(0u));
    return (lane.flags & ONE_SIDED) == 0u || ((lane.flags & MIRRORED) != 0u ? -facing : facing) > 0.0;
}

uint judge(Lane lane) {
    [[dont_unroll]] for (uint corner = 0u; corner < 3u; corner++) {
        setPoint(corner, eyePosition(lane, corner));
    }
    pointCount = hidden(push.arity);
    bool face = pointCount == 3u, degenerate = false, shown = !face || shows(lane, degenerate);
    for (uint i = 0u; hasPlane(i); i++) {
        cut(view.planes[i]);
    }
    if (pointCount == 0u || degenerate) {
        return 0u;
    }
    // Cutting near the region first keeps the numbers on screen small.
    float reach = uintBitsToFloat(hidden(floatBitsToUint(push.halfWidth)));
    [[dont_unroll]] for (uint side = 0u; side < 4u; side++) {
        cut(sidePlane(view.bounds + vec4(-1, -1, 1, 1) * (2.0 * reach + 2.0), side));
    }
    if (pointCount == 0u) {
        return LEAVES;
    }
    for (uint i = 0u; i < pointCount; i++) {
        setPoint(i, onScreen(point(i)));
    }
#ifdef SUBPIXEL
    return shown && !(face && coversCentre()) && unhidden((hidden(push.flags) & ON_TOP) != 0u) ? UNHIDDEN : 0u;
#else
    if (reach > 0.5) {
        widen(reach);
    }
    return locate(OUTLINE, view.entry[face ? 0 : 1]) & (shown ? ~0u : LEAVES);
#endif
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    Lane lane = laneAt(min(index, push.count - 1u));
    if (index >= push.count || !lane.live) {
        return;
    }
    uint verdict = judge(lane);
    if (verdict != 0u) {
        atomicOr(answer[push.at + index / 8u], verdict << 4u * (index % 8u));
    }
    if ((hidden(push.flags) & FETCH) != 0u) {
        uint corners = push.at + (push.count + 7u) / 8u + 9u * index;
        [[dont_unroll]] for (uint word = 0u; word < 9u; word++) {
            answer[corners + word] = floatBitsToUint(position(lane, word / 3u)[word % 3u]);
        }
    }
}
