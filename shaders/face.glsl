// How much care a draw of triangles needs: `variant` in internal/passes/draw.go.

layout(constant_id = 0) const uint CARE = 0u;

const bool DISCARDS = CARE >= 1u; // a fragment may be absent
const bool TRIMS = CARE >= 2u;    // a triangle may pass behind the eye, and is drawn as two
