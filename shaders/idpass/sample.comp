#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Rasterises the faces of a list at the samples of a coarse grid: see occluders.glsl.
//
// Iterations: a thread takes at most 16 faces. A grid has at most 3,600 samples in 128 rows, which is under 60,000.

#include "idpass/draw.glsl"
#include "common/work.glsl"
#include "common/list.glsl"
#include "common/visibility.glsl"
#include "idpass/absent.glsl"
#include "idpass/homogeneous.glsl"
#include "idpass/listing.glsl"
#include "idpass/occluders.glsl"

layout(constant_id = 2) const uint LANES = 32u; // threads to an entry

layout(local_size_x = THREADS) in;

vec2 spacing = vec2(tileSize()) / vec2(push.occluders.across);
vec2 firstSample = vec2(push.canvas.tile.xy) + 0.5 * spacing;

// Returns the first and last row of samples that a face may cover.
ivec2 rowsOf(mat3x4 projected) {
    mat4x3 p = transpose(projected);
    vec3 rows = (p[1] / p[3] - firstSample.y) / spacing.y;
    float last = float(push.occluders.across.y - 1);
    vec2 range = vec2(ceil(clamp(leastOf(rows), 0.0, last + 1.0)), floor(clamp(mostOf(rows), -1.0, last)));
    range = mix(vec2(0, last), range, bvec2(leastOf(p[3]) > 0.0)); // one that passes the eye has no bounds
    return ivec2(mix(vec2(0, -1), range, bvec2(mostOf(p[3]) > 0.0)));
}

// Returns the first and last sample of a row that a face covers.
ivec2 spanOf(Homogeneous face, float y) {
    vec3 atFirst = vec3(firstSample.x, y, 1) * face.sides;
    vec3 perSample = vec3(spacing.x, 0, 0) * face.sides + 1e-30;
    vec3 crossings = -atFirst / perSample;
    float last = float(push.occluders.across.x - 1);
    float from = mostOf(mix(vec3(0), crossings, greaterThan(perSample, vec3(0))));
    float to = leastOf(mix(vec3(last), crossings, lessThan(perSample, vec3(0))));
    return ivec2(ceil(clamp(from, 0.0, last + 1.0)), floor(clamp(to, -1.0, last)));
}

void drawSamples(Entry entry, uint index, uint primitive) {
    uvec3 at = cornersOf(entry, primitive);
    mat3 eye = inEyeSpace(entry, verticesAt(at));
    mat3x4 projected = mat3x4(project(eye[0]), project(eye[1]), project(eye[2]));
    Homogeneous face = homogeneousOf(projected);
    vec3 depths = transpose(projected)[2];
    bool front = isFront(face, entry.flags);
    bool shows = all(bvec2(face.scale != 0.0, any(bvec2(front, (entry.flags & ONE_SIDED) == 0u))));
    mat3x2 uv = CUTOUTS ? mat3x2(uvAt(entry, at.x), uvAt(entry, at.y), uvAt(entry, at.z)) : mat3x2(0);
    uvec4 cutout = CUTOUTS ? cutoutAt(entry.cutout, entry.flags) : uvec4(0);
    uint cutters = SECTIONS ? cuttersOf(entry, eye) : 0u;

    ivec2 rows = mix(ivec2(0, -1), rowsOf(projected), bvec2(shows));
    ivec2 span = ivec2(0, -1); // what is left of the row in hand
    int row = rows.x - 1;
    while (row < rows.y || span.x <= span.y) {
        bool finished = span.x > span.y;
        row += int(finished);
        span = mix(span, spanOf(face, firstSample.y + spacing.y * float(row)), bvec2(finished));
        vec3 weights = vec3(firstSample + spacing * vec2(span.x, row), 1) * face.sides;
        float depth = dot(weights, depths) / abs(face.scale);
        bool there = all(bvec3(span.x <= span.y, depth > 0.0, depth <= 1.0));
        if (DISCARDS && there) {
            weights /= weights.x + weights.y + weights.z;
            there = !absent(eye * weights, cutters, uv * weights, cutout);
        }
        if (there) {
            uint place = push.occluders.samples + uint(row * push.occluders.across.x + span.x);
            atomicMax(work[place], packSample(depth, index, front));
        }
        span.x++;
        AGAIN_IF(row < rows.y || span.x <= span.y);
    }
}

void main() {
    uint index = gl_GlobalInvocationID.x / LANES;
    uint primitive = gl_GlobalInvocationID.x % LANES;
    bool listed = index < workAt(push.list.counters + ENTRY_COUNT);
    Entry entry = entryAt(listed ? index : 0u);
    if (!listed) {
        return;
    }
    uncount(primitive == 0u ? entry.count : 0u); // large.comp counts the few that are drawn
    uint count = index < SAMPLE_ENTRIES ? entry.count : 0u;
    while (primitive < count) {
        drawSamples(entry, index, primitive);
        primitive += LANES;
        AGAIN_IF(primitive < count);
    }
}
