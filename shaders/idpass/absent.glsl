// Whether a fragment of a face is discarded. Clip distances are optional, so section planes discard as cutouts do.

#include "common/cutout.glsl"

// Cutters is what cuttersOf returns for the face.
bool absent(vec3 eye, uint cutters, vec2 uv, uvec4 cutout) {
    return (SECTIONS && (!inRange(eye) || (sectionsBeyond(eye, 0.0) & cutters) != 0u))
        || (CUTOUTS && cutout.y != 0u && cutOut(cutout, uv));
}
