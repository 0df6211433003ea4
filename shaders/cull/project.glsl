// Projects the boxes of a slice to the screen, and tests them against the clipping planes.

// The point of the part's box that is nearest the eye. Positions are measured from it, so that those near the eye keep
// their precision, as in rendering relative to the eye.
vec3 originOf(mat4x3 toEye, Box part) {
    mat3 linear = mat3(toEye);
    vec3 centre = (part.low + part.high) * 0.5;
    vec3 eye = centre - inverse(linear) * (linear * centre + toEye[3]);
    bool invertible = all(lessThan(abs(eye), vec3(1e30)));
    return invertible ? clamp(eye, part.low, part.high) : centre;
}

// geom.Part.Slack.
float slackOf(mat4x3 toEye, Box part) {
    float noise = mostOf(max(abs(part.low), abs(part.high))) / 1048576.0;
    float most = mostOf(part.high - part.low) / 1024.0;
    float stretch = mostOf(vec3(length(toEye[0]), length(toEye[1]), length(toEye[2])));
    return min(noise, most) * stretch;
}

// How many pixels a primitive may reach beyond its geometry.
float marginOf(float halfWidth, uint flags) {
    float caps = (flags & ARITY_MASK) == 2u ? 1.42 : 1.0; // a square cap reaches farthest on a diagonal line
    float grace = DRAWS ? 0.0 : 2.0 * view.disc.w;
    float halfPixel = PURPOSE == SUBPIXEL ? 0.5 : 0.0;    // there a whole pixel counts, and not just its centre
    return halfWidth * caps + view.band + grace + halfPixel;
}

// What the boxes of one slice share.
struct Projection {
    vec3 origin;
    mat3x4 toEye;  // as rows. This and toPixels take positions that are measured from the origin
    mat4 toPixels;
    float slack;
    float margin;
    bool unclipped; // section planes leave the object whole
};

Projection projectionOf(Task task, Slice slice) {
    mat4x3 rounded = transpose(task.toEye.high);
    Projection p;
    p.origin = originOf(rounded, slice.part);
    p.toEye = measuredFrom(task.toEye, widened(p.origin)).high;
    p.toPixels = view.toPixels * mat4(transpose(p.toEye));
    p.slack = SECTIONS ? slackOf(rounded, slice.part) : 0.0;
    p.margin = marginOf(slice.halfWidth, task.flags);
    p.unclipped = (task.flags & UNCLIPPED) != 0u;
    return p;
}

// A box as its centre, measured from the origin, and half its size, grown by what rounding may lose.
struct Bounds {
    vec3 centre;
    vec3 extent;
};

Bounds boundsOf(Box box, vec3 origin) {
    vec3 low = box.low - origin;
    vec3 high = box.high - origin;
    float rounding = mostOf(max(abs(low), abs(high))) / 1048576.0;
    return Bounds((low + high) * 0.5, (high - low) * 0.5 + rounding);
}

// The least and greatest of a linear function over a box, by its centre and extent.
vec2 rangeOf(vec4 f, Bounds b) { return dot(f, vec4(b.centre, 1)) + vec2(-1, 1) * dot(abs(f.xyz), b.extent); }

// A box projected to the screen, with what the clipping planes do to it.
struct ScreenBox {
    vec4 rect;     // its bounds on screen, with the margin
    float nearest; // at least its greatest depth
    bool gone;     // planes cut all of it away
    bool whole;    // planes cut none of it
};

