// A slice and its clusters in a page of geometry: see internal/device/residency/chunk.go. Addresses are in texels.

const uint SLICE_TEXELS = 4u, CLUSTER_TEXELS = 2u;

struct Box {
    vec3 low;
    vec3 high;
};

// A slice and a cluster both start with their box.
Box boxAt(uint at) { return Box(asFloats(pageAt4(at)).xyz, asFloats(pageAt4(at + 1u)).xyz); }

struct Slice {
    uint clusters; // the address of the first
    uint clusterCount;
    Box part;        // the box of the whole part
    float halfWidth; // of a line or point, in pixels
};

Slice sliceAt(uint at) {
    return Slice(at + pageAt4(at).w, pageAt4(at + 1u).w, boxAt(at + 2u), asFloats(pageAt4(at + 2u)).w);
}

struct Cluster {
    uint data;  // the address of its primitives
    uint count; // of primitives
    uint first; // the position of the first in its set
};

// Returns one of the clusters that start at an address.
Cluster clusterAt(uint clusters, uint index) {
    uint at = clusters + CLUSTER_TEXELS * index;
    uint place = pageAt4(at).w;
    return Cluster(at + (place >> 6), place & 63u, pageAt4(at + 1u).w);
}
