// Reads a ball or a splat from a draw list, and bounds it on screen.

#include "idpass/ellipsoid.glsl"

// The rotation that a Gibbs vector stands for: a quaternion's vector part over its scalar part.
mat3 rotationOf(vec3 g) {
    vec3 s = g * (2.0 / (1.0 + dot(g, g)));
    vec3 squares = g * s;
    vec3 products = g.yzx * s.zxy;
    return mat3(1.0 - squares.y - squares.z, products.z + s.z, products.y - s.y,
                products.z - s.z, 1.0 - squares.x - squares.z, products.x + s.x,
                products.y + s.y, products.x - s.x, 1.0 - squares.x - squares.y);
}

Ellipsoid ellipsoidAt(Entry entry, uint primitive) {
    Size size = sizeAt(entry, primitive);
    mat3 turn = rotationOf(size.turn);
    mat4x3 toEye = mat4x3(turnedToEye(entry, turn[0] * size.halfAxes.x), turnedToEye(entry, turn[1] * size.halfAxes.y),
                          turnedToEye(entry, turn[2] * size.halfAxes.z), inEyeSpace(entry, pointAt(entry, primitive)));
    mat4 rows = transpose(view.toPixels * mat4(toEye));
    rows *= 1.0 / dot(abs(rows[3]), vec4(1)); // so that fourth powers stay within float32
    return Ellipsoid(rows[0], rows[1], rows[2], rows[3], transpose(toEye), size.solid);
}

// The ellipse that an ellipsoid covers on screen.
struct Silhouette {
    bool bounded; // all of it is well in front of the eye. If not, only rect and nearest hold
    vec4 rect;
    float nearest; // at least its greatest depth
    vec2 centre;
    vec3 spread; // the matrix whose inverse is the ellipse's quadratic form, as xx, yy and xy
};

// Whether all of an ellipsoid is on the negative side of a plane in the unit ball's space.
bool isBeyond(vec4 plane) { return plane.w < -1.0001 * length(plane.xyz); }

bool missesTile(Ellipsoid e) {
    vec4 tile = vec4(push.canvas.tile);
    bvec4 aside = bvec4(isBeyond(e.x - tile.x * e.w), isBeyond(e.y - tile.y * e.w),
                        isBeyond(tile.z * e.w - e.x), isBeyond(tile.w * e.w - e.y));
    return any(bvec2(any(aside), isBeyond(view.ends.y * e.w - e.z)));
}

// The bounds are those of the dual quadric, as Sigg et al. find them. They are measured from the projected centre,
// which spares them a difference of large numbers.
Silhouette silhouetteOf(Ellipsoid e) {
    float k = 1.0 / e.w.w;
    vec3 middle = vec3(e.x.w, e.y.w, e.z.w) * k;
    vec3 w = e.w.xyz * k;
    mat3 rows = mat3(e.x.xyz * k - middle.x * w, e.y.xyz * k - middle.y * w, e.z.xyz * k - middle.z * w);
    float room = 1.0 - dot(w, w);
    float gain = 1.0 / room;
    vec3 shift = (w * rows) * gain;
    vec3 squares = shift * shift + vec3(dot(rows[0], rows[0]), dot(rows[1], rows[1]), dot(rows[2], rows[2])) * gain;
    vec3 centre = middle - shift;
    vec3 reach = sqrt(squares) * 1.0001;

    Silhouette s;
    s.bounded = all(bvec2(e.w.w > 0.0, room > 1.0 / 64.0));
    s.rect = mix(vec4(-1e30, -1e30, 1e30, 1e30), vec4(centre.xy - reach.xy, centre.xy + reach.xy), bvec4(s.bounded));
    s.nearest = mix(1.0, centre.z + reach.z, s.bounded);
    s.centre = centre.xy;
    s.spread = vec3(squares.xy, shift.x * shift.y + dot(rows[0], rows[1]) * gain);
    return s;
}
