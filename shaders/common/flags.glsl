// What is known of an object and of one of its sets of primitives: Flags in internal/device/residency.

const uint ARITY_MASK = 3u;       // the corners of a primitive, or 0 for a ball or a splat
const uint ONE_SIDED = 1u << 2;
const uint CUTOUT = 1u << 3;
const uint BORROWED = 1u << 4;    // the positions are the engine's, so only the device knows which primitives are there
const uint TRANSLUCENT = 1u << 5;
const uint WIREFRAME = 1u << 6;   // an edge or vertex, which only a surface's biased depth can hide
const uint OVERLAY = 1u << 7;
const uint BLOCKS = 1u << 8;      // it hides others, and cannot be hit
const uint UNPICKABLE = 1u << 9;
const uint MAY_BLOCK = 1u << 10;  // it blocks where it may not be picked
const uint MIRRORED = 1u << 11;
const uint SINGULAR = 1u << 12;   // the transform flattens space,
const uint NO_FACES = 1u << 13;   // to a line,
const uint COLLAPSED = 1u << 14;  // or to a point
const uint CLOCKWISE = 1u << 15;  // a front face winds clockwise on screen
const uint UNCLIPPED = 1u << 16;  // section planes leave it whole

// The first x of a line or point that the engine's buffers do not make.
const float ABSENT = 3e38;

uint flagIf(bool condition, uint flag) { return condition ? flag : 0u; }

// In a draw list, the bits above the flags hold geom.Part.Slack: a float's exponent, and 7 bits more.
const uint SLACK_BITS = ~0u << 17;

uint withSlack(uint flags, float slack) { return flags | ((floatBitsToUint(slack) << 1) & SLACK_BITS); }

float slackIn(uint flags) { return uintBitsToFloat((flags & SLACK_BITS) >> 1); }
