// What a query tells all its passes. internal/pipeline/viewblock writes it.

const uint FIRST_SECTION = 2u; // among the planes

struct View {
    mat4 toPixels;   // eye space to pixels and reversed depth, homogeneous
    vec4 planes[11]; // near, far, the sections, then zeros
    vec4 bounds;     // of the region, as x0, y0, x1, y1
    vec4 entry[2];   // what a face, and a line or point, must reach to count as in the bounds
    vec4 disc;       // centre, radius, and the grace of a window
    vec2 epsilon;    // the depth epsilon is x * depth + y
    vec2 range;      // of distances
    ivec4 pixels;    // the region's pixels, as x0, y0, x1, y1
    vec2 size;       // of the viewport
    uint ortho;
    float band;      // how far the device may misplace an edge, in pixels
    float snap;      // the step to which it rounds a vertex, in pixels
    float guard;     // how far the guard band's sides are from the middle of the view, in pixels
    vec2 ends;       // the depths of the far and near planes. What is in view is from 0 to 1
    uint loose;      // the host tests exactly what the through pass finds
};

layout(set = 0, binding = 0, std140) uniform Uniforms { View uniformView; };

// A copy, for the same reason as `push` in layout.glsl. Indices that are not constant must use the original.
View view = uniformView;

vec4 planeAt(uint i) { return uniformView.planes[i]; }

vec4 entryOf(bool face) { return face ? view.entry[0] : view.entry[1]; }

// Negative where the near or the far plane cuts a point away.
float endsInset(vec3 eye) {
    vec4 p = vec4(eye, 1);
    return min(dot(view.planes[0], p), dot(view.planes[1], p));
}

// Returns the section planes that a point is more than a distance beyond. Each has the bit of its index in `planes`.
uint sectionsBeyond(vec3 eye, float distance) {
    vec4 p = vec4(eye, 1);
    vec4 first = p * mat4(view.planes[2], view.planes[3], view.planes[4], view.planes[5]);
    vec4 last = p * mat4(view.planes[6], view.planes[7], view.planes[8], view.planes[9]);
    uvec4 bits = mix(uvec4(0), uvec4(4, 8, 16, 32), lessThan(first, vec4(-distance)));
    bits |= mix(uvec4(0), uvec4(64, 128, 256, 512), lessThan(last, vec4(-distance)));
    return bits.x | bits.y | bits.z | bits.w;
}

bool inRange(vec3 eye) {
    float distance = view.ortho != 0u ? eye.z : length(eye);
    return distance >= view.range.x && distance <= view.range.y;
}

vec3 onScreen(vec3 eye) {
    vec4 p = view.toPixels * vec4(eye, 1);
    return p.xyz / p.w;
}

float depthEpsilon(float depth) { return view.epsilon.x * depth + view.epsilon.y; }

vec4 grown(vec4 rect, float margin) { return rect + vec4(-margin, -margin, margin, margin); }

bool rectsMeet(vec4 a, vec4 b) { return all(lessThanEqual(vec4(a.xy, b.xy), vec4(b.zw, a.zw))); }

bool rectHolds(vec4 outer, vec4 inner) {
    return all(lessThanEqual(vec4(outer.xy, inner.zw), vec4(inner.xy, outer.zw)));
}

// The line on screen that keeps one side of a rectangle: left, top, right or bottom.
vec4 sideLine(vec4 rect, uint side) {
    return side == 0u ? vec4(1, 0, 0, -rect.x)
         : side == 1u ? vec4(0, 1, 0, -rect.y)
         : side == 2u ? vec4(-1, 0, 0, rect.z)
         : vec4(0, -1, 0, rect.w);
}

vec4 sidePlane(vec4 rect, uint side) { return sideLine(rect, side) * view.toPixels; }

// The direction of a segment on screen. One without length lies along x.
vec2 heading(vec2 a, vec2 b) {
    vec2 d = b - a;
    return dot(d, d) > 1e-8 ? normalize(d) : vec2(1, 0);
}
