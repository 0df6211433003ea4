// The record that a draw list has for each slice: see internal/pipeline/cull/list.go.

// Its texels. The first three are the rows of the transform to eye space.
const uint RECORD_ORIGIN = 3u, RECORD_ID = 4u, RECORD_OUTCOME = 5u, RECORD_TEXELS = 6u;

// What culling has made of a slice, for the through pass. Each mask has a bit for each cluster.
struct Outcome {
    uint clusters; // the address of the first in the page
    uint entry;    // the address of the first listed one in the list
    uint listed;
    uint inside;   // the clusters that are wholly inside the region,
    uint outside;  // and wholly outside it
};

uvec4 packOutcome(Outcome o) { return uvec4(o.clusters, o.entry, o.listed, o.inside | (o.outside << 16)); }

Outcome unpackOutcome(uvec4 texel) { return Outcome(texel.x, texel.y, texel.z, texel.w & 0xffffu, texel.w >> 16); }

// IDs count down, so this is the ID that comes n primitives later. An ID has its low word first.
uvec2 idAfter(uvec2 id, uint n) { return uvec2(id.x - n, id.y - uint(id.x < n)); }
