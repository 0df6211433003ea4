// The outline of a primitive that no plane cuts, which is just its corners on screen. It is read as that of
// polygon.glsl is.

mat3 places;
uint pointCount;

void setCorners(mat3 onScreen) {
    places = onScreen;
    pointCount = cornerCount();
}

vec3 point(uint i) { return i == 0u ? places[0] : i == 1u ? places[1] : places[2]; }
