// Pixel counts by ID. There are more slots than distinct IDs can be, so the table never fills.

layout(constant_id = 1) const bool DIRECT = false; // the table has a slot for every ID

layout(local_size_x = THREADS) in;

// A hashed slot is claimed by writing the ID. A wide ID does not fit, so 1 + the position of a pixel that has
// it is written instead.
struct Slot { uint claim, pixels; };

layout(set = 0, binding = 3, std430) buffer Counts {
    uint found; // items in the answer
    uint unused[3];
    Slot slots[];
};

layout(set = 0, binding = 4, std430) writeonly buffer Answer { uint answer[]; };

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

// Writes an item of the answer: a count of pixels, and then their ID in one word or two.
void setItem(uint item, uvec2 id, uint pixels) {
    uint at = (SOURCE == WIDE_BUFFER ? 3u : 2u) * item;
    answer[at] = pixels;
    answer[at + 1u] = id.x;
    if (SOURCE == WIDE_BUFFER) {
        answer[at + 2u] = id.y;
    }
}
