// The light of the harbour: the last of the day, the moon, the lamps and the beam.

const vec3 toMoon = normalize(vec3(-0.065, 0.125, -1.0));
const vec3 lamplight = vec3(1.0, 0.56, 0.2);
const vec3 beamlight = vec3(1.0, 0.82, 0.5);

// skyLight is the sky without its moon and stars, and so also the colour of distance.
vec3 skyLight(vec3 direction) {
    float height = max(direction.y, 0.0);
    float west = 0.5 + 0.5 * dot(direction.xz, vec2(-0.62, -0.78));
    west *= west;
    west *= west;
    float low = 1.0 / (1.0 + 11.0 * height);
    low *= low;
    return vec3(0.003, 0.006, 0.028) + vec3(0.030, 0.052, 0.165) * low
        + west * low * low * mix(vec3(0.26, 0.05, 0.12), vec3(0.62, 0.20, 0.0), low * low);
}

vec3 hazed(vec3 light, vec3 away) {
    float squared = dot(away, away);
    vec3 level = vec3(away.x, 0.0, away.z) * inversesqrt(squared);
    return mix(light, skyLight(level), squared / (squared + 9e5));
}

// lampsAt sums the lamps, as a plane whose product with a normal is their light.
vec4 lampsAt(vec3 p) {
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < maxLamps; i++) {
        vec3 toLamp = frame.lamps[i].xyz - p;
        float squared = dot(toLamp, toLamp) + 2.0;
        sum += vec4(toLamp, 0.6) * (frame.lamps[i].w / (squared * squared));
    }
    return sum;
}

// beamAt is the share of the beam that reaches a point, given in the beam's clip space.
float beamAt(vec4 clip) {
    vec3 seen = clip.xyz / max(clip.w, 1e-3);
    vec2 across = seen.xy * vec2(1.0, frame.beamAspect);
    float within = (1.0 - smoothstep(0.35, 1.0, dot(across, across))) * (1.0 - smoothstep(0.7, 1.0, clip.w / frame.beam.w));
    float unshaded = step(textureLod(beamDepth, seen.xy * 0.5 + 0.5, 0.0).r, seen.z * 1.012);
    return clip.w > 0.0 ? within * unshaded : 0.0;
}

vec3 beamLight(vec3 p, vec3 n) {
    vec3 toLamp = frame.beam.xyz - p;
    float facing = dot(n, normalize(toLamp));
    // Canvas lets some light through, and the rest spills round from the spray.
    float share = max(facing, 0.0) + 0.22;
    return beamlight * share * beamAt(frame.toBeam * vec4(p + 0.1 * sign(facing) * n, 1.0)) * 9e3 / (dot(toLamp, toLamp) + 600.0);
}
