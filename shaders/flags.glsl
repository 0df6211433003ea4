// The flags of a record. The bits above them hold its ID when IDs name objects.

const uint ONE_SIDED = 1u;
const uint CLOCKWISE = 2u; // a front face winds clockwise on screen
const uint MIRRORED = 4u;
const uint BLOCKS = 8u;
const uint CUTOUT = 16u;
const uint FLAG_BITS = 5u;
