// What changes between draws and dispatches: `push` in internal/passes/recorder.go.

layout(push_constant) uniform Push {
    vec4 toClip;     // scale and offset from pixels to the viewport's clip space
    ivec4 tile;      // the pixels that the attachments hold, as x0, y0, x1, y1
    uint count;      // of lanes, points or slots
    uint firstEntry; // in the list
    uint shift;      // an entry has 1 << shift lanes
    uint stride;     // words from one primitive to the next in its page
    uint firstID;    // of the first lane
    uint flags;
    uint arity;
    uint at;         // where the verdicts go, in a binding that draws share
    float halfWidth; // of lines and points, in pixels
} push;

const uint OBJECT_IDS = 1u; // an ID names a record, not a lane
const uint INLINE = 2u;     // a page holds positions in place of their addresses
const uint FETCH = 4u;      // return the corners too
const uint GRID = 8u;       // the points are all the pixels of the tile
const uint FOREIGN = 16u;   // the image is the engine's: it holds IDs alone, and the whole view
const uint ON_TOP = 32u;    // the draw is in the overlay

vec4 toClip(vec4 pixel) { return vec4(pixel.xy * push.toClip.xy + push.toClip.zw * pixel.w, pixel.zw); }
