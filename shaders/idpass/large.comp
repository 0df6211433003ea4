#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Culls the large primitives one by one, a thread to an entry, and bounds those that are left.
//
// Iterations: at most 1,024 steps for each of 32 primitives, which is under 34,000.

#include "idpass/draw.glsl"
#include "common/opaque.glsl"
#include "common/work.glsl"
#include "common/list.glsl"
#include "common/visibility.glsl"
#include "common/guard.glsl"
#include "idpass/widen.glsl"
#include "idpass/silhouette.glsl"
#include "idpass/homogeneous.glsl"
#include "idpass/hidden.glsl"
#include "idpass/listing.glsl"
#include "idpass/occluders.glsl"

layout(local_size_x = THREADS) in;

const ivec4 NO_PIXELS = ivec4(0, 0, -1, -1);

struct Verdict {
    bool shows;   // it may own a pixel,
    ivec4 pixels; // among these: the first and the last
    bool vast;    // it is a triangle that reaches beyond the guard band
};

Verdict judgeStroke(Entry entry, uint primitive) {
    Stroke s;
    strokeOf(entry, primitive, s);
    vec4 rect = vec4(min(s.start.xy, s.end.xy), max(s.start.xy, s.end.xy));
    ivec4 pixels = centresIn(grown(rect, 1.42 * entry.halfWidth + view.band));
    return Verdict(mayShow(pixels, max(s.start.z, s.end.z), (entry.flags & OVERLAY) != 0u), pixels, false);
}

// The compute rasteriser has tested it against the depth pyramid.
Verdict judgeEllipsoid(Entry entry, uint primitive) {
    Ellipsoid e = ellipsoidAt(entry, primitive);
    return Verdict(!missesTile(e), centresIn(silhouetteOf(e).rect), false);
}

// Whether all of a face is beyond one side of the tile, or the near or far plane. Its corners may be off by `rounding`.
bool isOutOfView(mat3 eye, vec3 rounding) {
    vec4 tile = grown(vec4(push.canvas.tile), 1.0);
    bool outside = false;
    [[unroll]] for (uint side = 0u; side < 6u; side++) {
        vec4 plane = side < 4u ? sidePlane(tile, side) : view.planes[side & 1u];
        outside = outside || all(lessThan(plane.xyz * eye + plane.w, -rounding * length(plane.xyz)));
    }
    return outside;
}

// Whether the compute rasteriser would never take a face. The two rasterisers round depths differently, so equal faces
// tie only if they go the same way.
bool isSurelyLarge(vec2 size, float area) {
    const float MOST_SMALL = 40.0; // mostSmall in internal/pipeline/idpass
    float side = max(size.x, size.y);
    float snapping = 2.0 * view.band * (size.x + size.y);
    return side > float(push.smallSide + 1) || (side > MOST_SMALL + 1.0 && area > push.smallArea + snapping);
}

// Whether an occluder reaches any pixel, and fits in what is left of the area that all of them may cover. That bounds
// the time of their render pass, whatever the scene.
bool hasRoomFor(ivec4 pixels, float area) {
    const uint LAYERS = 16u, UNIT = 256u;
    ivec2 size = max(pixels.zw - pixels.xy + 1, 0);
    uint covered = uint(min(area, float(size.x * size.y)));
    uint room = LAYERS * uint(tileSize().x * tileSize().y) / UNIT;
    return size.x * size.y > 0 && atomicAdd(work[push.list.counters + COVERED], covered / UNIT) <= room;
}

Verdict judgeFace(Entry entry, uint primitive) {
    mat3 corners = verticesAt(cornersOf(entry, primitive));
    mat3 eye = inEyeSpace(entry, corners);
    vec4 plane = planeOf(entry, corners);
    vec3 rounding = vec3(length(eye[0]), length(eye[1]), length(eye[2])) / 524288.0;
    // The vertex shader may round the guard band's planes otherwise, and must find room for every piece that it makes.
    bool vast = any(lessThan(guardInsets(eye), rounding));
    rounding *= float(vast); // the corners of any other are exactly those that are drawn

    mat3x4 projected = mat3x4(project(eye[0]), project(eye[1]), project(eye[2]));
    mat4x3 p = transpose(projected); // each column is one coordinate at the three corners
    vec3 leastW = p[3] - rounding * view.toPixels[2].w;
    bool ahead = leastOf(leastW) > 0.0;
    vec3 x = p[0] / p[3];
    vec3 y = p[1] / p[3];
    vec4 rect = grown(vec4(leastOf(x), leastOf(y), mostOf(x), mostOf(y)), view.band);
    ivec4 pixels = centresIn(ahead && !vast ? rect : vec4(push.canvas.tile));
    bool drawn = OCCLUDED && isOccluder(idOf(entry, primitive));
    if (drawn || !facesBy(entry, plane) || isOutOfView(eye, rounding)) {
        pixels = NO_PIXELS;
    }
    Homogeneous onScreen = homogeneousOf(projected);
    if (CHOOSES) {
        bool seen = (entry.mask & (1u << uint(isFront(onScreen, entry.flags)))) != 0u;
        float area = ahead ? 0.5 * abs(onScreen.scale / (p[3].x * p[3].y * p[3].z)) : 1e30;
        bool large = !ahead || isSurelyLarge(rect.zw - rect.xy, area);
        return Verdict(seen && large && hasRoomFor(pixels, area), pixels, vast);
    }
    float nearest = ahead ? mostOf((p[2] + rounding * abs(view.toPixels[2].z)) / leastW) : 1.0;
    Face face = Face(generousSides(onScreen, eye), generousDepth(plane), nearest, (entry.flags & OVERLAY) != 0u);
    return Verdict(mayShow(pixels, face), pixels, vast);
}

void main() {
    uint counters = push.list.counters;
    if (gl_GlobalInvocationID.x >= workAt(counters + LARGE_COUNT)) {
        return;
    }
    uint item = push.list.large + gl_GlobalInvocationID.x;
    uint index = workAt4(item).z;
    Entry entry = entryAt(index);
    uint kept = 0u;
    bool anyVast = false;
    uvec4 bounds = uvec4(0); // as LARGE_BOUNDS
    uint left = CHOOSES ? ~0u >> (32u - entry.count) : entry.mask;
    while (left != 0u) {
        uint primitive = uint(findLSB(left));
        Verdict verdict = ARITY == 3u ? judgeFace(entry, primitive)
                        : ARITY == 0u ? judgeEllipsoid(entry, primitive)
                        : judgeStroke(entry, primitive);
        if (verdict.shows) {
            kept |= 1u << primitive;
            if (CHOOSES) {
                noteOccluder(idOf(entry, primitive));
            }
            anyVast = anyVast || verdict.vast;
            bounds = max(bounds, uvec4(~verdict.pixels.xy, verdict.pixels.zw + 1));
        }
        left &= left - 1u;
        AGAIN_IF(left != 0u);
    }
    uint count = uint(bitCount(kept));
    uncount((CHOOSES ? 0u : uint(bitCount(entry.mask))) - count);
    work[4u * (push.list.entries + index) + 3u] = kept;
    work2[2u * item + 1u] = anyVast ? uvec2(index | VAST, VAST_PIECES * count) : uvec2(index, count);
    [[unroll]] for (uint i = 0u; i < 4u; i++) {
        if (bounds[i] > work[counters + LARGE_BOUNDS + i]) {
            atomicMax(work[counters + LARGE_BOUNDS + i], bounds[i]);
        }
    }
}
