// What a query tells all its passes. internal/passes/view.go writes it.

const uint RECTANGLE = 0u, DISC = 1u, LASSO = 2u;

layout(set = 0, binding = 0, std140) uniform View {
    mat4 toPixels;           // eye space to pixels and reversed depth, homogeneous
    vec4 planes[11];         // near, far, the sections, then zeros
    vec4 bounds;             // of the region, as x0, y0, x1, y1
    vec4 entry[2];           // what a face, and a line or point, must reach to count as in the bounds
    vec4 disc;               // centre, radius, and the grace of a window
    vec2 epsilon;            // the depth epsilon is x * depth + y
    vec2 range;              // of distances
    ivec4 pixels;            // the region's pixels, as x0, y0, x1, y1
    vec2 size;               // of the viewport
    uint ortho;
    uint outline;
    uint lassoEdges;
    uint maskAt;             // where the mask starts in a list of the through pass
    float band;              // how far the device may misplace an edge, in pixels
    float snap;              // the step to which it rounds a vertex, in pixels
} view;

// The planes end with a mark and have no count: lavapipe unrolls a loop that a uniform bounds, by
// compiling its shader again for every draw.
bool hasPlane(uint i) { return view.planes[i] != vec4(0); }

bool inRange(vec3 eye) {
    float distance = view.ortho != 0u ? eye.z : length(eye);
    return distance >= view.range.x && distance <= view.range.y;
}

vec3 onScreen(vec3 eye) {
    vec4 p = view.toPixels * vec4(eye, 1);
    return p.xyz / p.w;
}

// Projects a vertex for the rasteriser. Rounding one onto a row or column of pixel centres could
// give a whole run of them to the wrong side of an edge, so one that is truly beside it is kept there.
// No corner of its triangle may be behind the eye.
vec4 toRaster(vec3 eye) {
    vec4 p = view.toPixels * vec4(eye, 1);
    vec2 gap = fract(p.xy / p.w) - 0.5;
    float least = max(view.snap / 8.0, max(view.size.x, view.size.y) / 4194304.0), most = 0.75 * view.snap;
    vec2 nudge = mix(vec2(0), sign(gap) * most - gap, equal(clamp(abs(gap), least, most), abs(gap)));
    return vec4(p.xy + nudge * max(p.w, 0.0), p.zw);
}

// The line on screen that keeps one side of a rectangle: left, top, right or bottom.
vec4 sideLine(vec4 rect, uint side) {
    return side == 0u ? vec4(1, 0, 0, -rect.x) : side == 1u ? vec4(0, 1, 0, -rect.y)
         : side == 2u ? vec4(-1, 0, 0, rect.z) : vec4(0, -1, 0, rect.w);
}

vec4 sidePlane(vec4 rect, uint side) { return sideLine(rect, side) * view.toPixels; }

// The direction of a segment on screen. One without length lies along x.
vec2 heading(vec2 a, vec2 b) {
    vec2 d = b - a;
    return dot(d, d) > 1e-8 ? normalize(d) : vec2(1, 0);
}

// Where a pixel's bit is in a mask of the region: its word, and the bit within it.
uvec2 maskBit(ivec2 pixel) {
    uvec2 p = uvec2(pixel - view.pixels.xy);
    uint stride = uint(view.pixels.z - view.pixels.x + 31) / 32u;
    return uvec2(p.y * stride + p.x / 32u, 1u << p.x % 32u);
}
