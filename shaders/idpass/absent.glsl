// Whether a fragment of a face is discarded. Clip distances are optional, so section planes discard as cutouts do.

#include "common/cutout.glsl"

bool absent(vec3 eye, vec2 uv, uvec4 cutout) {
    return SECTIONS && (!inRange(eye) || sectionInset(eye) < 0.0) || CUTOUTS && cutout.y != 0u && cutOut(cutout, uv);
}
