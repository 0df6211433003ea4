// The stencil of the highlights in a rectangle of the view. Push constants must have `stencil`.
//
// The low 13 bits of a pixel's word are its tag: style << 1 | visible. Above them are the tag of the outline
// that covers it most, and then that coverage. After the pixels, each cell has a word that says it has tags,
// and a word that says it is to be painted.

const int CELL = 16;
const uint TAG_BITS = 13u, TAG_MASK = (1u << TAG_BITS) - 1u, FULL_COVER = 63u;

ivec2 stencilSize() { return push.stencil.zw - push.stencil.xy; }

ivec2 stencilCells() { return (stencilSize() + CELL - 1) / CELL; }

// Pixels and cells count from the stencil's corner.
bool inStencil(ivec2 pixel) { return all(lessThan(uvec2(pixel), uvec2(stencilSize()))); }

// Rows are padded to whole texels.
uint wordAt(ivec2 pixel) { return uint(pixel.y * (stencilSize().x + 3 & ~3) + pixel.x); }

uint taggedAt(ivec2 cell) { return wordAt(ivec2(0, stencilSize().y)) + uint(2 * (cell.y * stencilCells().x + cell.x)); }

uint paintedAt(ivec2 cell) { return taggedAt(cell) + 1u; }

// A word as earlier dispatches left it, or its tag, which spreading never changes.
uint stencilAt(uint i) { return wordOf(objectAt4(i >> 2), i); }

uint outlineOf(uint cover, uint tag) { return (cover << TAG_BITS | tag) << TAG_BITS; }

// A style is the colours of its outline and its fill, the outline's width, and how strongly it
// shows where it is hidden.
uvec4 styleAt(uint tag) { return pageAt4(tag >> 1); }
