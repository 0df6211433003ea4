// The rules of primitives that depend on their neighbours. The shader that includes this defines markAt.

uint markAt(uint i);

// The place of the first index of the strip that an index is in.
uint stripStart(uint place) {
    uint word = place / 32u;
    uint restartsBefore = markAt(word) & ((1u << (place % 32u)) - 1u);
    uint earlier = markAt(push.source.markWords + word);
    return mix(earlier, 32u * word + uint(findMSB(restartsBefore) + 1), restartsBefore != 0u);
}

// As primitiveAt, but every other triangle of a strip is turned over, and a vertex that nothing uses is not there.
Primitive orientedAt(uint number) {
    Primitive p = primitiveAt(number);
    if (STRIP && ARITY == 3u) {
        bvec3 odd = bvec3((number - (MARKED ? stripStart(number) : 0u)) % 2u == 1u);
        p.vertices = mix(p.vertices, p.vertices.xzy, odd);
        p.corners = mat3(p.corners[0], mix(p.corners[1], p.corners[2], odd), mix(p.corners[2], p.corners[1], odd));
    }
    if (MARKED && ARITY == 1u) {
        p.there = all(bvec2(p.there, ((markAt(number / 32u) >> (number % 32u)) & 1u) != 0u));
    }
    return p;
}
