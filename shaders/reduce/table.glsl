// Pixel counts by ID. There are more slots than distinct IDs can be, so the table never fills.

layout(constant_id = 1) const bool DIRECT = false; // the table has a slot for every ID

layout(local_size_x = THREADS) in;

// A hashed slot is claimed by writing the ID. A wide ID does not fit, so 1 + the position of a pixel that has
// it is written instead.
struct Slot { uint claim, pixels; };

layout(set = 0, binding = 3, std430) buffer Counts {
    uint found; // slots that gather.comp has copied out
    uint unused[3];
    Slot slots[];
};

struct Push {
    Canvas canvas;
    ivec4 area; // the pixels of the tile to count
    uint slots;
    uint shift; // the low bits of an ID that do not count
};
PUSH_CONSTANTS

#include "reduce/reduce.glsl"

uvec2 countedAt(ivec2 pixel) { return shifted(ownerOf(pixel).xy, push.shift); }

uvec2 claimedID(uint claim) { return SOURCE == WIDE_BUFFER ? countedAt(unpackPixel(claim - 1u)) : uvec2(claim, 0); }
