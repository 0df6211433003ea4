// A pixel of the ID attachment. A flat attachment keeps only the ID.
//
//   x  the ID; 0 is the background or a blocker
//   y  the bits of the depth, under a bit for the overlay: greater is in front
//   z  3 less the arity: greater snaps first
//   w  the bits of the veil, under a bit for the overlay

const uint OVERLAY_DEPTH = 1u << 30, OVERLAY_VEIL = 1u << 31;

uint depthKey(float depth, bool overlay) {
    return floatBitsToUint(abs(clamp(depth, 0.0, 1.0))) | (overlay ? OVERLAY_DEPTH : 0u);
}

bool veiled(float depth, bool overlay, uint veil) {
    bool overlayVeil = (veil & OVERLAY_VEIL) != 0u;
    return overlay == overlayVeil ? depth < uintBitsToFloat(veil & ~OVERLAY_VEIL) : overlayVeil;
}
