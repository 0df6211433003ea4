#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Answers each point with the best owner within a radius, one workgroup to a point.
//
// An answer is five words, and the greatest wins: two for the rank, two for the ID, and the
// complement of the pixel. No order of work can change that.
//
// Iterations: a tile's pixels over GROUP, and GROUP more, which is under 33,000.

#include "common/layout.glsl"
#include "common/view.glsl"

const uint BY_DEPTH = 1u, BY_SNAP = 2u;
const uint FARTHEST = (1u << 30) - 1u;

layout(constant_id = 1) const bool LAYERED = false; // the query has a wireframe, so keys hold a layer

const uint GROUP = 128u;

layout(local_size_x = GROUP) in;

layout(set = 0, binding = 2, std430) readonly buffer Points { uint points[]; };
layout(set = 0, binding = 4, std430) writeonly buffer Answer { uint answer[]; };

struct Push {
    Canvas canvas;
    uint rank;
    uint squaredRadius;
};
PUSH_CONSTANTS

#include "reduce/reduce.glsl"

// An answer, with its words from the most significant down.
struct Candidate {
    uvec2 rank;
    uvec2 id;
    uint pixel;
};

const Candidate NOTHING = Candidate(uvec2(0), uvec2(0), 0u);

shared Candidate bests[GROUP];

bool isGreater(uvec2 a, uvec2 b) { return a.x != b.x ? a.x > b.x : a.y > b.y; }

Candidate better(Candidate a, Candidate b) {
    bool first = a.rank != b.rank ? isGreater(a.rank, b.rank)
               : a.id != b.id ? isGreater(a.id, b.id)
               : a.pixel > b.pixel;
    return first ? a : b;
}

// Converts a key whose top three bits are its layer to the form that a query without a wireframe uses.
uint unlayered(uint key) {
    const uint OVERLAY_LAYERS = 0x32u; // a bit for each
    uint layer = key >> 29;
    uint overlay = (OVERLAY_LAYERS >> layer) & 1u;
    uint kind = layer < 2u ? 0u : 1u + (layer & 1u); // a face, a line or a point
    return (overlay << 31) | ((key & DEPTH_MASK) << 2) | kind;
}

// The order of renderer.Rank. A key's two low bits are the kind of its primitive.
uvec2 rankOf(uint key, uint squaredGap) {
    uint closeness = FARTHEST - squaredGap;
    uint kind = key & 3u;
    uvec2 byDepth = uvec2(key & ~3u, (closeness << 2) | kind);
    uvec2 bySnap = uvec2((kind << 30) | closeness, key);
    uvec2 byCursor = uvec2(closeness, key);
    return push.rank == BY_DEPTH ? byDepth : push.rank == BY_SNAP ? bySnap : byCursor;
}

Candidate candidateAt(ivec2 pixel, uint squaredGap) {
    uvec3 owner = ownerOf(pixel);
    uint key = LAYERED ? unlayered(owner.z) : owner.z;
    uint place = uint((pixel.y << 16) | pixel.x);
    return owner.xy == uvec2(0) ? NOTHING : Candidate(rankOf(key, squaredGap), owner.yx, ~place);
}

// Returns the best in a thread's share of the disc. Neighbouring threads read neighbouring pixels.
Candidate bestOfShare(ivec2 centre, uint thread) {
    int reach = int(sqrt(float(push.squaredRadius))) + 1;
    ivec2 low = max(centre - reach, push.canvas.tile.xy);
    ivec2 end = min(centre + reach + 1, push.canvas.tile.zw);
    uvec2 size = uvec2(max(end - low, 0));
    Candidate best = NOTHING;
    for (uint i = thread; i < size.x * size.y; i += GROUP) {
        ivec2 pixel = low + ivec2(i % size.x, i / size.x);
        ivec2 gap = pixel - centre;
        uint squaredGap = uint(gap.x * gap.x) + uint(gap.y * gap.y);
        if (squaredGap <= push.squaredRadius) {
            best = better(best, candidateAt(pixel, squaredGap));
        }
    }
    return best;
}

void setAnswer(uint point, Candidate best) {
    uint at = 5u * point;
    answer[at] = best.rank.x;
    answer[at + 1u] = best.rank.y;
    answer[at + 2u] = best.id.x;
    answer[at + 3u] = best.id.y;
    answer[at + 4u] = best.pixel;
}

void main() {
    uint point = gl_WorkGroupID.x;
    uint thread = gl_LocalInvocationID.x;
    Candidate best = bestOfShare(unpackPixel(points[point]), thread);
    bests[thread] = best;
    barrier();
    if (thread == 0u) {
        for (uint i = 1u; i < GROUP; i++) {
            best = better(best, bests[i]);
        }
        setAnswer(point, best);
    }
}
