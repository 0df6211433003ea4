// Lights a model from a file, with lamps that follow the eye. It follows frame.glsl.

vec3 inStudio(vec3 colour, vec3 n, vec3 toEye) {
    vec3 right = screenRight();
    vec3 key = normalize(0.45 * toEye - 0.6 * right + 0.8 * frame.up.xyz);
    vec3 fill = normalize(0.35 * toEye + right);

    vec3 light = mix(vec3(0.05, 0.05, 0.06), vec3(0.17, 0.20, 0.26), 0.5 + 0.5 * dot(n, frame.up.xyz))
        + vec3(0.95, 0.89, 0.80) * max(dot(n, key), 0.0)
        + vec3(0.14, 0.19, 0.28) * max(dot(n, fill), 0.0);
    float gloss = 0.07 * pow(max(dot(n, normalize(key + toEye)), 0.0), 30.0);
    return expose(1.15 * decode(colour) * light + gloss + 0.006);
}
