#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Packs the through pass's verdicts into the answer, a thread to a slice. Each is the ID of a cluster's first
// primitive, with masks of the primitives that touch the region and that leave it.
//
// Iterations: two for each of 16 clusters.

#include "common/layout.glsl"
#include "common/opaque.glsl"
#include "common/work.glsl"
#include "common/record.glsl"
#include "common/slice.glsl"

layout(local_size_x = THREADS) in;

layout(set = 0, binding = 4, std430) writeonly buffer Answer { uvec4 answer[]; };

struct Push {
    List list;
    uvec2 wanted; // for each of the two masks, all ones if it is wanted
    uint threads;
    uint byObject; // report only one primitive of each slice for each mask
};
PUSH_CONSTANTS

// through.Verdict
struct Verdict {
    uvec2 id;
    uvec2 masks;
};

// Returns the verdict on one of a slice's clusters. Either its box has decided it, or the tests of its entry have.
Verdict verdictOf(Outcome outcome, uvec2 firstID, uint index) {
    Cluster cluster = clusterAt(outcome.clusters, index);
    uint bit = 1u << index;
    uint primitives = ~0u >> (32u - cluster.count);
    uvec2 masks = uvec2((outcome.inside & bit) != 0u, (outcome.outside & bit) != 0u) * primitives;
    if ((outcome.listed & bit) != 0u) {
        uint listedBefore = uint(bitCount(outcome.listed & (bit - 1u)));
        uint entry = outcome.entry - push.list.entries + listedBefore;
        masks = workAt2(2u * push.list.large + entry);
    }
    return Verdict(idAfter(firstID, cluster.first), masks & push.wanted);
}

// Returns a bit for each cluster whose verdict adds to the answer.
uint clustersToReport(Outcome outcome, uvec2 firstID) {
    uint kept = 0u;
    uvec2 open = uvec2(~0u); // for each mask, all ones while the slice has more to add to it
    for (uint left = outcome.listed | outcome.inside | outcome.outside; left != 0u; left &= left - 1u) {
        uint index = uint(findLSB(left));
        uvec2 news = verdictOf(outcome, firstID, index).masks & open;
        kept |= uint(news != uvec2(0)) << index;
        open &= mix(uvec2(~0u), uvec2(0), notEqual(news * push.byObject, uvec2(0)));
    }
    return kept;
}

void main() {
    if (gl_GlobalInvocationID.x >= nonUniform(push.threads)) {
        return;
    }
    uint record = push.list.records + RECORD_TEXELS * gl_GlobalInvocationID.x;
    Outcome outcome = unpackOutcome(workAt4(record + RECORD_OUTCOME));
    uvec2 firstID = workAt4(record + RECORD_ID).xy;
    uint kept = clustersToReport(outcome, firstID);
    if (kept == 0u) {
        return;
    }
    uint to = atomicAdd(work[push.list.counters + FOUND], uint(bitCount(kept)));
    for (; kept != 0u; kept &= kept - 1u) {
        Verdict verdict = verdictOf(outcome, firstID, uint(findLSB(kept)));
        answer[to] = uvec4(verdict.id, verdict.masks);
        to++;
    }
}