// Projects the eight corners, given the centre and the three half sides in homogeneous pixels.
ScreenBox projectCorners(vec4 middle, mat3x4 sides, float margin) {
    vec3 least = vec3(1e30);
    vec3 most = vec3(-1e30);
    [[unroll]] for (uint i = 0u; i < 8u; i++) {
        vec4 corner = middle;
        corner += (i & 1u) != 0u ? sides[0] : -sides[0];
        corner += (i & 2u) != 0u ? sides[1] : -sides[1];
        corner += (i & 4u) != 0u ? sides[2] : -sides[2];
        vec3 place = corner.xyz * (1.0 / corner.w);
        least = min(least, place);
        most = max(most, place);
    }
    // The depths of the far and near planes, with rounding allowed for outwards and inwards.
    vec2 outer = view.ends * 1.00001 + vec2(-4, 4) * view.epsilon.y;
    vec2 inner = view.ends * 0.99999 + vec2(4, 0) * view.epsilon.y;
    bool gone = most.z < outer.x || least.z > outer.y;
    bool whole = least.z > inner.x && most.z < inner.y;
    return ScreenBox(grown(vec4(least.xy, most.xy), margin), most.z, gone, whole);
}

// Whether a box lies wholly beyond one side of the tile or region.
bool isAside(Projection p, Bounds b) {
    vec4 focus = grown(PURPOSE == THROUGH ? view.bounds : vec4(push.canvas.tile), p.margin);
    b.extent *= 1.00001;
    bool aside = false;
    [[unroll]] for (uint side = 0u; side < 4u; side++) {
        bool beyond = rangeOf(sideLine(focus, side) * p.toPixels, b).y < 0.0;
        aside = aside || beyond;
    }
    return aside;
}

// Tests a box against the section planes and the range of distances. Its box in eye space is found by Arvo's method.
void clipToSections(Projection p, Bounds b, inout ScreenBox box) {
    vec3 eye = vec4(b.centre, 1) * p.toEye;
    vec3 reach = b.extent * mat3(abs(p.toEye[0].xyz), abs(p.toEye[1].xyz), abs(p.toEye[2].xyz));
    float tolerance = (length(eye) + length(reach)) / 131072.0;
    // The planes end with a row of zeros and have no count: lavapipe unrolls a loop that a uniform bounds, by
    // compiling its shader again for every draw.
    for (uint i = FIRST_SECTION; planeAt(i) != vec4(0) && !p.unclipped; i++) {
        vec4 plane = planeAt(i);
        vec2 heights = rangeOf(p.toEye * plane.xyz + vec4(0, 0, 0, plane.w), b);
        box.gone = box.gone || heights.y < -tolerance - p.slack;
        box.whole = box.whole && heights.x > tolerance;
    }
    vec2 fromEye = vec2(length(max(abs(eye) - reach, 0.0)), length(abs(eye) + reach));
    vec2 alongAxis = eye.z + vec2(-1, 1) * reach.z;
    vec2 distances = mix(fromEye, alongAxis, bvec2(view.ortho != 0u));
    bool outOfRange = distances.y < view.range.x - tolerance || distances.x > view.range.y + tolerance;
    bool forWindow = (nonUniform(push.wants) & (1u << OUTSIDE)) != 0u; // which counts what is out of range too
    box.gone = box.gone || (outOfRange && !forWindow);
}

ScreenBox project(Projection p, Box local) {
    Bounds b = boundsOf(local, p.origin);
    vec4 middle = p.toPixels * vec4(b.centre, 1);
    mat3x4 sides = mat3x4(p.toPixels[0] * b.extent.x, p.toPixels[1] * b.extent.y, p.toPixels[2] * b.extent.z);
    ScreenBox box = projectCorners(middle, sides, p.margin);

    // A box that reaches near the eye has no bounds on screen. It is taken to cover everything, or nothing.
    float depth = abs(sides[0].w) + abs(sides[1].w) + abs(sides[2].w);
    if (middle.w < 1.0625 * depth) {
        vec4 rect = vec4(isAside(p, b) ? 1e30 : -1e30, -1e30, 1e30, 1e30);
        bool behind = middle.w + depth < 0.0;
        box = ScreenBox(rect, 1.0, behind, false);
    }
    if (SECTIONS) {
        clipToSections(p, b, box);
    }
    return box;
}
