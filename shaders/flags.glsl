// The flags of a record. The bits from 8 up hold the width, in 1/256 pixel.

const uint ONE_SIDED = 1u;
const uint CLOCKWISE = 2u; // a front face winds clockwise on screen
const uint MIRRORED = 4u;
const uint BLOCKS = 8u;
const uint OVERLAY = 16u;
const uint CUTOUT = 32u;

float halfWidth(uint flags) { return float(flags >> 8) / 512.0; }
