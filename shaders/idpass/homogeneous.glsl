// A triangle in 2D homogeneous coordinates, after Olano and Greer. It needs no clipping, even where it passes behind
// the eye. Its sides are not snapped, so it serves to cull and never to draw.

struct Homogeneous {
    mat3 sides;  // a place (x, y, 1) on screen is inside where its product with each column is not negative
    float scale; // at each place, those products sum to scale / w. Its sign says how the corners wind
};

mat3 crossSides(mat3 corners) {
    return mat3(cross(corners[1], corners[2]), cross(corners[2], corners[0]), cross(corners[0], corners[1]));
}

// The columns of `projected` are the corners, as project() gives them.
Homogeneous homogeneousOf(mat3x4 projected) {
    mat3 corners = mat3(projected[0].xyw, projected[1].xyw, projected[2].xyw);
    mat3 sides = crossSides(corners);
    float determinant = dot(sides[0], corners[0]);
    return Homogeneous(sides * sign(determinant), determinant);
}

bool isFront(Homogeneous face, uint flags) { return (face.scale > 0.0) == ((flags & CLOCKWISE) != 0u); }
